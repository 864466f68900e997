package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

const markupHelp = `# Change the text and its mentions, then save and close. An empty file changes nothing.
# A mention is [words]{LINK}, [words]{LINK; TYPE} or [words]{LINK; TYPE; coreference}, and may hold others.
# LINK is an IRI, a name after dbr: or wd:, NIL, unlinked or non-entity.
# In the text, write \[ \] \{ \} and \\ for those characters.
`

const corefWord = "coreference"

// Markup returns a document's text with its mentions marked up, as in
// "[Vienna]{dbr:Vienna; dbo:Place}", below a few lines of help. ReadMarkup reads it back.
func Markup(d *corpus.Document) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Document %q\n%s", d.String(), markupHelp)
	shown, hidden := markable(d)
	for _, m := range hidden {
		fmt.Fprintf(&b, "# Kept, and not shown since brackets cannot mark it: %s %q\n", m.Span, d.Surface(m))
	}
	b.WriteByte('\n')
	var open []corpus.Mention
	for at, r := range append([]rune(d.Text.String()), 0) {
		for ; len(open) > 0 && open[len(open)-1].End == at; open = open[:len(open)-1] {
			b.WriteByte(']')
			for _, a := range open[len(open)-1].Annotations {
				b.WriteString("{" + labelText(viewOf(d, a)) + "}")
			}
		}
		for ; len(shown) > 0 && shown[0].Begin == at; shown = shown[1:] {
			open = append(open, shown[0])
			b.WriteByte('[')
		}
		if at < d.Text.Len() {
			b.WriteString(escaped(d.Text, at, r))
		}
	}
	return b.String() + "\n"
}

// escaped spells out what is markup, and what an editor would change unasked: line ends, and white space at the end of a line.
func escaped(t text.Text, at int, r rune) string {
	endsLine := at == t.Len()-1 || t.At(at+1) == '\n' && r != '\n'
	switch {
	case strings.ContainsRune(`[]{}\`, r) || r == '#' && at == 0:
		return `\` + string(r)
	case text.IsSpace(r) && (endsLine || at == 0), unicode.IsControl(r) && r != '\n' && r != '\t', r == '\uFEFF':
		return fmt.Sprintf(`\u%04X`, r)
	}
	return string(r)
}

// markable divides the mentions into those that nest, outer ones first, and
// those that cross one of these, are empty or lie outside the text.
func markable(d *corpus.Document) (shown, hidden []corpus.Mention) {
	var open []corpus.Span
	for _, m := range slices.SortedFunc(slices.Values(d.Mentions), func(a, b corpus.Mention) int {
		return cmp.Or(a.Begin-b.Begin, b.End-a.End)
	}) {
		for len(open) > 0 && open[len(open)-1].End <= m.Begin {
			open = open[:len(open)-1]
		}
		if checkSpan(d.Text, m.Span, false) != nil || len(open) > 0 && !open[len(open)-1].Contains(m.Span) {
			hidden = append(hidden, m)
		} else {
			shown, open = append(shown, m), append(open, m.Span)
		}
	}
	return shown, hidden
}

func labelText(v corpus.View) string {
	parts := []string{targetOf(v).spelt(corpus.Display), spellTypes(v.Types, corpus.Display), ""}
	for i, part := range parts {
		parts[i] = strings.NewReplacer(`\`, `\\`, "{", `\{`, "}", `\}`, ";", `\;`, "\n", `\u000A`, "\r",
			`\u000D`).Replace(part)
	}
	if v.Coref {
		parts[2] = corefWord
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// ReadMarkup returns d as its edited Markup says; messages call that file.
// A mention keeps all that the markup does not show. An empty file gives d itself.
func ReadMarkup(d *corpus.Document, file, markup string) (*corpus.Document, error) {
	content, marks, err := parseMarkup(file, markup)
	if err != nil || content == "" {
		return d, err
	}
	edits, l := align.Texts(d.Text.String(), content), newLabeller(d)
	before, after := d.Clone(), d.Clone()
	before.Mentions, _ = markable(d)
	slices.SortFunc(before.Mentions, func(a, b corpus.Mention) int { return a.Compare(b.Span) })
	after.Text, after.Mentions = text.New(content), nil
	for span := range marks { // to pair the mentions, what each means is enough
		m := corpus.Mention{Span: span}
		for _, mark := range marks[span] {
			t := mark.label.Target
			m.Annotations = append(m.Annotations,
				corpus.Annotation{Refs: append(slices.Clone(t.Links), slices.Repeat([]string{"NIL"}, len(t.NILs))...),
					NonEntity: t.NonEntity})
		}
		after.Mentions = append(after.Mentions, m)
	}
	slices.SortFunc(after.Mentions, func(a, b corpus.Mention) int { return a.Compare(b.Span) })
	changes := diff.PairMentions(before, after, d.Text.Edited(edits))
	for _, c := range changes {
		if c.New != nil {
			if c.New.Annotations, err = l.marked(c.Old, after.Words(c.New.Span), marks[c.New.Span]); err != nil {
				return nil, err
			}
		}
	}
	return diff.ApplyWithText(l.doc, nil, edits, changes)
}

// marked returns the annotations that marks give a mention, which was old or is new.
func (l *labeller) marked(old *corpus.Mention, words string, marks []mark) ([]corpus.Annotation, error) {
	annotations := make([]corpus.Annotation, len(marks))
	for i, m := range marks {
		if old != nil && i < len(old.Annotations) {
			annotations[i] = old.Annotations[i]
			if words != l.doc.Words(old.Span) {
				annotations[i].Restate()
			}
			if m.text == labelText(viewOf(l.doc, annotations[i])) {
				continue
			}
		}
		m.label.Types = append([]string{}, m.label.Types...) // a mark with no types means none
		if err := l.annotation(&annotations[i], words, m.label); err != nil {
			return nil, problem.At(m.place, "%w", err)
		}
	}
	return annotations, nil
}

package lens

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/text"
)

// separates reports whether r stands between the words of a name.
func separates(r rune) bool { return text.IsSpace(r) || text.IsPunctuation(r) }

// standsAlone reports whether r is of a script that is written without spaces: kana or Han.
func standsAlone(r rune) bool {
	return 0x3040 <= r && r <= 0x30FF || 0x3400 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x3FFFF
}

// cutWords returns the words of a name in lower case, and where they stand if the name starts at offset at.
func cutWords(name string, at int) (words []string, spans []corpus.Span) {
	name = text.Fold(name)
	start, begin := -1, 0
	end := func(i int) {
		if start >= 0 {
			words, spans, start = append(words, name[start:i]), append(spans, corpus.Span{Begin: begin, End: at}), -1
		}
	}
	alone := false
	for i, r := range name {
		apart := separates(r)
		if apart || alone || standsAlone(r) {
			end(i)
		}
		alone = standsAlone(r)
		if !apart && start < 0 {
			start, begin = i, at
		}
		at++
	}
	end(len(name))
	return words, spans
}

func wordsOf(name string) []string {
	words, _ := cutWords(name, 0)
	return words
}

// titleOf returns the name in a link, without a qualifier such as "(film)".
func titleOf(link string) string {
	title := kb.Title(link)
	if i := strings.LastIndex(title, " ("); i > 0 && strings.HasSuffix(title, ")") {
		return title[:i]
	}
	return title
}

// occurrences returns where a name stands within a span of d as whole words, in any letter case.
func occurrences(d *corpus.Document, within corpus.Span, name string) []corpus.Span {
	wanted := wordsOf(name)
	words, spans := cutWords(d.Words(within), max(within.Begin, 0))
	tail := name[len(strings.TrimRightFunc(name, text.IsPunctuation)):] // the full stop of "Ore."
	var found []corpus.Span
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(words); i++ {
		if slices.Equal(words[i:i+len(wanted)], wanted) {
			s := corpus.Span{Begin: spans[i].Begin, End: spans[i+len(wanted)-1].End}
			if strings.HasPrefix(d.Words(corpus.Span{Begin: s.End, End: within.End}), tail) {
				s.End += text.New(tail).Len()
			}
			found = append(found, s)
		}
	}
	return found
}

// maxGap is the most code points that stand between two mentions of one name.
const maxGap = 32

// gapBetween returns what stands between two mentions, if they are near enough
// to be one name and no sentence or line ends there.
func gapBetween(d *corpus.Document, a, b corpus.Span) (string, bool) {
	s := corpus.Span{Begin: a.End, End: b.Begin}
	if d.NoText || s.Len() < 0 || s.Len() > maxGap || a.Begin < 0 || b.End > d.Text.Len() {
		return "", false
	}
	gap := d.Words(s)
	return gap, !strings.ContainsAny(gap, ".!?;。！？") && (!strings.Contains(gap, "\n") || strings.HasPrefix(gap, ","))
}

// among reports whether each of the words is in one of the names.
func among(words []string, names ...string) bool {
	if len(words) == 0 {
		return true
	}
	known := wordsOf(strings.Join(names, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}

// nilNames returns what a mapping may call a NIL: its IRI, if that is its own, and its words.
func nilNames(d *corpus.Document, m corpus.Mention, a corpus.Annotation) []string {
	var names []string
	for _, ref := range a.Refs {
		_, name, _ := strings.Cut(ref, "/notInWiki")
		if len(name) > 1 || !corpus.IsNILRef(ref) && !strings.HasPrefix(ref, "_:") && !slices.Contains(d.NILs, ref) {
			names = append(names, ref)
		}
	}
	if words := d.Surface(m); words != "" {
		names = append(names, kb.NILCalled(words))
	}
	return names
}

// entitiesOf returns all that a mapping may call the entities of a mention.
func entitiesOf(d *corpus.Document, m corpus.Mention) []string {
	var entities []string
	for _, a := range m.Annotations {
		if d.Kind(a) == corpus.NIL {
			entities = append(entities, nilNames(d, m, a)...)
		} else {
			entities = append(entities, d.Links(a)...)
		}
	}
	return entities
}

// partAnnotation returns the annotation for the part that a row names, which has these words.
func partAnnotation(row kb.Row, words string) corpus.Annotation {
	a := corpus.Annotation{Refs: []string{row.To}}
	if kb.IsNIL(row.To) && !strings.Contains(row.To, "://") {
		a.Refs[0] = corpus.NILRef(words)
	}
	if row.Type != "" {
		a.Classes = []string{row.Type}
	}
	return a
}

func quoted(d *corpus.Document, s corpus.Span) string {
	if d.NoText {
		return s.String()
	}
	return `"` + text.OneLine(d.Words(s)) + `"`
}

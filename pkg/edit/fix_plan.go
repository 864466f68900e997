package edit

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// plan works out what the rows about one document do to it.
type plan struct {
	*labeller
	// base is the document as the rows know it. The labeller's may have a new name.
	base  *corpus.Document
	edits []corpus.TextEdit
	// shifted carries spans through the edits, and text is the text after them.
	shifted *text.Shift
	text    text.Text
	// slots starts with one for each of base's mentions, and taken holds them by their new spans.
	slots []*slot
	taken map[corpus.Span]*slot
	// unchecked holds the rows that add a mention and give no words.
	unchecked []*fix
}

// slot is a mention as it will be. It has no annotations if it is removed.
type slot struct {
	corpus.Mention
	old *corpus.Mention
	// row is the row that changes it, if any.
	row *fix
}

// planAll applies the rows that fit. Leaving one out may make another bad, so it starts again until all fit.
func planAll(base, renamed *corpus.Document, rows []*fix, warnings *problem.Warnings) (*corpus.Document, error) {
	isBad := func(row *fix) bool { return row.err != nil }
	for {
		rows = slices.DeleteFunc(rows, isBad)
		p := plan{labeller: newLabeller(renamed), base: base, taken: map[corpus.Span]*slot{}}
		p.run(rows)
		if slices.ContainsFunc(rows, isBad) {
			continue
		}
		for _, row := range p.unchecked {
			warnings.Add("not checked against the text", row.place, "the row gives no words")
		}
		var changes []diff.Change
		for _, s := range p.slots {
			if s.row != nil {
				changes = append(changes, diff.Change{Old: s.old, New: &s.Mention})
			}
		}
		return diff.ApplyWithText(p.doc, nil, p.edits, changes)
	}
}

func (p *plan) run(rows []*fix) {
	each := func(do func(*fix) error, actions ...string) {
		for _, row := range rows {
			if row.err == nil && slices.Contains(actions, row.action) {
				if err := do(row); err != nil {
					row.err = row.bad("document %s: %w", p.base.Name, err)
				}
			}
		}
	}
	each(p.editText, actionText)
	p.shift()
	each(p.changeOld, "", actionChange, actionRemove)
	for _, moved := range []bool{false, true} {
		for _, s := range p.slots {
			if len(s.Annotations) == 0 || moved != (s.row != nil && s.row.moves()) {
				continue
			}
			if p.taken[s.Span] == nil {
				p.taken[s.Span] = s
			} else if moved {
				s.row.err = s.row.bad("document %s: %s is another mention's span", p.base.Name, s.Span)
			}
		}
	}
	each(p.add, "", actionAdd)
	each(p.also, actionAlso)
}

// spanIn returns the span that offsets and words give in a text, and checks the one against the other.
func (p *plan) spanIn(t text.Text, span *corpus.Span, words string, near corpus.Span) (corpus.Span, error) {
	if span == nil {
		s, err := Locate(t, words, near)
		if err != nil {
			return s, err
		}
		return s, nil
	}
	s := completed(*span, words)
	if err := checkSpan(t, s, p.base.NoText); err != nil {
		return s, err
	}
	if found := text.OneLine(t.Slice(s)); words == "" || p.base.NoText || found == text.OneLine(words) ||
		found == strings.TrimSpace(found) && SameWords(found, words) {
		return s, nil
	}
	spans := occurrences(t, strings.TrimSpace(words))
	if len(spans) == 0 {
		return s, problem.New("the text at %s is %q, and %q is nowhere in it", s, t.Slice(s), words)
	}
	distance := func(o corpus.Span) int { return max(o.Begin-s.Begin, s.Begin-o.Begin) }
	nearest := slices.MinFunc(spans, func(a, b corpus.Span) int { return distance(a) - distance(b) })
	return s, problem.New("the text at %s is %q, not %q, which is at %s", s, t.Slice(s), words, nearest)
}

// completed gives a span that has only a start the length of its words.
func completed(s corpus.Span, words string) corpus.Span {
	if s.End == -1 {
		s.End = s.Begin + len([]rune(words))
	}
	return s
}

func (p *plan) editText(row *fix) (err error) {
	e := corpus.TextEdit{With: row.newWords}
	if row.span != nil && row.words == "" && row.span.Len() == 0 && 0 <= row.span.Begin &&
		row.span.Begin <= p.base.Text.Len() {
		e.Span = *row.span
	} else if e.Span, err = p.spanIn(p.base.Text, row.span, row.words, corpus.Span{}); err != nil {
		return err
	}
	if p.base.NoText {
		return problem.New("it has no text")
	}
	i, same := slices.BinarySearchFunc(p.edits, e, func(a, b corpus.TextEdit) int { return a.Compare(b.Span) })
	if same && p.edits[i].With == e.With {
		return nil
	}
	if same || i > 0 && p.edits[i-1].End > e.Begin || i < len(p.edits) && p.edits[i].Begin < e.End {
		return problem.New("another row changes the text at %s too", e.Span)
	}
	p.edits = slices.Insert(p.edits, i, e)
	return nil
}

// shift makes the new text, and a slot for each mention at its place there.
func (p *plan) shift() {
	p.shifted = p.base.Text.Edited(p.edits)
	p.text = p.shifted.New
	for i := range p.doc.Mentions {
		m := &p.doc.Mentions[i]
		span, _ := p.shifted.Words(m.Span)
		p.slots = append(p.slots, &slot{Mention: corpus.Mention{Span: span, Annotations: m.Annotations}, old: m})
	}
}

// oldMention returns the index of the mention that a row is about, or -1 and the span where there is none.
func (p *plan) oldMention(row *fix) (int, corpus.Span, error) {
	if row.span != nil {
		if i, ok := p.base.Find(completed(*row.span, row.words)); ok &&
			(row.words == "" || p.base.NoText || hasWords(p.base, p.base.Mentions[i], row.words)) {
			return i, p.base.Mentions[i].Span, nil
		}
	} else if row.action != "" {
		var f found
		(Choice{Words: row.words}).searchMentions(p.base, &f)
		if len(f.whole) == 1 {
			i, _ := p.base.Find(f.whole[0])
			return i, f.whole[0], nil
		}
	}
	span, err := p.spanIn(p.base.Text, row.span, row.words, corpus.Span{})
	if i, ok := p.base.Find(span); ok {
		return i, span, err
	}
	return -1, span, err
}

// changeOld applies a row to the mention that its span has.
func (p *plan) changeOld(row *fix) error {
	i, span, err := p.oldMention(row)
	switch {
	case err != nil:
		return err
	case i < 0 && (row.action != "" || row.moves()):
		return problem.New("there is no mention at %s", span)
	case i < 0:
		return nil
	}
	s, now := p.slots[i], p.base.View(p.base.Mentions[i])
	if row.oldTarget != nil && !row.oldTarget.means(now) && (row.label.Target == nil || !row.label.Target.means(now)) {
		return problem.New("the mention at %s is %s, not %s", span, now.Target(), row.oldTarget.spelt(corpus.Display))
	}
	if repeated, err := s.claim(row); repeated || err != nil {
		return err
	}
	if row.action == actionRemove {
		s.Annotations = nil
		return nil
	}
	if row.moves() {
		if s.Span, err = p.spanIn(p.text, row.newSpan, row.newWords, s.Span); err != nil {
			return err
		}
	} else if s.Len() <= 0 && len(p.edits) > 0 {
		return problem.New("another row deletes the words at %s", span)
	}
	return p.relabel(s, row)
}

// means reports whether a mention means a target's entities, however they are spelt.
func (t Target) means(v corpus.View) bool {
	own := corpus.View{Links: t.Links, NILs: t.NILs, NIL: len(t.Links) == 0 && len(t.NILs) > 0, NonEntity: t.NonEntity}
	return own.Entities() == v.Entities()
}

// claim gives a slot to a row. Another row for it must be a repeat.
func (s *slot) claim(row *fix) (repeated bool, err error) {
	if s.row == nil {
		s.row = row
		return false, nil
	}
	a, b := s.row, row
	if (a.action == actionRemove) != (b.action == actionRemove) || a.newWords != b.newWords ||
		!reflect.DeepEqual(a.label, b.label) || !reflect.DeepEqual(a.newSpan, b.newSpan) {
		return false, problem.New("line %d says something else about this mention; for a second link, use the action also", a.place.Line)
	}
	return true, nil
}

// relabel gives a slot a row's label. A row that changes nothing else has the anchor written anew.
func (p *plan) relabel(s *slot, row *fix) (err error) {
	words := cmp.Or(p.text.Slice(s.Span), row.words)
	if s.old != nil && (reflect.ValueOf(row.label).IsZero() || words != p.base.Surface(*s.old)) {
		s.Annotations = restated(s.Annotations)
	}
	if s.Annotations, err = p.mention(s.Annotations, words, row.label); err == nil && s.old == nil && p.base.NoText &&
		words != "" {
		s.Annotations[0].SetAnchor(words)
	}
	return err
}

// add gives a span a mention, or relinks the one that it has.
func (p *plan) add(row *fix) (err error) {
	var span corpus.Span
	if row.action == actionAdd {
		span, err = p.spanIn(p.text, row.span, row.words, corpus.Span{})
	} else if i, old, _ := p.oldMention(row); i >= 0 {
		return nil // changeOld has dealt with the row
	} else if span, _ = p.shifted.Words(old); span.Len() <= 0 {
		err = problem.New("another row deletes the words at %s", old)
	}
	if err != nil {
		return err
	}
	s := p.taken[span]
	if s == nil {
		s = &slot{Mention: corpus.Mention{Span: span}}
		p.slots, p.taken[span] = append(p.slots, s), s
		if row.words == "" && !p.base.NoText {
			p.unchecked = append(p.unchecked, row)
		}
	}
	if repeated, err := s.claim(row); repeated || err != nil {
		return err
	}
	return p.relabel(s, row)
}

// also gives a mention one more annotation, unless it has just that one.
func (p *plan) also(row *fix) error {
	span, err := p.spanIn(p.text, row.span, row.words, corpus.Span{})
	if err != nil {
		return err
	}
	s := p.taken[span]
	if s == nil {
		return problem.New("there is no mention at %s", span)
	}
	more, err := p.mention(nil, p.text.Slice(span), row.label)
	if err != nil {
		return err
	}
	label := labelText(viewOf(p.doc, more[0]))
	if !slices.ContainsFunc(s.Annotations, func(a corpus.Annotation) bool { return labelText(viewOf(p.doc, a)) == label }) {
		s.Annotations, s.row = slices.Concat(s.Annotations, more), cmp.Or(s.row, row)
	}
	return nil
}

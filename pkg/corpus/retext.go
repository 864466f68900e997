package corpus

import (
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// TextEdit replaces a span of a text.
type TextEdit struct {
	Span
	With string `json:"with"`
}

// Shift returns where a span of the old text stands after edits, which are in
// order and do not overlap. Text that is inserted at a span's edge stays outside
// it; a replacement that reaches into it is taken in whole. A span whose words
// are all deleted comes out empty.
func Shift(s Span, edits []TextEdit) Span {
	shifted, delta := s, 0
	for _, e := range edits {
		length := text.New(e.With).Len()
		after := delta + length - e.Len()
		if e.End <= s.Begin {
			shifted.Begin = s.Begin + after
		} else if e.Begin < s.Begin {
			shifted.Begin = e.Begin + delta
		}
		if e.End <= s.Begin || e.Begin < s.End {
			shifted.End = max(s.End, e.End) + after
		}
		delta = after
	}
	return shifted
}

// ReplaceText applies edits, which are in order and do not overlap, and carries
// mentions, tokens, words and sentences along. It returns the mentions that it
// removed because their words were deleted. The document is settled afterwards.
func (d *Document) ReplaceText(edits ...TextEdit) (removed []Mention) {
	old, content, at := d.Text, "", 0
	for _, e := range edits {
		content, at = content+old.Slice(Span{Begin: at, End: e.Begin})+e.With, e.End
	}
	d.SetText(content + old.Slice(Span{Begin: at, End: old.Len()}))
	if layout, ok := d.Layout(); ok {
		d.SetLayout(layout.shift(edits, d.Text))
	}
	d.MoveNodes(func(s Span) Span { return Shift(s, edits) })
	kept := d.Mentions[:0]
	for _, m := range d.Mentions {
		s := Shift(m.Span, edits)
		if s.Len() <= 0 && m.Len() > 0 {
			removed = append(removed, m)
			continue
		}
		for i := range m.Annotations {
			if old.Slice(m.Span) != d.Words(s) {
				m.Annotations[i].Restate()
			}
		}
		kept = append(kept, Mention{s, m.Annotations})
	}
	d.Mentions = kept
	d.Settle()
	return removed
}

// SetText replaces the text, and moves no mention. The context's stated length
// follows, in its IRI too.
func (d *Document) SetText(content string) {
	if d.NoText {
		d.NoText, d.textType = false, rdf.String("").Type
		d.Context.Props = slices.DeleteFunc(slices.Clone(d.Context.Props), MarksDocument)
	}
	d.Text = text.New(content)
	f := ParseFragment(d.IRI())
	s := Span{Begin: f.Span.Begin}
	if stated, ok := StatedSpan(d.Context, d.Text); ok {
		s = stated
	}
	s.End = s.Begin + d.Text.Len()
	d.Context = withIndex(d.Context, endIndex, s.End)
	if f.HasOffsets && f.Span.End >= 0 && f.Span != s {
		d.SetIRI(f.At(s))
	}
}

// SetIRI renames the context. All that refers to it follows; the IRIs of mentions stay.
func (d *Document) SetIRI(iri string) {
	d.repoint(map[rdf.Term]rdf.Term{d.Context.Subject: rdf.IRI(iri)})
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			if a := &m.Annotations[i]; a.Node.Subject == d.Context.Subject {
				a.Restate()
			}
		}
	}
	d.Context.Subject = rdf.IRI(iri)
}

// MoveNodes gives the kept nodes that mark a span, such as words and sentences,
// the span that move returns, in their offsets, anchors and IRIs.
func (d *Document) MoveNodes(move func(Span) Span) {
	renamed := map[rdf.Term]rdf.Term{}
	for i, n := range d.Nodes {
		old, ok := StatedSpan(n, d.Text)
		if context, _ := n.First(referenceContext); !ok || context != d.Context.Subject {
			continue
		}
		s := move(old)
		n = withIndex(withIndex(n, beginIndex, s.Begin), endIndex, s.End)
		if anchor, ok := n.First(anchorOf); ok {
			n = n.With(anchorOf, inTypeOf(anchor, rdf.String(d.Words(s))))
		}
		if f := ParseFragment(n.Subject.Value); f.HasOffsets && s != old && s.Len() > 0 && f.At(s) != d.IRI() {
			renamed[n.Subject] = rdf.IRI(f.At(s))
			n.Subject = rdf.IRI(f.At(s))
		}
		d.Nodes[i] = n
	}
	d.Nodes = rdf.Merge(d.Nodes)
	rdf.SortNodes(d.Nodes)
	d.repoint(renamed)
}

// withIndex changes an offset that n states, in the datatype that it has.
func withIndex(n rdf.Node, predicate string, value int) rdf.Node {
	old, ok := n.First(predicate)
	if !ok {
		return n
	}
	return n.With(predicate, inTypeOf(old, rdf.String(strconv.Itoa(value))))
}

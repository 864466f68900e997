package corpus

import (
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// TextEdit replaces a span of a text.
type TextEdit = text.Edit

// ReplaceText applies edits, which are in order and do not overlap, and carries mentions,
// tokens, words and sentences along as text.Shift does. It returns the mentions that it removed
// because their words are gone. The document is settled afterwards.
//
// It leaves the literals of other formats as they are; diff.ApplyWithText carries their facts too.
func (d *Document) ReplaceText(edits ...TextEdit) (removed []Mention) {
	shift := d.Text.Edited(edits)
	d.SetText(shift.New.String())
	if layout, ok := d.Layout(); ok {
		d.SetLayout(layout.shifted(shift))
	}
	d.MoveNodes(shift.Range)
	kept := d.Mentions[:0]
	for _, m := range d.Mentions {
		s, survives := shift.Words(m.Span)
		if !survives {
			removed = append(removed, m)
			continue
		}
		for i := range m.Annotations {
			if shift.Old.Slice(m.Span) != d.Words(s) {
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

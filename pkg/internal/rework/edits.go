package rework

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

func squeezed(d *corpus.Document) string {
	return strings.Join(strings.FieldsFunc(d.Text.String(), text.IsSpace), "")
}

// ruler has the offset of each character of a text that is not white space.
// Counted in those, a span is the same however the text is laid out.
type ruler []int

func rulerOf(d *corpus.Document) ruler {
	var r ruler
	for i, c := range []rune(d.Text.String()) {
		if !text.IsSpace(c) {
			r = append(r, i)
		}
	}
	return r
}

func (r ruler) measure(s corpus.Span) corpus.Span {
	begin, _ := slices.BinarySearch(r, s.Begin)
	end, _ := slices.BinarySearch(r, s.End)
	return corpus.Span{Begin: begin, End: end}
}

func (r ruler) place(s corpus.Span) corpus.Span {
	end := 0
	if last := min(s.End, len(r)); last > 0 {
		end = r[last-1] + 1
	}
	if s.Len() <= 0 || s.Begin >= len(r) {
		return corpus.Span{Begin: end, End: end}
	}
	return corpus.Span{Begin: r[s.Begin], End: end}
}

// placed is an annotation with its span, and with that span as all three documents count it.
type placed struct {
	corpus.Annotation
	span, key corpus.Span
	// entities is equal for annotations that mean the same.
	entities string
	partner  *placed
}

// edits finds what was changed from base to theirs, and does it to result.
type edits struct {
	result, base, theirs *corpus.Document
	// adopt says that the format's notes come along.
	adopt     bool
	spellings func() *spellings

	// carry gives a span of theirs in result.
	carry func(corpus.Span) corpus.Span
}

func list(d *corpus.Document, measure func(corpus.Span) corpus.Span) []*placed {
	var all []*placed
	for _, m := range d.Mentions {
		for _, a := range m.Annotations {
			all = append(all, &placed{a, m.Span, measure(m.Span), d.View(corpus.Mention{Span: m.Span, Annotations: []corpus.Annotation{a}}).Entities(), nil})
		}
	}
	return all
}

// match gives each of some a partner among others, by the first of these tests that finds one.
func match(some, others []*placed, moves bool) {
	byKey, taken := map[corpus.Span][]*placed{}, map[*placed]bool{}
	for _, o := range others {
		byKey[o.key] = append(byKey[o.key], o)
	}
	pass := func(among func(*placed) []*placed, fits func(a, b *placed) bool) {
		for _, a := range some {
			if a.partner != nil {
				continue
			}
			if i := slices.IndexFunc(among(a), func(b *placed) bool { return !taken[b] && fits(a, b) }); i >= 0 {
				a.partner, taken[among(a)[i]] = among(a)[i], true
			}
		}
	}
	inPlace := func(a *placed) []*placed { return byKey[a.key] }
	pass(inPlace, func(a, b *placed) bool { return a.entities == b.entities && slices.Equal(a.Classes, b.Classes) })
	pass(inPlace, func(a, b *placed) bool { return a.entities == b.entities })
	pass(inPlace, func(a, b *placed) bool { return a.NonEntity == b.NonEntity })
	pass(inPlace, func(_, _ *placed) bool { return true })
	if left := slices.DeleteFunc(slices.Clone(others), func(o *placed) bool { return taken[o] }); moves {
		pass(func(*placed) []*placed { return left }, func(a, b *placed) bool { return a.key.Overlaps(b.key) && a.entities == b.entities })
	}
}

func (e *edits) apply() {
	same := func(s corpus.Span) corpus.Span { return s }
	inResult, inBase, inTheirs := same, same, same
	e.carry = same
	if content := e.result.Text.String(); !e.theirs.NoText {
		ours, theirs := rulerOf(e.result), rulerOf(e.theirs)
		inResult, inBase, inTheirs = ours.measure, rulerOf(e.base).measure, theirs.measure
		if content != e.theirs.Text.String() {
			e.carry = func(s corpus.Span) corpus.Span { return ours.place(theirs.measure(s)) }
		}
	}
	ours, base, theirs := list(e.result, inResult), list(e.base, inBase), list(e.theirs, inTheirs)
	match(base, ours, false)
	origins, known := make([]*placed, len(base)), map[*placed]bool{}
	for i, b := range base {
		origins[i], b.partner = b.partner, nil
	}
	match(base, theirs, true)
	for i, b := range base {
		if known[b.partner] = true; origins[i] != nil && b.partner == nil {
			ours = slices.DeleteFunc(ours, func(o *placed) bool { return o == origins[i] })
		} else if origins[i] != nil {
			e.update(origins[i], b, b.partner)
		}
	}
	for _, t := range theirs {
		if !known[t] {
			added := &placed{}
			e.update(added, &placed{key: corpus.Span{Begin: -1}}, t)
			ours = append(ours, added)
		}
	}
	e.result.Mentions = nil
	for _, o := range ours {
		e.result.Add(o.span, o.Annotation)
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// update changes in ours what differs between base and theirs.
func (e *edits) update(ours, base, theirs *placed) {
	if base.key != theirs.key || base.span != theirs.span && e.base.Text.String() == e.theirs.Text.String() {
		ours.span = e.carry(theirs.span)
	}
	if !sameSet(base.Classes, theirs.Classes) {
		ours.Classes = e.respell(theirs.Classes, (*spellings).class)
	}
	if !sameSet(base.Refs, theirs.Refs) {
		if len(ours.Classes) == 0 && sameSet(base.Classes, theirs.Classes) { // a local node's types stay with the mention
			ours.Classes = e.result.Types(ours.Annotation)
		}
		ours.SetRefs(e.respell(theirs.Refs, (*spellings).link)...)
	}
	ours.Coref = ours.Coref != (base.Coref != theirs.Coref)
	ours.NonEntity = ours.NonEntity != (base.NonEntity != theirs.NonEntity)
	if e.adopt {
		for _, key := range append(notes(base.Node), notes(theirs.Node)...) {
			ours.SetNote(key, theirs.Note(key))
		}
	}
}

func (e *edits) respell(values []string, spell func(*spellings, string) string) []string {
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = spell(e.spellings(), value)
	}
	return values
}

// adoptDocument takes the file's tokens, further columns, relations and the like.
func (e *edits) adoptDocument() {
	for _, key := range append(notes(e.base.Context), notes(e.theirs.Context)...) {
		e.result.SetNote(key, e.theirs.Note(key))
	}
	if layout, ok := e.theirs.Layout(); ok {
		for _, sentence := range layout {
			for i := range sentence {
				sentence[i] = e.carry(sentence[i])
			}
		}
		e.result.SetLayout(layout)
	}
	if e.theirs.IRI() == e.result.IRI() {
		kept := slices.DeleteFunc(e.result.Nodes, func(n rdf.Node) bool {
			_, inBase := e.base.Node(n.Subject)
			_, inTheirs := e.theirs.Node(n.Subject)
			return inBase || inTheirs
		})
		e.result.Nodes = append(kept, e.theirs.Nodes...)
		rdf.SortNodes(e.result.Nodes)
	}
}

// spellings is how a corpus spells the types and Wikidata items that formats write in short.
type spellings struct {
	classes map[string]string
	// items is what stands before an item's id, if the corpus links to any.
	items    string
	hasItems bool
}

func spellingsOf(ctx context.Context, c *corpus.Corpus) *spellings {
	s := &spellings{classes: map[string]string{}}
	_ = c.Each(ctx, func(d *corpus.Document) error { // each has been loaded for pairing, which met any error
		for _, m := range d.Mentions {
			view := d.View(m)
			for _, class := range view.Types {
				if label := class[strings.LastIndexAny(class, "/#")+1:]; s.classes[label] == "" || label == class {
					s.classes[strings.Clone(label)] = strings.Clone(class)
				}
			}
			for _, link := range view.Links {
				if entity := corpus.ParseEntity(link); entity.KB == "wikidata" && !s.hasItems {
					s.items, s.hasItems = strings.Clone(strings.TrimSuffix(link, entity.ID)), true
				}
			}
		}
		return nil
	})
	return s
}

func (s *spellings) class(label string) string {
	if class, ok := s.classes[label]; ok {
		return class
	}
	return label
}

func (s *spellings) link(ref string) string {
	if entity := corpus.ParseEntity(ref); entity.KB == "wikidata" && s.hasItems {
		return s.items + entity.ID
	}
	return ref
}

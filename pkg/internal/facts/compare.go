package facts

import (
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Subject is what a fact is about, and under which key. Facts of one subject are rivals.
type Subject struct {
	format, key string
	first       corpus.Anchor
	rest        string
}

// SubjectOf returns a fact's Subject.
func SubjectOf(f corpus.Fact) Subject {
	s := Subject{format: f.Format, key: f.Key}
	if len(f.On) > 0 {
		s.first = f.On[0]
	}
	for i := 1; i < len(f.On); i++ {
		s.rest += fmt.Sprint(f.On[i].Span, f.On[i].Kind, f.On[i].Annotation, ";")
	}
	return s
}

// Match says which fact is which in two lists that are anchored in one document. It returns, for
// each of a, an index of b or -1. Of one subject, equal values are paired first, and then the
// rest in order; facts that may have Many values only if revalued is set.
func Match(a, b []corpus.Fact, revalued bool) []int {
	waiting := make(map[Subject][]int, len(b))
	for j, f := range b {
		subject := SubjectOf(f)
		waiting[subject] = append(waiting[subject], j)
	}
	partner := slices.Repeat([]int{-1}, len(a))
	for _, fits := range []func(x, y corpus.Fact) bool{
		corpus.Fact.Says,
		func(x, _ corpus.Fact) bool { return revalued || !x.Many },
	} {
		for i, f := range a {
			if partner[i] >= 0 {
				continue
			}
			subject := SubjectOf(f)
			queue := waiting[subject]
			if n := slices.IndexFunc(queue, func(j int) bool { return fits(f, b[j]) }); n >= 0 {
				partner[i] = queue[n]
				copy(queue[1:n+1], queue[:n])
				waiting[subject] = queue[1:]
			}
		}
	}
	return partner
}

// Fate is what became of a fact.
type Fate struct {
	// Now is its index among the new facts, or -1.
	Now int
	// Changed is set if it has another value, or was removed from a place that remains.
	// A fact that went with its words or its mention has not changed.
	Changed bool
}

// Fates says what became of each of From's facts among To's, and which of these are new.
func (c *Carrier) Fates(olds, news []corpus.Fact) (fates []Fate, added []int) {
	fates = slices.Repeat([]Fate{{Now: -1}}, len(olds))
	var placed []corpus.Fact
	var indexes []int
	var whole []bool
	for i, f := range olds {
		on, stays := c.Anchors(f.On)
		if !stays {
			continue
		}
		to, namesStay := c.Anchors(f.To)
		f.On, f.To = on, to
		placed, indexes, whole = append(placed, f), append(indexes, i), append(whole, namesStay)
	}
	known := make([]bool, len(news))
	for n, j := range Match(placed, news, true) {
		if j < 0 {
			fates[indexes[n]].Changed = whole[n]
			continue
		}
		fates[indexes[n]] = Fate{j, !placed[n].Says(news[j])}
		known[j] = true
	}
	for j := range news {
		if !known[j] {
			added = append(added, j)
		}
	}
	return fates, added
}

// Change is a fact before and after. One that was added has no Old, and one that was removed no New.
type Change struct{ Old, New *corpus.Fact }

// Comparison is how the facts of two states of a document differ.
type Comparison struct {
	// Changes are those that say something, and Silent those that only spell the file another way.
	Changes, Silent []Change
	compared        []*corpus.Codec
}

// Explains reports whether a statement is one of the literals whose facts were compared.
func (c Comparison) Explains(p rdf.Prop) bool { return slices.Contains(c.compared, ownerOf(p)) }

// Compare lists the facts that differ, less those that came or went with their words. A format
// that only one side came in is left out, unless it is one document to which a tool has added facts.
func (c *Carrier) Compare() (result Comparison) {
	before, after := codecsOf(c.From), codecsOf(c.To)
	var differing []*corpus.Codec
	for _, codec := range codecs() {
		inBefore, inAfter := slices.Contains(before, codec), slices.Contains(after, codec)
		if !inBefore && !inAfter || inBefore != inAfter && (codec.ByToken || c.From.IRI() != c.To.IRI()) {
			continue
		}
		result.compared = append(result.compared, codec)
		if len(c.Shift.Edits) > 0 || !sameLiterals(c.From, c.To, codec) {
			differing = append(differing, codec)
		}
	}
	olds, news := factsIn(c.From, differing), factsIn(c.To, differing)
	fates, added := c.Fates(olds, news)
	add := func(old, now *corpus.Fact) {
		if (old == nil || old.Silent) && (now == nil || now.Silent) {
			result.Silent = append(result.Silent, Change{old, now})
		} else {
			result.Changes = append(result.Changes, Change{old, now})
		}
	}
	for i, fate := range fates {
		switch {
		case fate.Now >= 0 && fate.Changed:
			add(&olds[i], &news[fate.Now])
		case fate.Now < 0 && (fate.Changed || c.outlivesAnAnchor(olds[i])):
			add(&olds[i], nil)
		}
	}
	oldWords := c.oldWords(len(added))
	for _, j := range added {
		if f := &news[j]; len(f.On) != 1 || f.On[0].Kind == corpus.OnMention || oldWords(f.On[0]) {
			add(nil, f)
		}
	}
	return result
}

// outlivesAnAnchor reports whether a fact that is gone, such as a relation, was about something that remains.
func (c *Carrier) outlivesAnAnchor(f corpus.Fact) bool {
	return slices.ContainsFunc(f.On, func(a corpus.Anchor) bool {
		_, stays := c.anchor(a)
		return stays
	})
}

// oldWords returns a test of whether From had the words at an anchor of To's.
func (c *Carrier) oldWords(needed int) func(corpus.Anchor) bool {
	if needed == 0 || len(c.Shift.Edits) == 0 {
		return func(corpus.Anchor) bool { return true }
	}
	c.matchLayouts()
	known, inserted := map[corpus.Anchor]bool{}, make([]corpus.Span, len(c.Shift.Edits))
	for _, s := range c.tokens {
		known[corpus.Anchor{Span: s, Kind: corpus.OnToken}] = true
	}
	for _, s := range c.sentences {
		known[corpus.Anchor{Span: s, Kind: corpus.OnSentence}] = true
	}
	for i := range inserted {
		inserted[i] = c.Shift.Placed(i)
	}
	return func(a corpus.Anchor) bool {
		if a.Kind == corpus.OnToken || a.Kind == corpus.OnSentence {
			return known[a]
		}
		i, _ := slices.BinarySearchFunc(inserted, a.End, func(s corpus.Span, end int) int { return s.End - end })
		return i == len(inserted) || !inserted[i].Contains(a.Span)
	}
}

// sameLiterals reports whether two documents keep the same for a codec, and none of it on a mention.
func sameLiterals(a, b *corpus.Document, codec *corpus.Codec) bool {
	for _, d := range []*corpus.Document{a, b} {
		for _, annotation := range d.Anchored() {
			if slices.ContainsFunc(annotation.Node.Props, func(p rdf.Prop) bool { return ownerOf(p) == codec }) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(codec.Notes, func(note string) bool { return a.Note(note) != b.Note(note) })
}

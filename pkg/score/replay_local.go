package score

import (
	"slices"
	"sort"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// stretches counts a document's changes where they are made, so that each costs what its neighbours do, and not
// what the book does. Labels pair up only with those that they touch, so the counts of a page are the sums of
// those of its stretches: the runs of labels that touch, before the changes or after.
type stretches struct {
	measures []Measure
	// last is the page after all changes.
	last  *page
	parts []stretch
}

type stretch struct {
	corpus.Span
	gold, system, candidates []label
}

// redone is the id of a label that a change has put in.
const redone = -1

// newStretches returns nil where a count depends on more than a label's neighbours.
func newStretches(first, last, output *corpus.Document, measures []Measure) *stretches {
	before, after := newPage(first, output), newPage(last, output)
	_, beforeErr := before.align()
	_, afterErr := after.align()
	if beforeErr != nil || afterErr != nil || !slices.EqualFunc(before.system, after.system, sameLabel) ||
		!slices.EqualFunc(before.candidates, after.candidates, sameLabel) ||
		slices.ContainsFunc(measures, func(m Measure) bool { return m.Name == entityMatch }) {
		return nil
	}
	t := after.text()
	var spans []corpus.Span
	for _, l := range slices.Concat(before.gold, after.gold, after.system, after.candidates) {
		if l.alternative || l.Begin < 0 || l.Len() < 0 || l.End > t.Len() {
			return nil
		}
		wide := widened(t, l.Span)
		spans = append(spans, corpus.Span{Begin: min(l.Begin, wide.Begin), End: max(l.End, wide.End)})
	}
	slices.SortFunc(spans, corpus.Span.Compare)
	s := &stretches{measures: measures, last: after}
	for _, span := range spans {
		if n := len(s.parts); n > 0 && span.Begin <= s.parts[n-1].End {
			s.parts[n-1].End = max(s.parts[n-1].End, span.End)
		} else {
			s.parts = append(s.parts, stretch{Span: span})
		}
	}
	for _, l := range before.gold {
		part := s.around(l.Span)
		part.gold = append(part.gold, l)
	}
	for _, l := range after.system {
		part := s.around(l.Span)
		part.system = append(part.system, l)
	}
	for _, l := range after.candidates {
		part := s.around(l.Span)
		part.candidates = append(part.candidates, l)
	}
	return s
}

func sameLabel(a, b label) bool { return a.Span == b.Span && slices.Equal(a.entities, b.entities) }

// around returns the stretch of a label. For a mention that has none, it is any stretch.
func (s *stretches) around(span corpus.Span) *stretch {
	i := sort.Search(len(s.parts), func(i int) bool { return s.parts[i].End >= span.Begin })
	if i == len(s.parts) {
		return new(stretch)
	}
	return &s.parts[i]
}

// swap takes one mention out and puts another in, and returns how the counts moved. Either may be nil.
func (s *stretches) swap(out, in *corpus.Mention) []Counts {
	deltas := make([]Counts, len(s.measures))
	if out != nil {
		s.change(s.around(out.Span), deltas, func(gold []label) []label {
			return slices.DeleteFunc(gold, func(l label) bool { return l.Span == out.Span && l.id != redone })
		})
	}
	if in != nil {
		s.change(s.around(in.Span), deltas, func(gold []label) []label {
			added := slices.Clone(at(s.last.gold, in.Span))
			for i := range added {
				added[i].id = redone
			}
			i := sort.Search(len(gold), func(i int) bool { return gold[i].Compare(in.Span) >= 0 })
			return slices.Insert(gold, i, added...)
		})
	}
	return deltas
}

// change edits a stretch's gold, and adds to deltas what that does.
func (s *stretches) change(part *stretch, deltas []Counts, edit func([]label) []label) {
	for i, before := range s.count(part) {
		deltas[i] = deltas[i].minus(before)
	}
	part.gold = edit(part.gold)
	for i, after := range s.count(part) {
		deltas[i] = deltas[i].plus(after)
	}
}

func (s *stretches) count(part *stretch) []Counts {
	p := &page{goldDoc: s.last.goldDoc, systemDoc: s.last.systemDoc, scored: s.last.scored, hasScored: s.last.hasScored,
		gold: part.gold, system: part.system, candidates: part.candidates}
	counts := make([]Counts, len(s.measures))
	for i, m := range s.measures {
		counts[i] = countOf(m.judge(p, nil))
	}
	return counts
}

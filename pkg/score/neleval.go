package score

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// place is the annotations that the two sides have on one span.
type place struct{ gold, system []label }

// places lists each scored span of either side.
func (p *page) places() []place {
	if len(p.byPlace) > 0 {
		return p.byPlace
	}
	cut := func(labels *[]label, span corpus.Span) (here []label) {
		n := 0
		for n < len(*labels) && (*labels)[n].Span == span {
			n++
		}
		here, *labels = (*labels)[:n], (*labels)[n:]
		return here
	}
	for gold, system := p.gold, p.system; len(gold)+len(system) > 0; {
		first := gold
		if len(gold) == 0 || len(system) > 0 && system[0].Compare(gold[0].Span) < 0 {
			first = system
		}
		span := first[0].Span
		if here := (place{cut(&gold, span), cut(&system, span)}); p.isScored(span) {
			p.byPlace = append(p.byPlace, here)
		}
	}
	return p.byPlace
}

// judgeAnnotations reduces each side to a set of spans with keys, as neleval does, and intersects them.
func (m *Measure) judgeAnnotations(p *page, verdicts []verdict) []verdict {
	golds, systems := make([]*label, 0, 4), make([]*label, 0, 4)
	for _, here := range p.places() {
		if len(here.gold) == 1 && len(here.system) == 1 { // most are, and agree
			g, s := &here.gold[0], &here.system[0]
			if !m.keeps(g.kind) && !m.keeps(s.kind) {
				continue
			} else if g.kind == s.kind && m.equal(g, s) {
				verdicts = append(verdicts, verdict{truePositive, g, s})
				continue
			}
		}
		golds, systems = m.distinct(golds[:0], here.gold), m.distinct(systems[:0], here.system)
		verdicts = m.intersect(golds, systems, verdicts)
	}
	return verdicts
}

func (m *Measure) distinct(set []*label, labels []label) []*label {
	for i := range labels {
		if l := &labels[i]; m.keeps(l.kind) &&
			!slices.ContainsFunc(set, func(seen *label) bool { return m.equal(seen, l) }) {
			set = append(set, l)
		}
	}
	return set
}

// intersect judges the annotations of one span. One with several links, as owl:sameAs gives them, matches on any.
func (m *Measure) intersect(golds, systems []*label, verdicts []verdict) []verdict {
	for _, g := range golds {
		i := slices.IndexFunc(systems, func(s *label) bool { return m.equal(g, s) })
		if i < 0 && m.links {
			i = slices.IndexFunc(systems, func(s *label) bool { return share(g.entities, s.entities) })
		}
		if i < 0 {
			verdicts = append(verdicts, verdict{falseNegative, g, nil})
			continue
		}
		verdicts = append(verdicts, verdict{truePositive, g, systems[i]})
		systems = append(systems[:i], systems[i+1:]...)
	}
	for _, s := range systems {
		verdicts = append(verdicts, verdict{falsePositive, nil, s})
	}
	return verdicts
}

// judgeEntities compares the sets of entities in a document. The first mention of each stands for it.
func (m *Measure) judgeEntities(p *page, verdicts []verdict) []verdict {
	golds, systems := p.room[0].set.fill(m, p, p.gold), p.room[1].set.fill(m, p, p.system)
	for _, g := range golds.first {
		if s := systems.find(g); s != nil {
			verdicts = append(verdicts, verdict{truePositive, g, s})
		} else {
			verdicts = append(verdicts, verdict{falseNegative, g, nil})
		}
	}
	for _, s := range systems.first {
		if golds.find(s) == nil {
			verdicts = append(verdicts, verdict{falsePositive, nil, s})
		}
	}
	return verdicts
}

// entitySet holds the first mention of each entity on one side.
type entitySet struct {
	first    []*label
	byEntity map[corpus.Entity]*label
}

func (s *entitySet) find(l *label) *label {
	for _, entity := range l.entities {
		if found := s.byEntity[entity]; found != nil {
			return found
		}
	}
	return nil
}

func (s *entitySet) fill(m *Measure, p *page, labels []label) *entitySet {
	s.first = s.first[:0]
	if s.byEntity == nil {
		s.byEntity = map[corpus.Entity]*label{}
	}
	clear(s.byEntity)
	for i := range labels {
		l := &labels[i]
		if !m.keeps(l.kind) || !p.isScored(l.Span) {
			continue
		}
		known := false
		for _, entity := range l.entities {
			if found := s.byEntity[entity]; found == nil {
				s.byEntity[entity] = l
			} else {
				known = known || found != l
			}
		}
		if !known {
			s.first = append(s.first, l)
		}
	}
	return s
}

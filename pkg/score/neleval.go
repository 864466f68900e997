package score

import "slices"

// judgeAnnotations reduces each side to a set of spans with keys, as neleval does, and intersects them.
func (m Measure) judgeAnnotations(p *page, verdicts []verdict) []verdict {
	var golds, systems []*label
	for gold, system := p.gold, p.system; len(gold)+len(system) > 0; {
		first := gold
		if len(gold) == 0 || len(system) > 0 && system[0].Compare(gold[0].Span) < 0 {
			first = system
		}
		span := first[0].Span
		for golds = golds[:0]; len(gold) > 0 && gold[0].Span == span; gold = gold[1:] {
			golds = m.addDistinct(golds, &gold[0])
		}
		for systems = systems[:0]; len(system) > 0 && system[0].Span == span; system = system[1:] {
			systems = m.addDistinct(systems, &system[0])
		}
		if p.isScored(span) {
			verdicts = m.intersect(golds, systems, verdicts)
		}
	}
	return verdicts
}

func (m Measure) addDistinct(set []*label, l *label) []*label {
	if !m.keeps(l.kind) || slices.ContainsFunc(set, func(seen *label) bool { return slices.Equal(m.key(seen), m.key(l)) }) {
		return set
	}
	return append(set, l)
}

// intersect judges the annotations of one span. One with several links, as owl:sameAs gives them, matches on any.
func (m Measure) intersect(golds, systems []*label, verdicts []verdict) []verdict {
	for _, g := range golds {
		key := m.key(g)
		i := slices.IndexFunc(systems, func(s *label) bool { return slices.Equal(key, m.key(s)) })
		if i < 0 {
			i = slices.IndexFunc(systems, func(s *label) bool { return share(key, m.key(s)) })
		}
		if i < 0 {
			verdicts = append(verdicts, verdict{falseNegative, g, nil})
			continue
		}
		verdicts = append(verdicts, verdict{truePositive, g, systems[i]})
		systems = slices.Delete(systems, i, i+1)
	}
	for _, s := range systems {
		verdicts = append(verdicts, verdict{falsePositive, nil, s})
	}
	return verdicts
}

// judgeEntities compares the sets of entities in a document. The first mention of each stands for it.
func (m Measure) judgeEntities(p *page, verdicts []verdict) []verdict {
	golds, inGold := m.entitiesOf(p, p.gold)
	systems, inSystem := m.entitiesOf(p, p.system)
	find := func(l *label, in map[string]*label) *label {
		for _, entity := range l.entities {
			if found := in[entity]; found != nil {
				return found
			}
		}
		return nil
	}
	for _, g := range golds {
		if s := find(g, inSystem); s != nil {
			verdicts = append(verdicts, verdict{truePositive, g, s})
		} else {
			verdicts = append(verdicts, verdict{falseNegative, g, nil})
		}
	}
	for _, s := range systems {
		if find(s, inGold) == nil {
			verdicts = append(verdicts, verdict{falsePositive, nil, s})
		}
	}
	return verdicts
}

func (m Measure) entitiesOf(p *page, labels []label) (first []*label, byEntity map[string]*label) {
	byEntity = make(map[string]*label, len(labels))
	for i := range labels {
		l := &labels[i]
		if !m.keeps(l.kind) || !p.isScored(l.Span) {
			continue
		}
		if !slices.ContainsFunc(l.entities, func(entity string) bool { return byEntity[entity] != nil }) {
			first = append(first, l)
		}
		for _, entity := range l.entities {
			if byEntity[entity] == nil {
				byEntity[entity] = l
			}
		}
	}
	return first, byEntity
}

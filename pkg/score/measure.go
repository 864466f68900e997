// Package score compares what systems predict with a gold standard.
package score

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Measure is a way to decide which of a system's mentions are right.
type Measure struct {
	Name, Summary string
	// NIL says whether NIL mentions count.
	NIL bool
	// EntityTypes is for Elevant. It may be nil.
	EntityTypes EntityTypes
	// Candidates is how many of a system's ranked candidates may earn the credit, or 0 for its choice alone.
	Candidates int

	group string
	// fits says whether two spans may pair up; it is nil for a measure of neleval's.
	fits func(gold, system corpus.Span) bool
	// links is set where the entities must agree too.
	links bool
	// keeps is neleval's filter, and equal compares its keys, beside the span.
	keeps func(corpus.Kind) bool
	equal func(a, b *label) bool
}

// The names of the measures that other packages ask for.
const (
	Perfect        = "perfect"
	NERStrict      = "ner-strict"
	NERRelaxed     = "ner-relaxed"
	EDStrict       = "ed-strict"
	MatchTypes     = "match-types"
	Elevant        = "elevant"
	Disambiguation = "disambiguation"

	entityMatch = "entity_match"
	typedMatch  = "strong_typed_mention_match"
)

func same(gold, system corpus.Span) bool   { return gold == system }
func covers(gold, system corpus.Span) bool { return system.Contains(gold) }

// Measures returns all measures, each with its own default for NIL mentions.
func Measures() []Measure {
	anyKind := func(corpus.Kind) bool { return true }
	linked := func(k corpus.Kind) bool { return k == corpus.Linked }
	isNIL := func(k corpus.Kind) bool { return k == corpus.NIL }
	always := func(_, _ *label) bool { return true }
	entities := func(a, b *label) bool { return slices.Equal(a.entities, b.entities) }
	types := func(a, b *label) bool {
		return slices.Equal(a.types, b.types) || strings.Join(a.types, "|") == strings.Join(b.types, "|")
	}
	return []Measure{
		{Name: Perfect, Summary: "the same entity and the same span", group: "rules", fits: same, links: true},
		{Name: "contained", Summary: "the same entity, and the system's span lies within the gold one", group: "rules",
			fits: corpus.Span.Contains, links: true},
		{Name: "overlapping", Summary: "the same entity, and the spans overlap", group: "rules",
			fits: corpus.Span.Overlaps, links: true},
		{Name: "covering", Summary: "the same entity, and the system's span holds the gold one", group: "rules",
			fits: covers, links: true},
		{Name: NERStrict, Summary: "the same span", NIL: true, group: "andrade", fits: same},
		{Name: NERRelaxed, Summary: "spans that overlap", NIL: true, group: "andrade", fits: corpus.Span.Overlaps},
		{Name: EDStrict, Summary: "the right entity for a mention that was detected, even in part", group: "andrade",
			fits: corpus.Span.Overlaps, links: true},
		{Name: MatchTypes, Summary: "exact, exceeding, partial, invalid and missing matches, with linking accuracy",
			NIL: true, group: "andrade", fits: same},
		{Name: "strong_mention_match", Summary: "span", NIL: true, group: "neleval", keeps: anyKind, equal: always},
		{Name: "strong_linked_mention_match", Summary: "span, of linked mentions", group: "neleval", keeps: linked,
			equal: always},
		{Name: "strong_link_match", Summary: "span and entity, of linked mentions", group: "neleval", keeps: linked,
			equal: entities, links: true},
		{Name: "strong_nil_match", Summary: "span, of NIL mentions", NIL: true, group: "neleval", keeps: isNIL,
			equal: always},
		{Name: "strong_all_match", Summary: "span and entity, with all NILs equal", NIL: true, group: "neleval",
			keeps: anyKind, equal: entities, links: true},
		{Name: typedMatch, Summary: "span and type", NIL: true, group: "neleval", keeps: anyKind, equal: types},
		{Name: entityMatch, Summary: "the set of entities in each document", group: "neleval", keeps: linked,
			equal: entities, links: true},
		{Name: Elevant, Summary: "the same entity and the same words, by ELEVANT's rules", fits: same, links: true},
		{Name: Disambiguation, Summary: "the same entity, on the gold's spans only (GERBIL's D2KB)", NIL: true,
			fits: same, links: true},
		recallAt(5),
	}
}

const recallPrefix = "recall@"

func recallAt(k int) Measure {
	return Measure{Name: recallPrefix + strconv.Itoa(k), fits: same, links: true, Candidates: k,
		Summary: "the same span, and the entity is among the first " + strconv.Itoa(k) + " candidates"}
}

// ParseMeasures reads names with commas between. Beside the measures' own,
// "rules", "andrade", "neleval" and "all" name groups, and recall@K takes any K.
func ParseMeasures(list string) ([]Measure, error) {
	var chosen []Measure
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(s), "_", "-")) }
	for name := range strings.SplitSeq(list, ",") {
		var names []string
		known := false
		measures := Measures()
		if k, err := strconv.Atoi(strings.TrimPrefix(plain(name), recallPrefix)); err == nil && k > 0 {
			measures = append(measures, recallAt(k))
		}
		for _, m := range measures {
			names = append(names, m.Name)
			if plain(name) == plain(m.Name) || m.group != "" && (plain(name) == m.group || plain(name) == "all") {
				known = true
				if !slices.ContainsFunc(chosen, func(c Measure) bool { return c.Name == m.Name }) {
					chosen = append(chosen, m)
				}
			}
		}
		if known {
			continue
		}
		err := problem.New("there is no measure %q", name)
		if meant := problem.Nearest(name, append(names, "rules", "andrade", "neleval")); meant != "" {
			return nil, err.Hint("did you mean %s?", meant)
		}
		return nil, err.Hint("the measures are %s; rules, andrade, neleval and all name groups", strings.Join(names, ", "))
	}
	return chosen, nil
}

// WithNIL returns m with NIL mentions counted, or left out. A measure of neleval's stays as neleval defines it.
func (m Measure) WithNIL(counted bool) Measure {
	if m.fits != nil {
		m.NIL = counted
	}
	return m
}

// ignoresNIL reports whether m knows alternatives and leaves NIL mentions out.
func (m Measure) ignoresNIL() bool { return m.fits != nil && !m.NIL }

// judge gives the verdict on each mention of a document that counts.
func (m Measure) judge(p *page, verdicts []verdict) []verdict {
	switch {
	case m.Name == entityMatch:
		return m.judgeEntities(p, verdicts)
	case m.fits == nil:
		return m.judgeAnnotations(p, verdicts)
	case m.Name == Elevant:
		return m.judgeAsElevant(p, verdicts)
	case m.Name == Disambiguation:
		return slices.DeleteFunc(m.judgeMentions(p, verdicts), func(v verdict) bool {
			return v.outcome == falsePositive && len(at(p.gold, v.system.Span)) == 0
		})
	case m.Candidates > 1:
		return m.judgeMentions(p.withCandidates(m.Candidates), verdicts)
	case m.Name == MatchTypes:
		return m.judgeBoundaries(p, verdicts)
	}
	return m.judgeMentions(p, verdicts)
}

type outcome uint8

const (
	truePositive outcome = iota
	falsePositive
	falseNegative
)

// verdict is one count. A false positive has no gold, and a false negative no system.
type verdict struct {
	outcome      outcome
	gold, system *label
}

func countOf(verdicts []verdict) Counts {
	var n [3]int
	for _, v := range verdicts {
		n[v.outcome]++
	}
	return Counts{n[truePositive], n[falsePositive], n[falseNegative]}
}

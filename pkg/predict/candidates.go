package predict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/score"
)

func refOf(entity string) string {
	if strings.EqualFold(entity, "NIL") {
		return corpus.NILRef("")
	}
	return entity
}

// addCandidates adds those of some entities, best first, that the system did not choose.
func addCandidates(d *corpus.Document, s corpus.Span, chosen, entities []string) {
	rank := 1
	for _, entity := range entities {
		if !slices.Contains(chosen, refOf(entity)) {
			rank++
			a := corpus.Annotation{Refs: []string{refOf(entity)}}
			a.SetNote(score.RankNote, strconv.Itoa(rank))
			d.Add(s, a)
		}
	}
}

// withNelevalCandidates returns a copy of d with the further entities of each line, by their scores.
func withNelevalCandidates(d *corpus.Document) *corpus.Document {
	ranked := d.Clone()
	for at, a := range d.Anchored() {
		triples := slices.Collect(slices.Chunk(strings.Split(a.Note("neleval"), "\t"), 3))
		scoreOf := func(triple []string) float64 {
			cell := triple[min(1, len(triple)-1)]
			value, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64) // the reader has checked it
			return value
		}
		slices.SortStableFunc(triples, func(a, b []string) int { return cmp.Compare(scoreOf(b), scoreOf(a)) })
		var entities []string
		for _, triple := range triples[1:] {
			entities = append(entities, triple[0])
		}
		addCandidates(ranked, at.Span, a.Refs, entities)
	}
	ranked.SortMentions()
	return ranked
}

package score

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
)

func TestCountingByStretchesIsCountingTheWholePage(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	document := func() *corpus.Document {
		d := corpus.New(corpus.Name{ID: "d"}, strings.Repeat("ab cde f ", 20))
		for range 30 {
			begin := random.IntN(170)
			ref := []string{"Q1", "Q2", corpus.NILRef("")}[random.IntN(3)]
			d.Add(corpus.Span{Begin: begin, End: begin + 1 + random.IntN(4)}, corpus.Annotation{Refs: []string{ref}})
		}
		d.Settle()
		return d
	}
	measures := slices.DeleteFunc(Measures(), func(m Measure) bool { return m.Name == entityMatch })
	for round := range 40 {
		before, after, output := document(), document(), document()
		var edits [2][]replayed
		for i, few := range []int{0, 1000} {
			r := &replayer{measures: measures, counts: make([]Counts, len(measures)), few: few}
			r.count(before, output)
			r.replayMentions(diff.Documents(before, after), output)
			r.addIfFelt(OtherChange, r.count(after, output))
			edits[i] = r.edits
		}
		if newStretches(before, after, output, measures) == nil ||
			!slices.EqualFunc(edits[0], edits[1], func(a, b replayed) bool { return slices.Equal(a.deltas, b.deltas) }) {
			t.Fatalf("round %d: by stretches\n%v\nand as a whole\n%v", round, edits[0], edits[1])
		}
	}
}

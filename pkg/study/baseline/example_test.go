package baseline_test

import (
	"fmt"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/study/baseline"
	"github.com/gild-corpus/gild/pkg/text"
)

func ExampleLinker() {
	d := corpus.New(corpus.Name{Split: "train", ID: "1"}, "We swam in Lake Constance.")
	d.Add(corpus.Span{Begin: 11, End: 25}, corpus.Annotation{Refs: []string{"Q4127"}})
	d.Settle()
	documents := []*corpus.Document{d}
	linker := baseline.TrainLinker(baseline.Prepare(documents, text.Unicode), documents)
	fmt.Printf("%q %q %q\n", linker.Exact("lake constance"), linker.Exact("in Lake Constance"), linker.Approximate("in Lake Constance"))
	// Output: "Q4127" "" "Q4127"
}

package csv_test

import (
	"context"
	"os"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/csv"
)

// Each mention is a row, with the words around it.
func Example() {
	d := corpus.New(corpus.Name{Split: "test", ID: "trip"}, "Ana left Rome today.")
	d.Add(corpus.Span{Begin: 9, End: 13}, corpus.Annotation{Refs: []string{"Q220"}, Classes: []string{"LOC"}})
	d.Settle()
	if err := csv.Format.Write(context.Background(), os.Stdout, corpus.Of(d), format.WriteOptions{}); err != nil {
		panic(err)
	}
	// Output:
	// split,document,begin,end,before,text,after,kind,links,types,coreference
	// test,trip,9,13,"Ana left ",Rome," today.",linked,Q220,LOC,
}

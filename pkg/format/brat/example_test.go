package brat_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/brat"
)

// A document is two files, and a normalisation is a link.
func Example() {
	files := []format.File{
		format.InMemory("trip.txt", []byte("Ana left Rome.")),
		format.InMemory("trip.ann", []byte("T1\tLOC 9 13\tRome\nN1\tReference T1 Wikidata:Q220\tRome\n")),
	}
	c, err := brat.Format.Read(context.Background(), files, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, m := range d.Mentions {
		fmt.Println(d.ID, d.Surface(m), d.View(m).Target())
	}
	// Output:
	// trip Rome wd:Q220
}

package source_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/source"
)

func ExampleOpen() {
	ctx := context.Background()
	s, err := source.Open(ctx, "../../fixtures/demo/travel.ttl+no-nil", source.Options{})
	if err != nil {
		panic(err)
	}
	documents, err := s.Corpus()
	if err != nil {
		panic(err)
	}
	err = documents.Each(ctx, func(d *corpus.Document) error {
		if d.ID == "2" {
			for _, m := range d.Mentions {
				fmt.Println(m.Span, d.View(m).Target())
			}
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// 40-56 dbr:Vienna,_Virginia
	// 73-83 dbr:Washington,_D.C.
	// 142-147 dbr:Washington_Metro
	// <nil>
}

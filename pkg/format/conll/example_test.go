package conll_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/conll"
)

// The text is the tokens with spaces between them.
func Example() {
	file := format.InMemory("trip.conll", []byte("To O\nLake B-LOC\nConstance I-LOC\n"))
	c, err := conll.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, m := range d.Mentions {
		fmt.Println(m.Span, d.Surface(m), d.View(m).Types)
	}
	// Output:
	// 3-17 Lake Constance [LOC]
}

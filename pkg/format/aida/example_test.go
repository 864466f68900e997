package aida_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/aida"
)

// The name of a document gives its split, and --NME-- is NIL.
func Example() {
	file := format.InMemory("aida.tsv", []byte("-DOCSTART- (947testa Trip)\nAna\tB\tAna\t--NME--\nleft\nRome\tB\tRome\tRome\thttp://en.wikipedia.org/wiki/Rome\n"))
	c, err := aida.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, m := range d.Mentions {
		fmt.Println(d.Split, d.Surface(m), d.KindOf(m))
	}
	// Output:
	// testa Ana NIL
	// testa Rome linked
}

package conllu_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/conllu"
)

// The syntax of a document stays with it.
func ExampleParse() {
	file := format.InMemory("trip.conllu", []byte("1\tAna\tAna\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tleft\tleave\tVERB\t_\t_\t0\troot\t_\t_\n"))
	c, err := conllu.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	sentences, parsed := conllu.Parse(d)
	fmt.Println(parsed, len(sentences), len(sentences[0]))
	// Output: true 1 2
}

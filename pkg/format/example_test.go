package format_test

import (
	"context"
	"os"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/conll"
	"github.com/gild-corpus/gild/pkg/format/neleval"
)

// Each package below this one has a Format, and all are used alike.
func ExampleFormat() {
	ctx, file := context.Background(), format.InMemory("notes.conll", []byte("To O\nLake B-LOC\nConstance I-LOC\n"))
	c, err := conll.Format.Read(ctx, []format.File{file}, format.ReadOptions{})
	if err == nil {
		err = neleval.Format.Write(ctx, os.Stdout, c, format.WriteOptions{})
	}
	if err != nil {
		panic(err)
	}
	// Output: notes-1	3	16	NIL	1.0	LOC
}

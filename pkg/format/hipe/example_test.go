package hipe_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/hipe"
)

// A token with NoSpaceAfter is joined to the next.
func Example() {
	file := format.InMemory("gazette.tsv", []byte("TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\n# hipe2022:document_id = gazette-1\n"+
		"Rome\tB-loc\tQ220\tNoSpaceAfter\n!\tO\t_\t_\n"))
	c, err := hipe.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s %q %s\n", d.ID, d.Text, d.View(d.Mentions[0]).Target())
	// Output: gazette-1 "Rome!" wd:Q220
}

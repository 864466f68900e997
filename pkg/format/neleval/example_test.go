package neleval_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/neleval"
)

// The file's ends are inclusive, and of several candidates the best counts.
func Example() {
	file := format.InMemory("system.tab", []byte("trip\t9\t12\tQ18287233\t0.2\tLOC\tQ220\t0.8\tLOC\n"))
	c, err := neleval.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, m := range d.Mentions {
		fmt.Println(m.Begin, m.End, d.View(m).Links)
	}
	// Output:
	// 9 13 [Q220]
}

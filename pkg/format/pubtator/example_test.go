package pubtator_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/pubtator"
)

// Offsets count through the title and the abstract.
func Example() {
	file := format.InMemory("abstracts.txt", []byte("12|t|Pain.\n12|a|Take aspirin.\n12\t11\t18\taspirin\tChemical\tMESH:D001241\n"))
	c, err := pubtator.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, m := range d.Mentions {
		fmt.Println(d.Surface(m), d.View(m).Links)
	}
	// Output:
	// aspirin [MESH:D001241]
}

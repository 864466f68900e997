package webanno_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/webanno"
)

// An export of INCEpTION.
func Example() {
	file := format.InMemory("trip.tsv", []byte("#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value\n\n\n"+
		"#Text=To Rome\n1-1\t0-2\tTo\t_\t_\n1-2\t3-7\tRome\thttp://www.wikidata.org/entity/Q220\tLOC\n"))
	c, err := webanno.Format.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, m := range d.Mentions {
		fmt.Println(d.Surface(m), d.View(m).Target(), d.View(m).Types)
	}
	// Output:
	// Rome wd:Q220 [LOC]
}

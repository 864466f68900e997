package table_test

import (
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/table"
)

// Columns are found by name, whatever their order and the separator.
func ExampleRead() {
	file := format.InMemory("fixes.csv", []byte("Start;Doc\n14.0;trip\n"))
	columns := []table.Column{{Name: "document", Aliases: []string{"doc"}}, {Name: "begin", Aliases: []string{"start"}}}
	_, err := table.Read(file, table.Options{Columns: columns}, func(row table.Row) error {
		begin, err := row.Int("begin")
		fmt.Println(row.Place, row.Get("document"), begin)
		return err
	})
	if err != nil {
		panic(err)
	}
	// Output: fixes.csv:2 trip 14
}

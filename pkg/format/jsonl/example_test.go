package jsonl_test

import (
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
)

// In ELEVANT's format a label may be optional, which Labels tells.
func ExampleLabels() {
	file := format.InMemory("trip.jsonl", []byte(`{"id": 1, "text": "Ana left Rome.", "labels": [{"id": 0, "span": [9, 13], "entity_id": "Q220", "optional": true}]}`))
	c, err := jsonl.Elevant.Read(context.Background(), []format.File{file}, format.ReadOptions{})
	if err != nil {
		panic(err)
	}
	d, err := c.Entries[0].Load()
	if err != nil {
		panic(err)
	}
	for _, label := range jsonl.Labels(d) {
		fmt.Println(d.Words(label.Span), label.Entity, label.Optional)
	}
	// Output: Rome Q220 true
}

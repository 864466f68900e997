package export_test

import (
	"context"
	"log"
	"os"

	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/source"
)

func ExampleTo() {
	file := format.InMemory("news.conll", []byte("New B-LOC\nYork I-LOC\nsleeps O\n"))
	s, err := source.OfFiles(context.Background(), file.Name, []format.File{file}, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := export.To(context.Background(), os.Stdout, s, jsonl.Plain, export.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output: {"id": "news-1", "text": "New York sleeps", "spans": [{"start": 0, "end": 8, "text": "New York", "label": "LOC", "kb_id": ""}]}
}

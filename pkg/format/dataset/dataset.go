// Package dataset reads and writes the tables of Hugging Face datasets: Parquet files and Arrow folders.
//
// A row is an object of JSON Lines, and package jsonl says what it means. The table's schema is part of its style.
package dataset

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Parquet is a table in one Parquet file.
var Parquet = format.Format{
	Name: "parquet", Summary: "Parquet, as Hugging Face datasets are published",
	Extensions: []string{".parquet"}, Read: reader(openParquet), Write: writeParquet,
	Detect: func(_, head string) int {
		if strings.HasPrefix(head, "PAR1\x15") {
			return 100
		}
		return 0
	},
}

// Arrow is the folder that Hugging Face's save_to_disk writes, or one file of it.
var Arrow = format.Format{
	Name: "arrow", Summary: "an Arrow folder, as Hugging Face datasets are saved to disk",
	Extensions: []string{".arrow"}, Read: reader(openArrow), Write: writeArrow, WriteFolder: writeFolder,
	Detect: func(_, head string) int {
		// The head is decoded as text, in which a stream's first four bytes are these letters.
		if strings.HasPrefix(head, "ÿÿÿÿ") || strings.HasPrefix(head, "ARROW1\x00\x00") {
			return 100
		}
		return 0
	},
}

// featuresKey is the schema's metadata in which Hugging Face names the tags.
const featuresKey = "huggingface"

// batchRows is how many rows are read or written at a time.
const batchRows = 4096

// opener returns a table's schema and rows.
type opener func(ctx context.Context, data []byte) (*arrow.Schema, array.RecordReader, error)

func openParquet(ctx context.Context, data []byte) (*arrow.Schema, array.RecordReader, error) {
	stored, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	table, err := pqarrow.NewFileReader(stored, pqarrow.ArrowReadProperties{BatchSize: batchRows},
		memory.DefaultAllocator)
	if err != nil {
		return nil, nil, err
	}
	schema, err := table.Schema()
	if err != nil {
		return nil, nil, err
	}
	if features := stored.MetaData().KeyValueMetadata().FindValue(featuresKey); features != nil {
		schema = withFeatures(schema, *features)
	}
	rows, err := table.GetRecordReader(ctx, nil, nil)
	return schema, rows, err
}

// boundedAllocator keeps a damaged length from asking for all memory.
type boundedAllocator struct{ memory.Allocator }

func (b boundedAllocator) Allocate(size int) []byte { return b.Reallocate(size, nil) }

func (b boundedAllocator) Reallocate(size int, old []byte) []byte {
	if size > format.MaxFileInMemory {
		panic(errTooLarge) // the interface has no errors, and asLines recovers
	}
	return b.Allocator.Reallocate(size, old)
}

func openArrow(_ context.Context, data []byte) (*arrow.Schema, array.RecordReader, error) {
	data = bytes.TrimPrefix(data, []byte("ARROW1\x00\x00")) // the file format is a stream between a mark and a footer
	rows, err := ipc.NewReader(bytes.NewReader(data), ipc.WithAllocator(boundedAllocator{memory.NewGoAllocator()}))
	if err != nil {
		return nil, nil, err
	}
	return rows.Schema(), rows, nil
}

func reader(open opener) func(context.Context, []format.File, format.ReadOptions) (*corpus.Corpus, error) {
	return func(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
		files, schemas := slices.Clone(files), map[string]*arrow.Schema{}
		for i, f := range files {
			schema, rows, err := asLines(ctx, f, open)
			if err != nil {
				return nil, problem.At(problem.Place{File: f.Name}, "cannot read the table: %w", err).
					Hint("the file may be cut off or damaged; get it again")
			}
			files[i].Open, schemas[f.Name] = format.InMemory(f.Path, rows).Open, schema
		}
		inner := opts
		inner.Labels = func(f format.File, key string) ([]string, error) {
			if names := jsonl.LabelNames(featuresOf(schemas[f.Name]), key); names != nil || opts.Labels == nil {
				return names, nil
			}
			return opts.Labels(f, key)
		}
		inner.Saved = func(style format.Style) {
			if opts.Saved != nil {
				opts.Saved(format.Style{Labels: style.Labels, Span: style.Span, Schema: storedSchema(schemas[files[0].Name])})
			}
		}
		return jsonl.Plain.Read(ctx, files, inner)
	}
}

var errTooLarge = fmt.Errorf("it holds more than %d MiB", format.MaxFileInMemory>>20)

// asLines returns a table's rows as JSON Lines, so that a line's number is its row's.
func asLines(ctx context.Context, f format.File, open opener) (schema *arrow.Schema, out []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library panics on some damage
			err = fmt.Errorf("%v", cause)
		}
	}()
	unpacked, err := f.Unpacked()
	if err != nil {
		return nil, nil, err
	}
	data, err := f.ReadWhole(unpacked)
	if err := errors.Join(err, unpacked.Close()); err != nil {
		return nil, nil, err
	}
	schema, rows, err := open(ctx, data)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Release()
	usual := isUsual(schema)
	for rows.Next() {
		batch := array.RecordToStructArray(rows.RecordBatch())
		for i := range batch.Len() {
			row, err := appendValue(nil, batch, i)
			if err != nil {
				return nil, nil, err
			}
			if usual {
				row = bytes.Replace(row, []byte(`,"split":"`+corpus.DefaultSplit+`"`), nil, 1)
			}
			out = append(append(out, row...), '\n')
			if len(out) > format.MaxFileInMemory {
				return nil, nil, errTooLarge
			}
		}
	}
	return schema, out, rows.Err()
}

// appendValue spells a cell as JSON. Members keep their order, and those that are null are left out.
func appendValue(out []byte, column arrow.Array, i int) (_ []byte, err error) {
	if column.IsNull(i) {
		return append(out, "null"...), nil
	}
	switch column := column.(type) {
	case *array.Struct:
		out = append(out, '{')
		fields, _ := column.DataType().(*arrow.StructType)
		for n := 0; n < column.NumField() && err == nil; n++ {
			if !column.Field(n).IsNull(i) {
				name, _ := json.Marshal(fields.Field(n).Name) // any string can be spelt
				out, err = appendValue(append(append(out, name...), ':'), column.Field(n), i)
				out = append(out, ',')
			}
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}'), err
	case array.ListLike:
		out = append(out, '[')
		for from, to := column.ValueOffsets(i); from < to && err == nil; from++ {
			out, err = appendValue(out, column.ListValues(), int(from))
			out = append(out, ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']'), err
	}
	value, err := json.Marshal(column.GetOneForMarshal(i))
	return append(out, value...), err
}

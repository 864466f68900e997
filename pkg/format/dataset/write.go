package dataset

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// table is how a corpus is written: in a schema, with a function that gives each document's row.
type table struct {
	schema *arrow.Schema
	row    func(*corpus.Document) (string, error)
}

// tableFor takes the schema that a corpus came in if that holds all of its documents, and else the usual one.
func tableFor(ctx context.Context, c *corpus.Corpus, opts format.WriteOptions) (table, error) {
	usual := table{usualSchema(), func(d *corpus.Document) (string, error) { return jsonl.UsualRow(d, opts.Warnings) }}
	schema := schemaOf(ctx, opts.Style)
	if schema == nil {
		return usual, nil
	}
	style, fits, members := *opts.Style, true, arrow.StructOf(schema.Fields()...)
	err := c.Each(ctx, func(d *corpus.Document) error {
		row, err := jsonl.Row(d, &style, nil)
		var value any
		fits = fits && json.Unmarshal([]byte(row), &value) == nil && holds(members, value)
		return err
	})
	own := withLabels(schema, opts.Style.Labels, style.Labels)
	if !fits || len(style.Labels) > len(opts.Style.Labels) && featuresOf(own) == featuresOf(schema) {
		opts.Warnings.Add(format.Loss+"these documents in the imported columns: gild's own are written",
			problem.Place{},
			"there is no place for a member or a tag")
		return usual, err
	}
	return table{own, func(d *corpus.Document) (string, error) { return jsonl.Row(d, &style, opts.Warnings) }}, err
}

func (t table) warnOfSplits(c *corpus.Corpus, warnings *problem.Warnings) {
	if !t.schema.HasField("split") {
		lines.WarnOfSplits(c, warnings)
	}
}

// each calls put with batches of rows.
func (t table) each(ctx context.Context, c *corpus.Corpus, put func(arrow.RecordBatch) error) error {
	for entries := range slices.Chunk(c.Entries, batchRows) {
		var rows []string
		err := (&corpus.Corpus{Entries: entries}).Each(ctx, func(d *corpus.Document) error {
			row, err := t.row(d)
			rows = append(rows, row)
			return err
		})
		if err != nil {
			return err
		}
		batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, t.schema,
			strings.NewReader("["+strings.Join(rows, ",")+"]"))
		if err != nil {
			return problem.New("a value does not fit its column: %w", err).Hint("export it as jsonl")
		}
		if err := put(batch); err != nil {
			return err
		}
	}
	return nil
}

func writeParquet(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	t, err := tableFor(ctx, c, opts)
	if err != nil {
		return err
	}
	t.warnOfSplits(c, opts.Warnings)
	out, err := pqarrow.NewFileWriter(t.schema, struct{ io.Writer }{w}, // it would close w
		parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy)),
		pqarrow.NewArrowWriterProperties(pqarrow.WithStoreSchema()))
	if err != nil {
		return err
	}
	return cmp.Or(t.each(ctx, c, out.Write), out.Close())
}

func writeArrow(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	t, err := tableFor(ctx, c, opts)
	if err != nil {
		return err
	}
	t.warnOfSplits(c, opts.Warnings)
	return t.stream(ctx, w, c)
}

func (t table) stream(ctx context.Context, w io.Writer, c *corpus.Corpus) error {
	out := ipc.NewWriter(w, ipc.WithSchema(t.schema))
	return cmp.Or(t.each(ctx, c, out.Write), out.Close())
}

// writeFolder writes what load_from_disk reads: one data set, or a folder for each split.
func writeFolder(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus,
	opts format.WriteOptions) error {
	const name = "data-00000-of-00001.arrow"
	t, err := tableFor(ctx, c, opts)
	splits := c.Splits()
	if len(splits) > 1 {
		err = cmp.Or(err, put("dataset_dict.json", text.JSON(map[string]any{"splits": splits})))
	}
	for i := 0; i < len(splits) && err == nil; i++ {
		var data bytes.Buffer
		folder := ""
		if len(splits) > 1 {
			folder = splits[i] + "/"
		}
		if err := t.stream(ctx, &data, c.Only(splits[i])); err != nil {
			return err
		}
		state := map[string]any{"_data_files": []any{map[string]string{"filename": name}},
			"_fingerprint": corpus.ShortHash(data.String()), "_format_columns": nil, "_format_kwargs": struct{}{},
			"_format_type": nil, "_output_all_columns": false, "_split": nil}
		features := struct{ Info json.RawMessage }{json.RawMessage("{}")}
		_ = json.Unmarshal([]byte(featuresOf(t.schema)), &features) // with none, the schema says all
		err = cmp.Or(put(folder+name, data.Bytes()), put(folder+"state.json", text.JSON(state)),
			put(folder+"dataset_info.json", features.Info))
	}
	return err
}

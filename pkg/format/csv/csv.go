// Package csv writes one row for each annotation, with its context, for review
// in a spreadsheet, and reads such a table back as documents with no text.
package csv

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is the table of mentions.
var Format = format.Format{
	Name: "csv", Summary: "a table with one row for each mention, in its context",
	Offsets:    true,
	Extensions: []string{".csv"}, Detect: detect, Read: read, Write: write, Table: true,
}

// contextWidth is how many characters stand on each side of a mention, at most.
const contextWidth = 60

func columns() []table.Column {
	return []table.Column{
		{Name: "split"},
		{Name: "document", Aliases: []string{"doc", "doc id", "document id"}, Required: true},
		{Name: "begin", Aliases: []string{"start"}, Required: true},
		{Name: "end", Required: true},
		{Name: "before"}, {Name: "text", Aliases: []string{"mention", "words", "surface"}}, {Name: "after"},
		{Name: "kind"}, {Name: "links", Aliases: append([]string{"link", "entity", "qid", "url"}, lines.LinkFeatures...)},
		{Name: "types", Aliases: []string{"type", "label"}},
		{Name: "coreference"},
	}
}

func detect(name, head string) int {
	if strings.HasSuffix(strings.ToLower(name), ".xlsx") {
		return 75
	}
	sample := lines.Sample(head)
	for _, line := range sample[:min(len(sample), lines.MaxTitle)] {
		words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r < 'a' || r > 'z' })
		has := func(names ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
		}
		if has("document", "doc") && has("begin", "start") && has("end") && !has("score") &&
			!strings.ContainsAny(line, "{:#.") {
			return 75
		}
	}
	return 0
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	if opts.Offsets != text.CodePoints {
		opts.Warnings.Add("offsets not converted", problem.Place{}, "a table has no text to count %s in", opts.Offsets)
	}
	c, marks := &corpus.Corpus{}, map[corpus.Name][]lines.Mark{}
	for _, f := range files {
		_, err := table.Read(f, table.Options{Columns: columns(), Warnings: opts.Warnings}, func(row table.Row) error {
			name := corpus.Name{Split: cmp.Or(row.Get("split"), opts.Split, corpus.DefaultSplit), ID: row.Get("document")}
			bare := row.Get("text")+row.Get("kind")+row.Get("links")+row.Get("types") == ""
			if bare && slices.ContainsFunc(row.Cells, lines.IsTotal) {
				lines.WarnOfTotal(opts.Warnings, row.Place)
				return nil
			}
			if name.ID == "" || tree.CheckSplit(name.Split) != nil {
				return problem.At(row.Place, "the row names no document, or a split that cannot be one").
					Hint("fill in the cell, or delete the row")
			}
			if marks[name] == nil {
				c.Entries = append(c.Entries, corpus.Entry{Name: name, Load: func() (*corpus.Document, error) {
					d := corpus.NewWithoutText(name)
					lines.Chunk{File: f.Name}.Add(d, marks[name])
					return d, nil
				}})
			}
			m, err := markOf(row)
			marks[name] = append(marks[name], m)
			return cmp.Or(err, ctx.Err())
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(c.Entries, func(a, b corpus.Entry) int { return corpus.CompareSplits(a.Split, b.Split) })
	return c, nil
}

func markOf(row table.Row) (lines.Mark, error) {
	begin, beginErr := row.Int("begin")
	end, endErr := row.Int("end")
	m := lines.Mark{Span: corpus.Span{Begin: begin, End: end}, Line: row.Place.Line, Anchor: row.Exact("text")}
	m.Refs, m.Classes = lines.List(row.Get("links")), lines.List(row.Get("types"))
	kind := strings.ToLower(row.Get("kind"))
	m.NonEntity = strings.HasPrefix(kind, "non")
	m.Coref = slices.Contains([]string{"yes", "y", "true", "x", "1"}, strings.ToLower(row.Get("coreference")))
	for i, ref := range m.Refs {
		if strings.EqualFold(ref, "NIL") {
			m.Refs[i] = corpus.NILRef("")
		}
	}
	if kind == "nil" && len(m.Refs) == 0 {
		m.Refs = []string{corpus.NILRef("")}
	}
	if err := checkUnread(row); err != nil {
		return m, err
	}
	if err := cmp.Or(beginErr, endErr); err != nil {
		return m, problem.New("%w", err).Hint("begin and end count characters from 0, and the end is exclusive")
	}
	return m, nil
}

// checkUnread refuses a table that would come in unlinked, though it has links under another heading.
func checkUnread(row table.Row) error {
	if row.Has("links") {
		return nil
	}
	for i, name := range row.Names[:min(len(row.Names), len(row.Cells))] {
		if slices.Contains(row.Unknown, name) && (lines.NamesLink(name) || lines.HoldsLink(name, row.Cells[i])) {
			return problem.At(row.Place, "the column %q looks like links", name).Hint("call it links, or remove it")
		}
	}
	return nil
}

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	out := table.NewWriter(w)
	var header []string
	for _, column := range columns() {
		header = append(header, column.Name)
	}
	out.Row(header...)
	err := corpus.Map(ctx, c.Entries, func(e corpus.Entry) ([][]string, error) {
		d, err := e.Load()
		if err != nil {
			return nil, err
		}
		return rowsOf(d, opts.Warnings), nil
	}, func(rows [][]string) error {
		for _, row := range rows {
			out.Row(row...)
		}
		return nil
	})
	return cmp.Or(err, out.Flush())
}

func rowsOf(d *corpus.Document, warnings *problem.Warnings) [][]string {
	var rows [][]string
	for _, item := range (lines.Losses{Document: d, Warnings: warnings}).Items(^lines.Holds(0)) {
		around, words, coreference := d.Text.Excerpt(item.Span, contextWidth), d.Words(item.Span), ""
		if d.NoText {
			words = item.Anchor(d)
		}
		if item.Annotation.Coref {
			coreference = "yes"
		}
		for i, ref := range item.Refs {
			item.Refs[i] = strings.ReplaceAll(ref, "|", "%7C")
			if corpus.IsNILRef(ref) && lines.NILName(ref) == "" {
				item.Refs[i] = "NIL"
			}
		}
		rows = append(rows, []string{
			d.Split, d.ID, strconv.Itoa(item.Begin), strconv.Itoa(item.End), around.Before, words, around.After,
			d.Kind(item.Annotation).String(), strings.Join(item.Refs, "|"), strings.Join(item.Types, "|"), coreference,
		})
	}
	return rows
}

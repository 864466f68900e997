// Package aida reads and writes the TSV of AIDA-CoNLL, and joins its
// annotations-only file to CoNLL-2003.
package aida

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is AIDA-CoNLL's TSV.
var Format = format.Format{
	Name: "aida", Summary: "AIDA-CoNLL's TSV: tokens, with YAGO and Wikipedia links",
	Extensions: []string{".tsv"}, Detect: detect, Read: read, Write: write, Codec: codec,
}

const (
	note         = "aida"
	spellingNote = "aidaSpelling"
	mark         = "-DOCSTART-"
	// A document's settings say whether its file has the column of URLs.
	withURLs, withoutURLs = "urls", "names"
)

// markID returns the id in a line that starts a document.
func markID(line string) (id string, isMark bool) {
	line = strings.TrimLeft(line, `" `)
	if !lines.HasPrefixFold(line, mark) {
		return "", false
	}
	from, to := strings.IndexByte(line, '('), strings.LastIndexByte(line, ')')
	if from < 0 || to < from {
		return "", true
	}
	return strings.TrimSpace(line[from+1 : to]), true
}

func hasIDs(sample []string) bool {
	return slices.ContainsFunc(sample, func(line string) bool { id, _ := markID(line); return id != "" })
}

func isMention(cells []string) bool {
	return len(cells) >= 3 && len(cells[1]) == 1 && strings.Contains("BIbi", cells[1])
}

func detect(_, head string) int {
	sample := lines.Sample(head)
	separator, mentions := lines.Sniff(sample, isMention)
	plain := slices.ContainsFunc(sample, func(line string) bool {
		_, isMark := markID(line)
		return !isMark && len(separator.Cut(line)) == 1
	})
	switch {
	case hasIDs(sample) && (plain || mentions > 0):
		return 88
	case plain && separator == delimited.Tab && mostlyMentions(sample, mentions):
		return 52
	}
	return 0
}

// mostlyMentions tells AIDA's lines from numbered tokens, of which one may be the letter B.
func mostlyMentions(sample []string, mentions int) bool {
	rows, opens := 0, false
	for _, line := range sample {
		if len(delimited.Tab.Cut(line)) > 1 {
			rows++
		}
		opens = opens || strings.Contains(line, "\tB\t")
	}
	return opens && 2*mentions > rows
}

// splitOf returns the split that an id such as "947testa CRICKET" names, or "".
func splitOf(id string) string {
	first, _, _ := strings.Cut(id, " ")
	if split := strings.ToLower(strings.TrimLeft(first, "0123456789")); split == "testa" || split == "testb" {
		return split
	}
	return ""
}

// assignSplits follows the ids, if any names a split. The others are then train.
func assignSplits(names []*corpus.Name) {
	if slices.ContainsFunc(names, func(n *corpus.Name) bool { return splitOf(n.ID) != "" }) {
		for _, name := range names {
			name.Split = cmp.Or(splitOf(name.ID), "train")
		}
	}
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	opts.Offsets = text.CodePoints
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		head, err := f.Head()
		if err != nil {
			return err
		}
		sample, settings := lines.Sample(head), withoutURLs
		separator, _ := lines.Sniff(sample, isMention)
		marked := hasIDs(sample)
		r.Use(separator)
		err = r.Scan(ctx, func(c lines.Chunk) (*corpus.Document, error) { return parse(c, separator, settings) },
			func(line lines.Line) error {
				if id, isMark := markID(line.Text); isMark ||
					!r.Started() && !lines.IsBlank(line.Text) && (!marked || !r.InTitle(line)) {
					r.Start(id)
				} else if cells := cut(separator, line.Text); len(cells) == 0 {
					line.Text = ""
				} else if len(cells) > 4 {
					settings = withURLs
				}
				r.Keep(line)
				return nil
			})
		assignSplits(r.Names())
		return err
	})
}

func cut(separator delimited.Separator, line string) []string {
	if len(line) == 1 && !lines.IsBlank(line) {
		return []string{line}
	}
	return separator.Cut(line)
}

func parse(c lines.Chunk, separator delimited.Separator, settings string) (*corpus.Document, error) {
	var b tokens.Builder
	var tags []tokens.Tag
	var rows [][]string
	for _, line := range c.Lines {
		cells := cut(separator, line.Text)
		if id, isMark := markID(line.Text); isMark && id != "" {
			b.Other(markOf(id))
			continue
		} else if isMark || len(cells) == 0 {
			b.Other(line.Text)
			continue
		}
		tag := tokens.Outside
		if isMention(cells) {
			tag, _ = tokens.ParseTag(cells[1])
		} else if len(cells) > 1 {
			return nil, problem.At(c.Place(line.N), "%.80q is neither a token nor part of a mention", line.Text).
				Hint("a mention's line has the token, B or I, the whole mention and its entity, with tabs between")
		}
		if other, n := lines.Sniff(cells[:1], isMention); n > 0 {
			c.Warnings.Add("token that looks like a mention's line", c.Place(line.N),
				"%.60q has %q between its parts, and the rest of the file %q", line.Text, other.Mark, separator.Mark)
		}
		b.Add(b.Space(), cells[0], line.N, nil)
		tags, rows = append(tags, tag), append(rows, cells)
	}
	d := b.Document(c.Name)
	b.Store(d, note, settings)
	var marks []lines.Mark
	for _, run := range b.Runs(tags, tokens.IOB2, c) {
		m := b.Mark(run)
		link(&m.Annotation, rows[run.First][3:], settings)
		marks = append(marks, m)
	}
	c.Add(d, marks)
	read := b.Lines(func(i int) string {
		if len(rows[i]) > 1 {
			rows[i][1] = strings.ToUpper(rows[i][1])
		}
		return strings.Join(rows[i], "\t")
	})
	lines.KeepSpelling(d, spellingNote, read, render(d, format.WriteOptions{}))
	return d, nil
}

func markOf(id string) string { return mark + " (" + delimited.OneLine(id) + ")" }

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	if slices.ContainsFunc(c.Entries, func(e corpus.Entry) bool { return cmp.Or(splitOf(e.ID), "train") != e.Split }) {
		lines.WarnOfSplits(c, opts.Warnings)
	}
	separator := lines.SeparatorOf(opts.Style)
	return lines.Write(ctx, w, c, lines.StyleOr(opts, format.Style{Gap: 1, Ending: 1}),
		func(d *corpus.Document) ([]string, error) {
			out := lines.Respell(d, spellingNote, render(d, opts))
			for i, line := range out {
				if _, isMark := markID(line); separator != delimited.Tab && !isMark {
					out[i] = separator.Join(strings.Split(line, "\t")...)
				}
			}
			if d.Note(note) == "" {
				out = slices.Insert(out, 0, markOf(d.ID))
			}
			return out, lines.NeedText(d)
		})
}

func render(d *corpus.Document, opts format.WriteOptions) []string {
	losses, sheet := lines.Losses{Document: d, Warnings: opts.Warnings}, tokens.Of(d, note, opts.Meta)
	ranges := sheet.FlatRanges(losses.Items(lines.Links), losses)
	rest := make([][]string, len(sheet.Rows))
	for _, r := range ranges {
		cells := append([]string{"I", d.Words(sheet.Span(r.First, r.Last))},
			entityCells(r.Item, tokens.Settings(d, note))...)
		for i := r.First + 1; i <= r.Last; i++ {
			rest[i] = cells
		}
		rest[r.First] = cells
		if !strings.HasPrefix(tokens.RunOf(r, d.Note(note) != "").Stated, "I") || r.First > 0 && rest[r.First-1] != nil {
			rest[r.First] = append([]string{"B"}, cells[1:]...)
		}
	}
	return sheet.Lines(func(i int) string {
		return delimited.Tab.Join(append([]string{d.Words(sheet.Rows[i].Span)}, rest[i]...)...)
	})
}

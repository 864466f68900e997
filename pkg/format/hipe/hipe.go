// Package hipe reads and writes the TSV of the HIPE shared tasks on historical documents.
//
// The mentions are those of NE-COARSE-LIT, NE-COARSE-METO and NE-NESTED. A fine
// tag goes with the coarse mention of its span; all other cells are kept as they are.
package hipe

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is HIPE's TSV.
var Format = format.Format{
	Name: "hipe", Summary: "HIPE's TSV: literal, metonymic and nested mentions, linked to Wikidata",
	Extensions: []string{".tsv"}, Detect: detect, Read: read, Write: write, Codec: codec,
	Extra: extra,
}

func extra(d *corpus.Document) string {
	if d.Note(note) == "" {
		return ""
	}
	comments, usual := 0, []string{"", "_", "O", "NoSpaceAfter", "EndOfSentence", "NoSpaceAfter|EndOfSentence",
		"EndOfSentence|NoSpaceAfter"}
	found := slices.ContainsFunc(tokens.Of(d, note, nil).Rows, func(row tokens.Row) bool {
		comments += len(row.Before)
		return comments > 1 || slices.ContainsFunc(row.Cells,
			func(cell string) bool { return !slices.Contains(usual, cell) })
	})
	for _, m := range d.Mentions {
		found = found || slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool {
			return a.Note(fineNote) != "" || a.Note(note) == metonymic
		})
	}
	if found {
		return "HIPE's metadata, fine types, metonymy and flags"
	}
	return ""
}

const (
	// On an annotation, note names its level if that is not the literal one, and fineNote has its coarse and its fine type.
	note         = "hipe"
	fineNote     = "hipeFine"
	spellingNote = "hipeSpelling"
	usualHeader  = "TOKEN NE-COARSE-LIT NE-COARSE-METO NE-FINE-LIT NE-FINE-METO NE-FINE-COMP NE-NESTED NEL-LIT NEL-METO MISC"
)

// level is a column of mentions with those of their fine types and links. A column that the file lacks is -1.
type level struct {
	name             string
	tags, fine, link int
}

// columns is a file's header.
type columns struct {
	names      []string
	levels     []level
	word, misc int
}

func columnsOf(header string) columns {
	names := strings.Fields(strings.ToUpper(header))
	at := func(name string) int { return slices.Index(names, name) }
	return columns{names, []level{
		{"", at("NE-COARSE-LIT"), at("NE-FINE-LIT"), at("NEL-LIT")},
		{metonymic, at("NE-COARSE-METO"), at("NE-FINE-METO"), at("NEL-METO")},
		{"nested", at("NE-NESTED"), -1, -1},
	}, at("TOKEN"), at("MISC")}
}

func isHeader(cells []string) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	return has("TOKEN") && has("NE-COARSE-LIT") && !strings.HasPrefix(cells[0], "#")
}

func detect(_, head string) int {
	sample := lines.Sample(head)
	if _, n := lines.Sniff(sample[:min(len(sample), lines.MaxTitle)], isHeader); n > 0 ||
		strings.Contains(head, "# hipe2022:") {
		return 95
	}
	return 0
}

// dialect is a file's columns and separator.
type dialect struct {
	columns
	separator delimited.Separator
	// padded is lines.Chunk.Padded.
	padded bool
}

// comment returns a line that is a comment as it was before any spreadsheet quoted or padded it.
func (x dialect) comment(line string) (string, bool) {
	if !strings.HasPrefix(strings.TrimPrefix(line, `"`), "#") {
		return "", false
	}
	cells := x.cut(line)
	if _, tagged := tokens.ParseTag(delimited.At(cells, x.levels[0].tags)); len(cells) == len(x.names) &&
		(tagged || cells[1] == "_") {
		return "", false
	}
	if line[0] == '"' {
		return cells[0], len(cells) == 1
	}
	if x.separator.Mark != " " {
		line = strings.TrimRight(line, x.separator.Mark)
	}
	return line, true
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	opts.Offsets = text.CodePoints
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		head, err := f.Head()
		if err != nil {
			return err
		}
		sample := lines.Sample(head)
		x := dialect{columns: columnsOf(usualHeader), separator: delimited.Tab}
		x.separator, _ = lines.Sniff(sample, isHeader)
		if i := slices.IndexFunc(sample, func(line string) bool { return isHeader(x.separator.Cut(line)) }); i >= 0 {
			x.columns = columnsOf(strings.Join(x.separator.Cut(sample[i]), " "))
		}
		if x.separator == delimited.Tab {
			x.separator, _ = lines.Sniff(sample, func(cells []string) bool { return len(cells) == len(x.names) })
		}
		r.Use(x.separator)
		return x.scan(ctx, r)
	})
}

// scan starts a document at each block of comments that has a document_id.
func (x dialect) scan(ctx context.Context, r *lines.Reader) error {
	var block []lines.Line
	id, named, headed := "", false, false
	flush := func() {
		if named || !r.Started() {
			r.Start(id)
		}
		for _, line := range block {
			r.Keep(line)
		}
		block, id, named = nil, "", false
	}
	return r.Scan(ctx, x.parse, func(line lines.Line) error {
		comment, isComment := x.comment(line.Text)
		switch cells := x.cut(line.Text); {
		case isHeader(cells) && !r.Started():
			r.Style.Head, headed = append(r.Style.Head, line.Text), true
		case isComment:
			if key, value := lines.Comment(comment); key == "document_id" || strings.HasSuffix(key, ":document_id") {
				id, named = value, true
			}
			block = append(block, line)
		case len(cells) == 0 && len(block) > 0:
			block = append(block, lines.Line{N: line.N})
		case len(cells) == 0:
			r.Keep(lines.Line{N: line.N})
		case r.InTitle(line) && !headed && len(cells) != len(x.names):
			r.Keep(line)
		default:
			flush()
			r.Keep(line)
		}
		return nil
	})
}

// cut keeps an empty MISC cell at the end of a line.
func (x dialect) cut(line string) []string {
	cells := x.separator.Cut(line)
	if len(cells) == x.misc && x.misc == len(x.names)-1 && (x.padded || strings.HasSuffix(line, x.separator.Mark)) {
		return append(cells, "")
	}
	return cells
}

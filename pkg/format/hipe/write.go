package hipe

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
)

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	lines.WarnOfSplits(c, opts.Warnings)
	x, style := dialect{columns: columnsOf(usualHeader), separator: lines.SeparatorOf(opts.Style)},
		lines.StyleOr(opts, format.Style{Gap: 1, Ending: 1})
	if len(c.Entries) > 0 {
		first, err := c.Entries[0].Load()
		if err != nil {
			return err
		}
		if header := tokens.Settings(first, note); isHeader(strings.Fields(header)) {
			x.columns = columnsOf(header)
		}
	}
	if !slices.ContainsFunc(style.Head, func(line string) bool {
		return strings.EqualFold(line, x.separator.Join(x.names...))
	}) {
		style.Head = []string{x.separator.Join(x.names...)}
	}
	return lines.Write(ctx, w, c, style, func(d *corpus.Document) ([]string, error) {
		out := lines.Respell(d, spellingNote, x.render(d, opts))
		for i, line := range out {
			if x.separator != delimited.Tab && strings.Contains(line, "\t") {
				out[i] = x.separator.Join(strings.Split(line, "\t")...)
			}
		}
		return out, lines.NeedText(d)
	})
}

func (x columns) render(d *corpus.Document, opts format.WriteOptions) []string {
	losses, own := lines.Losses{Document: d, Warnings: opts.Warnings}, tokens.Settings(d, note) == x.settings()
	sheet := tokens.Of(d, "", opts.Meta)
	if own {
		sheet = tokens.Of(d, note, opts.Meta)
	} else if d.Note(note) != "" {
		losses.Whole("two headers", "further columns and comments are left out; export each split by itself")
	}
	items := losses.Items(lines.Links | lines.Types)
	sheet.CutQuietly(items, losses)
	ranges := sheet.Ranges(items, losses)
	if !own {
		sheet.JoinSentences(ranges)
	}
	rows := make([][]string, len(sheet.Rows))
	for i, row := range sheet.Rows {
		rows[i] = slices.Clone(row.Cells)
		if len(rows[i]) != len(x.names) {
			rows[i] = x.emptyRow(sheet, i)
		}
		rows[i][x.word] = d.Words(row.Span)
	}
	for n, placed := range x.place(ranges, losses) {
		for _, r := range placed {
			x.levels[n].fill(rows, r, losses)
		}
	}
	if !own {
		return append([]string{"# hipe2022:document_id = " + delimited.OneLine(d.ID)}, linesOf(sheet, rows)...)
	}
	return linesOf(sheet, rows)
}

func (x columns) emptyRow(s tokens.Sheet, i int) []string {
	cells := slices.Repeat([]string{"_"}, len(x.names))
	for _, l := range x.levels {
		if l.tags >= 0 && l.name != metonymic {
			cells[l.tags] = "O"
		}
	}
	if x.misc >= 0 && s.Closes(i) {
		cells[x.misc] = "EndOfSentence"
	} else if x.misc >= 0 && s.Glued(i) {
		cells[x.misc] = "NoSpaceAfter"
	}
	return cells
}

// place gives each level its ranges. One that does not fit into the literal level is nested.
func (x columns) place(ranges []tokens.Range, losses lines.Losses) [][]tokens.Range {
	placed := make([][]tokens.Range, len(x.levels))
	for _, r := range ranges {
		n := max(0, slices.IndexFunc(x.levels, func(l level) bool { return l.name == r.Annotation.Note(note) }))
		fits := func() bool {
			return x.levels[n].tags >= 0 && (len(placed[n]) == 0 || placed[n][len(placed[n])-1].Last < r.First)
		}
		if !fits() {
			n = len(x.levels) - 1
		}
		if fits() {
			placed[n] = append(placed[n], r)
		} else {
			losses.Overlap(r.Span)
		}
	}
	return placed
}

func (l level) fill(rows [][]string, r tokens.Range, losses lines.Losses) {
	run, prefix, first := tokens.RunOf(r, true), "B-", "B-"
	if strings.HasPrefix(run.Stated, "I") && (r.First == 0 || !strings.HasSuffix(rows[r.First-1][l.tags], "-"+run.Type)) {
		first = "I-"
	}
	coarse, fine, _ := strings.Cut(r.Annotation.Note(fineNote), " ")
	if fine != "" && coarse != run.Type {
		fine = run.Type
	}
	if l.link < 0 && len(r.Refs) > 0 {
		losses.Add("the link of a nested mention", "these go without; the lens +nomin or +nomax leaves none nested", r.Span)
	}
	for _, cells := range rows[r.First : r.Last+1] {
		cells[l.tags] = first + run.Type
		if fine != "" && l.fine >= 0 {
			cells[l.fine] = prefix + fine
		}
		prefix, first = "I-", "I-"
		if l.link >= 0 {
			cells[l.link] = cmp.Or(lines.Short(r.Ref(), "NIL"), "_")
		}
	}
}

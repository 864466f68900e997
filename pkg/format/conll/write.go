package conll

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

func schemeNamed(name string) (tokens.Scheme, error) {
	switch scheme := tokens.Scheme(strings.ToLower(name)); scheme {
	case "", tokens.IOB1, tokens.IOB2, tokens.IOBES, tokens.BILOU, tokens.BMES:
		return scheme, nil
	case "io":
		return tokens.IOB1, nil
	case "bio":
		return tokens.IOB2, nil
	case "bioes":
		return tokens.IOBES, nil
	case "biluo":
		return tokens.BILOU, nil
	}
	return "", problem.New("there is no tag scheme %q", name).Hint("--scheme takes io, iob1, iob2, iobes or bilou")
}

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	scheme, err := schemeNamed(opts.Scheme)
	if err != nil {
		return err
	}
	lines.WarnOfSplits(c, opts.Warnings)
	style := lines.StyleOr(opts, format.Style{Gap: 1, Ending: 2})
	return lines.Write(ctx, w, c, style,
		func(d *corpus.Document) ([]string, error) {
			x := dialect{separator: lines.SeparatorOf(opts.Style), model: style.Link}
			var own bool
			x.shape, own = parseShape(tokens.Settings(d, note))
			if !own {
				x.shape = shape{scheme: tokens.IOB2, tag: 1, width: 2, joint: "-"}
			}
			if lines.IsBlank(style.Trailing) {
				x.trailing = style.Trailing
			}
			if scheme != "" {
				x.scheme, x.joint = scheme, "-"
			}
			out := lines.Respell(d, spellingNote, x.render(d, opts, own && scheme == ""))
			if !own {
				out = append([]string{x.separator.Join("-DOCSTART-", "O"), ""}, out...)
			}
			return out, lines.NeedText(d)
		})
}

func (x dialect) render(d *corpus.Document, opts format.WriteOptions, asRead bool) []string {
	losses, sheet := lines.Losses{Document: d, Warnings: opts.Warnings}, tokens.Of(d, note, opts.Meta)
	x.model = cmp.Or(x.modelLink(d), x.model)
	items := losses.Items(x.holds(d))
	sheet.CutAndWarn(items, losses)
	placed := x.place(sheet.Ranges(items, losses), losses)
	for _, level := range placed {
		sheet.JoinSentences(level)
	}
	ranges := placed[x.tag]
	runs := make([]tokens.Run, len(ranges))
	for i, r := range ranges {
		runs[i] = x.runOf(r, asRead)
		if x.joint == "." && x.scheme != tokens.Plain && len(r.Types) == 0 {
			runs[i].Type = ""
		}
	}
	tags := sheet.Tags(runs, x.scheme)
	for _, r := range ranges {
		if x.scheme == tokens.Plain && tags[r.First].Prefix == 'B' {
			losses.Add("two mentions of one type that touch", "they become one; --scheme iob2 keeps them apart", r.Span)
		}
	}
	x.respellMarks(sheet.After)
	for _, row := range sheet.Rows {
		x.respellMarks(row.Before)
	}
	rows := make([][]string, len(sheet.Rows))
	for i := range rows {
		cells := slices.Clone(sheet.Rows[i].Cells)
		for len(cells) < max(x.word, x.tag)-1 || sheet.Rows[i].Cells == nil && len(cells) < x.width-2 {
			cells = append(cells, "_")
		}
		cells = slices.Insert(slices.Insert(cells, min(x.word, x.tag), ""), max(x.word, x.tag), "")
		cells[x.word], cells[x.tag] = d.Words(sheet.Rows[i].Span), x.spell(tags[i])
		for column := range cells {
			if sheet.Rows[i].Cells == nil && column != x.tag && x.role(column) != noRole {
				cells[column] = x.blankIn(column)
			}
		}
		rows[i] = cells
	}
	for column := range len(x.roles) {
		if x.role(column) == level {
			x.fill(rows, column, sheet, placed[column], asRead)
		} else if x.role(column) != noRole {
			x.fill(rows, column, sheet, ranges, asRead)
		}
	}
	return sheet.Lines(func(i int) string {
		return x.separator.Join(delimited.WithoutEmptyEnd(rows[i])...) + x.trailing
	})
}

// holds says what the columns can state about a document's mentions.
func (s shape) holds(d *corpus.Document) lines.Holds {
	if s.link() < 0 {
		return lines.Types
	}
	holds := lines.Types | lines.Links | lines.SeveralLinks | lines.NILNames
	if s.link() == s.tag {
		holds &^= lines.Types
	}
	for _, a := range d.Anchored() {
		for _, ref := range a.Refs {
			if name := lines.NILName(ref); name != "" && !lines.IsClusterNumber(name) {
				holds &^= lines.NILNames
			}
		}
	}
	return holds
}

// runOf keeps the spaces in a type where the file's own separator allows them.
func (x dialect) runOf(r tokens.Range, asRead bool) tokens.Run {
	run := tokens.RunOf(r, asRead)
	partsCells := x.separator.Mark == " " && strings.ContainsAny(r.Type(), " \t")
	if asRead && !partsCells && strings.ContainsFunc(r.Type(), unicode.IsSpace) {
		run.Type = r.Type()
	}
	return run
}

// respellMarks gives the document marks among some lines the file's separator.
func (x dialect) respellMarks(kept []string) {
	for i, line := range kept {
		if isMark(line) {
			kept[i] = strings.ReplaceAll(line, "\t", x.separator.Mark)
		}
	}
}

func (x dialect) spell(t tokens.Tag) string {
	switch {
	case x.scheme == tokens.Plain && t.Type != "":
		return t.Type
	case x.joint == "_":
		return strings.Replace(t.String(), "-", "_", 1)
	}
	return t.String()
}

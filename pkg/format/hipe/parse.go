package hipe

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

func (x dialect) parse(c lines.Chunk) (*corpus.Document, error) {
	x.padded = c.Padded
	b, glued := tokens.Builder{KeepBlanks: true}, false
	var rows [][]string
	for _, line := range c.Lines {
		cells := x.cut(line.Text)
		if comment, ok := x.comment(line.Text); ok || len(cells) == 0 {
			b.Other(comment)
			continue
		} else if isHeader(cells) { // of a file that was appended
			b.Other(line.Text)
			continue
		} else if len(cells) != len(x.names) {
			return nil, problem.At(c.Place(line.N), "%.80q has %d columns, and the header %d", line.Text, len(cells),
				len(x.names)).Hint("an empty cell is written _")
		}
		gap, flags := b.Space(), strings.Split(delimited.At(cells, x.misc), "|")
		if glued && gap == " " {
			gap = ""
		}
		b.Add(gap, cells[x.word], line.N, slices.Clone(cells))
		b.Rows[len(rows)].Cells[x.word], glued = "", slices.Contains(flags, "NoSpaceAfter")
		if slices.Contains(flags, "EndOfSentence") {
			b.EndSentence()
		}
		rows = append(rows, cells)
	}
	d := b.Document(c.Name)
	var marks []lines.Mark
	for _, l := range x.levels {
		found, err := l.take(b.Sheet, rows, c)
		marks = append(marks, found...)
		if err != nil {
			return nil, err
		}
	}
	c.Add(d, marks)
	b.Store(d, note, x.settings())
	lines.KeepSpelling(d, spellingNote, linesOf(b.Sheet, rows), x.render(d, format.WriteOptions{}))
	return d, nil
}

func (x columns) settings() string {
	if header := strings.Join(x.names, " "); header != usualHeader {
		return header
	}
	return "usual"
}

// take reads a level's mentions. It clears their cells in the sheet.
func (l level) take(s tokens.Sheet, rows [][]string, c lines.Chunk) ([]lines.Mark, error) {
	if l.tags < 0 {
		return nil, nil
	}
	unbroken := tokens.Sheet{Rows: slices.Clone(s.Rows)} // a mention may run on past EndOfSentence
	tags := make([]tokens.Tag, len(rows))
	for i, cells := range rows {
		var ok bool
		if tags[i], ok = tokens.ParseTag(cells[l.tags]); !ok && cells[l.tags] != "_" {
			return nil, problem.At(c.Place(s.Rows[i].Line), "%q is not a tag", cells[l.tags]).
				Hint("a tag is O, _, or a prefix and a type as in B-pers")
		}
		unbroken.Rows[i].Opens = false
	}
	runs := unbroken.Runs(tags, tokens.IOB2, c)
	marks := make([]lines.Mark, len(runs))
	for n, run := range runs {
		m, fine := s.Mark(run), l.fineType(rows, run)
		m.Refs = refsOf(delimited.At(rows[run.First], l.link))
		m.SetNote(note, l.name)
		if fine != "" {
			m.SetNote(fineNote, run.Type+" "+fine)
		}
		for i := run.First; i <= run.Last; i++ {
			rows[i][l.tags], s.Rows[i].Cells[l.tags] = tags[i].String(), "O"
			if fine != "" {
				s.Rows[i].Cells[l.fine] = "O"
			}
			if other := refsOf(delimited.At(rows[i], l.link)); len(other) > 0 && !slices.Equal(other, m.Refs) {
				c.Warnings.Add("two links in one mention", c.Place(s.Rows[i].Line), "%s is read, and not %s",
					rows[run.First][l.link], rows[i][l.link])
			}
			if l.link >= 0 {
				s.Rows[i].Cells[l.link] = "_"
			}
		}
		marks[n] = m
	}
	return marks, nil
}

// fineType returns the type of the fine mention that has a run's span, or "".
func (l level) fineType(rows [][]string, run tokens.Run) string {
	fine, ok := strings.CutPrefix(delimited.At(rows[run.First], l.fine), "B-")
	for i := run.First + 1; i <= run.Last+1 && i < len(rows) && ok; i++ {
		ok = (rows[i][l.fine] == "I-"+fine) == (i <= run.Last)
	}
	if !ok {
		return ""
	}
	return fine
}

// refsOf reads a link's cell. Of the ranked list that a system may give, the first counts.
func refsOf(cell string) []string {
	switch link, _, _ := strings.Cut(cell, "|"); {
	case link == "" || link == "_" || link == "-" || link == "O":
		return nil
	case strings.EqualFold(link, "NIL"):
		return []string{corpus.NILRef("")}
	default:
		return []string{lines.Long(link)}
	}
}

func linesOf(s tokens.Sheet, rows [][]string) []string {
	var out []string
	for i, row := range s.Rows {
		out = append(append(out, row.Before...), delimited.Tab.Join(rows[i]...))
	}
	return append(out, s.After...)
}

// Package conllu reads and writes CoNLL-U, with mentions in the Entity=
// brackets of CorefUD and GUM. The parse is kept, and Parse returns it.
package conllu

import (
	"cmp"
	"context"
	"path"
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

// Format is CoNLL-U.
var Format = format.Format{
	Name: "conllu", Summary: "CoNLL-U, with mentions in Entity= brackets",
	Extensions: []string{".conllu"}, Detect: detect, Read: read, Write: write, Codec: codec,
	Extra: func(d *corpus.Document) string {
		if d.Note(note) == "" {
			return ""
		}
		if _, parsed := Parse(d); parsed {
			return "a dependency parse"
		}
		return ""
	},
}

const (
	note         = "conllu"
	spellingNote = "conlluSpelling"
	// usualFields are those of a bracket in a file with no "# global.Entity".
	usualFields = "eid-etype-head-other"
	// In a stored row, these stand for what the model holds.
	entityHole = "Entity="
	textHole   = "# text ="
)

// The columns. A stored row has all ten, with ID and FORM empty where they are the usual.
const (
	id = iota
	form
	lemma
	upos
	xpos
	feats
	head
	deprel
	deps
	misc
	width
)

func cut(line string) []string {
	cells := strings.Split(strings.TrimRight(line, " "), "\t")
	if len(cells) == 1 {
		return strings.Fields(line)
	}
	for len(cells) > width && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func fits(cells []string) bool {
	return len(cells) == width && cells[id] != "" && strings.Trim(cells[id], "0123456789.-") == ""
}

func detect(name, start string) int {
	rows, others := 0, 0
	for _, line := range lines.Sample(start) {
		if cells := cut(line); fits(cells) && strings.Trim(cells[head], "0123456789_") == "" {
			rows++
		} else if line[0] != '#' {
			others++
		}
	}
	switch {
	case rows > others && !strings.Contains(start, "#FORMAT=WebAnno"):
		return 85
	case strings.EqualFold(path.Ext(name), ".conllu") && strings.TrimSpace(start) != "":
		return 45
	}
	return 0
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	opts.Offsets = text.CodePoints
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		fields := ""
		var tags tagSurvey
		var comments []lines.Line
		keepComments := func() {
			i := slices.IndexFunc(comments, func(l lines.Line) bool {
				key, _ := lines.Comment(l.Text)
				return key == "newdoc id" || key == "newdoc"
			})
			if i >= 0 {
				_, name := lines.Comment(comments[i].Text)
				r.Start(name)
			} else if !r.Started() {
				r.Start(lines.IDOfFile(f))
			}
			for _, comment := range comments {
				r.Keep(comment)
			}
			comments = nil
		}
		err := r.Scan(ctx, func(c lines.Chunk) (*corpus.Document, error) {
			return parse(c, cmp.Or(tags.settings(), fields, usualFields))
		}, func(line lines.Line) error {
			switch key, value := lines.Comment(line.Text); {
			case strings.HasPrefix(line.Text, "#") || lines.IsBlank(line.Text) && len(comments) > 0:
				comments = append(comments, line)
				if key == "global.entity" && fields == "" {
					fields = value
				}
				return nil
			case !lines.IsBlank(line.Text) && (!r.InTitle(line) || fits(cut(line.Text))):
				keepComments()
			}
			tags.see(line)
			r.Keep(line)
			return nil
		})
		return cmp.Or(err, tags.refusal(f.Name))
	})
}

// reading is the state of parse.
type reading struct {
	tokens.Builder
	brackets
	chunk lines.Chunk
	// tagged says that the file has tags, and no brackets.
	tagged bool
	// number is that of the last word in the sentence, and glued says that no space follows it.
	number int
	glued  bool
	// rest is what is left of a multiword token's form, for its words up to the one numbered until.
	rest       []rune
	until      int
	gluedAfter bool
}

func parse(c lines.Chunk, fields string) (*corpus.Document, error) {
	tags, tagged := tagsIn(fields)
	r := &reading{chunk: c, tagged: tagged}
	for _, line := range c.Lines {
		if key, value := lines.Comment(line.Text); key == "global.entity" && !tagged {
			fields = value
		}
		if lines.IsBlank(line.Text) {
			r.Other("")
			r.number, r.until, r.glued = 0, 0, false
		} else if line.Text[0] == '#' {
			r.Other(line.Text)
		} else if err := r.row(line); err != nil {
			return nil, err
		}
	}
	d := r.Document(c.Name)
	if tagged {
		c.Add(d, tags.marks(r.Sheet, c))
	} else {
		c.Add(d, r.marks(r.Sheet, fieldsOf(fields), c))
	}
	for i, row := range r.Rows {
		if j := slices.IndexFunc(row.Before, isText); j >= 0 && row.Opens && row.Before[j] == textLine(d, r.Sheet, i) {
			row.Before[j] = textHole
		}
	}
	r.Store(d, note, fields)
	if len(r.faults) == 0 {
		lines.KeepSpelling(d, spellingNote, c.Texts(), render(d, format.WriteOptions{}))
	}
	return d, nil
}

func isText(line string) bool { return strings.HasPrefix(line, textHole) }

func textLine(d *corpus.Document, s tokens.Sheet, first int) string {
	last := first
	for !s.Closes(last) {
		last++
	}
	return textHole + " " + delimited.OneLine(d.Words(s.Span(first, last)))
}

func (r *reading) row(line lines.Line) error {
	cells := cut(line.Text)
	if !fits(cells) {
		return problem.At(r.chunk.Place(line.N), "%.80q has %d columns, or no word number", line.Text, len(cells)).
			Hint("a line of CoNLL-U has ten columns with tabs between, and _ for an empty one")
	}
	glued := slices.Contains(strings.Split(cells[misc], "|"), noSpace)
	if _, last, isRange := strings.Cut(cells[id], "-"); isRange {
		r.until, _ = lines.Number(last)
		r.rest, r.gluedAfter = []rune(cells[form]), glued
		r.Other(strings.Join(cells, "\t"))
		return nil
	}
	if strings.Contains(cells[id], ".") {
		cells[misc] = r.take(cells[misc], position{len(r.Rows), len(r.After) + 1, line.N})
		r.Other(strings.Join(cells, "\t"))
		return nil
	}
	gap, word := r.Space(), cells[form]
	r.number++
	if r.glued {
		gap = ""
	}
	r.glued = glued
	if r.number <= r.until {
		n := len(r.rest)
		r.glued = r.gluedAfter
		if r.number < r.until {
			n, r.glued = max(min(1, n), min(len([]rune(word)), n-(r.until-r.number))), true
		}
		word, r.rest = string(r.rest[:n]), r.rest[n:]
		if r.number < r.until {
			r.joined = append(r.joined, len(r.Rows))
		}
	}
	if n, _ := lines.Number(cells[id]); n == r.number {
		cells[id] = ""
	}
	if word == cells[form] {
		cells[form] = ""
	}
	if !r.tagged {
		cells[misc] = r.take(cells[misc], position{len(r.Rows), 0, line.N})
	}
	r.Add(gap, word, line.N, cells)
	return nil
}

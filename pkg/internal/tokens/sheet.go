// Package tokens has what the formats with one token on a line share: building
// a text from tokens, keeping further columns and comments, and tag schemes.
package tokens

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// Row is a token with what stands on its line and above it.
type Row struct {
	corpus.Span
	// Opens is set for the first token of a sentence.
	Opens bool
	// Before holds comments and the like. The usual one blank line after a sentence is not among them.
	Before []string
	// Cells are the further columns. They are nil for a token that the file did not have.
	Cells []string
	Line  int
	// AfterGap is set on both sides of a token that the file had and the text no longer has.
	AfterGap bool
}

// Sheet is a document token by token.
type Sheet struct {
	Rows []Row
	// After holds the lines after the last token.
	After []string
	// Changed is set if the tokens are no longer those that were read.
	Changed bool
}

// Builder makes a text and its sheet.
type Builder struct {
	Sheet
	// KeepBlanks is for a format in which sentences do not end with a blank line.
	KeepBlanks bool
	text       strings.Builder
	length     int
	closed     bool
}

// EndSentence has the next token open a sentence.
func (b *Builder) EndSentence() { b.closed = true }

// Other keeps a line that is no token. A blank one ends the sentence.
func (b *Builder) Other(line string) {
	if line == "" {
		b.EndSentence()
	}
	b.After = append(b.After, line)
}

// Space returns what usually stands before the next token: a space, or between sentences a line end.
func (b *Builder) Space() string {
	switch {
	case len(b.Rows) == 0:
		return ""
	case b.closed:
		return "\n"
	}
	return " "
}

// Add appends a gap and then a token.
func (b *Builder) Add(gap, word string, line int, cells []string) {
	b.text.WriteString(gap)
	b.text.WriteString(word)
	begin := b.length + utf8.RuneCountInString(gap)
	b.length = begin + utf8.RuneCountInString(word)
	if len(b.Rows) > 0 && len(b.After) > 0 && b.After[0] == "" && !slices.Contains(b.After[1:], "") && !b.KeepBlanks {
		b.After = b.After[1:]
	}
	b.Rows = append(b.Rows, Row{corpus.Span{Begin: begin, End: b.length}, b.closed ||
		len(b.Rows) == 0, b.After, cells, line, false})
	b.After, b.closed = nil, false
}

// Span returns the span from one token to another.
func (s Sheet) Span(first, last int) corpus.Span {
	return corpus.Span{Begin: s.Rows[first].Begin, End: s.Rows[last].End}
}

// Document makes the document, with its tokens and sentences.
func (b *Builder) Document(name corpus.Name) *corpus.Document {
	d := corpus.New(name, b.text.String())
	var layout corpus.Layout
	for _, row := range b.Rows {
		if row.Opens {
			layout = append(layout, nil)
		}
		layout[len(layout)-1] = append(layout[len(layout)-1], row.Span)
	}
	d.SetLayout(layout)
	return d
}

// Store keeps a line of settings, and all that the text and its layout do not
// say, in one note. A token's line is its length and its cells, of which those
// that are as in the line before are left empty, and an empty one is a
// backslash. ">" starts a line before a token, and "<" one after the last.
func (s Sheet) Store(d *corpus.Document, note, settings string) {
	stored := []string{settings}
	bare := len(s.Rows) == 0 || len(s.Rows[0].Cells) == 0 &&
		!slices.ContainsFunc(s.Rows[1:], func(r Row) bool { return len(r.Cells)+len(r.Before) > 0 })
	var previous []string
	for i, row := range s.Rows {
		if bare && i > 0 {
			break
		}
		for _, line := range row.Before {
			stored = append(stored, ">"+line)
		}
		if !bare {
			stored, previous = append(stored, storedRow(row, previous)), row.Cells
		}
	}
	for _, line := range s.After {
		stored = append(stored, "<"+line)
	}
	d.SetNote(note, strings.Join(stored, "\n"))
}

func storedRow(row Row, previous []string) string {
	line := strconv.Itoa(row.Len())
	if len(row.Cells) != len(previous) {
		line += "/" + strconv.Itoa(len(row.Cells))
	}
	for i, cell := range row.Cells {
		line += "\t"
		switch {
		case cell == delimited.At(previous, i):
		case cell == "" || cell[0] == '\\':
			line += `\` + cell
		default:
			line += cell
		}
	}
	return strings.TrimRight(line, "\t")
}

// Settings returns the first line of what Store kept, or "" for a document from elsewhere.
func Settings(d *corpus.Document, note string) string {
	settings, _, _ := strings.Cut(d.Note(note), "\n")
	return settings
}

// HasCells reports whether Store kept further columns.
func HasCells(d *corpus.Document, note string) bool {
	return slices.ContainsFunc(load(d.Note(note)).Rows, func(r Row) bool { return len(r.Cells) > 0 })
}

// load reads a note back. The span of each row has only its length. If the
// note has no rows, the lines before the first token come in one of length -1.
func load(note string) Sheet {
	var s Sheet
	var before, previous []string
	for _, line := range strings.Split(note, "\n")[1:] {
		if rest, ok := strings.CutPrefix(line, ">"); ok {
			before = append(before, rest)
			continue
		}
		if rest, ok := strings.CutPrefix(line, "<"); ok {
			s.After = append(s.After, rest)
			continue
		}
		parts := strings.Split(line, "\t")
		lengthPart, widthPart, _ := strings.Cut(parts[0], "/")
		length, _ := lines.Number(lengthPart)
		width, stated := lines.Number(widthPart)
		if !stated {
			width = len(previous)
		}
		cells := make([]string, min(width, lines.MaxCells))
		for i := range cells {
			cells[i] = delimited.At(parts, i+1)
			if cells[i] == "" {
				cells[i] = delimited.At(previous, i)
			} else {
				cells[i] = strings.TrimPrefix(cells[i], `\`)
			}
		}
		s.Rows, before, previous = append(s.Rows, Row{Span: corpus.Span{End: length}, Before: before, Cells: cells}),
			nil, cells
	}
	if len(s.Rows) == 0 {
		s.Rows = []Row{{Span: corpus.Span{End: -1}, Before: before}}
	}
	return s
}

// take gives the rows what was stored for them. Format 1 allows a text to have been edited under
// a note that was left as it was; the note's tokens are then found again by their lengths.
func (s *Sheet) take(stored Sheet) {
	s.After = stored.After
	if stored.Rows[0].End < 0 && len(s.Rows) > 0 {
		s.Rows[0].Before = stored.Rows[0].Before
		return
	}
	from, to := 0, 0
	var carried []string
	pair := func(old, current int) {
		for i, row := range stored.Rows[from : from+old] {
			carried = append(carried, row.Before...)
			if i < current {
				s.Rows[to+i].Before, s.Rows[to+i].Cells, carried = carried, row.Cells, nil
			}
		}
		if old > current && len(s.Rows) > 0 {
			s.Rows[max(0, min(to+current, len(s.Rows))-1)].AfterGap,
				s.Rows[min(to+current, len(s.Rows)-1)].AfterGap = true, true
		}
		from, to, s.Changed = from+old, to+current, s.Changed || old != current
	}
	if len(stored.Rows) == len(s.Rows) {
		pair(len(s.Rows), len(s.Rows))
		return
	}
	differ, deleted, inserted := diffmatchpatch.New(), 0, 0
	differ.DiffTimeout = 0 // the result may not depend on the clock
	for _, step := range differ.DiffMainRunes(lengths(stored.Rows), lengths(s.Rows), false) {
		switch n := utf8.RuneCountInString(step.Text); step.Type {
		case diffmatchpatch.DiffDelete:
			deleted += n
		case diffmatchpatch.DiffInsert:
			inserted += n
		default:
			pair(deleted, inserted)
			pair(n, n)
			deleted, inserted = 0, 0
		}
	}
	pair(deleted, inserted)
	s.After = append(carried, s.After...)
	s.raiseComments()
}

// raiseComments moves the lines above a sentence's old first token above a token that was put before it.
func (s *Sheet) raiseComments() {
	for i := len(s.Rows) - 1; i > 0; i-- {
		if row, above := &s.Rows[i], &s.Rows[i-1]; !row.Opens && above.Cells == nil &&
			strings.HasPrefix(cmp.Or(row.Before...)+"#", "#") {
			above.Before, row.Before = row.Before, nil
		}
	}
}

func lengths(rows []Row) []rune {
	runes := make([]rune, len(rows))
	for i, row := range rows {
		runes[i] = rune(max(0, min(row.Len(), 1000)))
	}
	return runes
}

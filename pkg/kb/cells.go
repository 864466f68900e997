package kb

import (
	"errors"
	"io"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/problem"
)

// MaxLine is the size in bytes of the longest line of a table.
const MaxLine = 1 << 20

// cellReader streams the rows of a mapping, which may be far too large to hold.
type cellReader struct {
	*delimited.Reader
	file *File
}

func newCellReader(f *File, r io.Reader) *cellReader {
	rows := delimited.NewReader(r, MaxLine)
	rows.Separator, _ = delimited.Sniff(func(s delimited.Separator) int { return evenness(rows.Preview(s, 1<<16)) })
	return &cellReader{rows, f}
}

// evenness counts the most rows that have one number of cells. A tab anywhere wins, since entities
// hold commas and never tabs. Spaces count only where nothing else separates.
func evenness(rows *delimited.Reader) (most int) {
	widths := map[int]int{}
	for row, err := rows.Next(); err == nil; row, err = rows.Next() {
		if width := len(row.Cells); width > 1 && row.Text[0] != '#' {
			widths[width]++
			most = max(most, widths[width])
		}
	}
	switch s := rows.Separator; {
	case s.Mark == " " && !s.Quoted:
		return min(most, 1)
	case s.Mark == " " || !s.Quoted:
		return 0
	case s.Mark == "\t":
		return most * MaxLine
	}
	return most
}

// next returns the next line that is not empty, and its cells with the space around them taken off.
func (c *cellReader) next() (line string, cells []string, err error) {
	row, err := c.Next()
	if errors.Is(err, delimited.ErrTooLong) {
		return "", nil, problem.At(c.file.place(row.Line), "the line is longer than %d MiB", MaxLine>>20).
			Hint("a table has one row on each line")
	}
	for i, cell := range row.Cells {
		row.Cells[i] = strings.Clone(strings.TrimSpace(cell)) // a row that is kept must not hold the reader's window
	}
	return row.Text, row.Cells, err
}

func (c *cellReader) refuse(format string, args ...any) *problem.Error {
	return problem.At(c.file.place(c.Line), format, args...)
}

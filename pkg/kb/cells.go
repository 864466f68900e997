package kb

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// MaxLine is the size in bytes of the longest line of a table.
const MaxLine = 1 << 20

// cellReader streams the lines of a table, which may be far too large to hold.
type cellReader struct {
	file      *File
	lines     *bufio.Scanner
	separator rune
	line      int
	// multiline lets a quoted cell hold line breaks, as SSSOM does. Elsewhere a
	// tab-separated line may hold a lone quote, as titles do.
	multiline bool
}

func newCellReader(f *File, r *bufio.Reader) *cellReader {
	head, _ := r.Peek(r.Size()) // the scanner meets the error again
	c := &cellReader{file: f, separator: separatorOf(string(head)), lines: bufio.NewScanner(r)}
	c.lines.Buffer(nil, MaxLine)
	if !bytes.Contains(head, []byte("\n")) {
		c.lines.Split(scanReturns)
	}
	return c
}

// scanReturns ends lines as old Macs do.
func scanReturns(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// separatorOf chooses the separator that gives the most lines one number of
// cells. A tab anywhere wins, since entities hold commas and never tabs.
func separatorOf(head string) rune {
	lines := strings.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	best, bestLines := '\t', 0
	for _, separator := range "\t;|, " {
		widths := map[int]int{}
		for _, line := range lines {
			if width := len(splitCells(line, separator)); width > 1 && line[0] != '#' {
				if widths[width]++; widths[width] > bestLines {
					best, bestLines = separator, widths[width]
				}
			}
		}
		if bestLines > 0 && (separator == '\t' || separator == ',') {
			break
		}
	}
	return best
}

func splitCells(line string, separator rune) []string {
	if separator == ' ' {
		return strings.Fields(line)
	}
	if strings.Contains(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.TrimLeadingSpace = separator, separator != '\t'
		if cells, err := r.Read(); err == nil {
			return cells
		}
	}
	return strings.Split(line, string(separator))
}

// next returns the next line that is not empty, and its cells with the space around them taken off.
func (c *cellReader) next() (line string, cells []string, err error) {
	for c.lines.Scan() {
		c.line++
		line = c.lines.Text()
		for c.multiline && strings.Count(line, `"`)%2 == 1 && strings.Contains(line, "\t\"") && len(line) < MaxLine && c.lines.Scan() {
			line += "\n" + c.lines.Text()
			c.line++
		}
		cells = splitCells(line, c.separator)
		filled := false
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
			filled = filled || cells[i] != ""
		}
		if filled {
			return line, cells, nil
		}
	}
	if err = c.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return "", nil, problem.At(c.file.place(c.line+1), "the line is longer than %d MiB", MaxLine>>20).Hint("a table has one row on each line")
	} else if err == nil {
		err = io.EOF
	}
	return "", nil, err
}

func (c *cellReader) refuse(format string, args ...any) *problem.Error {
	return problem.At(c.file.place(c.line), format, args...)
}

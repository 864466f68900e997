package delimited

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// ErrTooLong is for a row that is longer than its Reader's Limit.
var ErrTooLong = errors.New("the row is too long")

// Row is a row that has something in it.
type Row struct {
	// Line is where the row starts, from 1.
	Line  int
	Text  string
	Cells []string
}

// Reader streams the rows of a text, whatever its line ends. Its fields may change between rows.
type Reader struct {
	Separator Separator
	// Multiline lets a quoted cell hold line ends.
	Multiline bool
	// Limit is the size in bytes of the longest row.
	Limit int
	// Line is the number of lines that have been read.
	Line int

	source io.Reader
	window string
	// err is what ended the source.
	err error
}

// chunk is how much is read at once.
const chunk = 1 << 16

// NewReader reads r, with tabs between cells until Separator is set.
func NewReader(r io.Reader, limit int) *Reader {
	return &Reader{Separator: Tab, Limit: limit, source: r}
}

// Preview returns a reader of the next size bytes or so, and leaves them to be read again.
func (r *Reader) Preview(s Separator, size int) *Reader {
	for len(r.window) < size && r.err == nil {
		r.fill()
	}
	return &Reader{Separator: s, Multiline: r.Multiline, Limit: r.Limit, Line: r.Line, window: r.window, err: io.EOF}
}

// fill doubles the window, so that a long row is gone over only a few times.
func (r *Reader) fill() {
	var grown strings.Builder
	more := max(chunk, min(len(r.window), r.Limit+1-len(r.window)))
	grown.Grow(len(r.window) + more)
	grown.WriteString(r.window)
	_, r.err = io.CopyN(&grown, r.source, int64(more))
	r.window = grown.String()
}

// Next returns the next row that is not blank, or io.EOF.
func (r *Reader) Next() (Row, error) {
	for {
		row, err := r.next()
		if err != nil || slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			return row, err
		}
	}
}

func (r *Reader) next() (Row, error) {
	for {
		text := r.window
		if end := strings.IndexAny(text, "\r\n"); end >= 0 && !r.Multiline {
			text = text[:end+1]
		}
		cells, rest, unclosed := r.Separator.row(nil, text)
		length := len(text) - len(rest)
		cutOff := len(r.window)-length < len("\r\n") || unclosed && r.Multiline && len(r.window) <= r.Limit
		switch {
		case length > r.Limit:
			return Row{Line: r.Line + 1}, ErrTooLong
		case cutOff && r.err == nil:
			r.fill()
			continue
		case cutOff && !errors.Is(r.err, io.EOF), r.window == "":
			return Row{}, r.err
		}
		row := Row{Line: r.Line + 1, Text: text[:length], Cells: cells}
		r.Line += 1 + strings.Count(row.Text, "\n")
		r.window = strings.TrimPrefix(strings.TrimPrefix(r.window[length:], "\r"), "\n")
		return row, nil
	}
}

package table

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/delimited"
)

// Writer writes CSV that Read gives back cell for cell, and in which a
// spreadsheet finds no formula.
type Writer struct {
	// Separator is a comma unless it is changed.
	Separator byte

	w *bufio.Writer
}

// NewWriter returns a Writer. Its errors come from Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{',', bufio.NewWriter(w)} }

// Row writes one row.
func (w *Writer) Row(cells ...string) {
	var line []byte
	for i, cell := range cells {
		if i > 0 {
			line = append(line, w.Separator)
		}
		// Every usual separator is quoted, since a spreadsheet may split at any of them.
		cell = Escape(cell)
		if cell != strings.TrimSpace(cell) || strings.ContainsAny(cell, "\",;|\t\r\n"+string(w.Separator)) {
			cell = delimited.Quote(cell)
		}
		line = append(line, cell...)
	}
	_, _ = w.w.Write(append(line, '\n')) // the buffer keeps the error for Flush
}

// Flush writes what is buffered, and returns the first error.
func (w *Writer) Flush() error { return w.w.Flush() }

// Escape puts an apostrophe before a cell that a spreadsheet would run as a
// formula. A number is left as it is.
func Escape(cell string) string {
	if _, err := strconv.ParseFloat(cell, 64); err != nil && formulaLike(cell) {
		return "'" + cell
	}
	return cell
}

// unescape is the inverse of Escape. Read applies it to every cell.
func unescape(cell string) string {
	if strings.HasPrefix(cell, "'") && formulaLike(cell) {
		return cell[1:]
	}
	return cell
}

func formulaLike(cell string) bool {
	rest := strings.TrimLeft(cell, "' ")
	return rest != "" && strings.IndexByte("=+-@\t\r", rest[0]) >= 0
}

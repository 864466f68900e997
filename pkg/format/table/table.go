// Package table reads tables as people save them, with columns found by name,
// and writes CSV that is safe to open in a spreadsheet.
//
// A table is text with commas, semicolons, tabs, bars or spaces between its
// cells, in any encoding that package text recognises, or an xlsx workbook.
// Title rows, blank rows, comment rows and repeats of the header are passed over.
package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Column is a column that the caller knows.
type Column struct {
	// Name is what Row.Get takes. Headers match whatever their case, spaces and punctuation.
	Name string
	// Aliases are its other names. If a table has several of them, the first wins.
	Aliases  []string
	Required bool
}

// Options say what to look for.
type Options struct {
	Columns []Column
	// Headless names the columns, from the left, of a table that has no
	// header. If it is empty, such a table is refused.
	Headless []string
	Warnings *problem.Warnings
}

// Header says how a table is laid out.
type Header struct {
	// Place is that of the header row; its Line is 0 if there is none.
	Place problem.Place
	// Names are the header's cells, and Unknown those of them that name no Column.
	Names, Unknown []string

	index map[string]int
}

// Has reports whether the table has a column.
func (h *Header) Has(column string) bool {
	_, ok := h.index[column]
	return ok
}

// Row is a row below the header.
type Row struct {
	*Header
	// Place has the line on which the row starts.
	Place problem.Place
	// Cells may be fewer or more than the header's. White space outside quotes is gone.
	Cells []string
}

// Get returns a cell with no white space around it, or "" if there is none.
func (r Row) Get(column string) string { return strings.TrimSpace(r.Exact(column)) }

// Exact returns a cell with the white space that its quotes protect.
func (r Row) Exact(column string) string {
	if i, ok := r.index[column]; ok && i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}

// Overflows reports whether the row has content to the right of the header's
// last cell, as it has when a separator within a cell was not quoted.
func (r Row) Overflows() bool { return len(r.Names) > 0 && len(r.Cells) > len(r.Names) }

// Int reads a cell as a whole number, also as spreadsheets write one: 14.0, 1,234, 1.4E+01.
func (r Row) Int(column string) (int, error) {
	cell := r.Get(column)
	if n, ok := wholeNumber(cell); ok {
		return n, nil
	}
	if cell == "" {
		return 0, problem.At(r.Place, "the %s is missing", column)
	}
	return 0, problem.At(r.Place, "the %s is %q, which is not a whole number", column, cell)
}

func wholeNumber(cell string) (int, bool) {
	if strings.ContainsAny(cell, "eE") {
		n, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		return int(n), err == nil && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32
	}
	if i := strings.LastIndexAny(cell, ".,"); i > 0 && len(cell)-i != 4 && strings.Trim(cell[i+1:], "0") == "" {
		cell = cell[:i]
	}
	groups := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(".,' \u00a0\u202f’", r) })
	if len(groups) > 1 && (len(groups[0]) > 3 || groups[0][0] == '0' ||
		slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })) {
		return 0, false
	}
	n, err := strconv.ParseInt(strings.Join(groups, ""), 10, 32)
	return int(n), err == nil && !strings.ContainsAny(cell[:1], ".,")
}

// record is a row as it was read, without empty cells at its end.
type record struct {
	line  int
	cells []string
	// spaced is set where spaces were taken for separators.
	spaced bool
}

// isComment reports whether a row is a comment, or a fence or rule as Markdown has them.
func (r record) isComment() bool {
	if len(r.cells) == 1 && (strings.HasPrefix(r.cells[0], "#") || strings.HasPrefix(r.cells[0], "```")) {
		return true
	}
	return !slices.ContainsFunc(r.cells, func(cell string) bool {
		return cell != "" && (!strings.Contains(cell, "--") || strings.Trim(cell, "-:") != "")
	})
}

// tidy drops the empty cells at the end of a row, and undoes Escape.
func tidy(cells []string) []string {
	cells = delimited.WithoutEmptyEnd(cells)
	for i, cell := range cells {
		cells[i] = unescape(cell)
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
		return nil
	}
	return cells
}

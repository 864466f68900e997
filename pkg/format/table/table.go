// Package table reads tables as people save them, with columns found by name,
// and writes CSV that is safe to open in a spreadsheet.
//
// A table is text with commas, semicolons, tabs, bars or spaces between its
// cells, in any encoding that package text recognises, or an xlsx workbook.
// Title rows, blank rows, comment rows and repeats of the header are passed over.
package table

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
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
	if len(groups) > 1 && (len(groups[0]) > 3 || groups[0][0] == '0' || slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })) {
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

// grid is one way to read a file: with one separator, or one sheet of a workbook.
type grid = iter.Seq[record]

// Read calls use with each row of a table. A file may hold format.MaxFileInMemory bytes.
func Read(f format.File, opts Options, use func(Row) error) (*Header, error) {
	grids, err := gridsOf(f, opts.Warnings)
	if err != nil {
		return nil, err
	}
	records, header, err := findHeader(grids, f.Name, opts)
	if err != nil {
		return nil, err
	}
	for r := range records {
		if r.line <= header.Place.Line || r.isComment() || slices.Equal(r.cells, header.Names) {
			continue
		}
		if err := use(Row{header, problem.Place{File: f.Name, Line: r.line}, r.cells}); err != nil {
			return header, err
		}
	}
	return header, nil
}

func gridsOf(f format.File, warnings *problem.Warnings) ([]grid, error) {
	place := problem.Place{File: f.Name}
	r, err := f.Unpacked()
	if err != nil {
		return nil, err
	}
	data, err := f.ReadWhole(r)
	switch err = errors.Join(err, r.Close()); {
	case problem.HintOf(err) != "":
		return nil, err
	case err != nil:
		return nil, problem.At(place, "cannot read the table: %w", err)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, problem.At(place, "this is an old or encrypted Excel workbook").Hint("save it as xlsx with no password, or as CSV")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		grids, err := sheetsOf(data)
		if err != nil {
			return nil, problem.At(place, "cannot read this as an xlsx workbook: %w", err).Hint("save it as xlsx or CSV")
		}
		return grids, nil
	}
	var content strings.Builder
	plain := format.InMemory(f.Name, data)
	err = plain.ReadText(warnings, func(r io.Reader) error {
		_, err := io.Copy(&content, r)
		return err
	})
	return separated(content.String()), err
}

// tidy drops the empty cells at the end of a row, and undoes Escape.
func tidy(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	for i, cell := range cells {
		cells[i] = Unescape(cell)
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
		return nil
	}
	return cells
}

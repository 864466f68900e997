package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/problem"
)

// maxTitleRows is how far down a header is looked for. Rows that start with # do not count.
const maxTitleRows = 100

// findHeader chooses the reading, and the row in it, that names the most columns.
func findHeader(grids []grid, file string, opts Options) (grid, *Header, error) {
	var chosen grid
	var best *Header
	var twice string
	score := func(h *Header) int {
		if h == nil || len(h.index) == 0 {
			return 0
		}
		return len(h.index) + len(opts.Columns)*(len(opts.Columns)-len(h.missing(opts.Columns)))
	}
	for _, g := range grids {
		for _, r := range top(g) {
			h, repeated := headerOf(r, file, opts.Columns)
			if score(h) > score(best) {
				chosen, best, twice = g, h, repeated
			}
			if len(h.index) > 1 && len(h.missing(opts.Columns)) == 0 {
				break
			}
		}
	}
	switch {
	case best != nil && len(best.missing(opts.Columns)) == 0 && twice != "":
		return nil, nil, problem.At(best.Place, "two columns are called %q", twice).Hint("rename or remove one of them")
	case best != nil && len(best.missing(opts.Columns)) == 0:
		return chosen, best, nil
	case len(opts.Headless) > 0:
		return headless(grids, file, opts.Headless)
	case best != nil:
		c := best.missing(opts.Columns)[0]
		return nil, nil, problem.At(best.Place, "the table has no column %q; it has %s", c.Name, strings.Join(best.Names, ", ")).
			Hint("call that column %s", strings.Join(append([]string{c.Name}, c.Aliases[:min(3, len(c.Aliases))]...), " or "))
	}
	var names []string
	for _, c := range opts.Columns {
		names = append(names, c.Name)
	}
	return nil, nil, problem.At(problem.Place{File: file, Line: 1}, "the table has no header row").
		Hint("put a row above it that names its columns, from: %s", strings.Join(names, ", "))
}

// top returns the rows among which the header must be.
func top(g grid) []record {
	var records []record
	counted := 0
	for r := range g {
		if records = append(records, r); !strings.HasPrefix(r.cells[0], "#") {
			counted++
		}
		if counted > maxTitleRows || len(records) > 100*maxTitleRows {
			break
		}
	}
	return records
}

// headerOf takes a row for the header. It also returns a known name that stands in it twice.
func headerOf(r record, file string, columns []Column) (h *Header, twice string) {
	h = &Header{Place: problem.Place{File: file, Line: r.line}, Names: r.cells, index: map[string]int{}}
	keys, used := make([]string, len(r.cells)), make([]bool, len(r.cells))
	for i, cell := range r.cells {
		keys[i] = key(cell)
	}
	if r.cells[0] == "#" && len(r.cells) > 1 && r.spaced {
		return h, "" // a comment, whose words are not names
	}
	for _, c := range columns {
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			if i := slices.Index(keys, key(name)); i >= 0 && !used[i] {
				if h.index[c.Name], used[i] = i, true; slices.Contains(keys[i+1:], keys[i]) {
					twice = r.cells[i]
				}
				break
			}
		}
	}
	for i, cell := range r.cells {
		if !used[i] && cell != "" {
			h.Unknown = append(h.Unknown, cell)
		}
	}
	if r.spaced && len(h.Unknown) > 0 {
		clear(h.index) // a title may use the names as words
	}
	return h, twice
}

// key is equal for "Surface form", "surfaceForm" and "surface_form (optional)".
func key(name string) string {
	if i := strings.IndexAny(name, "(["); i > 0 && strings.ContainsAny(name[len(name)-1:], ")]") {
		name = name[:i]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(",;|\t", r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (h *Header) missing(columns []Column) []Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !c.Required || h.Has(c.Name) })
}

// headless chooses the first reading under which the most rows have two cells or more.
func headless(grids []grid, file string, names []string) (grid, *Header, error) {
	h := &Header{Place: problem.Place{File: file}, index: map[string]int{}}
	for i, name := range names {
		h.index[name] = i
	}
	chosen, most := grids[0], 0
	for _, g := range grids {
		wide := 0
		for _, r := range top(g) {
			if len(r.cells) > 1 && !strings.HasPrefix(r.cells[0], "#") && (most == 0 || !r.spaced) {
				wide++
			}
		}
		if wide > most {
			chosen, most = g, wide
		}
	}
	return chosen, h, nil
}

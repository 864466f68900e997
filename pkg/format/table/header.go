package table

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/problem"
)

// maxTitleRows is how far down a header is looked for. Rows that start with # do not count.
const maxTitleRows = 100

// fit says how well some rows suit the options: first by the columns that a header names, then by their width.
func (r *reading) fit(rows iter.Seq[record]) int {
	candidates := top(rows)
	best, _ := r.bestHeader(candidates)
	if len(r.opts.Headless) == 0 || best != nil && len(best.missing(r.opts.Columns)) == 0 {
		return (2*maxTitleRows + 3) * r.score(best)
	}
	wide, spaced := 0, false
	for _, row := range candidates {
		if len(row.cells) > 1 && !strings.HasPrefix(row.cells[0], "#") {
			wide, spaced = wide+1, row.spaced
		}
	}
	if spaced { // names have spaces, so any other separator is more likely
		return 1
	}
	return 2 * wide
}

func (r *reading) score(h *Header) int {
	if h == nil || len(h.index) == 0 {
		return 0
	}
	columns := r.opts.Columns
	return len(h.index) + len(columns)*(len(columns)-len(h.missing(columns)))
}

// bestHeader chooses the row that names the most columns. It also returns a known name that stands in it twice.
func (r *reading) bestHeader(candidates []record) (best *Header, twice string) {
	for _, row := range candidates {
		h, repeated := headerOf(row, r.file.Name, r.opts.Columns)
		if r.score(h) > r.score(best) {
			best, twice = h, repeated
		}
		if len(h.index) > 1 && len(h.missing(r.opts.Columns)) == 0 {
			break
		}
	}
	return best, twice
}

func (r *reading) findHeader(rows iter.Seq[record]) (*Header, error) {
	file, opts := r.file.Name, r.opts
	best, twice := r.bestHeader(top(rows))
	switch {
	case best != nil && len(best.missing(opts.Columns)) == 0 && twice != "":
		return nil, problem.At(best.Place, "two columns are called %q", twice).Hint("rename or remove one of them")
	case best != nil && len(best.missing(opts.Columns)) == 0:
		return best, nil
	case len(opts.Headless) > 0:
		return headless(file, opts.Headless), nil
	case best != nil:
		c := best.missing(opts.Columns)[0]
		return nil, problem.At(best.Place, "the table has no column %q; it has %s", c.Name, strings.Join(best.Names, ", ")).
			Hint("call that column %s",
				strings.Join(append([]string{c.Name}, c.Aliases[:min(3, len(c.Aliases))]...), " or "))
	}
	var names []string
	for _, c := range opts.Columns {
		names = append(names, c.Name)
	}
	return nil, problem.At(problem.Place{File: file, Line: 1}, "the table has no header row").
		Hint("put a row above it that names its columns, from: %s", strings.Join(names, ", "))
}

// top returns the rows among which the header must be.
func top(g iter.Seq[record]) []record {
	var records []record
	counted := 0
	for r := range g {
		records = append(records, r)
		if !strings.HasPrefix(r.cells[0], "#") {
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
				h.index[c.Name], used[i] = i, true
				if slices.Contains(keys[i+1:], keys[i]) {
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
	name = strings.TrimSpace(name)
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

func headless(file string, names []string) *Header {
	h := &Header{Place: problem.Place{File: file}, index: map[string]int{}}
	for i, name := range names {
		h.index[name] = i
	}
	return h
}

package lines

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
)

// Separator cuts lines into cells, at a Mark of one byte. A space stands for any run of spaces and tabs.
type Separator struct {
	Mark   string
	Quoted bool
}

// Tab is the usual separator.
var Tab = Separator{Mark: "\t"}

// SeparatorOf returns the separator of a style, which may be nil.
func SeparatorOf(style *format.Style) Separator {
	if style == nil || style.Separator == "" {
		return Tab
	}
	return Separator{style.Separator, style.Quoted}
}

// Use records the separator of the file.
func (r *Reader) Use(s Separator) { r.Style.Separator, r.Style.Quoted = s.Mark, s.Quoted }

// Sniff returns the separator under which the most lines of a sample fit, and how many do.
func Sniff(sample []string, fits func(cells []string) bool) (best Separator, most int) {
	best = Tab
	for _, s := range []Separator{Tab, {"\t", true}, {";", true}, {",", true}, {"|", true}, {" ", false}} {
		n := 0
		for i, line := range sample {
			if n+len(sample)-i <= most { // it cannot win any more
				break
			}
			if strings.Contains(line, s.Mark) || s.Mark == " " {
				if cells := s.Cut(line); len(cells) > 0 && fits(cells) {
					n++
				}
			}
		}
		if n > most {
			best, most = s, n
		}
	}
	if best == Tab && slices.ContainsFunc(sample, func(line string) bool { return strings.HasPrefix(line+"\t", "\"\"\"\"\t") }) {
		best.Quoted = true // a spreadsheet wrote the token "
	}
	return best, most
}

// Cut returns a line's cells, with no spaces around them and no empty ones at the end.
func (s Separator) Cut(line string) []string {
	return s.CutInto(make([]string, 0, strings.Count(line, s.Mark)+1), line)
}

// CutInto is Cut, and overwrites the cells of an earlier line.
func (s Separator) CutInto(cells []string, line string) []string {
	cells = cells[:0]
	switch {
	case s.Mark == " ":
		return append(cells, strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })...)
	case s.Quoted && strings.Contains(line, `"`):
		r := csv.NewReader(strings.NewReader(line))
		r.Comma = rune(s.Mark[0])
		if read, err := r.Read(); err == nil { // else the quotes do not pair up, and are characters
			cells = append(cells, read...)
		}
	}
	if len(cells) == 0 {
		start, mark := 0, s.Mark[0]
		for i := range len(line) {
			if line[i] == mark {
				cells, start = append(cells, line[start:i]), i+1
			}
		}
		cells = append(cells, line[start:])
	}
	for i, cell := range cells {
		if cell != "" && (cell[0] == ' ' || cell[len(cell)-1] == ' ') {
			cells[i] = strings.Trim(cell, " ")
		}
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// Join is the inverse of Cut.
func (s Separator) Join(cells ...string) string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		switch cell = OneLine(cell); {
		case s.Quoted && strings.ContainsAny(cell, s.Mark+`"`):
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		case s.Mark == " ":
			cell = strings.ReplaceAll(cell, " ", "_")
		}
		safe[i] = cell
	}
	return strings.Join(safe, s.Mark)
}

// OneLine puts a space for each tab and line end, so that offsets stay.
func OneLine(s string) string {
	if !strings.ContainsAny(s, "\t\r\n") {
		return s
	}
	return strings.NewReplacer("\t", " ", "\r", " ", "\n", " ").Replace(s)
}

// At returns a cell, or "" beyond the last.
func At(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i]
}

// Number reads an offset or a count, also as a spreadsheet writes it: 12.0.
func Number(cell string) (int, bool) {
	n, cell := 0, strings.TrimSuffix(cell, ".0")
	for i := range len(cell) {
		if cell[i] < '0' || cell[i] > '9' || i >= 9 {
			return 0, false
		}
		n = n*10 + int(cell[i]-'0')
	}
	return n, cell != ""
}

// List returns the values in a cell that has bars between them.
func List(cell string) []string { return AppendList([]string{}, cell) }

// AppendList appends what List returns.
func AppendList(values []string, cell string) []string {
	for more := true; more; {
		var value string
		value, cell, more = strings.Cut(cell, "|")
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// SameSet reports whether two lists have the same values, in any order.
func SameSet(a, b []string) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(value string) bool { return !slices.Contains(all, value) })
	}
	return within(a, b) && within(b, a)
}

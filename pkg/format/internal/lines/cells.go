package lines

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
)

// Separator cuts lines into cells. A space stands for any run of spaces and tabs.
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
		for _, line := range sample {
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
	var cells []string
	switch {
	case s.Mark == " ":
		return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	case s.Quoted && strings.Contains(line, `"`):
		r := csv.NewReader(strings.NewReader(line))
		r.Comma = rune(s.Mark[0])
		if read, err := r.Read(); err == nil { // else the quotes do not pair up, and are characters
			cells = read
		}
	}
	if cells == nil {
		cells = strings.Split(line, s.Mark)
	}
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, " ")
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
func List(cell string) []string {
	values := strings.Split(cell, "|")
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// SameSet reports whether two lists have the same values, in any order.
func SameSet(a, b []string) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(value string) bool { return !slices.Contains(all, value) })
	}
	return within(a, b) && within(b, a)
}

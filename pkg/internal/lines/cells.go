package lines

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
)

// SeparatorOf returns the separator of a style, which may be nil.
func SeparatorOf(style *format.Style) delimited.Separator {
	if style == nil || style.Separator == "" {
		return delimited.Tab
	}
	return delimited.Separator{Mark: style.Separator, Quoted: style.Quoted}
}

// Use records the separator of the file. Rows that are filled up with it are read without, unless Style.Trailing is set.
func (r *Reader) Use(s delimited.Separator) {
	r.Style.Separator, r.Style.Quoted, r.padding = s.Mark, s.Quoted, nil
	if s.Mark != " " && r.Style.Trailing == "" {
		r.padding = &paddingSurvey{separator: s}
	}
}

// Sniff returns the separator under which the most lines of a sample fit, and how many do.
func Sniff(sample []string, fits func(cells []string) bool) (best delimited.Separator, most int) {
	best, most = delimited.Sniff(func(s delimited.Separator) int {
		if s.Mark == " " && s.Quoted {
			return 0
		}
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
		most = max(most, n)
		return n
	})
	if best == delimited.Tab && slices.ContainsFunc(sample, func(line string) bool {
		return strings.HasPrefix(line+"\t", "\"\"\"\"\t")
	}) {
		best.Quoted = true // a spreadsheet wrote the token "
	}
	return best, most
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
		value = strings.TrimSpace(value)
		if value != "" {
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

// Package delimited cuts text into rows and cells. Every table and every file of columns is read through it.
//
// It does not use encoding/csv, which changes line ends within quotes, and either refuses a cell
// such as `"Big" Bill` or lets it swallow the rows below.
package delimited

import "strings"

// Separator stands between cells. Its Mark is one byte, and a space stands for any run of spaces and tabs.
type Separator struct {
	Mark string
	// Quoted lets quotes enclose a cell. Any other quote is a character like the rest.
	Quoted bool
}

// Tab is the usual separator.
var Tab = Separator{Mark: "\t"}

// Sniff returns the separator with the highest score, and that score. Of equals it takes the least ambiguous.
func Sniff(score func(Separator) int) (best Separator, highest int) {
	best = Tab
	for _, s := range []Separator{Tab, {"\t", true}, {";", true}, {"|", true}, {",", true}, {" ", false}, {" ", true}} {
		if n := score(s); n > highest {
			best, highest = s, n
		}
	}
	return best, highest
}

// Cut returns a line's cells, with no spaces outside their quotes and no empty ones at the end.
func (s Separator) Cut(line string) []string {
	return s.CutInto(make([]string, 0, strings.Count(line, s.Mark)+1), line)
}

// CutInto is Cut, and overwrites the cells of an earlier line.
func (s Separator) CutInto(cells []string, line string) []string {
	cells, _, _ = s.row(cells[:0], line)
	return WithoutEmptyEnd(cells)
}

// WithoutEmptyEnd drops the empty cells at the end of a row.
func WithoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// row appends the cells up to the first line end outside quotes, and returns the rest from there.
// unclosed says that a quote in it might be closed by text that follows.
func (s Separator) row(cells []string, text string) (_ []string, rest string, unclosed bool) {
	mark := s.Mark[0]
	for {
		for text != "" && (text[0] == ' ' || mark == ' ' && text[0] == '\t') {
			text = text[1:]
		}
		cell, enclosed := "", false
		if s.Quoted && strings.HasPrefix(text, `"`) {
			var open bool
			cell, text, enclosed, open = quoted(text, mark)
			unclosed = unclosed || open
		}
		if !enclosed {
			end := 0
			for end < len(text) && !ends(text[end], mark) {
				end++
			}
			cell, text = strings.TrimRight(text[:end], " "), text[end:]
		}
		cells = append(cells, cell)
		if text == "" || text[0] == '\n' || text[0] == '\r' {
			return cells, text, unclosed
		}
		text = text[1:]
	}
}

func ends(c, mark byte) bool { return c == mark || c == '\n' || c == '\r' || c == '\t' && mark == ' ' }

// quoted reads the cell at the start of text, if quotes enclose it whole.
func quoted(text string, mark byte) (cell, rest string, enclosed, unclosed bool) {
	for at := 1; ; at++ {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return "", text, false, true
		}
		at += next + 1
		if strings.HasPrefix(text[at:], `"`) {
			continue
		}
		rest = text[at:]
		if mark != ' ' {
			rest = strings.TrimLeft(rest, " ")
		}
		if rest != "" && !ends(rest[0], mark) {
			return "", text, false, false
		}
		return strings.ReplaceAll(text[1:at-1], `""`, `"`), rest, true, false
	}
}

// Quote puts a cell in quotes.
func Quote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

// Join is the inverse of Cut.
func (s Separator) Join(cells ...string) string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		cell = OneLine(cell)
		switch {
		case s.Quoted && strings.ContainsAny(cell, s.Mark+`"`):
			cell = Quote(cell)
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

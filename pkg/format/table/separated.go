package table

import "strings"

// separated returns the readings of a text, the least ambiguous separator first.
//
// It does not use encoding/csv, which changes line ends within quotes, and
// either refuses a cell such as `"Big" Bill` or lets it swallow the rows below.
func separated(content string) []grid {
	separators := "\t|;, "
	if len(content) > 5 && strings.EqualFold(content[:4], "sep=") && strings.ContainsRune("\r\n", rune(content[5])) {
		separators, content = content[4:5], content[5:]
	}
	var grids []grid
	for _, separator := range []byte(separators) {
		grids = append(grids, func(yield func(record) bool) {
			s := scanner{content, separator, 1}
			for s.rest != "" {
				if r := s.record(); len(r.cells) > 0 && !yield(r) {
					return
				}
			}
		})
	}
	return grids
}

type scanner struct {
	rest      string
	separator byte
	line      int
}

func (s *scanner) record() record {
	r := record{line: s.line, spaced: s.separator == ' '}
	for {
		r.cells = append(r.cells, s.cell())
		if s.rest == "" || s.rest[0] != s.separator {
			break
		}
		s.rest = s.rest[1:]
	}
	s.rest, s.line = strings.TrimPrefix(strings.TrimPrefix(s.rest, "\r"), "\n"), s.line+1
	r.cells = tidy(r.cells)
	return r
}

func (s *scanner) ends(c byte) bool { return c == s.separator || c == '\n' || c == '\r' }

func (s *scanner) cell() string {
	s.rest = strings.TrimLeft(s.rest, " ")
	if cell, ok := s.quoted(); ok {
		return cell
	}
	end := 0
	for end < len(s.rest) && !s.ends(s.rest[end]) {
		end++
	}
	cell := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.TrimSpace(cell)
}

// quoted reads a cell that quotes enclose whole. Any other quote is a character like the rest.
func (s *scanner) quoted() (string, bool) {
	if !strings.HasPrefix(s.rest, `"`) {
		return "", false
	}
	for at := 1; ; at++ {
		next := strings.IndexByte(s.rest[at:], '"')
		if next < 0 {
			return "", false
		}
		if at += next + 1; strings.HasPrefix(s.rest[at:], `"`) {
			continue
		}
		cell, rest := s.rest[1:at-1], s.rest[at:]
		if s.separator != ' ' {
			rest = strings.TrimLeft(rest, " ")
		}
		if rest != "" && !s.ends(rest[0]) {
			return "", false
		}
		s.rest, s.line = rest, s.line+strings.Count(cell, "\n")
		return strings.ReplaceAll(cell, `""`, `"`), true
	}
}

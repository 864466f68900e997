package lines

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
)

// paddingSurvey finds out whether a file's rows are filled up to one number of cells.
type paddingSurvey struct {
	separator delimited.Separator
	found     format.Padding
	// ragged is set once two rows differ, and padded once a row has ended in an empty cell.
	ragged, padded bool
}

func (s *paddingSurvey) see(line string) {
	if s == nil || s.ragged || !strings.Contains(line, s.separator.Mark) {
		return
	}
	filled := strings.TrimRight(line, s.separator.Mark)
	cells := cellsIn(line, s.separator)
	s.ragged = s.found.Cells != 0 && s.found.Cells != cells
	s.found.Cells = cells
	s.padded = s.padded || filled != line
	s.found.Blank = s.found.Blank || filled == ""
	s.found.Single = s.found.Single || filled != "" && !strings.Contains(filled, s.separator.Mark)
}

func (s *paddingSurvey) result() format.Padding {
	if s == nil || s.ragged || !s.padded {
		return format.Padding{}
	}
	return s.found
}

// strip takes the padding off a line, so that a document is the same however its file was saved.
func (s *paddingSurvey) strip(line string) string {
	if s.result().Cells == 0 {
		return line
	}
	return strings.TrimRight(line, s.separator.Mark)
}

// cellsIn counts the empty cells at a line's end too.
func cellsIn(line string, s delimited.Separator) int {
	if !s.Quoted || !strings.Contains(line, `"`) {
		return strings.Count(line, s.Mark) + 1
	}
	return len(s.Cut(line)) + len(line) - len(strings.TrimRight(line, s.Mark))
}

// pad is the inverse of strip.
func pad(line string, style *format.Style) string {
	p := style.Padding
	if p.Cells == 0 {
		return line
	}
	s := SeparatorOf(style)
	if line == "" && !p.Blank || line != "" && !p.Single && !strings.Contains(line, s.Mark) {
		return line
	}
	return line + strings.Repeat(s.Mark, max(0, min(p.Cells, MaxCells)-cellsIn(line, s)))
}

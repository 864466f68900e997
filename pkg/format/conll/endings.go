package conll

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// endings is how the lines of a file's tokens end: all with the same white space, or with empty cells up to one number.
type endings struct {
	trailing string
	cells    int
}

func endingsOf(style *format.Style) endings {
	if style == nil || !lines.IsBlank(style.Trailing) {
		return endings{}
	}
	return endings{style.Trailing, min(style.Cells, lines.MaxCells)}
}

// line spells a token's cells.
func (e endings) line(cells []string, s delimited.Separator) string {
	cells = delimited.WithoutEmptyEnd(cells)
	return s.Join(cells...) + strings.Repeat(s.Mark, max(0, e.cells-len(cells))) + e.trailing
}

// endingSurvey finds what all of a file's lines have in common.
type endingSurvey struct {
	common       endings
	begun, empty bool
}

// see takes a line, and the number of its cells up to the last that is filled.
func (s *endingSurvey) see(line string, filled int, mark string) {
	empty := len(line) - len(strings.TrimRight(line, mark))
	own := endings{line[len(strings.TrimRight(line, " \t")):], filled + empty}
	if !s.begun {
		s.common, s.begun = endings{strings.Clone(own.trailing), own.cells}, true
	}
	if own.trailing != s.common.trailing {
		s.common.trailing = ""
	}
	if own.cells != s.common.cells || mark == " " {
		s.common.cells = 0
	}
	s.empty = s.empty || empty > 0
}

func (s *endingSurvey) result() endings {
	if s.common.trailing != "" || !s.empty {
		return endings{trailing: s.common.trailing}
	}
	return s.common
}

package conll

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

// census is the rows that decide the roles of a file's columns. Those that are no tokens are nil.
type census [][]string

const (
	// censusRows is how many lines at a file's start are in its census.
	censusRows = 100_000
	// censusCells is how many filled cells a column needs there. Later sentences that have one are added until it has.
	censusCells = 2000
	// longSentence is where a sentence is cut, in a file that has no blank lines.
	longSentence = 1000
)

func (x dialect) census(ctx context.Context, f format.File) (census, error) {
	var rows census
	var filled [lines.MaxCells]int
	kept, telling := 0, false // rows after kept are one sentence, which stays if it is telling
	_, err := lines.Scan(ctx, f, nil, func(line lines.Line) error {
		kind, cells, _ := x.classify(line.Text)
		if kind != token {
			cells = nil
		}
		for i, cell := range cells[:min(len(cells), len(filled))] {
			if filled[i] < censusCells && !isEmpty(cell) {
				filled[i]++
				telling = true
			}
		}
		rows = append(rows, cells)
		if cells != nil && len(rows)-kept < longSentence {
			return nil
		}
		if telling || line.N <= censusRows {
			kept = len(rows)
		}
		rows, telling = rows[:kept], false
		return nil
	})
	return rows, err
}

// isRich reports whether there may be more than a token and a type: a third cell, or tags that could be links.
func (c census) isRich() bool {
	mayLink := func(cell string) bool {
		tag, _ := tokens.ParseTag(cell)
		return titled.MatchString(tag.Type) || strings.ContainsAny(tag.Type, ":/.")
	}
	return slices.ContainsFunc(c, func(cells []string) bool {
		return len(cells) > 2 || slices.ContainsFunc(cells, mayLink)
	})
}

func (c census) width() (widest int) {
	for _, cells := range c {
		widest = max(widest, len(cells))
	}
	return min(widest, lines.MaxCells-1)
}

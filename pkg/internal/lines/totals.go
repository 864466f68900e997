package lines

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// IsTotal reports whether a cell is what a spreadsheet's row of sums starts with.
func IsTotal(cell string) bool {
	return strings.EqualFold(cell, "total") || strings.EqualFold(cell, "sum") || strings.EqualFold(cell, "grand total")
}

// WarnOfTotal says that such a row is not read.
func WarnOfTotal(warnings *problem.Warnings, place problem.Place) {
	warnings.Add("row of totals", place, "it is passed over")
}

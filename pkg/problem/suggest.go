package problem

import (
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the candidate that word is most likely a misspelling of, or
// "" if none is close.
func Nearest(word string, candidates []string) string {
	best, bound := "", min(len(word)/3+1, 3)+1
	for _, c := range candidates {
		if d := smetrics.WagnerFischer(strings.ToLower(word), strings.ToLower(c), 1, 1, 1); d < bound {
			best, bound = c, d
		}
	}
	return best
}

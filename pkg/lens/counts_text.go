package lens

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// DescribeCounts gives a Report's counts in words: "3 merged, 40 picked".
func DescribeCounts(counts map[string]int) string {
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, text.Number(counts[what])+" "+strings.ReplaceAll(what, "_", " "))
	}
	return cmp.Or(strings.Join(parts, ", "), "no changes")
}

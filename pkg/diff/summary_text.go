package diff

import (
	"fmt"
	"strings"
)

// String gives the counts that are not zero: "2 added, 1 relinked".
func (s Summary) String() string {
	var parts []string
	for _, part := range []struct {
		n         int
		one, many string
	}{
		{s.DocumentsAdded, "document added", "documents added"},
		{s.DocumentsRemoved, "document removed", "documents removed"},
		{s.DocumentsRenamed, "document renamed", "documents renamed"},
		{s.TextsChanged, "text changed", "texts changed"},
		{s.Added, "mention added", "mentions added"},
		{s.Removed, "mention removed", "mentions removed"},
		{s.Moved, "moved", "moved"},
		{s.Relinked, "relinked", "relinked"},
		{s.Retyped, "retyped", "retyped"},
		{s.Restated, "restated", "restated"},
		{s.FieldsChanged, "field changed", "fields changed"},
		{s.TriplesChanged, "other triple", "other triples"},
		{s.MetadataChanged, "metadata key", "metadata keys"},
	} {
		if part.n == 1 {
			parts = append(parts, "1 "+part.one)
		} else if part.n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.many))
		}
	}
	if len(parts) == 0 {
		return "no changes"
	}
	return strings.Join(parts, ", ")
}

package score

import (
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/problem"
)

// The kinds of warning that scoring gives. They quote no text.
const (
	unpairedKind   = "documents do not pair up"
	textsKind      = "texts differ"
	offsetsKind    = "offsets do not fit"
	hedgedKind     = "several answers for one span"
	basesKind      = "different knowledge bases"
	zeroKind       = "a score of zero"
	valuesKind     = "links on dates and quantities"
	candidatesKind = "no ranked candidates"
)

// Caveat is the warnings of one kind, as they travel with a report.
type Caveat struct{ problem.Group }

// DropText takes out the examples of a reader's warnings, which may quote the text.
func (c *Caveat) DropText() {
	own := []string{unpairedKind, textsKind, offsetsKind, hedgedKind, basesKind, zeroKind, valuesKind, candidatesKind}
	if !slices.Contains(own, c.Kind) {
		c.Examples = []problem.Warning{}
	}
}

// Warn has the report carry the warnings so far.
func (r *Report) Warn(warnings *problem.Warnings) {
	r.Warnings = nil
	for _, group := range warnings.Groups() {
		r.Warnings = append(r.Warnings, Caveat{group})
	}
}

// notes words the caveat for the foot of a table.
func (c Caveat) notes() []string {
	var notes []string
	for _, w := range c.Examples {
		place := w.Place.String()
		if place != "" {
			place += ": "
		}
		notes = append(notes, fmt.Sprintf("Warning, %s: %s%s.", c.Kind, place, w.Message))
	}
	if more := c.Count - len(c.Examples); more > 0 {
		notes = append(notes, fmt.Sprintf("Warning, %s: %d not shown.", c.Kind, more))
	}
	return notes
}

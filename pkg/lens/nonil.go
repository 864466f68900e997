package lens

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

var noNIL = family{
	usage:   "no-nil",
	summary: "drops NIL mentions",
	parse: func(name string) (*step, error) {
		if name != "no-nil" {
			return nil, nil
		}
		return &step{name, func(context.Context, *Parent) (*Lens, error) {
			return &Lens{Kind: name, Algorithm: 1, Apply: dropNIL}, nil
		}}, nil
	},
}

// dropNIL removes NIL annotations, and so each mention that has no other.
func dropNIL(d *corpus.Document, report *Report) *corpus.Document {
	isNIL := func(a corpus.Annotation) bool { return d.Kind(a) == corpus.NIL }
	result := d
	for i, m := range d.Mentions {
		if !slices.ContainsFunc(m.Annotations, isNIL) {
			continue
		}
		if result == d {
			result = d.Clone()
		}
		kept := slices.DeleteFunc(result.Mentions[i].Annotations, isNIL)
		if result.Mentions[i].Annotations = kept; len(kept) == 0 {
			report.Note("removed", d, m, "")
		} else {
			report.Note("nil_alternative_removed", d, m, "")
		}
	}
	if result != d {
		result.Settle()
	}
	return result
}

package lens

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

func prepareNoNIL(context.Context, setting) (*Lens, error) {
	return &Lens{Kind: "no-nil", Algorithm: 1, Apply: dropNIL, System: dropNIL}, nil
}

// dropNIL removes NIL annotations, and so each mention that has no other.
func dropNIL(d *corpus.Document, report *Report) *corpus.Document {
	r := revision{original: d}
	r.drop(func(a corpus.Annotation) bool { return d.Kind(a) == corpus.NIL }, "nil_alternative_removed", report)
	return r.result()
}

// drop removes annotations. A mention that keeps others is counted under partly.
func (r *revision) drop(unwanted func(corpus.Annotation) bool, partly string, report *Report) {
	for i, m := range r.original.Mentions {
		if !slices.ContainsFunc(m.Annotations, unwanted) {
			continue
		}
		kept := slices.DeleteFunc(r.mention(i).Annotations, unwanted)
		r.mention(i).Annotations = kept
		if len(kept) == 0 {
			report.Note("removed", r.original, m, "")
		} else {
			report.Note(partly, r.original, m, "")
		}
	}
}

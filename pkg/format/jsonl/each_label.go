package jsonl

import (
	"iter"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// EachLabel yields what Labels returns, and makes no list for a document that has nothing of ELEVANT's.
func EachLabel(d *corpus.Document) iter.Seq2[int, Label] {
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			if m.Annotations[i].Note(elevantNote) != "" {
				return slices.All(Labels(d))
			}
		}
	}
	return func(yield func(int, Label) bool) {
		n := 0
		for _, m := range d.Mentions {
			for _, a := range m.Annotations {
				if n++; !yield(n-1, Label{Span: m.Span, Annotation: a, Parent: -1}) {
					return
				}
			}
		}
	}
}

package reimport

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
)

// readTable returns the rows of a returned table as all the document's mentions: what was typed is
// read as `gild apply` reads it, and the rows that were filtered away are put back.
func readTable(stored, exported, returned *corpus.Document) (*corpus.Document, error) {
	typed, known := corpus.NewWithoutText(returned.Name), map[string]bool{}
	for _, a := range exported.Anchored() {
		for _, value := range slices.Concat(a.Refs, a.Classes) {
			known[value] = true
		}
	}
	for at, a := range returned.Anchored() {
		row, err := edit.Retyped(stored, *a, func(value string) bool { return known[value] })
		if err != nil {
			return nil, problem.At(a.Node.Place, "%w", err)
		}
		span, err := spanOfRow(stored, exported, at.Span, row)
		if err != nil {
			return nil, problem.At(a.Node.Place, "document %s: %w", stored.Name, err).
				Hint("correct begin and end, or the words; an empty cell of words leaves it to the offsets")
		}
		typed.Add(span, row)
	}
	typed.Settle()
	return withMissingRows(exported, typed), nil
}

// spanOfRow follows whichever of a row's offsets and words was changed.
func spanOfRow(stored, exported *corpus.Document, span corpus.Span, row corpus.Annotation) (corpus.Span, error) {
	anchors := row.Anchors()
	if stored.NoText || len(anchors) == 0 || edit.SameWords(stored.Words(span), anchors[0]) {
		return span, nil
	}
	if _, wasExported := exported.Find(span); wasExported {
		moved, err := edit.Locate(stored.Text, anchors[0], span)
		if err == nil && moved.Overlaps(span) {
			return moved, nil
		}
	} else if slices.ContainsFunc(exported.Mentions, func(m corpus.Mention) bool {
		return exported.Surface(m) == anchors[0]
	}) {
		return span, nil
	}
	return span, problem.New("the text at %s is %q, and the row has %q", span, stored.Words(span), anchors[0])
}

// withMissingRows adds the exported annotations that have no row. A row at another span stands for one only if the two overlap.
func withMissingRows(exported, returned *corpus.Document) *corpus.Document {
	whole := returned.Clone()
	for _, c := range diff.PairMentions(exported, returned, exported.Text.Edited(nil)) {
		switch {
		case c.Old == nil:
		case c.New == nil || c.Old.Span != c.New.Span && !c.Old.Overlaps(c.New.Span):
			whole.Add(c.Old.Span, c.Old.Annotations...)
		default:
			for i, partner := range align.Annotations(exported, c.Old.Annotations, returned, c.New.Annotations) {
				if partner < 0 {
					whole.Add(c.Old.Span, c.Old.Annotations[i])
				}
			}
		}
	}
	whole.Settle()
	return whole
}

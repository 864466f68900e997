package diff

import (
	"context"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
)

// Result is what a comparison finds beyond the documents.
type Result struct {
	Summary Summary
	// Other holds, by split, the changes to triples that belong to no document.
	Other map[string]Triples
}

// Corpora calls use, if it is not nil, with each document that differs, in order.
func Corpora(ctx context.Context, before, after *corpus.Corpus, use func(*Document) error) (Result, error) {
	result := Result{Other: map[string]Triples{}}
	pairs, err := align.Documents(ctx, before, after, align.Options{Recut: !isStored(before) || !isStored(after)})
	if err != nil {
		return result, err
	}
	pairs = slices.DeleteFunc(pairs, align.Pair.Unchanged)
	err = corpus.Map(ctx, pairs, func(p align.Pair) (*Document, error) {
		a, b, err := p.Load()
		if err != nil {
			return nil, err
		}
		if p.By == align.SameStream { // the stretch has a text and mentions, and says nothing of the rest
			a = align.Plain(a)
		}
		return Documents(a, b), nil
	}, func(d *Document) error {
		if d.Empty() {
			return nil
		}
		result.Summary.Count(d)
		if use == nil {
			return nil
		}
		return use(d)
	})
	if err != nil {
		return result, err
	}
	return result, result.compareOther(before, after)
}

// isStored reports whether a corpus is a version. Between two of these, to cut the text otherwise is a change to be shown.
func isStored(c *corpus.Corpus) bool { return len(c.Entries) > 0 && c.Entries[0].Key != "" }

func (r *Result) compareOther(before, after *corpus.Corpus) error {
	a, err := before.Other()
	if err != nil {
		return err
	}
	b, err := after.Other()
	for _, split := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
		if _, done := r.Other[split]; done {
			continue
		}
		if t := graphs(a[split], b[split]); !t.Empty() {
			r.Other[split] = t
			r.Summary.TriplesChanged += len(t.Added) + len(t.Removed)
		}
	}
	return err
}

package diff

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// Pair is one document in two corpora. It is nil in one that lacks it.
type Pair struct {
	Old, New *corpus.Entry
}

// PairDocuments pairs documents by split and id, then by id alone, then by text with
// white space ignored. Pairs are in the new corpus's order, and removed documents come last.
func PairDocuments(ctx context.Context, before, after *corpus.Corpus) ([]Pair, error) {
	pairs, lone := make([]Pair, len(after.Entries)), make([]*corpus.Entry, len(before.Entries))
	for i := range pairs {
		pairs[i].New = &after.Entries[i]
	}
	for i := range lone {
		lone[i] = &before.Entries[i]
	}
	for _, keyOf := range []func(*corpus.Entry) (string, error){
		func(e *corpus.Entry) (string, error) { return e.Split + "/" + e.ID, nil },
		func(e *corpus.Entry) (string, error) { return e.ID, nil },
		textKey,
	} {
		var err error
		if lone, err = pairBy(ctx, pairs, lone, keyOf); err != nil {
			return nil, err
		}
	}
	for _, e := range lone {
		pairs = append(pairs, Pair{Old: e})
	}
	return pairs, nil
}

// pairBy gives each pair that lacks an old document the first lone one with its key, and returns the rest.
func pairBy(ctx context.Context, pairs []Pair, lone []*corpus.Entry, keyOf func(*corpus.Entry) (string, error)) ([]*corpus.Entry, error) {
	var open []*Pair
	for i := range pairs {
		if pairs[i].Old == nil {
			open = append(open, &pairs[i])
		}
	}
	if len(open) == 0 || len(lone) == 0 {
		return lone, nil
	}
	waiting, n := map[string][]int{}, 0
	err := corpus.Map(ctx, lone, keyOf, func(key string) error {
		waiting[key], n = append(waiting[key], n), n+1
		return nil
	})
	if delete(waiting, ""); err != nil {
		return nil, err
	}
	n = 0
	err = corpus.Map(ctx, open, func(p *Pair) (string, error) { return keyOf(p.New) }, func(key string) error {
		if queue := waiting[key]; len(queue) > 0 {
			open[n].Old, lone[queue[0]], waiting[key] = lone[queue[0]], nil, queue[1:]
		}
		n++
		return nil
	})
	return slices.DeleteFunc(lone, func(e *corpus.Entry) bool { return e == nil }), err
}

func textKey(e *corpus.Entry) (string, error) {
	d, err := e.Load()
	if err != nil || d.NoText {
		return "", err
	}
	sum := blake3.Sum256([]byte(strings.Join(strings.FieldsFunc(d.Text.String(), text.IsSpace), "")))
	return string(sum[:]), nil
}

// Load reads both documents of a pair.
func (p Pair) Load() (before, after *corpus.Document, err error) {
	if p.Old != nil {
		before, err = p.Old.Load()
	}
	if p.New != nil && err == nil {
		after, err = p.New.Load()
	}
	return before, after, err
}

// Result is what a comparison finds beyond the documents.
type Result struct {
	Summary Summary
	// Other holds, by split, the changes to triples that belong to no document.
	Other map[string]Triples
}

// Corpora calls use, if it is not nil, with each document that differs, in order.
func Corpora(ctx context.Context, before, after *corpus.Corpus, use func(*Document) error) (Result, error) {
	result := Result{Other: map[string]Triples{}}
	pairs, err := PairDocuments(ctx, before, after)
	if err != nil {
		return result, err
	}
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool {
		return p.Old != nil && p.New != nil && p.Old.Key != "" && p.Old.Key == p.New.Key && p.Old.Name == p.New.Name
	})
	err = corpus.Map(ctx, pairs, func(p Pair) (*Document, error) {
		a, b, err := p.Load()
		if err != nil {
			return nil, err
		}
		return Documents(a, b), nil
	}, func(d *Document) error {
		if d.Empty() {
			return nil
		}
		if result.Summary.Count(d); use == nil {
			return nil
		}
		return use(d)
	})
	if err != nil {
		return result, err
	}
	return result, result.compareOther(before, after)
}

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
		if t := Graphs(a[split], b[split]); !t.Empty() {
			r.Other[split] = t
			r.Summary.TriplesChanged += len(t.Added) + len(t.Removed)
		}
	}
	return err
}

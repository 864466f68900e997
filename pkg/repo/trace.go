package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// stepBack is a document in a version and in one of that version's parents.
type stepBack struct {
	parent store.ID
	// Old and New are nil where the document is missing, and both are nil if it is the same in both.
	diff.Document
}

func (s stepBack) same() bool { return s.Old == nil && s.New == nil }

// stepsBack finds what a document was in each parent, under whatever name.
func (r *Repo) stepsBack(ctx context.Context, version *source.Source, parents []store.ID,
	name corpus.Name) ([]stepBack, error) {
	return eachParent(ctx, r, parents, func(parent store.ID) (stepBack, error) {
		return r.stepBack(ctx, version, parent, name)
	})
}

// eachParent compares a version with each of its parents, or with the empty corpus if it has
// none. A parent that cannot be read is passed over, with a warning, for its own parents.
func eachParent[T any](ctx context.Context, r *Repo, parents []store.ID, compare func(store.ID) (T, error)) ([]T, error) {
	var results []T
	queue, seen := slices.Clone(parents), map[store.ID]bool{}
	if len(queue) == 0 {
		queue = []store.ID{{}}
	}
	var unreadable []func()
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		if seen[parent] {
			continue
		}
		seen[parent] = true
		result, err := compare(parent)
		if err == nil {
			results = append(results, result)
			continue
		}
		if parent.IsZero() || isFault(ctx, err) { // it is the version itself that cannot be read
			return nil, err
		}
		commit, commitErr := r.store.Commit(parent)
		if commitErr != nil {
			return nil, commitErr
		}
		queue = append(queue, commit.Parents...)
		if len(commit.Parents) == 0 {
			queue = append(queue, store.ID{})
		}
		unreadable = append(unreadable, func() { r.passOver(parent, err) })
	}
	for _, warn := range unreadable {
		warn()
	}
	return results, nil
}

// isFault tells an error that stops the work from a version that cannot be read.
func isFault(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, store.ErrDamaged)
}

func (r *Repo) passOver(commit store.ID, err error) {
	r.Warnings.Add("a version that cannot be read was passed over", problem.Place{}, "%s: %v", commit.Short(), err)
}

func (r *Repo) stepBack(ctx context.Context, version *source.Source, parent store.ID, name corpus.Name) (stepBack, error) {
	step := stepBack{parent: parent}
	if r.sameFile(version.Commit, parent) {
		return step, nil
	}
	older, err := r.Version(parent)
	if err != nil {
		return step, err
	}
	pair, err := pairIn(ctx, older, version, name)
	if err != nil || pair.Unchanged() {
		return step, err
	}
	a, b, err := pair.Load()
	if err == nil && (a != nil || b != nil) {
		step.Document = *diff.Documents(a, b)
	}
	return step, err
}

// pairIn finds a document in two versions. Only if its text has changed, or it came or went, does it pair all that differs.
func pairIn(ctx context.Context, older, version *source.Source, name corpus.Name) (pair align.Pair, err error) {
	if pair.Old, err = older.Lookup(name); err != nil {
		return pair, err
	}
	if pair.New, err = version.Lookup(name); err != nil {
		return pair, err
	}
	if pair.New != nil && older.Commit.IsZero() || pair.Unchanged() || hasOneText(pair) {
		return pair, nil
	}
	before, after, err := source.Differing(older, version)
	if err != nil {
		return pair, err
	}
	pairs, err := align.Documents(ctx, before, after, align.Options{})
	for _, p := range pairs { // those that are gone come last
		if p.New != nil && p.New.Name == name || p.New == nil && p.Old.Name == name {
			return p, nil
		}
	}
	return align.Pair{}, err
}

func hasOneText(pair align.Pair) bool {
	a, b, err := pair.Load()
	return err == nil && a != nil && b != nil && a.Text.String() == b.Text.String()
}

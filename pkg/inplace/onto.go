package inplace

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// Onto makes in the file the changes that lead from base to version, and tells changed of each.
// What the file has changed since base stays. If base is nil, the file becomes the version.
func (f *File) Onto(ctx context.Context, base, version *source.Source,
	changed func(*diff.Document)) ([]repo.Conflict, error) {
	own, err := f.Source.Corpus()
	if err != nil {
		return nil, err
	}
	theirs, err := f.partOf(ctx, version)
	if err != nil {
		return nil, err
	}
	older := own
	if base != nil {
		if older, err = base.Corpus(); err != nil {
			return nil, err
		}
		if len(older.Splits()) > 1 {
			older = only(older, theirs.Splits())
		}
	}
	m, err := mergeCorpora(ctx, older, own, theirs, merge.Options{Warnings: f.opts.Warnings})
	if err != nil || len(m.conflicts) > 0 {
		return m.conflicts, err
	}
	intended := m.corpus
	if !f.isNIF() { // as in any export, what the format cannot hold is reported and left out
		whole, err := f.written(ctx, m.corpus, f.opts.Warnings)
		if err != nil {
			return nil, err
		}
		if intended, err = f.readWith(ctx, whole); err != nil {
			return nil, err
		}
	}
	contents, err := f.contents(ctx, m.corpus, intended)
	if err != nil {
		return nil, err
	}
	result, err := diff.Corpora(ctx, own, intended, func(d *diff.Document) error {
		changed(d)
		return nil
	})
	if err == nil && f.opts.Strict {
		err = f.opts.Warnings.Refusal()
	}
	if err != nil || result.Summary == (diff.Summary{}) {
		return nil, err
	}
	return nil, f.save(contents)
}

// partOf returns the splits of a version that the file holds documents of.
func (f *File) partOf(ctx context.Context, version *source.Source) (*corpus.Corpus, error) {
	own, err := f.Source.Corpus()
	if err != nil {
		return nil, err
	}
	all, err := version.Corpus()
	if err != nil {
		return nil, err
	}
	pairs, err := align.Documents(ctx, all, own, align.Options{})
	if err != nil {
		return nil, err
	}
	found := map[string]int{}
	for _, p := range pairs {
		if p.Old != nil && p.New != nil && (p.By != align.NameAlone || f.format.Table || lacksText(p.New)) {
			found[p.Old.Split]++
		}
	}
	splits := slices.DeleteFunc(all.Splits(), func(split string) bool {
		return 2*found[split] < min(len(all.Only(split).Entries), len(own.Entries))
	})
	if len(splits) == 0 {
		return nil, problem.At(problem.Place{File: f.Source.Name}, "few of its documents are in %s", version.Name).
			Hint("name the file that this corpus came from, or write a new one with -o")
	}
	return only(all, splits), nil
}

func lacksText(e *corpus.Entry) bool {
	d, err := e.Load()
	return err == nil && d.NoText
}

func only(c *corpus.Corpus, splits []string) *corpus.Corpus {
	if len(splits) == 1 {
		return c.Only(splits[0])
	}
	kept := *c
	kept.Entries = slices.DeleteFunc(slices.Clone(c.Entries), func(e corpus.Entry) bool {
		return !slices.Contains(splits, e.Split)
	})
	return &kept
}

// Origin returns the version that a file is taken to have come from: the newest ancestor of version that has its
// very documents, else the last that came in from an upstream, else the first. It is nil where there is no history.
func (f *File) Origin(ctx context.Context, r *repo.Repo, version *source.Source) (*source.Source, error) {
	if r == nil || version.Base().Tree.IsZero() {
		return nil, nil
	}
	head, err := r.History.Head()
	if err != nil {
		return nil, err
	}
	tip := cmp.Or(version.Base().Commit, head.Commit)
	if tip.IsZero() {
		return nil, nil
	}
	log, err := r.History.Log(tip)
	if err != nil {
		return nil, err
	}
	own, err := f.Source.Summary(ctx)
	if err != nil {
		return nil, err
	}
	var first, upstream *source.Source
	for _, c := range log {
		ancestor, err := r.Version(c.ID)
		if err != nil {
			return nil, err
		}
		summary, err := ancestor.Summary(ctx)
		if err != nil {
			return nil, err
		}
		if summary.Fingerprint == own.Fingerprint {
			return ancestor, nil
		}
		if upstream == nil && repo.IsFromHistory(c) {
			upstream = ancestor
		}
		if _, err := f.partOf(ctx, ancestor); err == nil && upstream == nil {
			first = ancestor
		}
	}
	return cmp.Or(upstream, first), nil
}

package repo

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/reimport"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// OpenInput opens a path to import. A file's name starts no new split for texts that the corpus has already.
func (r *Repo) OpenInput(ctx context.Context, path string, opts source.Options) (*source.Source, error) {
	in, err := source.OpenPath(ctx, path, opts)
	if err != nil || !in.SplitByName() || opts.Split != "" {
		return in, err
	}
	work, err := r.Work()
	if err != nil {
		return nil, err
	}
	have, err := work.Corpus()
	if err != nil {
		return nil, err
	}
	file, err := in.Corpus()
	if err != nil {
		return nil, err
	}
	splits := have.Splits()
	if len(splits) == 0 || slices.ContainsFunc(file.Splits(), func(s string) bool { return slices.Contains(splits, s) }) {
		return in, nil
	}
	known, err := reimport.Knows(ctx, have, file)
	if err != nil || !known {
		return in, err
	}
	opts.Split, opts.Warnings = corpus.DefaultSplit, new(problem.Warnings) // the first reading has given the warnings
	return source.OpenPath(ctx, path, opts)
}

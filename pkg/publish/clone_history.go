package publish

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// cloneHistory makes a repository from a release's history.bundle. It leaves the folder
// as it was, and returns no version, if the bundle does not end in the release's own corpus.
func (f *Fetcher) cloneHistory(ctx context.Context, a *release.Archive,
	dir string) (versions []ClonedVersion, err error) {
	scratch, err := os.MkdirTemp("", "gild-bundle-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	bundle := filepath.Join(scratch, "history.bundle")
	if err := os.WriteFile(bundle, a.Bundle(), 0o600); err != nil {
		return nil, err
	}
	_, absent := os.Stat(dir)
	r, _, err := repo.Clone(ctx, bundle, dir, f.Warnings)
	if err != nil {
		return nil, err
	}
	versions, err = adoptHistory(ctx, r, a)
	if err = errors.Join(err, r.Close()); err == nil && versions != nil {
		return versions, nil
	}
	if err == nil {
		f.Warnings.Add("history left out", problem.Place{File: a.Name}, "history.bundle ends in another version")
	}
	return nil, errors.Join(err, empty(dir, absent != nil))
}

// adoptHistory counts the tip of a cloned bundle as the release, if it has the release's fingerprint.
func adoptHistory(ctx context.Context, r *repo.Repo, a *release.Archive) ([]ClonedVersion, error) {
	tip, err := source.Open(ctx, "HEAD", r.Options())
	if err != nil {
		return nil, err
	}
	summary, err := tip.Summary(ctx)
	if err != nil || summary.Fingerprint != a.Summary().Fingerprint {
		return nil, err
	}
	if err := r.SetRemote(ctx, "origin", ""); err != nil { // the bundle is about to go
		return nil, err
	}
	var p repo.Publication
	err = r.Update(ctx, "clone", func(tx *store.Tx) (err error) {
		tx.Irreversible()
		p, err = a.Tag(r, tx, tip.Commit, map[string]bool{})
		return err
	})
	return []ClonedVersion{{p, summary}}, err
}

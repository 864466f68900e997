package publish

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// IsRelease reports whether a name is a DOI, a URL or a path that stands for a release, and not for a repository.
func IsRelease(name string) bool {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return isRemote(name) || isFolderOfArchive(name)
	case info.IsDir():
		_, noGit := os.Stat(filepath.Join(name, ".git"))
		_, noMeta := os.Stat(filepath.Join(name, metadata.Name))
		several, _ := filepath.Glob(filepath.Join(name, "*", "B3SUMS"))
		return noGit != nil && (noMeta == nil || len(several) > 0)
	case !info.Mode().IsRegular():
		return false
	}
	packed, _ := archive.Is(format.OnDisk(name, filepath.Base(name)))
	return packed || archive.Extension(name) != ""
}

// ForMerge downloads a release if need be and verifies it, and has opts credit its makers.
// It returns nil for a local file that is to be merged as a plain corpus.
func (f *Fetcher) ForMerge(ctx context.Context, r *repo.Repo, name string,
	opts *repo.MergeOptions) (*source.Source, error) {
	if f.Texts == nil {
		f.OwnTexts = func() (*release.Texts, error) { return release.TextsOf(ctx, r) }
	}
	archives, err := f.fetch(ctx, name)
	switch {
	case errors.Is(err, release.ErrNoRelease) && !isRemote(name):
		return nil, nil
	case errors.Is(err, release.ErrDamaged) && !isRemote(name) && hasText(name):
		f.Warnings.Add("edited release", problem.Place{File: name},
			"it does not match its own checksums, and is merged as a plain corpus")
		return nil, nil
	case err != nil:
		return nil, err
	case len(archives) > 1:
		return nil, problem.New("%s holds %d versions", name, len(archives)).
			Hint("name one, as in %s#%s", name, archives[0].Folder)
	}
	return archives[0].ForMerge(ctx, r, opts)
}

func hasText(name string) bool {
	archives, err := release.Open(name, nil)
	return err == nil && len(archives) == 1 && !archives[0].NoText()
}

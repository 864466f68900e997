package loader

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/publish"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// opened is a version with what must stay until it has been read.
type opened struct {
	*source.Source
	repo    *repo.Repo
	scratch string
	pinned  bool
}

func (o *opened) close() {
	if o.repo != nil {
		_ = o.repo.Close() // it was only read
	}
	if o.scratch != "" {
		_ = os.RemoveAll(o.scratch) // what stays is in the system's temporary folder
	}
}

func (r Request) open(ctx context.Context) (*opened, error) {
	o := new(opened)
	folder, err := r.repository(ctx, o)
	if err != nil {
		return o, err
	}
	opts, spec := r.Options, r.Version
	opts.Split, opts.Store = "", nil
	if folder == "" && spec != "" && spec[0] != '+' {
		return o, problem.New("%s is no repository, so it has no version %s", r.Address, spec).
			Hint("leave the version out, or give lenses alone, as in +no-nil")
	}
	if folder == "" {
		o.Source, err = source.Open(ctx, r.Address+spec, opts)
		return o, err
	}
	if o.repo, err = repo.Open(folder); err != nil {
		return o, err
	}
	opts.Store = o.repo.Options().Store
	if o.scratch != "" && (spec == "" || spec[0] == '+') { // a clone's working tree has no commit to cite
		spec = "HEAD" + spec
	}
	name, _, _ := strings.Cut(spec, "+")
	name, _, _ = strings.Cut(name, ":")
	tags, err := o.repo.TagNames()
	if err != nil {
		return o, err
	}
	if o.Source, err = source.OpenVersion(ctx, spec, opts); err != nil {
		return o, err
	}
	isID := len(name) >= 8 && strings.Trim(name, "0123456789abcdef") == ""
	o.pinned = o.pinned || isID || slices.Contains(tags, name)
	return o, nil
}

// repository returns the folder of the repository at the address, which it clones if need be, or "" for plain files.
func (r Request) repository(ctx context.Context, o *opened) (folder string, err error) {
	_, noGit := os.Stat(filepath.Join(r.Address, ".git"))
	_, missing := os.Stat(r.Address)
	isRelease := publish.IsRelease(r.Address)
	isGit := !store.IsLocalAddress(r.Address) || strings.HasPrefix(r.Address, "file://") || store.IsBundle(r.Address) ||
		missing == nil && strings.HasSuffix(filepath.Clean(r.Address), ".git")
	switch {
	case noGit == nil:
		return r.Address, nil
	case !isRelease && !isGit && missing != nil:
		return "", problem.New("there is no file or folder %q", r.Address).Hint("give a path, a git URL or a DOI")
	case !isRelease && !isGit:
		return "", nil
	}
	if o.scratch, err = os.MkdirTemp("", "gild-load-"); err != nil {
		return "", err
	}
	folder = filepath.Join(o.scratch, "clone")
	if !isRelease {
		clone, _, err := repo.Clone(ctx, r.Address, folder, r.Options.Warnings)
		if err != nil {
			return "", err
		}
		return folder, clone.Close()
	}
	cloned, err := r.Fetcher.Clone(ctx, r.Address, publish.CloneOptions{Dir: folder})
	if errors.Is(err, release.ErrNoRelease) && missing == nil {
		return "", nil
	}
	o.pinned = cloned.DOI != "" && strings.EqualFold(cloned.DOI, cite.BareDOI(r.Address)) // not that of all versions
	return folder, err
}

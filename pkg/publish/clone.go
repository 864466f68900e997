package publish

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// maxAncestors is how many addresses one clone follows.
const maxAncestors = 500

// CloneOptions say what to make of a release.
type CloneOptions struct {
	// Dir is a new or empty folder. By default it is named after the corpus.
	Dir string
	// Ancestors also gets the versions that the release names as parent or as considered, and theirs.
	Ancestors bool
	// Expect is the start of the fingerprint that the release must have.
	Expect string
}

// Cloned is a repository that was made from releases.
type Cloned struct {
	Dir string `json:"path"`
	// ClonedVersion is the one that is checked out.
	ClonedVersion
	// Versions has all, that one first.
	Versions []ClonedVersion `json:"versions"`
}

// ClonedVersion is one release in a clone.
type ClonedVersion struct {
	repo.Publication
	corpus.Summary
}

// Clone makes a repository at exactly the version at an address. If it fails, it leaves nothing behind.
func (f *Fetcher) Clone(ctx context.Context, address string, opts CloneOptions) (result Cloned, err error) {
	if err := checkEmpty(opts.Dir); err != nil && opts.Dir != "" {
		return result, err
	}
	archives, err := f.fetch(ctx, address)
	if err != nil {
		return result, err
	}
	if got := archives[0].Summary().Fingerprint; !strings.HasPrefix(got, strings.ToLower(opts.Expect)) {
		return result, problem.New("%s %w: it has the fingerprint %s, not %s", address, release.ErrDamaged, got,
			opts.Expect).Hint("check that this is the version that was cited")
	}
	result.Dir = cmp.Or(opts.Dir, cite.Slug(archives[0].Meta.Text(metadata.CorpusName)))
	if err := checkEmpty(result.Dir); err != nil {
		return result, err
	}
	if len(archives) == 1 && !opts.Ancestors && archives[0].Bundle() != nil {
		if result.Versions, err = f.cloneHistory(ctx, archives[0], result.Dir); err != nil {
			return result, err
		}
		if result.Versions != nil {
			result.ClonedVersion = result.Versions[0]
			return result, nil
		}
	}
	_, absent := os.Stat(result.Dir)
	st, err := store.Init(result.Dir)
	if err != nil {
		return result, err
	}
	err = st.Update(ctx, "clone", func(tx *store.Tx) (err error) {
		t := &lineage{Fetcher: f, repo: repo.Over(st), tx: tx, follow: opts.Ancestors, commits: map[string]store.ID{},
			open: map[string]bool{}}
		result.Versions, err = t.grow(ctx, archives)
		return err
	})
	if err = errors.Join(err, st.Close()); err != nil {
		return result, errors.Join(err, empty(result.Dir, absent != nil))
	}
	result.ClonedVersion = result.Versions[0]
	return result, nil
}

func checkEmpty(dir string) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.At(problem.Place{File: dir}, "this exists, and is not an empty folder").
			Hint("name a new folder after the address")
	}
	return nil
}

// empty takes back what a clone has put into a folder that was empty, or was not there.
func empty(dir string, remove bool) error {
	if remove {
		return os.RemoveAll(dir)
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, e.Name())))
	}
	return err
}

// lineage is the version tree while it is being rebuilt.
type lineage struct {
	*Fetcher
	repo   *repo.Repo
	tx     *store.Tx
	follow bool
	// commits holds each release under all its names; an address that is dead has the zero commit.
	commits map[string]store.ID
	// open holds the names of the releases whose ancestors are being followed.
	open     map[string]bool
	followed int
	made     []made
}

type made struct {
	archive *release.Archive
	commit  store.ID
}

func (t *lineage) grow(ctx context.Context, archives []*release.Archive) ([]ClonedVersion, error) {
	var tip store.ID
	for i, a := range archives {
		commit, err := t.add(ctx, a, a.Name)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			tip = commit
		}
	}
	// The version that was asked for has the first right to its name, and then the oldest.
	first := slices.IndexFunc(t.made, func(m made) bool { return m.commit == tip })
	var versions []ClonedVersion
	taken := map[string]bool{}
	for _, m := range slices.Concat(t.made[first:first+1], t.made[:first], t.made[first+1:]) {
		p, err := m.archive.Tag(t.repo, t.tx, m.commit, taken)
		if err != nil {
			return nil, err
		}
		versions = append(versions, ClonedVersion{p, m.archive.Summary()})
	}
	root, err := t.repo.History.TreeOf(tip)
	t.tx.Irreversible()
	return versions, errors.Join(err, t.tx.Advance(tip), t.tx.UpdateWork(store.ID{}, root))
}

// namesOf returns what a release may be known by. The first tells it from all others.
func namesOf(a *release.Archive, address string) []string {
	return []string{a.Summary().Fingerprint + a.Version() + string(a.Meta.Bytes()), address, a.URL}
}

// add commits a release after its ancestors.
func (t *lineage) add(ctx context.Context, a *release.Archive, address string) (commit store.ID, err error) {
	names := namesOf(a, address)
	commit = t.commits[names[0]]
	if !commit.IsZero() {
		return commit, nil
	}
	mark := func(open bool) {
		for _, name := range names {
			t.open[name] = open
		}
	}
	mark(true)
	var parents []store.ID
	for _, link := range append(a.Meta.List(metadata.ParentCorpusURL), a.Meta.List(metadata.ConsidersCorpusURL)...) {
		parent, err := t.ancestor(ctx, a, link)
		if err != nil {
			return commit, err
		}
		if !parent.IsZero() && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	mark(false)
	if commit, err = a.Commit(ctx, t.repo, t.tx, parents); err != nil {
		return commit, err
	}
	for _, name := range append(names, a.PublishedAt(), lens.FingerprintURN+a.Summary().Fingerprint) {
		if t.commits[name].IsZero() {
			t.commits[name] = commit
		}
	}
	a.Close()
	t.made = append(t.made, made{a, commit})
	return commit, nil
}

// ancestor returns the commit of a version that child names, or the zero commit if it cannot be had.
func (t *lineage) ancestor(ctx context.Context, child *release.Archive, link string) (store.ID, error) {
	if commit, tried := t.commits[link]; tried || !t.follow {
		return commit, nil
	}
	skip := func(why any) (store.ID, error) {
		t.Warnings.Add("ancestor left out", problem.Place{}, "%s, named by %s: %v", link, child.Version(), why)
		return store.ID{}, ctx.Err()
	}
	const loop = "the links form a loop"
	t.followed++
	switch {
	case t.open[link]:
		return skip(loop)
	case t.followed > maxAncestors:
		return skip("a clone follows at most 500 addresses")
	case strings.HasPrefix(link, lens.FingerprintURN):
		return skip("it was not published when its child was")
	case !cite.IsWebURL(link) && cite.BareDOI(link) == "" && (child.URL != "" || !strings.HasPrefix(link, "file:")):
		return skip("gild follows web addresses and DOIs, and file: URLs only from a file")
	}
	archives, err := t.fetch(ctx, link)
	switch {
	case err != nil:
		t.commits[link] = store.ID{}
		return skip(err)
	case len(archives) > 1:
		return skip("it holds several versions, and the address names none")
	case t.open[namesOf(archives[0], link)[0]]:
		return skip(loop)
	}
	return t.add(ctx, archives[0], link)
}

package repo

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// History is the part of a repository's store that only reads.
type History interface {
	Head() (store.Head, error)
	Refs(prefix string) ([]store.Ref, error)
	Peel(id store.ID) (store.ID, *store.Annotation, error)
	Commit(id store.ID) (*store.Commit, error)
	Log(tips ...store.ID) ([]*store.Commit, error)
	Ancestors(tips ...store.ID) (map[store.ID]*store.Commit, error)
	IsAncestor(ancestor, commit store.ID) (bool, error)
	MergeBases(a, b store.ID) ([]store.ID, error)
	TreeOf(commit store.ID) (store.ID, error)
	Find(tree store.ID, path string) (store.Entry, error)
	List(tree store.ID) ([]store.Entry, error)
	Diff(before, after store.ID) ([]store.Change, error)
	Blob(id store.ID) ([]byte, error)
	Operations(limit int) ([]*store.Operation, error)
	WriteBundle(ctx context.Context, w io.Writer, refs []store.Ref) error
	Config(key string) string
}

// Root returns the folder of the working tree.
func (r *Repo) Root() string { return r.store.Root() }

// PrivatePath returns a place for gild's own files, which no version holds.
func (r *Repo) PrivatePath(name string) string { return r.store.PrivatePath(name) }

// Silent returns r with no warnings, gate or progress, for work in the background.
func (r *Repo) Silent() *Repo { return Over(r.store) }

// ShowTo has a gate see the working tree.
func (r *Repo) ShowTo(gate *source.Gate) { gate.SeeRepository(r.store) }

// TagNames lists the names of the versions.
func (r *Repo) TagNames() ([]string, error) { return source.Tags(r.store) }

// Names returns the tags of each commit that has any.
func (r *Repo) Names() (map[store.ID][]string, error) {
	names, _, err := source.Names(r.store)
	return names, err
}

// Lookup returns the commit that a tag, a branch, an id or a fingerprint names.
func (r *Repo) Lookup(ctx context.Context, name string) (store.ID, error) {
	return source.Resolve(ctx, r.store, name)
}

// Recorded cuts a VERSION into the longest start that is recorded, with its commit, and the lenses that follow.
func (r *Repo) Recorded(ctx context.Context, version string) (name string, commit store.ID, lenses []string, err error) {
	return source.Recorded(ctx, r.store, version)
}

// OfTree opens a stored tree under a name.
func (r *Repo) OfTree(name string, tree store.ID) (*source.Source, error) {
	return source.OfTree(r.store, name, tree, r.Options())
}

// Update runs one operation of the journal, for what keeps refs of its own, such as a publication.
func (r *Repo) Update(ctx context.Context, description string, change func(*store.Tx) error) error {
	return r.store.Update(ctx, description, change)
}

// GC puts all objects into one pack.
func (r *Repo) GC(ctx context.Context) (store.Packed, error) { return r.store.GC(ctx) }

// Forget is GC that also drops the journal, and all that no version, index or unfinished merge needs.
func (r *Repo) Forget(ctx context.Context) (store.Packed, error) {
	return r.store.Forget(ctx, func(name string) bool {
		if name != r.store.PrivateRef(unfinishedRef) {
			return path.Base(name) == unfinishedRef // another worktree's
		}
		u, err := r.unfinished()
		return u != nil || err != nil && !errors.Is(err, store.ErrDamaged)
	})
}

// Cached returns what work gives, and keeps that in the repository's cache under a key.
func Cached[T any](r *Repo, key string, work func() (T, error)) (T, error) {
	return source.Cached(r.store, key, work)
}

// CachedLatest is Cached for a large value, of which only the latest is kept under a name.
func CachedLatest[T any](r *Repo, name, key string, work func() ([]T, error)) ([]T, error) {
	return source.CachedLatest(r.store, name, key, work)
}

// MergeBase names the version at which b parted from a, under the lenses that are computed for b.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	_, ours, _, oursErr := source.Recorded(ctx, r.store, a)
	_, theirs, lenses, theirsErr := source.Recorded(ctx, r.store, b)
	if err := cmp.Or(oursErr, theirsErr); err != nil {
		return "", err
	}
	bases, err := r.store.MergeBases(ours, theirs)
	if err != nil {
		return "", err
	}
	if len(bases) == 0 {
		return "", problem.New("%s and %s share no version", a, b).Hint("`gild diff %s %s` compares them as they are", a, b)
	}
	name := bases[0].Short()
	if same, err := r.store.CommitsWithPrefix(name); err != nil || len(same) != 1 {
		name = bases[0].String()
	}
	return strings.Join(append([]string{name}, lenses...), "+"), nil
}

// Committed opens a commit that finds named lenses in itself alone, and never in the working tree.
func (r *Repo) Committed(commit store.ID) (*source.Source, error) {
	return source.OfCommit(r.store, commit.Short(), commit, source.Options{})
}

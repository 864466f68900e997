package repo

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// trail is a file or folder through a history. The zero entry is none.
type trail map[store.ID]store.Entry

// trailOf returns what each commit of a log has at a path. Going back, it follows the path to where it was renamed from.
func trailOf(st *store.Store, log []*store.Commit, name string) (trail, error) {
	entries := trail{}
	find := func(commit store.ID, name string) (store.Entry, error) {
		root, err := st.TreeOf(commit)
		if err != nil || name == "" {
			return store.Entry{Mode: store.Folder, ID: root}, err
		}
		return st.Find(root, name)
	}
	follow := func(c *store.Commit, parent store.ID) (store.Entry, error) {
		now := entries[c.ID]
		found, err := find(parent, now.Path)
		if err != nil || !found.ID.IsZero() || now.ID.IsZero() {
			return found, err
		}
		former, err := formerPath(st, parent, c, now)
		if former == "" {
			return found, err
		}
		return find(parent, former)
	}
	for i, c := range log {
		var err error
		if i == 0 {
			entries[c.ID], err = find(c.ID, name)
		}
		for _, parent := range c.Parents {
			if entries[parent].ID.IsZero() && err == nil {
				entries[parent], err = follow(c, parent)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// formerPath returns the path that a commit moved an entry from, or "": that of a removed file with its content, or else its name.
func formerPath(st *store.Store, parent store.ID, c *store.Commit, now store.Entry) (string, error) {
	before, err := st.TreeOf(parent)
	if err != nil {
		return "", err
	}
	changes, err := st.Diff(before, c.Tree)
	removed := map[store.ID]string{}
	var namesakes []string
	for _, change := range changes {
		if change.New.ID.IsZero() {
			removed[change.Old.ID] = change.Old.Path
			if path.Base(change.Old.Path) == path.Base(now.Path) {
				namesakes = append(namesakes, change.Old.Path)
			}
		}
	}
	for _, change := range changes {
		within, ok := strings.CutPrefix(change.New.Path+"/", now.Path+"/")
		if former, moved := strings.CutSuffix(removed[change.New.ID]+"/", "/"+within); ok && moved && former != "" {
			return former, err
		}
	}
	if len(namesakes) == 1 {
		return namesakes[0], err
	}
	return "", err
}

// fileView makes the versions of a Repo those of one file or folder.
type fileView struct {
	ctx   context.Context
	opts  source.Options
	trail trail
	// recent holds the states that were read last, since a walk asks for each as a child and as a parent.
	recent map[store.ID]*source.Source
}

// OfFile returns a repository whose versions are the states of a file or folder in the commits up to HEAD.
// It serves to read: Log, Filter, Describe and Blame.
func (r *Repo) OfFile(ctx context.Context, name string, opts source.Options) (*Repo, error) {
	head, err := r.store.Head()
	if err != nil {
		return nil, err
	}
	log, err := r.store.Log(head.Commit)
	if err != nil {
		return nil, err
	}
	entries, err := trailOf(r.store, log, source.PathInTree(r.store, name))
	if err != nil {
		return nil, err
	}
	if entries[head.Commit].ID.IsZero() {
		return nil, problem.At(problem.Place{File: name}, "the last commit does not have it, so it has no history").
			Hint("commit it first")
	}
	opts.Warnings = nil // old states have faults that were mended since
	view := *r
	view.file = &fileView{ctx, opts, entries, map[store.ID]*source.Source{}}
	return &view, nil
}

func (r *Repo) fileVersion(commit store.ID) (*source.Source, error) {
	entry := r.file.trail[commit]
	if entry.ID.IsZero() {
		return source.OfCommit(r.store, commit.Short(), store.ID{}, r.file.opts)
	}
	if r.file.recent[entry.ID] == nil {
		root, err := r.store.TreeOf(commit)
		if err != nil {
			return nil, err
		}
		files, err := source.FilesIn(r.store, root, entry.Path, commit.Short()+":")
		if err != nil {
			return nil, err
		}
		s, err := source.OfFiles(r.file.ctx, commit.Short()+":"+entry.Path, files, r.file.opts)
		if err != nil {
			return nil, err
		}
		if len(r.file.recent) > 4 {
			clear(r.file.recent)
		}
		r.file.recent[entry.ID] = s
	}
	version := *r.file.recent[entry.ID]
	version.Commit = commit
	return &version, nil
}

// sameFile reports whether two commits have the viewed file in one state.
func (r *Repo) sameFile(a, b store.ID) bool {
	return r.file != nil && !a.IsZero() && r.file.trail[a].ID == r.file.trail[b].ID
}

// Touching keeps, in a view of a file, the commits in which it differs from each parent.
func (r *Repo) Touching(entries []*LogEntry) []*LogEntry {
	if r.file == nil {
		return entries
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *LogEntry) bool {
		return r.file.trail[e.Commit].ID.IsZero() ||
			slices.ContainsFunc(e.Parents, func(parent store.ID) bool { return r.sameFile(e.Commit, parent) })
	})
}

// DescribeFiles says in mentions how the files of a status have changed, where there is no corpus/ of gild's.
func (r *Repo) DescribeFiles(ctx context.Context, status *Status) error {
	work, err := r.Silent().OfTree(source.WorkingTree, status.snapshot)
	if err != nil || !work.IsPlain() {
		return nil //nolint:nilerr // status works whatever METADATA.yaml holds
	}
	head, err := r.Silent().Version(status.Commit)
	if err != nil || !head.IsPlain() {
		return err
	}
	status.Plain = !IsRepository(r.Root())
	for i := range status.Files[:min(len(status.Files), maxCompared)] {
		f := &status.Files[i]
		if f.Changes, err = compareFile(ctx, head, work, f.Path); err != nil {
			f.Error = err.Error()
		}
	}
	return ctx.Err()
}

// compareFile returns nil for a file that is no corpus.
func compareFile(ctx context.Context, before, after *source.Source, name string) (*diff.Summary, error) {
	a, err := before.InFiles(ctx, name)
	if err != nil {
		return nil, err
	}
	b, err := after.InFiles(ctx, name)
	if err != nil || a.Format+b.Format == "" {
		return nil, err
	}
	result, err := source.Compare(ctx, a, b, nil)
	return &result.Summary, err
}

// IsRepository reports whether a folder is the top of a repository that gild has set up.
func IsRepository(dir string) bool {
	_, noGit := os.Lstat(filepath.Join(dir, ".git"))
	_, noMeta := os.Lstat(filepath.Join(dir, metadata.Name))
	return noGit == nil && noMeta == nil
}

// IsPlainRepository reports whether a folder is the top of a git repository that has commits, and is not gild's.
func IsPlainRepository(dir string) bool {
	if _, noGit := os.Lstat(filepath.Join(dir, ".git")); noGit != nil || IsRepository(dir) {
		return false
	}
	r, err := Open(dir)
	if err != nil {
		return false
	}
	head, err := r.store.Head()
	return errors.Join(err, r.Close()) == nil && !head.Commit.IsZero()
}

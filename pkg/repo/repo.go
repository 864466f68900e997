// Package repo is what a user does to a repository: import, commit, tag, check
// out, derive. Each call that writes is one operation in the journal.
package repo

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Repo is an open repository.
type Repo struct {
	// History reads what is stored. All that writes is a method of the Repo.
	History History
	// Warnings is told about odd input. It may be nil.
	Warnings *problem.Warnings
	// Gate sees each version that is opened. It may be nil.
	Gate *source.Gate
	// Progress is told how far long work has come. It may be nil.
	Progress func(task string, done, total int)

	store *store.Store
	// file is set in a view of one file's history.
	file *fileView
	// touched holds what touchedBy has found, by commit.
	touched *sync.Map
}

// Over returns the repository of an open store.
func Over(st *store.Store) *Repo { return &Repo{History: st, store: st, touched: new(sync.Map)} }

// Open opens the repository that holds dir.
func Open(dir string) (*Repo, error) {
	st, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	return Over(st), nil
}

// Close releases the repository's open files.
func (r *Repo) Close() error { return r.store.Close() }

// StubReadme is the README.md of a new repository. A release replaces it with one made from the metadata.
const StubReadme = `# An entity-linking corpus

METADATA.yaml describes this corpus. Its documents are in corpus/, one NIF file each.
Its versions are kept with gild, and any git client can read them.
`

// Attributes is the .gitattributes of a new repository.
const Attributes = "# A changed line end would shift offsets.\n* -text\n"

// Init makes a repository in dir, or makes a git repository there one of gild's.
// Files that are there stay as they are. With no name, the corpus takes the folder's.
func Init(ctx context.Context, dir, name string) (*Repo, error) {
	if IsRepository(dir) {
		return nil, problem.New("%s is a gild repository already", dir).
			Hint("`gild status` shows its state, and `gild meta corpus_name NAME` renames the corpus")
	}
	st, err := store.Init(dir)
	if err != nil {
		return nil, err
	}
	r := Over(st)
	return r, r.Edit(ctx, "init", func(work *source.Source, draft *Draft) error {
		draft.tx.Irreversible()
		if err := setUpDrivers(ctx, draft.tx); err != nil {
			return err
		}
		meta := work.Meta.Clone()
		if name == "" && meta.Text(metadata.CorpusName) == "" {
			name = filepath.Base(st.Root())
		}
		if name != "" {
			meta.Set(metadata.CorpusName, name)
		}
		meta.Set(metadata.FormatVersionKey, metadata.FormatVersion)
		for path, content := range map[string]string{tree.Readme: StubReadme, ".gitattributes": Attributes} {
			if existing, err := work.File(path); err != nil {
				return err
			} else if existing == nil {
				draft.SetFile(path, []byte(content))
			}
		}
		draft.SetMeta(meta)
		return nil
	})
}

// Options returns what opens sources in this repository.
func (r *Repo) Options() source.Options {
	return source.Options{Store: func() (*store.Store, error) { return r.store, nil }, Warnings: r.Warnings, Gate: r.Gate}
}

// Work returns the working tree as it is now.
func (r *Repo) Work() (*source.Source, error) {
	snapshot, err := r.store.Snapshot()
	if err != nil {
		return nil, err
	}
	return source.OfTree(r.store, source.WorkingTree, snapshot, r.Options())
}

// Version returns a commit as a source. The zero commit is an empty corpus.
func (r *Repo) Version(commit store.ID) (*source.Source, error) {
	if r.file != nil {
		return r.fileVersion(commit)
	}
	return source.OfCommit(r.store, commit.Short(), commit, r.Options())
}

// Edit changes the working tree: change reads it, and puts what is to be different into the draft.
func (r *Repo) Edit(ctx context.Context, description string, change func(work *source.Source, draft *Draft) error) error {
	return r.store.Update(ctx, description, func(tx *store.Tx) error {
		work, err := r.Work()
		if err != nil {
			return err
		}
		draft := r.NewDraft(tx, work)
		if err := change(work, draft); err != nil {
			return err
		}
		edited, err := draft.Tree()
		if err != nil {
			return err
		}
		if _, err := r.checkWork(tx, work.Tree, edited, draft.manner); err != nil {
			return err
		}
		return tx.UpdateWork(work.Tree, edited)
	})
}

// SetMeta gives a key of the working tree's METADATA.yaml a value; nil removes it.
func (r *Repo) SetMeta(ctx context.Context, key string, value any) error {
	return r.Edit(ctx, "meta "+key, func(work *source.Source, draft *Draft) error {
		meta := work.Meta.Clone()
		meta.Set(key, value)
		draft.SetMeta(meta)
		return nil
	})
}

func (r *Repo) progress(task string, done, total int) {
	if r.Progress != nil {
		r.Progress(task, done, total)
	}
}

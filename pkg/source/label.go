package source

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// LabelSuffix ends the name of the file that stands beside an export.
const LabelSuffix = ".gild.json"

// Label is the content of that file. It says which version was exported, so that an import can merge from there.
type Label struct {
	Corpus  string `json:"corpus,omitempty"`
	Version string `json:"version"`
	// Commit is that of the version, or of the one that its lenses start from. For the working
	// tree, Tree is the id of its folder corpus. Lenses are those that were not recorded.
	Commit string   `json:"commit,omitempty"`
	Tree   string   `json:"tree,omitempty"`
	Lenses []string `json:"lenses,omitempty"`
	Format string   `json:"format"`
	corpus.Summary
	// Lost counts what the format could not hold, by kind.
	Lost map[string]int `json:"lost,omitempty"`
}

// Label returns what names s, for an export in a format.
func (s *Source) Label(ctx context.Context, format string) (label Label, err error) {
	label = Label{Corpus: s.Meta.Text(metadata.CorpusName), Version: s.Name, Format: format, Lost: map[string]int{}}
	for step := s; step.Lens != nil; step = step.Parent {
		label.Lenses = slices.Insert(label.Lenses, 0, step.Lens.Name)
	}
	switch base := s.Base(); {
	case !base.Commit.IsZero():
		label.Commit = base.Commit.String()
	case base.store != nil:
		folder, err := base.store.Find(base.Tree, tree.Folder)
		if err != nil {
			return label, err
		}
		label.Tree = folder.ID.String()
	}
	label.Summary, err = s.Summary(ctx)
	return label, err
}

// labelBeside reads the label of an export, or of the exported folder that a document's file or a split lies in. It is nil for none.
func labelBeside(name string) (*Label, error) {
	path, err := filepath.Abs(name)
	if err != nil || name == "-" {
		return nil, err
	}
	const deepest = 3 // review/test/d.ann
	for range deepest {
		data, err := os.ReadFile(path + LabelSuffix)
		if errors.Is(err, fs.ErrNotExist) {
			path = filepath.Dir(path)
			continue
		}
		label := new(Label)
		if err == nil {
			err = json.Unmarshal(data, label)
		}
		if err != nil {
			return nil, problem.At(problem.Place{File: path + LabelSuffix},
				"cannot read which version was exported: %w", err).
				Hint("name that version with --base VERSION")
		}
		return label, nil
	}
	return nil, nil
}

// Exported returns the version of work's repository that s, a file or folder, was exported from,
// as the label beside it says. It is nil if there is no label, or one of another corpus. For one
// of this corpus whose version the repository lacks, the error has ErrNoVersion in its chain.
func (s *Source) Exported(ctx context.Context, work *Source) (*Source, error) {
	label, err := labelBeside(s.Name)
	if label == nil || label.Commit+label.Tree == "" && !strings.HasPrefix(label.Version, WorkingTree) {
		return nil, err
	}
	version, err := label.open(ctx, work)
	switch {
	case err == nil:
		return version, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case label.Corpus != work.Meta.Text(metadata.CorpusName):
		return nil, nil
	}
	return nil, problem.At(problem.Place{File: s.Name},
		"%w here with the fingerprint %.12s, which it was exported from", ErrNoVersion, label.Fingerprint).
		Hint("fetch that version, or name the nearest with --base VERSION; with --base HEAD the file's state replaces ours")
}

func (l *Label) open(ctx context.Context, work *Source) (s *Source, err error) {
	lenses := l.Lenses
	switch {
	case l.Commit != "":
		commit, _ := store.ParseID(l.Commit)
		if _, err := work.store.Commit(commit); err != nil {
			return nil, err
		}
		s, err = OfCommit(work.store, commit.Short(), commit, work.opts)
		if _, named, _, _ := Recorded(ctx, work.store, l.Version); lenses == nil && named == commit {
			_, _, lenses, _ = Recorded(ctx, work.store, l.Version) // a label need not list them
		}
	case l.Tree != "":
		s, err = l.openTree(work)
	default:
		return l.openByFingerprint(ctx, work)
	}
	for i := 0; i < len(lenses) && err == nil; i++ {
		s, err = s.Through(ctx, lenses[i])
	}
	return s, err
}

func (l *Label) openTree(work *Source) (*Source, error) {
	folder, _ := store.ParseID(l.Tree)
	if _, err := work.store.List(folder); err != nil {
		return nil, err
	}
	root, err := work.store.Edit(work.Tree, []store.Entry{{Path: tree.Folder, Mode: store.Folder, ID: folder}})
	if err != nil {
		return nil, err
	}
	return OfTree(work.store, "the exported working tree", root, work.opts)
}

func (l *Label) openByFingerprint(ctx context.Context, work *Source) (*Source, error) {
	if summary, err := work.Summary(ctx); err != nil || summary.Fingerprint == l.Fingerprint {
		return work, err
	}
	commit, err := Resolve(ctx, work.store, l.Fingerprint)
	if err != nil {
		return nil, err
	}
	return OfCommit(work.store, commit.Short(), commit, work.opts)
}

package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
)

// LensParent returns s as lenses are prepared for it. A named lens comes from
// s's own files, and else from the working tree.
func (s *Source) LensParent() (*lens.Parent, error) {
	c, err := s.Corpus()
	return &lens.Parent{Corpus: c, Meta: s.Meta, Shelves: []lens.Shelf{s.Shelf(), s.workingShelf()},
		Warnings: s.opts.Warnings}, err
}

// Shelf returns s's own files as a place for named lenses.
func (s *Source) Shelf() lens.Shelf { return lens.Shelf{Name: s.Name, File: s.File} }

// workingShelf reads from the working tree, or outside a repository from the current folder. No link leads out of it.
func (s *Source) workingShelf() lens.Shelf {
	return lens.Shelf{Name: WorkingTree, File: func(path string) ([]byte, error) {
		dir := "."
		if st, err := s.opts.openStore(); err == nil {
			dir = st.Root()
		} else if s.opts.Store == nil {
			dir = ""
		}
		if dir == "" {
			return nil, nil
		}
		file := format.File{Name: path, Open: func() (io.ReadCloser, error) {
			return os.OpenInRoot(dir, filepath.FromSlash(path))
		}}
		data, err := file.Bytes()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil, nil
		}
		return data, err
	}}
}

// SystemLenses returns, in order, those of the lenses that made s which apply to
// a system's output too, through their System: the recorded ones and the computed ones.
func (s *Source) SystemLenses(ctx context.Context) ([]*lens.Lens, error) {
	l, parent, err := s.Lens, s.Parent, error(nil)
	if l == nil {
		l, parent, err = s.recordedLens(ctx)
	}
	var lenses []*lens.Lens
	if parent != nil && err == nil {
		lenses, err = parent.SystemLenses(ctx)
	}
	if l != nil && l.System != nil {
		lenses = append(lenses, l)
	}
	return lenses, err
}

// recordedLens prepares the lens of a derived version from the inputs stored
// with it, and returns its parent if that is at hand.
func (s *Source) recordedLens(ctx context.Context) (*lens.Lens, *Source, error) {
	step := lens.RecordedStep(s.Meta)
	if step == "" {
		return nil, nil, nil
	}
	l, err := lens.Prepare(ctx, step, &lens.Parent{Corpus: corpus.Of(), Meta: s.Meta}, s.Shelf())
	if err != nil || s.Commit.IsZero() {
		return l, nil, err
	}
	c, err := s.store.Commit(s.Commit)
	if err != nil || len(c.Parents) != 1 || c.Subject() != step { // a commit on top of a derived version only inherits the block
		return l, nil, err
	}
	parent, err := OfCommit(s.store, c.Parents[0].Short(), c.Parents[0], s.opts)
	return l, parent, err
}

// Through returns s seen through a lens, computed on the fly.
func (s *Source) Through(ctx context.Context, step string) (*Source, error) {
	parent, err := s.LensParent()
	if err != nil {
		return nil, err
	}
	return s.through(ctx, step, parent)
}

func (s *Source) through(ctx context.Context, step string, parent *lens.Parent) (*Source, error) {
	l, err := lens.Prepare(ctx, step, parent)
	if err != nil {
		return nil, err
	}
	if l.Origin != "" && s.opts.FoundLens != nil {
		s.opts.FoundLens(l)
	}
	c := parent.Corpus.Transform(func(d *corpus.Document) (*corpus.Document, error) { return l.Run(d, nil), nil })
	return &Source{
		Name: s.Name + "+" + l.Name, Meta: l.Metadata(s.Meta), Format: s.Format, Lens: l, Parent: s,
		opts: s.opts, corpus: func() (*corpus.Corpus, error) { return c, nil },
	}, nil
}

// Report runs s's last lens over the whole parent, and returns what it did.
func (s *Source) Report(ctx context.Context, countOnly bool) (lens.Report, error) {
	if s.Lens == nil {
		return lens.Report{}, nil
	}
	total := s.Lens.NewReport()
	c, err := s.Parent.Corpus()
	if err != nil {
		return total, err
	}
	if s.opts.Split != "" { // the totals are those of all splits
		c, total = c.Only(s.opts.Split), lens.Report{}
	}
	entries := slices.DeleteFunc(slices.Clone(c.Entries), func(e corpus.Entry) bool {
		return s.Lens.Skips != nil && s.Lens.Skips(e.Split)
	})
	err = corpus.Map(ctx, entries, func(e corpus.Entry) (lens.Report, error) {
		report := lens.Report{CountOnly: countOnly}
		d, err := e.Load()
		if err == nil {
			s.Lens.Run(d, &report)
		}
		return report, err
	}, func(report lens.Report) error {
		total.Add(report)
		return nil
	})
	return total, err
}

// FullMeta returns the metadata that s has, or would have if it were recorded. It is never nil.
func (s *Source) FullMeta(ctx context.Context) (*metadata.File, error) {
	if s.Lens == nil {
		return s.Meta.Clone(), nil
	}
	meta, err := s.Parent.FullMeta(ctx)
	if err != nil {
		return nil, err
	}
	summary, err := s.Parent.Summary(ctx)
	if err != nil {
		return nil, err
	}
	report, err := s.Report(ctx, true)
	return s.Lens.Derivation(meta, summary.Fingerprint, report), err
}

// Replayed returns a recorded derived version as its parent seen through the lens,
// which can give a Report. Any other source is returned as it is.
func (s *Source) Replayed(ctx context.Context) (*Source, error) {
	if s.Lens != nil {
		return s, nil
	}
	l, parent, err := s.recordedLens(ctx)
	if err != nil || parent == nil {
		return s, err
	}
	if name, ok := strings.CutSuffix(s.Name, "+"+l.Name); ok {
		parent.Name = name
	}
	prepared, err := parent.LensParent()
	if err != nil {
		return nil, err
	}
	prepared.Shelves, prepared.Replay = []lens.Shelf{parent.Shelf(), s.Shelf()}, true
	return parent.through(ctx, l.Name, prepared)
}

package source

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
)

// LensParent returns s as lenses are prepared for it.
func (s *Source) LensParent() (*lens.Parent, error) {
	c, err := s.Corpus()
	return &lens.Parent{Corpus: c, Meta: s.Meta, File: s.File}, err
}

// Through returns s seen through a lens, computed on the fly.
func (s *Source) Through(ctx context.Context, step string) (*Source, error) {
	parent, err := s.LensParent()
	if err != nil {
		return nil, err
	}
	l, err := lens.Prepare(ctx, step, parent)
	if err != nil {
		return nil, err
	}
	c := parent.Corpus.Transform(func(d *corpus.Document) (*corpus.Document, error) { return l.Run(d, nil), nil })
	return &Source{
		Name: s.Name + "+" + l.Name, Meta: l.Metadata(s.Meta), Format: s.Format, Lens: l, Parent: s,
		opts: s.opts, corpus: func() (*corpus.Corpus, error) { return c, nil },
	}, nil
}

// Report runs s's last lens over the whole parent, and returns what it did.
func (s *Source) Report(ctx context.Context, countOnly bool) (lens.Report, error) {
	var total lens.Report
	if s.Lens == nil {
		return total, nil
	}
	c, err := s.Parent.Corpus()
	if err != nil {
		return total, err
	}
	entries := slices.DeleteFunc(slices.Clone(c.Entries), func(e corpus.Entry) bool { return s.Lens.Skips != nil && s.Lens.Skips(e.Split) })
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

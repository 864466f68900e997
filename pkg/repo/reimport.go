package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/internal/reimport"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// lossyFormat returns the format of an input, unless that holds everything, as NIF does, or cannot be written.
func lossyFormat(in *source.Source) (format.Format, bool) {
	f, err := source.FormatNamed(in.Format)
	isNIF := f.Name == nif.Format.Name || f.Name == nif.NTriples.Name
	return f, err == nil && !isNIF && (f.Write != nil || f.WriteFolder != nil)
}

// asEdits returns the documents of an input as edits of those in a version: each keeps
// its name, its IRIs and all that the input's format cannot hold.
func asEdits(ctx context.Context, in, version *source.Source, exported bool) (*corpus.Corpus, error) {
	incoming, err := in.Corpus()
	f, lossy := lossyFormat(in)
	if err != nil || !lossy {
		return incoming, err
	}
	existing, err := version.Corpus()
	if err != nil || len(existing.Entries) == 0 {
		return incoming, err
	}
	style, err := version.StyleIn(f)
	if err != nil {
		return nil, err
	}
	opts := reimport.Options{Format: f, Meta: version.Meta, Style: style, Exported: exported}
	return reimport.Edits(ctx, existing, incoming, opts)
}

// isExact reports whether an input is to be taken just as it is.
func (m *importer) isExact(in *source.Source) bool {
	f, _ := lossyFormat(in)
	return m.opts.Replace && m.opts.Base == nil && !f.Tool
}

// baseOf returns, as a tree, the version that an input is an edit of.
func (m *importer) baseOf(ctx context.Context, in *source.Source) (base *source.Source, err error) {
	base = m.opts.Base
	if base == nil && !m.isExact(in) {
		base, err = in.Exported(ctx, m.work)
	}
	if errors.Is(err, source.ErrNoVersion) && m.isNew(ctx, in) {
		return m.work, nil
	}
	switch {
	case err != nil:
		return nil, err
	case base == nil:
		return m.work, nil
	case base.Lens == nil && !base.Tree.IsZero():
		return base, nil
	}
	documents, err := base.Corpus()
	if err != nil {
		return nil, err
	}
	empty, err := m.Version(store.ID{})
	if err != nil {
		return nil, err
	}
	draft := m.NewDraft(m.tx, empty)
	draft.SetMeta(m.work.Meta)
	if _, err := m.Fill(ctx, draft, documents, true); err != nil {
		return nil, err
	}
	root, err := draft.Tree()
	if err != nil {
		return nil, err
	}
	return source.OfTree(m.store, base.Name, root, m.Options())
}

// isNew reports whether the working tree has none of an input's documents, so that its base does not matter.
func (m *importer) isNew(ctx context.Context, in *source.Source) bool {
	existing, err := m.work.Corpus()
	if err != nil {
		return false
	}
	incoming, err := in.Corpus()
	if err != nil {
		return false
	}
	pairs, err := reimport.Pair(ctx, existing, incoming, false)
	return err == nil && !slices.ContainsFunc(pairs, func(p align.Pair) bool { return p.Old != nil })
}

// edited returns the tree that some inputs make of their base.
func (m *importer) edited(ctx context.Context, base *source.Source, inputs []*source.Source) (root store.ID, err error) {
	parts, keepsOrder := make([]*corpus.Corpus, len(inputs)), true
	for i, in := range inputs {
		if m.isExact(in) {
			parts[i], err = in.Corpus()
		} else {
			parts[i], err = asEdits(ctx, in, base, base != m.work)
		}
		if err != nil {
			return root, err
		}
		f, lossy := lossyFormat(in)
		keepsOrder = keepsOrder && lossy && f.WriteFolder == nil && !f.Table
	}
	incoming, err := source.Join(parts...)
	if err != nil {
		return root, err
	}
	draft := m.NewDraft(m.tx, base)
	counts, err := m.Fill(ctx, draft, incoming, m.opts.Replace)
	if err != nil {
		return root, err
	}
	m.result.Add(counts)
	for _, split := range incoming.Splits() {
		if !slices.Contains(m.result.Splits, split) {
			m.result.Splits = append(m.result.Splits, split)
		}
	}
	if keepsOrder && !m.opts.Replace {
		if err := followOrder(draft, incoming); err != nil {
			return root, err
		}
	}
	return draft.Tree()
}

// followOrder puts the documents of a file that has come back where the file has them, its new ones too.
func followOrder(draft *Draft, incoming *corpus.Corpus) error {
	existing, err := draft.base.Corpus()
	if err != nil {
		return err
	}
	for _, split := range incoming.Splits() {
		before, arriving, known := idsOf(existing, split), idsOf(incoming, split), map[string]bool{}
		for _, id := range before {
			known[id] = true
		}
		if slices.ContainsFunc(arriving, func(id string) bool { return known[id] }) {
			draft.setOrder(split, merge.Order(before, before, arriving))
		}
	}
	return nil
}

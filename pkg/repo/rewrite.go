package repo

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// Rewrite is a change to documents of the working tree.
type Rewrite struct {
	// Description is what the journal calls it.
	Description string
	// DryRun works out the change, and writes nothing.
	DryRun bool
	// Change calls put with each document that may have changed. If it fails, nothing is written.
	Change func(c *corpus.Corpus, put edit.Put) error
	// Changed is told how each document differs, before anything is written.
	Changed func(*diff.Document)
}

// Rewrite changes the working tree, as one operation.
func (r *Repo) Rewrite(ctx context.Context, rewrite Rewrite) error {
	if !rewrite.DryRun {
		return r.Edit(ctx, rewrite.Description, rewrite.run)
	}
	work, err := r.Work()
	if err != nil {
		return err
	}
	return rewrite.run(work, nil)
}

func (w Rewrite) run(work *source.Source, draft *Draft) error {
	documents, err := work.Corpus()
	if err != nil {
		return err
	}
	names := sync.OnceValue(func() map[corpus.Name]bool {
		taken := make(map[corpus.Name]bool, len(documents.Entries))
		for _, e := range documents.Entries {
			taken[e.Name] = true
		}
		return taken
	})
	heirs := map[string]string{} // the split that each comes from
	err = w.Change(documents, func(before, after *corpus.Document) error {
		if before == nil && after == nil {
			return nil
		}
		d := diff.Documents(before, after)
		renamed := before != nil && (after == nil || after.Name != before.Name)
		if after != nil && (before == nil || renamed) && names()[after.Name] {
			return problem.New("there is a document %s already", after.Name)
		}
		if !d.Empty() {
			w.Changed(d)
		} else if !renamed && bytes.Equal(nif.Encode(before), nif.Encode(after)) {
			return nil
		}
		if draft != nil && renamed {
			draft.Remove(before.Name)
		}
		if renamed && after != nil {
			heirs[after.Split] = before.Split
		}
		if draft != nil && after != nil {
			return draft.Put(after)
		}
		return nil
	})
	if err != nil || draft == nil || len(heirs) == 0 {
		return err
	}
	return draft.changeOrigins(func(origins tree.Origins) {
		for heir, from := range heirs {
			if !slices.Contains(documents.Splits(), heir) {
				origins.Inherit(from, heir)
			}
		}
	})
}

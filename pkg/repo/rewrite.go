package repo

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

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
	// Files are written along with the documents, by path. Change may add to them.
	Files map[string][]byte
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
	// left holds the names that documents give up, and arrived, for each name that one takes, the split that it comes from.
	left, arrived := map[corpus.Name]bool{}, map[corpus.Name]string{}
	err = w.Change(documents, func(before, after *corpus.Document) error {
		if before == nil && after == nil {
			return nil
		}
		renamed := before == nil || after == nil || after.Name != before.Name
		if d := diff.Documents(before, after); !d.Empty() {
			w.Changed(d)
		} else if !renamed && bytes.Equal(nif.Encode(before), nif.Encode(after)) {
			return nil
		}
		if renamed && before != nil {
			left[before.Name] = true
		}
		if renamed && after != nil {
			arrived[after.Name] = cmp.Or(before, after).Split
		}
		if draft == nil || after == nil {
			return nil
		}
		return draft.Put(after)
	})
	for path, data := range w.Files {
		if draft != nil {
			draft.SetFile(path, data)
		}
	}
	if err != nil || len(left)+len(arrived) == 0 {
		return err
	}
	return finishRenaming(documents, draft, left, arrived)
}

// finishRenaming removes the names that were left, and hands a split's origin on to a new one that takes its documents.
func finishRenaming(documents *corpus.Corpus, draft *Draft, left map[corpus.Name]bool,
	arrived map[corpus.Name]string) error {
	for _, e := range documents.Entries {
		_, taken := arrived[e.Name]
		if taken && !left[e.Name] {
			return problem.New("there is a document %s already", e.Name)
		}
		if draft != nil && left[e.Name] && !taken {
			draft.Remove(e.Name)
		}
	}
	if draft == nil {
		return nil
	}
	splits := documents.Splits()
	return draft.changeOrigins(func(origins tree.Origins) {
		for _, name := range slices.SortedFunc(maps.Keys(arrived), corpus.Name.Compare) {
			if !slices.Contains(splits, name.Split) {
				origins.Inherit(arrived[name], name.Split)
			}
		}
	})
}

package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Imported says what an import read, and what it did to the working tree.
type Imported struct {
	corpus.Counts
	Splits  []string `json:"splits"`
	Added   int      `json:"documents_added"`
	Updated int      `json:"documents_updated"`
	Removed int      `json:"documents_removed"`
	// TookMetadata is set if the input's METADATA.yaml replaced the working tree's.
	TookMetadata bool `json:"took_metadata"`
}

// Import adds the inputs' documents to the working tree, or updates them as AsEdits does. With
// replace, each split that they have becomes exactly what they hold. A release's
// metadata and README come along if it replaces the corpus or is the first to come in.
func (r *Repo) Import(ctx context.Context, inputs []*source.Source, replace bool) (Imported, error) {
	var result Imported
	parts, names := make([]*corpus.Corpus, len(inputs)), make([]string, len(inputs))
	for i, in := range inputs {
		names[i] = in.Name
	}
	err := r.Store.Update(ctx, "import "+strings.Join(names, " "), func(tx *store.Tx) error {
		work, err := r.Work()
		if err != nil {
			return err
		}
		existing, err := work.Corpus()
		if err != nil {
			return err
		}
		for i, in := range inputs {
			if parts[i], err = AsEdits(ctx, in, work, replace); err != nil {
				return err
			}
		}
		incoming, err := source.Join(parts...)
		if err != nil {
			return err
		}
		draft := r.NewDraft(tx, work)
		if err := recordOrigins(draft, inputs, incoming.Splits(), replace); err != nil {
			return err
		}
		if result.Counts, err = r.Fill(ctx, draft, incoming, replace); err != nil {
			return err
		}
		result.Splits = incoming.Splits()
		if result.TookMetadata = len(inputs) == 1 && inputs[0].Meta != nil && (replace || len(existing.Entries) == 0); result.TookMetadata {
			if err := r.takePaperwork(draft, inputs[0]); err != nil {
				return err
			}
		}
		edited, err := draft.Tree()
		if err != nil {
			return err
		}
		if err := r.tallyImport(tx.Head().Commit, work.Tree, edited, &result); err != nil {
			return err
		}
		return tx.UpdateWork(work.Tree, edited)
	})
	return result, err
}

// Fill puts a corpus into a draft, and returns its counts. With replace, each of its splits loses all else.
func (r *Repo) Fill(ctx context.Context, draft *Draft, incoming *corpus.Corpus, replace bool) (corpus.Counts, error) {
	var total corpus.Counts
	existing, err := draft.base.Corpus()
	if err != nil {
		return total, err
	}
	for _, split := range incoming.Splits() {
		before, arriving := idsOf(existing, split), idsOf(incoming, split)
		if replace {
			for _, id := range before {
				draft.Remove(corpus.Name{Split: split, ID: id})
			}
			draft.SetOther(split, nil)
			draft.SetOrder(split, arriving)
		} else if !slices.IsSortedFunc(arriving, corpus.CompareIDs) {
			draft.SetOrder(split, append(before, arriving...))
		}
	}
	err = corpus.Map(ctx, incoming.Entries, func(e corpus.Entry) (corpus.Counts, error) {
		d, err := e.Load()
		if err != nil {
			return corpus.Counts{}, err
		}
		return d.Counts(), draft.Put(d)
	}, func(counts corpus.Counts) error {
		total.Add(counts)
		r.progress("importing", total.Documents, len(incoming.Entries))
		return nil
	})
	if err != nil {
		return total, err
	}
	return total, fillOther(draft, existing, incoming, replace)
}

func idsOf(c *corpus.Corpus, split string) []string {
	var ids []string
	for _, e := range c.Entries {
		if e.Split == split {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

func fillOther(draft *Draft, existing, incoming *corpus.Corpus, replace bool) error {
	arriving, err := incoming.Other()
	if err != nil || len(arriving) == 0 {
		return err
	}
	kept := map[string][]rdf.Node{}
	if !replace {
		if kept, err = existing.Other(); err != nil {
			return err
		}
	}
	for split, nodes := range arriving {
		draft.SetOther(split, slices.Concat(rdf.Canonical(kept[split]), rdf.Canonical(nodes)))
	}
	return nil
}

// takePaperwork takes a release's metadata, README and licence.
func (r *Repo) takePaperwork(draft *Draft, release *source.Source) error {
	if err := release.Meta.Check(r.Warnings); err != nil {
		return err
	}
	draft.SetMeta(release.Meta)
	for _, path := range []string{tree.Readme, "LICENSE"} {
		ours, err := draft.base.File(path)
		if err != nil {
			return err
		}
		theirs, err := release.File(path)
		if err != nil {
			return err
		}
		if theirs != nil && (ours == nil || string(ours) == StubReadme) {
			draft.SetFile(path, theirs)
		}
	}
	return nil
}

// tallyImport counts the documents that change, and refuses to replace one that has uncommitted changes.
func (r *Repo) tallyImport(head, work, edited store.ID, result *Imported) error {
	changes, err := r.Store.Diff(work, edited)
	if err != nil {
		return err
	}
	uncommitted, err := r.changedSince(head, work)
	if err != nil {
		return err
	}
	dirty := map[string]bool{}
	for _, c := range uncommitted {
		dirty[c.New.Path] = !c.New.ID.IsZero() && (c.New.Path != metadata.Name || !head.IsZero())
	}
	for _, d := range documentChanges(changes) {
		switch {
		case dirty[d.Old.Path] && !d.Old.ID.IsZero():
			return problem.New("%w: document %s", store.ErrUncommitted, d.name).Hint("commit it first, or if gild made the change, take it back with `gild undo`")
		case d.Old.ID.IsZero():
			result.Added++
		case d.New.ID.IsZero():
			result.Removed++
		default:
			result.Updated++
		}
	}
	if dirty[metadata.Name] && slices.ContainsFunc(changes, func(c store.Change) bool { return c.New.Path == metadata.Name }) {
		return problem.New("%w: %s", store.ErrUncommitted, metadata.Name).Hint("commit it first")
	}
	return nil
}

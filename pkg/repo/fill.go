package repo

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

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
			draft.setOther(split, nil)
			draft.setOrder(split, arriving)
		} else if !slices.IsSortedFunc(arriving, corpus.CompareIDs) {
			draft.setOrder(split, append(before, arriving...))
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
		draft.setOther(split, slices.Concat(rdf.Canonical(kept[split]), rdf.Canonical(nodes)))
	}
	return nil
}

package inplace

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// graphPatch says how the graph of a NIF file changes. A mention that moves keeps its place, and a new one follows its neighbour.
func graphPatch(ctx context.Context, before, after *corpus.Corpus) (patch rdf.Patch, err error) {
	patch = rdf.Patch{Renamed: map[rdf.Term]rdf.Term{}, Beside: map[rdf.Term]rdf.Term{}}
	pairs, err := align.Documents(ctx, before, after, align.Options{})
	if err != nil {
		return patch, err
	}
	var anyMention rdf.Term
	var lonely []rdf.Term
	for _, p := range pairs {
		old, changed, err := p.Load()
		if err != nil {
			return patch, err
		}
		if old != nil {
			patch.Before = append(patch.Before, old.Graph()...)
			if len(old.Mentions) > 0 {
				anyMention = old.Mentions[0].Annotations[0].Node.Subject
			}
		}
		if changed == nil {
			continue
		}
		if encoded := nif.Encode(changed); old == nil || !bytes.Equal(encoded, nif.Encode(old)) {
			if changed, err = nif.Decode(changed.Name, changed.ID, encoded, nil); err != nil { // new annotations get their IRIs
				return patch, err
			}
			lonely = append(lonely, placeSubjects(patch, old, changed)...)
		} else {
			changed = old
		}
		patch.After = append(patch.After, changed.Graph()...)
	}
	for _, subject := range lonely {
		patch.Beside[subject] = anyMention
	}
	if patch.Before, err = withOther(patch.Before, before); err == nil {
		patch.After, err = withOther(patch.After, after)
	}
	return patch, err
}

func withOther(nodes []rdf.Node, c *corpus.Corpus) ([]rdf.Node, error) {
	other, err := c.Other()
	for _, split := range slices.Sorted(maps.Keys(other)) {
		nodes = append(nodes, rdf.Canonical(other[split])...)
	}
	return rdf.Merge(nodes), err
}

// placeSubjects fills in what is renamed and what stands beside what. It returns the new mentions that have no neighbour.
func placeSubjects(patch rdf.Patch, old, changed *corpus.Document) (lonely []rdf.Term) {
	rename := func(from, to rdf.Term) {
		if from != to && from.IsIRI() && to.IsIRI() {
			patch.Renamed[from] = to
		}
	}
	if old != nil {
		rename(old.Context.Subject, changed.Context.Subject)
		for _, c := range diff.PairMentions(old, changed, align.Shift(old.Text, changed.Text)) {
			if c.Old != nil && c.New != nil && len(c.Old.Annotations) == len(c.New.Annotations) &&
				c.Old.Span != c.New.Span {
				for i, a := range c.Old.Annotations {
					rename(a.Node.Subject, c.New.Annotations[i].Node.Subject)
				}
			}
		}
	}
	for _, m := range changed.Mentions {
		for _, a := range m.Annotations {
			if old == nil || len(old.Mentions) == 0 {
				lonely = append(lonely, a.Node.Subject)
				continue
			}
			i, _ := old.Find(m.Span)
			patch.Beside[a.Node.Subject] = old.Mentions[max(0, i-1)].Annotations[0].Node.Subject
		}
	}
	return lonely
}

package source

import (
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Join makes one corpus of several, which may not share a document.
func Join(parts ...*corpus.Corpus) (*corpus.Corpus, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	joined, seen := &corpus.Corpus{}, map[corpus.Name]bool{}
	for _, part := range parts {
		for _, e := range part.Entries {
			if seen[e.Name] {
				return nil, problem.New("two of the inputs hold a document %s", e.Name).
					Hint("read them one at a time, each into a split of its own with --split")
			}
			joined.Entries, seen[e.Name] = append(joined.Entries, e), true
		}
	}
	slices.SortStableFunc(joined.Entries, func(a, b corpus.Entry) int { return corpus.CompareSplits(a.Split, b.Split) })
	joined.LoadOther = func() (map[string][]rdf.Node, error) {
		all := map[string][]rdf.Node{}
		for _, part := range parts {
			other, err := part.Other()
			if err != nil {
				return nil, err
			}
			for split, nodes := range other {
				all[split] = append(all[split], rdf.Canonical(nodes)...)
			}
		}
		return all, nil
	}
	return joined, nil
}

// inSplit moves a corpus that has one split into another.
func inSplit(c *corpus.Corpus, split string) *corpus.Corpus {
	moved := c.Transform(func(d *corpus.Document) (*corpus.Document, error) {
		renamed := *d
		renamed.Split = split
		return &renamed, nil
	})
	for i := range moved.Entries {
		moved.Entries[i].Split = split
	}
	moved.LoadOther = func() (map[string][]rdf.Node, error) {
		other, err := c.Other()
		if len(other) == 0 {
			return other, err
		}
		return map[string][]rdf.Node{split: slices.Concat(slices.Collect(maps.Values(other))...)}, err
	}
	return moved
}

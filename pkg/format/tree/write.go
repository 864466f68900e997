package tree

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
)

// Files returns the canonical files of a corpus, which are encoded when they are opened.
func Files(c *corpus.Corpus) ([]format.File, error) {
	var files []format.File
	for _, split := range c.Splits() {
		entries := c.Only(split).Entries
		ids := make([]string, len(entries))
		for i, e := range entries {
			ids[i] = e.ID
		}
		for i, path := range Paths(split, ids) {
			files = append(files, format.Lazy(path, func() ([]byte, error) {
				d, err := entries[i].Load()
				if err != nil {
					return nil, err
				}
				return nif.Encode(d), nil
			}))
		}
		if order := EncodeOrder(ids); order != nil {
			files = append(files, format.InMemory(OrderPath(split), order))
		}
	}
	other, err := c.Other()
	for _, split := range slices.Sorted(maps.Keys(other)) {
		files = append(files, format.InMemory(OtherPath(split), nif.EncodeOther(other[split])))
	}
	return files, err
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Digest returns the digest of a document's canonical file.
func Digest(d *corpus.Document) corpus.Digest {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = nif.AppendDocument((*buffer)[:0], d)
	return corpus.DigestOf(*buffer, d.Counts())
}

// Summarize counts a corpus and works out its fingerprint.
func Summarize(ctx context.Context, c *corpus.Corpus) (corpus.Summary, error) {
	splits, next := map[string][]corpus.Digest{}, 0
	err := corpus.Map(ctx, c.Entries, func(e corpus.Entry) (corpus.Digest, error) {
		d, err := e.Load()
		if err != nil {
			return corpus.Digest{}, err
		}
		return Digest(d), nil
	}, func(digest corpus.Digest) error {
		split := c.Entries[next].Split
		splits[split], next = append(splits[split], digest), next+1
		return nil
	})
	if err != nil {
		return corpus.Summary{}, err
	}
	other, err := c.Other()
	for split, nodes := range other {
		splits[split] = append(splits[split], corpus.DigestOf(nif.EncodeOther(nodes), corpus.Counts{}))
	}
	return corpus.Summarize(splits), err
}

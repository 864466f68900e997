package study

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

var splitNames = [...]string{"train", "dev", "test"}

// Split deals the documents of a corpus that has one split out to train, dev and
// test, in proportion to three weights. They are dealt in the order of a hash of
// the seed and their id, so the result depends on neither the machine nor the corpus's order.
func Split(c *corpus.Corpus, weights [3]float64, seed int) (*corpus.Corpus, error) {
	if splits := c.Splits(); len(splits) > 1 {
		return nil, problem.New("the corpus has splits already: %s", strings.Join(splits, ", ")).Hint("keep them, so that results stay comparable")
	}
	sizes, err := sizesOf(len(c.Entries), weights)
	if err != nil {
		return nil, err
	}
	lot := func(e corpus.Entry) string { return corpus.ShortHash(strconv.Itoa(seed)+"\n"+e.ID) + e.ID }
	lots := make([]string, len(c.Entries))
	for i, e := range c.Entries {
		lots[i] = lot(e)
	}
	slices.Sort(lots)
	var parts [len(splitNames)][]corpus.Entry
	for _, e := range c.Entries {
		part := 0
		for place, _ := slices.BinarySearch(lots, lot(e)); place >= sizes[part]; part++ {
			place -= sizes[part]
		}
		parts[part] = append(parts[part], movedTo(splitNames[part], e))
	}
	return &corpus.Corpus{Entries: slices.Concat(parts[:]...), LoadOther: func() (map[string][]rdf.Node, error) {
		other, err := c.Other()
		moved := map[string][]rdf.Node{}
		for _, nodes := range other {
			moved[splitNames[0]] = rdf.Merge(append(moved[splitNames[0]], nodes...))
		}
		return moved, err
	}}, nil
}

// sizesOf rounds dev and test, each to at least one document if it has a weight, and leaves the rest to train.
func sizesOf(documents int, weights [3]float64) (sizes [3]int, err error) {
	total := weights[0] + weights[1] + weights[2]
	if !(weights[0] > 0 && weights[1] >= 0 && weights[2] > 0 && total < 1e9) {
		return sizes, problem.New("%v are no shares of train, dev and test", weights).Hint("give three numbers such as 80,10,10; only the second may be 0")
	}
	for i := 1; i < len(sizes); i++ {
		if weights[i] > 0 {
			sizes[i] = max(1, int(float64(documents)*weights[i]/total+0.5))
		}
	}
	if sizes[0] = documents - sizes[1] - sizes[2]; sizes[0] < 1 {
		return sizes, problem.New("there are too few documents to split: %d", documents).Hint("each split needs one at least, and a document is never cut")
	}
	return sizes, nil
}

func movedTo(split string, e corpus.Entry) corpus.Entry {
	return corpus.Entry{Name: corpus.Name{Split: split, ID: e.ID}, Load: func() (*corpus.Document, error) {
		d, err := e.Load()
		if err != nil {
			return nil, err
		}
		moved := *d
		moved.Split = split
		return &moved, nil
	}}
}

// SplitWorkingTree splits the corpus of a repository's working tree, as one operation.
func SplitWorkingTree(ctx context.Context, r *repo.Repo, weights [3]float64, seed int) error {
	return r.Edit(ctx, "split", func(work *source.Source, draft *repo.Draft) error {
		whole, err := work.Corpus()
		if err != nil {
			return err
		}
		parts, err := Split(whole, weights, seed)
		if err != nil {
			return err
		}
		for _, e := range whole.Entries {
			draft.Remove(e.Name)
		}
		draft.SetOther(whole.Entries[0].Split, nil)
		_, err = r.Fill(ctx, draft, parts, true)
		return err
	})
}

// SplitFiles lays a corpus that has been split out as gild stores one. Of the metadata,
// which may be nil, it drops what describes the publication or derivation of the whole.
func SplitFiles(parts *corpus.Corpus, meta *metadata.File) ([]format.File, error) {
	files, err := tree.Files(parts)
	kept := meta.Clone()
	for _, field := range meta.Fields() {
		if slices.Contains([]string{metadata.Derivation, metadata.CorpusURL, metadata.DOI, metadata.Version, metadata.Date, metadata.Final}, field.Key) {
			kept.Set(field.Key, nil)
		}
	}
	if data := kept.Bytes(); len(data) > 0 {
		files = append(files, format.InMemory(metadata.Name, data))
	}
	return files, err
}

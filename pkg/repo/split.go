package repo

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
	"github.com/gild-corpus/gild/pkg/source"
)

var splitNames = [...]string{"train", "dev", "test"}

// Deal deals the documents of a corpus that has one split out to train, dev and
// test, in proportion to three weights. They are dealt in the order of a hash of
// the seed and their id, so the result depends on neither the machine nor the corpus's order.
func Deal(c *corpus.Corpus, weights [3]float64, seed int) (*corpus.Corpus, error) {
	if splits := c.Splits(); len(splits) > 1 {
		return nil, problem.New("the corpus has splits already: %s", strings.Join(splits, ", ")).
			Hint("keep them, so that results stay comparable")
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
		return sizes, problem.New("%v are no shares of train, dev and test", weights).
			Hint("give three numbers such as 80,10,10; only the second may be 0")
	}
	for i := 1; i < len(sizes); i++ {
		if weights[i] > 0 {
			sizes[i] = max(1, int(float64(documents)*weights[i]/total+0.5))
		}
	}
	sizes[0] = documents - sizes[1] - sizes[2]
	if sizes[0] < 1 {
		return sizes, problem.New("there are too few documents to split: %d", documents).
			Hint("each split needs one at least, and a document is never cut")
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

// Split divides the corpus of the working tree as Deal does, in one operation.
func (r *Repo) Split(ctx context.Context, weights [3]float64, seed int) error {
	return r.Edit(ctx, "split", func(work *source.Source, draft *Draft) error {
		whole, err := work.Corpus()
		if err != nil {
			return err
		}
		parts, err := Deal(whole, weights, seed)
		if err != nil {
			return err
		}
		for _, e := range whole.Entries {
			draft.Remove(e.Name)
		}
		from := whole.Entries[0].Split
		draft.setOther(from, nil)
		if _, err := r.Fill(ctx, draft, parts, true); err != nil {
			return err
		}
		return draft.changeOrigins(func(origins tree.Origins) { divide(origins, from, parts.Splits()) })
	})
}

// divide hands a split's origin on to its parts.
func divide(origins tree.Origins, from string, parts []string) {
	origins.Inherit(from, parts...)
	if !slices.Contains(parts, from) {
		delete(origins, from)
	}
}

// SplitFiles divides a source as Deal does, and lays the result out as gild stores a corpus. Of
// the metadata it drops what describes the publication or derivation of the whole.
func SplitFiles(s *source.Source, weights [3]float64, seed int) (*corpus.Corpus, []format.File, error) {
	whole, err := s.Corpus()
	if err != nil {
		return nil, nil, err
	}
	parts, err := Deal(whole, weights, seed)
	if err != nil {
		return nil, nil, err
	}
	files, err := tree.Files(parts)
	if err != nil {
		return nil, nil, err
	}
	kept := s.Meta.Clone()
	for _, key := range []string{metadata.Derivation, metadata.CorpusURL, metadata.DOI, metadata.Version, metadata.Date,
		metadata.Final} {
		if kept.Get(key) != nil {
			kept.Set(key, nil)
		}
	}
	origins, err := s.Origins()
	divide(origins, whole.Entries[0].Split, parts.Splits())
	for path, data := range map[string][]byte{metadata.Name: kept.Bytes(), tree.OriginsFile: origins.Bytes()} {
		if len(data) > 0 {
			files = append(files, format.InMemory(path, data))
		}
	}
	return parts, files, err
}

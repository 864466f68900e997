package edit

import (
	"context"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/problem"
)

// SetField gives a field a value at the places that a choice means; "" removes it. A field is what
// a format keeps beyond mentions: a column, a comment, an attribute or a member. A choice of
// documents alone, or of All, means the documents' own fields.
func SetField(ctx context.Context, c *corpus.Corpus, choice Choice, field, value string, put Put) error {
	list, err := choice.findFields(ctx, c)
	if err != nil {
		return err
	}
	return corpus.Map(ctx, list, func(f found) (pair [2]*corpus.Document, err error) {
		if pair[0], err = f.entry.Load(); err != nil {
			return pair, err
		}
		if pair[1], err = facts.Set(pair[0], f.whole, field, value); err != nil {
			return pair, problem.New("document %s: %w", pair[0].Name, err)
		}
		return pair, nil
	}, func(pair [2]*corpus.Document) error { return put(pair[0], pair[1]) })
}

func (c Choice) findFields(ctx context.Context, all *corpus.Corpus) ([]found, error) {
	byMeaning := c.Link != nil || c.Type != ""
	if c.Words != "" || c.At != nil || byMeaning {
		onlyBegin := c.Words == "" && c.At != nil && c.At.End < 0
		return c.find(ctx, all, !byMeaning && !onlyBegin)
	}
	entries, err := c.entries(all)
	list := make([]found, len(entries))
	for i, e := range entries {
		list[i].entry = e
	}
	return list, err
}

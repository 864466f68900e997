package render

import (
	"context"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/source"
)

// Comparison is what a format of diff is asked to write.
type Comparison struct {
	Ctx           context.Context
	Before, After *source.Source
	// NoText is set if the format is made for sending, and the text may not be passed on.
	NoText bool
	// Only names the one document that is compared, if it is not zero.
	Only corpus.Name
	// Stat counts the changes, and triples lists every other triple that differs.
	Stat, Triples bool
	// Tally sums up what each has passed on.
	Tally diff.Tally
}

// Each calls use with each document that differs.
func (c *Comparison) Each(use func(*diff.Document) error) (source.Comparison, error) {
	all := c.Only == corpus.Name{}
	c.Tally = diff.Tally{}
	result, err := source.Compare(c.Ctx, c.Before, c.After, func(d *diff.Document) error {
		if !all && d.Name() != c.Only && (d.Old == nil || d.Old.Name != c.Only) {
			return nil
		}
		if c.NoText {
			d.DropText()
		}
		c.Tally.Add(d)
		return use(d)
	})
	for split, triples := range result.Other {
		if c.NoText {
			triples.DropText()
			result.Other[split] = triples
		}
	}
	if !all {
		result.Summary, result.Other, result.Metadata = c.Tally.Summary, map[string]diff.Triples{}, []diff.KeyChange{}
	}
	return result, err
}

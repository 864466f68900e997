package source

import (
	"context"

	"github.com/gild-corpus/gild/pkg/diff"
)

// Comparison is what Compare finds beyond the documents.
type Comparison struct {
	diff.Result
	// Metadata is empty where one of the sources has none.
	Metadata []diff.KeyChange
}

// Compare calls use, if it is not nil, with each document that differs between two sources.
func Compare(ctx context.Context, a, b *Source, use func(*diff.Document) error) (Comparison, error) {
	c := Comparison{Metadata: []diff.KeyChange{}}
	before, after, err := Differing(a, b)
	if err != nil {
		return c, err
	}
	c.Result, err = diff.Corpora(ctx, before, after, use)
	if a.Base().Meta != nil && b.Base().Meta != nil {
		c.Metadata = diff.Metadata(a.Meta, b.Meta)
		c.Summary.MetadataChanged = len(c.Metadata)
	}
	return c, err
}

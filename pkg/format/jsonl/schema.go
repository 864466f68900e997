package jsonl

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// rareMembers are those that a span has only where it needs them, with the values that say nothing.
func rareMembers() object {
	return object{{"nil_id", `""`}, {"coref", "false"}, {"non_entity", "false"}}
}

// schema is what all lines have, so that the splits of a corpus load together from separate files.
type schema struct {
	split bool
	span  object
	// form is that of the imported file's spans, or nil.
	form object
}

// schemaOf looks at the whole that c is part of. A corpus that came as JSON Lines keeps the keys that it came with.
func schemaOf(ctx context.Context, c *corpus.Corpus, opts format.WriteOptions) (schema, error) {
	if opts.Style != nil || opts.Whole == nil || len(opts.Whole.Splits()) < 2 {
		return schema{split: len(c.Splits()) > 1, form: objectOf(lines.StyleOr(opts, format.Style{}).Span)}, nil
	}
	used := map[string]bool{}
	err := opts.Whole.Each(ctx, func(d *corpus.Document) error {
		for _, item := range (lines.Losses{Document: d}).Items(^lines.Holds(0)) {
			var span object
			span.state(item)
			for _, m := range span {
				used[m.key] = true
			}
		}
		return nil
	})
	return schema{split: true, span: slices.DeleteFunc(rareMembers(), func(m member) bool { return !used[m.key] })}, err
}

func (s schema) fill(spans []object) {
	for i := range spans {
		for _, m := range s.span {
			if spans[i].key(m.key) == "" && spans[i].key(asTuple) == "" {
				spans[i].set(m.value, m.key)
			}
		}
	}
}

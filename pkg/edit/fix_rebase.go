package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// otherCopy is the copy of the corpus in which a table's documents and offsets count.
type otherCopy struct {
	documents finder
	// partners holds the documents that both copies have, by their names there.
	partners map[corpus.Name]align.Pair
}

// Rebase takes the rows' documents and offsets as those of another copy of the corpus, and gives them those of c.
func (f *Fixes) Rebase(ctx context.Context, base, c *corpus.Corpus) error {
	pairs, err := align.Documents(ctx, base, c, align.Options{})
	if err != nil {
		return err
	}
	f.base = &otherCopy{newFinder(base), map[corpus.Name]align.Pair{}}
	for _, p := range pairs {
		if p.Old != nil && p.New != nil {
			f.base.partners[p.Old.Name] = p
		}
	}
	return nil
}

// ours names a row's document in this corpus, and pairs it with theirs. With no other copy, the pair is empty.
func (o *otherCopy) ours(row packedRow) (doc string, pair align.Pair, err error) {
	if o == nil || row.adds {
		return row.doc.Value(), pair, nil
	}
	e, err := o.documents.find(row.doc.Value())
	if err != nil {
		return "", pair, problem.New("in the base, %w", err)
	}
	pair = o.partners[e.Name]
	if pair.New == nil {
		return "", pair, problem.New("the base's document %s is not in this corpus", e.Name)
	}
	return pair.New.Split + "/" + pair.New.ID, pair, nil
}

// rebase carries the rows about one document from their text to ours.
func rebase(rows []*fix, pair align.Pair) error {
	if pair.New == nil {
		return nil
	}
	theirs, ours, err := pair.Load()
	if err != nil {
		return err
	}
	shift := align.Shift(theirs.Text, ours.Text)
	editsText := slices.ContainsFunc(rows, func(row *fix) bool { return row.action == actionText })
	for _, row := range rows {
		if editsText && theirs.Text.String() != ours.Text.String() && (row.newSpan != nil || row.action == actionAdd) {
			row.err = row.bad("its offsets count in a text that other rows change; apply those first")
			continue
		}
		row.err = cmp.Or(row.carry(row.span, &row.words, theirs, shift),
			row.carry(row.newSpan, &row.newWords, theirs, shift))
	}
	return nil
}

// carry moves one of a row's spans, with its words, from the base's text to ours.
func (f *fix) carry(span *corpus.Span, words *string, base *corpus.Document, shift *text.Shift) error {
	if span == nil || base.NoText || base.Text.String() == shift.New.String() {
		return nil
	}
	stated := completed(*span, *words)
	if found := base.Text.Slice(stated); *words != "" && text.WithoutSpace(found) != text.WithoutSpace(*words) {
		return f.bad("the base's text at %s is %q, not %q", stated, found, *words)
	}
	carried, ok := shift.Words(stated)
	if !ok {
		return f.bad("the base's words at %s are not in this text", stated)
	}
	*span, *words = carried, shift.New.Slice(carried)
	return nil
}

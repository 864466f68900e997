package edit

import (
	"context"
	"fmt"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
)

// BadRow is a row of a table of fixes that was not applied.
type BadRow struct {
	problem.Place
	Reason string `json:"reason"`
}

// DropText leaves the place, since a reason quotes the words that stand there.
func (b *BadRow) DropText() { b.Reason = "the row does not fit" }

// BadRows is the error for a table with rows that make no sense, or do not fit the corpus.
type BadRows []BadRow

func (b BadRows) Error() string {
	const listed = 20
	var lines []string
	for _, row := range b[:min(len(b), listed)] {
		lines = append(lines, row.String()+": "+row.Reason)
	}
	if len(b) > listed {
		lines = append(lines, fmt.Sprintf("and %d more bad rows", len(b)-listed))
	}
	return strings.Join(lines, "\n")
}

// group is the rows about one document.
type group struct {
	// entry has no Load if the table adds the document.
	entry corpus.Entry
	// whole holds the rows about the whole of it, and rest the indexes of the others.
	whole []*fix
	rest  []int32
	// base pairs it with the document that the rows count in, if that is another.
	base align.Pair
	// renamed is the name that the document gets, if any.
	renamed corpus.Name
}

// Apply calls put with each document that the good rows change, and returns the
// bad rows. A caller that wants all or nothing drops what it was given if there are any.
// The rows about one document apply at once, so their order does not matter.
func (f *Fixes) Apply(ctx context.Context, c *corpus.Corpus, put Put) (BadRows, error) {
	reasons := make([]reason, len(f.rows.rows))
	err := corpus.Map(ctx, f.groupRows(c, reasons), func(g *group) (pair [2]*corpus.Document, err error) {
		rows, byContent := f.rows.unpackAll(g.rest)
		if err := rebase(rows, g.base); err != nil {
			return pair, err
		}
		pair[0], pair[1], err = g.apply(rows, f.warnings)
		for _, row := range g.whole {
			reasons[row.index] = reasonOf(row.place, row.err)
		}
		for _, i := range g.rest {
			row := byContent[string(f.rows.content(int(i)))]
			reasons[i] = reasonOf(row.place, row.err)
		}
		return pair, err
	}, func(pair [2]*corpus.Document) error { return put(pair[0], pair[1]) })
	return f.rows.bad(reasons), err
}

// apply returns the document before and after the good rows, and marks the bad ones.
func (g *group) apply(rows []*fix, warnings *problem.Warnings) (before, after *corpus.Document, err error) {
	if g.entry.Load != nil {
		if before, err = g.entry.Load(); err != nil {
			return nil, nil, err
		}
	}
	base, renamed := before, before
	for _, row := range g.whole {
		switch {
		case row.err != nil:
		case row.action == actionAddDocument:
			base = newDocument(g.entry.Name, row)
			renamed = base
		case row.action == actionRenameDocument:
			renamed = diff.Rename(before, g.renamed, row.iri)
		case row.action == actionRemoveDocument:
			base = nil
		}
	}
	for _, row := range rows {
		if base == nil && row.err == nil && row.action != actionRemove {
			row.err = row.bad("the table removes document %s, or cannot add it", g.entry.Name)
		}
	}
	if base == nil {
		return before, nil, nil
	}
	place(base, rows, warnings)
	after, err = planAll(base, renamed, rows, warnings)
	return before, after, err
}

func newDocument(name corpus.Name, row *fix) *corpus.Document {
	d := corpus.New(name, row.newWords)
	if row.newWords == "" {
		d = corpus.NewWithoutText(name)
	}
	if row.iri != "" {
		d.SetIRI(row.iri)
	}
	return d
}

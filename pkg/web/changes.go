package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// changeKinds are in the order of the filter.
var changeKinds = []diff.Kind{
	diff.Added, diff.Removed, diff.Moved, diff.Relinked, diff.Retyped, diff.NILRenamed, diff.Respelt, diff.CorefChanged,
	diff.FieldChanged, diff.TextChanged, diff.DocumentAdded, diff.DocumentRemoved, diff.DocumentRenamed,
	diff.TriplesChanged,
}

// badge names a kind of change, with a sign that stands for its colour.
type badge struct {
	Kind       diff.Kind
	Sign, Text string
}

func badgeOf(kind diff.Kind) badge {
	signs := map[diff.Kind]string{diff.Added: "+", diff.DocumentAdded: "+", diff.Removed: "−",
		diff.DocumentRemoved: "−", diff.Moved: "↔", diff.Relinked: "→"}
	return badge{kind, cmp.Or(signs[kind], "~"), strings.NewReplacer("_", " ", "nil", "NIL").Replace(string(kind))}
}

// changeRow is one difference in a document.
type changeRow struct {
	Badges []badge
	Where  link
	// Old and New are set where what the mention means is worth showing, and so are Before and After for its sentence.
	Old, New      *mention
	Before, After *excerpt
	Note          string
	Triples       diff.Triples
}

// changedDocument is a document's differences, as pages and the file for a reviewer show them.
type changedDocument struct {
	Name link
	Rows []changeRow
}

// changeWriter turns differences into rows.
type changeWriter struct {
	language string
	noText   bool
	// only keeps one kind, if it is not "".
	only diff.Kind
	// href leads to a document, or with a span to a mention, on the old or the new side.
	href func(old bool, name corpus.Name, span *corpus.Span) string
}

func (w changeWriter) document(d *diff.Document) changedDocument {
	if w.noText {
		d.DropText()
	}
	result := changedDocument{Name: link{Text: "Document " + d.Name().String(), Href: w.href(d.New == nil, d.Name(), nil)}}
	add := func(row changeRow, kinds ...diff.Kind) {
		if w.only == "" || slices.Contains(kinds, w.only) {
			for _, kind := range kinds {
				row.Badges = append(row.Badges, badgeOf(kind))
			}
			result.Rows = append(result.Rows, row)
		}
	}
	switch {
	case d.Old == nil:
		add(changeRow{Note: "with " + text.Count(len(d.Mentions), "mention")}, diff.DocumentAdded)
	case d.New == nil:
		add(changeRow{Note: "with " + text.Count(len(d.Mentions), "mention")}, diff.DocumentRemoved)
	case d.Renamed && d.Old.Name != d.New.Name:
		add(changeRow{Note: "was " + d.Old.String()}, diff.DocumentRenamed)
	case d.Renamed:
		add(changeRow{Note: "was " + corpus.ParseFragment(d.Old.IRI()).Stem}, diff.DocumentRenamed)
	}
	for i, span := range d.EditedSpans() {
		add(changeRow{Where: link{Text: span.String()}, Before: w.excerpt(d.Old, d.Text[i].Span, "gone"),
			After: w.excerpt(d.New, span, "new")}, diff.TextChanged)
	}
	for _, c := range d.Mentions {
		add(w.change(d, c), c.Kinds...)
	}
	for _, c := range d.Fields {
		add(changeRow{Note: d.FieldRecord(c).Field.String()}, diff.FieldChanged)
	}
	if !d.Triples.Empty() {
		add(w.triples(d.Triples), diff.TriplesChanged)
	}
	return result
}

func (w changeWriter) excerpt(d *corpus.Document, s corpus.Span, class string) *excerpt {
	return excerptOf(d, s, class, w.language, w.noText)
}

func (w changeWriter) change(d *diff.Document, c diff.Change) (row changeRow) {
	before, after := d.Views(c)
	if after == nil {
		row.Old, row.Before = mentionOf(*before, w.noText), w.excerpt(d.Old, before.Span, "gone")
		row.Where = link{Text: before.String(), Href: w.href(true, d.Old.Name, &before.Span)}
		return row
	}
	row.New, row.After = mentionOf(*after, w.noText), w.excerpt(d.New, after.Span, "new")
	row.Where = link{Text: after.String(), Href: w.href(false, d.New.Name, &after.Span)}
	switch moved := slices.Contains(c.Kinds, diff.Moved); {
	case moved:
		row.Note, row.Before = "was at "+before.String(), w.excerpt(d.Old, before.Span, "gone")
		if len(c.Kinds) > 1 {
			row.Old = mentionOf(*before, w.noText)
		}
	case before != nil:
		row.Old, row.After = mentionOf(*before, w.noText), w.excerpt(d.New, after.Span, "changed")
	}
	return row
}

// triples shows the first few of some triples. They may quote the text, so without it they are only counted.
func (w changeWriter) triples(t diff.Triples) changeRow {
	const shown, longest = 8, 240
	row := changeRow{Note: text.Number(len(t.Added)) + " added, " + text.Number(len(t.Removed)) + " removed"}
	first := func(lines []string) (kept []string) {
		for _, line := range lines[:min(len(lines), shown)] {
			kept = append(kept, shortened(line, longest))
		}
		return kept
	}
	if !w.noText {
		row.Triples = diff.Triples{Added: first(t.Added), Removed: first(t.Removed)}
	}
	return row
}

// rest returns the differences that belong to no document.
func (w changeWriter) rest(c source.Comparison) (documents []changedDocument) {
	for _, split := range slices.Sorted(maps.Keys(c.Other)) {
		if row := w.triples(c.Other[split]); w.only == "" || w.only == diff.TriplesChanged {
			row.Badges = []badge{badgeOf(diff.TriplesChanged)}
			documents = append(documents,
				changedDocument{link{Text: "Outside the documents of " + split}, []changeRow{row}})
		}
	}
	return documents
}

// countKinds adds a document's differences to counts.
func countKinds(counts map[diff.Kind]int, d *diff.Document) {
	for _, r := range d.Records() {
		counts[r.Kind]++
	}
}

// filter is a link that keeps one kind of change.
type filter struct {
	badge
	Count   int
	Href    string
	Current bool
}

func filtersOf(counts map[diff.Kind]int, c source.Comparison, only diff.Kind, href func(diff.Kind) string) []filter {
	filters := []filter{{badge: badge{Text: "all"}, Href: href(""), Current: only == ""}}
	for _, kind := range changeKinds {
		n := counts[kind]
		if kind == diff.TriplesChanged {
			n += len(c.Other)
		}
		if n > 0 {
			filters = append(filters, filter{badgeOf(kind), n, href(kind), only == kind})
			filters[0].Count += n
		}
	}
	return filters
}

type keyChange struct{ Key, Old, New string }

func keyChanges(c source.Comparison) (changes []keyChange) {
	for _, key := range c.Metadata {
		if key.Key != metadata.Derivation { // the version's page has it
			changes = append(changes, keyChange{key.Key, metadata.Text(key.Old), metadata.Text(key.New)})
		}
	}
	return changes
}

package edit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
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
	rows  []*fix
	// renamed is the name that the document gets, if any.
	renamed corpus.Name
}

// Apply calls put with each document that the good rows change, and returns the
// bad rows. A caller that wants all or nothing drops what it was given if there are any.
// The rows about one document apply at once, so their order does not matter.
func (f *Fixes) Apply(ctx context.Context, c *corpus.Corpus, put Put) (BadRows, error) {
	rows := make([]*fix, len(f.rows))
	for i, row := range f.rows {
		rows[i] = new(*row)
	}
	err := corpus.Map(ctx, groupRows(c, rows), func(g *group) (pair [2]*corpus.Document, err error) {
		pair[0], pair[1], err = g.apply(f.warnings)
		return pair, err
	}, func(pair [2]*corpus.Document) error { return put(pair[0], pair[1]) })
	bad := BadRows{}
	for _, row := range rows {
		if row.err != nil {
			reason := strings.TrimPrefix(row.err.Error(), row.place.String()+": ") + "; " + problem.HintOf(row.err)
			bad = append(bad, BadRow{row.place, strings.TrimSuffix(reason, "; ")})
		}
	}
	return bad, err
}

// finder finds documents by the names in a table, without a pass over the corpus for each.
type finder struct {
	byName map[corpus.Name]corpus.Entry
	byTail map[string][]corpus.Entry
}

func tailOf(name string) string { return name[strings.LastIndexAny(name, "-_/")+1:] }

func newFinder(c *corpus.Corpus) finder {
	f := finder{map[corpus.Name]corpus.Entry{}, map[string][]corpus.Entry{}}
	for _, e := range c.Entries {
		f.byName[e.Name], f.byTail[tailOf(e.ID)] = e, append(f.byTail[tailOf(e.ID)], e)
	}
	return f
}

// find takes what corpus.Find does, and a document's IRI.
func (f finder) find(name string) (corpus.Entry, error) {
	if e, ok := f.byName[parseName(name)]; ok && strings.Contains(name, "/") {
		return e, nil
	}
	if isWeb(name) {
		name = corpus.IDOf(name)
	}
	if whole, ok := strings.CutSuffix(name, ".0"); ok && f.byTail[tailOf(name)] == nil { // as a spreadsheet may write a number
		name = whole
	}
	return (&corpus.Corpus{Entries: f.byTail[tailOf(name)]}).Find(name)
}

// parseName reads "split/id", or an id in the default split.
func parseName(name string) corpus.Name {
	if split, id, ok := strings.Cut(name, "/"); ok {
		return corpus.Name{Split: split, ID: id}
	}
	return corpus.Name{Split: corpus.DefaultSplit, ID: name}
}

// groupRows sorts the rows by document, and checks that no two documents get one name.
func groupRows(c *corpus.Corpus, rows []*fix) []*group {
	documents, byName, added := newFinder(c), map[corpus.Name]*group{}, map[string]*group{}
	var groups []*group
	splits := c.Splits()
	for _, row := range rows {
		if row.err == nil && row.action == actionAddDocument && added[row.doc] == nil {
			name := parseName(row.doc)
			if len(splits) == 1 && !strings.Contains(row.doc, "/") {
				name.Split = splits[0]
			}
			added[row.doc] = &group{entry: corpus.Entry{Name: name}}
			groups = append(groups, added[row.doc])
		}
	}
	adding := "" // the document that the rows so far add
	for _, row := range rows {
		g := added[row.doc]
		if row.err != nil {
			continue
		}
		// A new document may take the name of one that leaves it. Its rows are then those that follow its own.
		if row.action == actionAddDocument {
			adding = row.doc
		} else if row.doc != adding || row.isAboutDocument() {
			adding = ""
		}
		if g != nil && adding == "" && documents.byName[g.entry.Name].Load != nil {
			g = nil
		}
		if g == nil {
			e, err := documents.find(row.doc)
			if err != nil {
				row.err = row.placed(err)
				continue
			}
			g = byName[e.Name]
			if g == nil {
				g = &group{entry: e}
				byName[e.Name], groups = g, append(groups, g)
			}
		}
		g.rows = append(g.rows, row)
	}
	for name, g := range byName {
		if slices.ContainsFunc(g.rows, (*fix).isAboutDocument) {
			delete(documents.byName, name)
		}
	}
	for _, g := range groups {
		g.claimNames(documents)
	}
	return groups
}

// claimNames refuses a row that would give a document a name that is taken.
func (g *group) claimNames(documents finder) {
	var first *fix
	for _, row := range g.rows {
		if !row.isAboutDocument() {
			continue
		}
		name := g.entry.Name
		if row.action == actionRenameDocument && strings.Contains(row.newWords, "/") {
			name = parseName(row.newWords)
		} else if row.action == actionRenameDocument && row.newWords != "" {
			name.ID = row.newWords
		}
		_, taken := documents.byName[name]
		switch {
		case first != nil:
			row.err = row.bad("line %d is about the whole of this document already", first.place.Line)
		case row.action == actionRemoveDocument:
		case taken:
			row.err = row.bad("there is a document %s already", name)
		case tree.CheckSplit(name.Split) != nil || name.ID == "":
			row.err = row.bad("%q cannot be the name of a document", name.Split+"/"+name.ID)
		case row.iri != "" && !rdf.IsAbsolute(row.iri):
			row.err = row.bad("%q cannot be the IRI of a document", row.iri)
		default:
			documents.byName[name], g.renamed = corpus.Entry{}, name
		}
		if first == nil {
			first = row
		}
	}
}

// apply returns the document before and after the good rows, and marks the bad ones.
func (g *group) apply(warnings *problem.Warnings) (before, after *corpus.Document, err error) {
	if g.entry.Load != nil {
		if before, err = g.entry.Load(); err != nil {
			return nil, nil, err
		}
	}
	base, renamed := before, before
	for _, row := range g.rows {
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
	for _, row := range g.rows {
		if base == nil && row.err == nil && !row.isAboutDocument() && row.action != actionRemove {
			row.err = row.bad("the table removes document %s, or cannot add it", g.entry.Name)
		}
	}
	if base == nil {
		return before, nil, nil
	}
	place(base, g.rows, warnings)
	after, err = planAll(base, renamed, slices.DeleteFunc(slices.Clone(g.rows), (*fix).isAboutDocument), warnings)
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

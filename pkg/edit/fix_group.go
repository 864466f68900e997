package edit

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/rdf"
)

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

// grouping sorts a table's rows by document.
type grouping struct {
	documents finder
	groups    []*group
	byName    map[corpus.Name]*group
	// added holds the groups of new documents, and found what the other names came to, both as the table spells them.
	added map[string]*group
	found map[string]groupOrError
	// adding is the document that the rows so far add.
	adding string
}

type groupOrError struct {
	*group
	err error
}

// groupRows checks that no two documents get one name. It gives a reason to each row that fits no group.
func (f *Fixes) groupRows(c *corpus.Corpus, reasons []reason) []*group {
	all := grouping{documents: newFinder(c), byName: map[corpus.Name]*group{}, added: map[string]*group{},
		found: map[string]groupOrError{}}
	splits := c.Splits()
	for _, row := range f.rows.rows {
		if row.adds {
			all.add(row.doc.Value(), splits)
		}
	}
	for i, row := range f.rows.rows {
		if row.unreadable {
			reasons[i] = row.doc
			continue
		}
		doc, base, err := f.base.ours(row)
		var g *group
		if err == nil {
			g, err = all.groupOf(doc, row)
		}
		switch {
		case err != nil:
			reasons[i] = reasonOf(f.rows.place(i), err)
		case row.whole:
			g.whole = append(g.whole, f.rows.unpack(i))
		default:
			g.rest, g.base = append(g.rest, int32(i)), base
		}
	}
	for name, g := range all.byName {
		if len(g.whole) > 0 {
			delete(all.documents.byName, name)
		}
	}
	for _, g := range all.groups {
		g.claimNames(all.documents)
	}
	return all.groups
}

func (all *grouping) add(doc string, splits []string) {
	if all.added[doc] != nil {
		return
	}
	name := parseName(doc)
	if len(splits) == 1 && !strings.Contains(doc, "/") {
		name.Split = splits[0]
	}
	all.added[doc] = &group{entry: corpus.Entry{Name: name}}
	all.groups = append(all.groups, all.added[doc])
}

// groupOf takes the rows in their order.
func (all *grouping) groupOf(doc string, row packedRow) (*group, error) {
	// A new document may take the name of one that leaves it. Its rows are then those that follow its own.
	if row.adds {
		all.adding = doc
	} else if doc != all.adding || row.whole {
		all.adding = ""
	}
	if g := all.added[doc]; g != nil && (all.adding != "" || all.documents.byName[g.entry.Name].Load == nil) {
		return g, nil
	}
	found, known := all.found[doc]
	if known {
		return found.group, found.err
	}
	e, err := all.documents.find(doc)
	if err == nil && all.byName[e.Name] == nil {
		all.byName[e.Name] = &group{entry: e}
		all.groups = append(all.groups, all.byName[e.Name])
	}
	all.found[doc] = groupOrError{all.byName[e.Name], err}
	return all.byName[e.Name], err
}

// claimNames refuses a row that would give a document a name that is taken.
func (g *group) claimNames(documents finder) {
	var first *fix
	for _, row := range g.whole {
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

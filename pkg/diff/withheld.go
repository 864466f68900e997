package diff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// DropText leaves the differences with no word of either text, so that whatever renders them cannot quote one.
// Offsets, links, types and counts stay.
func (d *Document) DropText() {
	bare := func(doc *corpus.Document) *corpus.Document {
		if doc == nil {
			return nil
		}
		return doc.WithoutText()
	}
	d.Old, d.New, d.Withheld, d.shift = bare(d.Old), bare(d.New), true, nil
	d.Text = plainEdits(d.Text)
	for i, e := range d.Text {
		d.Text[i].With = strings.Repeat(" ", utf8.RuneCountInString(e.With))
	}
	d.Mentions, d.Shifted = d.repointed(d.Mentions), d.repointed(d.Shifted)
	d.Fields = slices.Clone(d.Fields)
	for i, c := range d.Fields {
		d.Fields[i] = FieldChange{Old: valueless(c.Old), New: valueless(c.New)}
	}
	d.Triples.DropText()
}

// repointed returns changes with the mentions that d's documents now have.
func (d *Document) repointed(changes []Change) []Change {
	find := func(doc *corpus.Document, m *corpus.Mention) *corpus.Mention {
		if m == nil {
			return nil
		}
		i, _ := doc.Find(m.Span)
		return &doc.Mentions[i]
	}
	changes = slices.Clone(changes)
	for i, c := range changes {
		changes[i].Old, changes[i].New = find(d.Old, c.Old), find(d.New, c.New)
	}
	return changes
}

func valueless(f *corpus.Fact) *corpus.Fact {
	if f == nil {
		return nil
	}
	return &corpus.Fact{On: f.On, Key: f.Key}
}

// DropText keeps only the number of statements, since any IRI or literal may hold words.
func (t *Triples) DropText() {
	const leftOut = "(left out)"
	t.Added, t.Removed = slices.Repeat([]string{leftOut}, len(t.Added)), slices.Repeat([]string{leftOut}, len(t.Removed))
}

// DropText takes the words out of a record. An IRI may be made of a text's first words.
func (r *Record) DropText() { r.OldIRI, r.NewIRI = "", "" }

// DropText keeps the links and types, and takes out what is made of words.
func (g *Group) DropText() {
	if slices.Contains([]Kind{DocumentRenamed, TextChanged, Moved, NILRenamed, FieldChanged}, g.Kind) {
		g.Old, g.New = "", ""
	}
}

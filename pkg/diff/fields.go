package diff

import (
	"cmp"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
)

// FieldChange is a fact before and after: a cell, a comment, an attribute or a relation.
// One that was added has no Old, and one that was removed no New.
type FieldChange = facts.Change

// Field is a FieldChange as people and JSON output see it.
type Field struct {
	// Name is the fact's key, and About says with the words what it is a field of: `"left", column 2`.
	Name  string `json:"name"`
	About string `json:"about"`
	// Old and New are "" where there is no value.
	Old string `json:"old"`
	New string `json:"new"`
}

// DropText leaves the name alone, since a value such as a lemma or a comment may be words of the text.
func (f *Field) DropText() { *f = Field{Name: f.Name, About: f.Name} }

// Values gives the change of the value: "NN → VBD".
func (f Field) Values() string {
	if f.Old == f.New {
		return "changed"
	}
	return cmp.Or(f.Old, "(none)") + " → " + cmp.Or(f.New, "(none)")
}

// String gives the whole change: `"left", column 2: NN → VBD`.
func (f Field) String() string { return f.About + ": " + f.Values() }

// FieldRecord describes one of a document's Fields. Its Old and New are the words that the field is about.
func (d *Document) FieldRecord(c FieldChange) Record {
	r := Record{Document: d.Name().ID, Split: d.Name().Split, Kind: FieldChanged, Field: &Field{}}
	describe := func(doc *corpus.Document, f *corpus.Fact) (*corpus.View, string) {
		if f == nil {
			return nil, ""
		}
		r.Field.Name, r.Field.About = f.Key, doc.About(*f)
		if len(f.On) == 0 {
			return nil, doc.ValueOf(*f)
		}
		return wordsView(doc, f.On[0].Span), doc.ValueOf(*f)
	}
	r.Old, r.Field.Old = describe(d.Old, c.Old)
	r.New, r.Field.New = describe(d.New, c.New)
	return r
}

package diff

import (
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// Record is one difference, flat, as JSON output has it.
type Record struct {
	Document string `json:"document"`
	Split    string `json:"split"`
	Kind     Kind   `json:"kind"`
	// Old and New are the mention, or for TextChanged the words that were replaced. Either may be nil.
	Old *corpus.View `json:"old"`
	New *corpus.View `json:"new"`
	// OldDocument, OldIRI and NewIRI are set for DocumentRenamed.
	OldDocument string `json:"old_document,omitempty"`
	OldIRI      string `json:"old_iri,omitempty"`
	NewIRI      string `json:"new_iri,omitempty"`
	// Field is set for FieldChanged.
	Field *Field `json:"field,omitempty"`
	// Triples is set for TriplesChanged.
	Triples *Triples `json:"triples,omitempty"`
}

// Views returns what a change's mention meant and means; either may be nil.
func (d *Document) Views(c Change) (before, after *corpus.View) {
	if c.Old != nil {
		before = new(d.Old.View(*c.Old))
	}
	if c.New != nil {
		after = new(d.New.View(*c.New))
	}
	return before, after
}

// EditedSpans returns where each of the text's edits stands in the new text.
func (d *Document) EditedSpans() []corpus.Span {
	spans := make([]corpus.Span, len(d.Text))
	for i := range spans {
		spans[i] = d.Shift().Placed(i)
	}
	return spans
}

// Passage is an edit of the text as people read it: widened to whole words.
type Passage struct {
	// Old counts in the old text, and New in the new one.
	Old, New corpus.Span
}

// Passages returns a Passage for each of the text's edits.
func (d *Document) Passages() []Passage {
	passages := make([]Passage, len(d.Text))
	for i, span := range d.EditedSpans() {
		p, before, after := Passage{d.Text[i].Span, span}, d.Old.Text, d.New.Text
		shared := func(a, b rune) bool { return a == b && a != 0 && !text.IsSpace(a) && a < 0x2E80 }
		wordy := func(a, b rune) bool {
			return shared(a, b) && (text.IsWordCharacter(a) || span.Len() == 0 || d.Text[i].Len() == 0)
		}
		for wordy(before.At(p.Old.Begin-1), after.At(p.New.Begin-1)) {
			p.Old.Begin, p.New.Begin = p.Old.Begin-1, p.New.Begin-1
		}
		for wordy(before.At(p.Old.End), after.At(p.New.End)) {
			p.Old.End, p.New.End = p.Old.End+1, p.New.End+1
		}
		passages[i] = p
	}
	return passages
}

// Records lists a document's differences. A mention that changed in two ways has a record for each.
func (d *Document) Records() []Record {
	var records []Record
	add := func(r Record) {
		r.Document, r.Split = d.Name().ID, d.Name().Split
		records = append(records, r)
	}
	switch {
	case d.Old == nil:
		add(Record{Kind: DocumentAdded})
	case d.New == nil:
		add(Record{Kind: DocumentRemoved})
	case d.Renamed:
		add(Record{Kind: DocumentRenamed, OldDocument: d.Old.ID, OldIRI: d.Old.IRI(), NewIRI: d.New.IRI()})
	}
	for i, span := range d.EditedSpans() {
		add(Record{Kind: TextChanged, Old: wordsView(d.Old, d.Text[i].Span), New: wordsView(d.New, span)})
	}
	for _, c := range d.Mentions {
		before, after := d.Views(c)
		for _, kind := range c.Kinds {
			add(Record{Kind: kind, Old: before, New: after})
		}
	}
	for _, c := range d.Fields {
		add(d.FieldRecord(c))
	}
	if !d.Triples.Empty() {
		add(Record{Kind: TriplesChanged, Triples: &d.Triples})
	}
	return records
}

func wordsView(d *corpus.Document, s corpus.Span) *corpus.View {
	return &corpus.View{Span: s, Text: d.Words(s), Links: []string{}, Types: []string{}}
}

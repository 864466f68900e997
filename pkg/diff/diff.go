// Package diff compares corpora in terms of documents and mentions.
package diff

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// Kind names one way in which something differs.
type Kind string

// The ways in which a mention differs.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	// Moved is a mention whose new span overlaps its old one, or has the same words and entity.
	Moved Kind = "moved"
	// Relinked is a mention that means other entities.
	Relinked Kind = "relinked"
	Retyped  Kind = "retyped"
	// NILRenamed is a NIL with another IRI or cluster id. It is shown, and not counted as relinked.
	NILRenamed Kind = "nil_renamed"
	// Respelt is a link to the same entities in another spelling.
	Respelt Kind = "respelt"
	// CorefChanged is a mention that became a coreference, or ceased to be one.
	CorefChanged Kind = "coreference_changed"
)

// The ways in which a document or a corpus differs.
const (
	TextChanged     Kind = "text_changed"
	FieldChanged    Kind = "field_changed"
	TriplesChanged  Kind = "triples_changed"
	DocumentAdded   Kind = "document_added"
	DocumentRemoved Kind = "document_removed"
	DocumentRenamed Kind = "document_renamed"
)

// Change is what happens to one mention. Diff, edit, apply, merge and lint share it.
type Change struct {
	// Old is nil for an added mention, and New for a removed one.
	Old, New *corpus.Mention
	Kinds    []Kind
}

// Document is the difference between two states of one document.
type Document struct {
	// Old is nil for an added document, and New for a removed one.
	Old, New *corpus.Document
	// Renamed is set if the id or the IRI differs, offsets aside.
	Renamed bool
	// Text holds the edits that make the old text the new one.
	Text []corpus.TextEdit
	// Mentions are in the order of the text. One that only shifts with the text is not among them.
	Mentions []Change
	// Shifted holds the mentions that are unchanged, and that the edits alone would lose or misplace. They have no Kinds.
	Shifted []Change
	// Fields are what differs among the facts that the document's format keeps.
	Fields  []FieldChange
	Triples Triples
	// Withheld is set after DropText.
	Withheld bool

	shift *text.Shift
}

// Name returns what the document is called now, or was called last.
func (d *Document) Name() corpus.Name {
	if d.New != nil {
		return d.New.Name
	}
	return d.Old.Name
}

// Empty reports whether the two states are the same.
func (d *Document) Empty() bool {
	return d.Old != nil && d.New != nil && !d.Renamed && len(d.Text)+len(d.Mentions)+len(d.Fields) == 0 && d.Triples.Empty()
}

// Summary counts differences. The mentions of added and removed documents count as added and removed.
type Summary struct {
	Added            int `json:"added"`
	Removed          int `json:"removed"`
	Moved            int `json:"moved"`
	Relinked         int `json:"relinked"`
	Retyped          int `json:"retyped"`
	TextsChanged     int `json:"texts_changed"`
	DocumentsAdded   int `json:"documents_added"`
	DocumentsRemoved int `json:"documents_removed"`
	DocumentsRenamed int `json:"documents_renamed"`
	// Restated counts the other changes to mentions: a NIL's name, a link's spelling, a coreference mark.
	Restated        int `json:"restated"`
	FieldsChanged   int `json:"fields_changed"`
	TriplesChanged  int `json:"triples_changed"`
	MetadataChanged int `json:"metadata_changed"`
}

// Count adds a document's differences.
func (s *Summary) Count(d *Document) {
	switch {
	case d.Old == nil:
		s.DocumentsAdded++
	case d.New == nil:
		s.DocumentsRemoved++
	case d.Renamed:
		s.DocumentsRenamed++
	}
	s.TextsChanged += min(len(d.Text), 1)
	s.FieldsChanged += len(d.Fields)
	s.TriplesChanged += len(d.Triples.Added) + len(d.Triples.Removed)
	counters := map[Kind]*int{Added: &s.Added, Removed: &s.Removed, Moved: &s.Moved, Relinked: &s.Relinked,
		Retyped: &s.Retyped}
	for _, c := range d.Mentions {
		for _, kind := range c.Kinds {
			if counter := counters[kind]; counter != nil {
				*counter++
			} else {
				s.Restated++
			}
		}
	}
}

// KeyChange is a key of METADATA.yaml whose value differs; nil is no value.
type KeyChange struct {
	Key string `json:"key"`
	Old any    `json:"old"`
	New any    `json:"new"`
}

// Metadata compares two METADATA.yaml files by key.
func Metadata(before, after *metadata.File) []KeyChange {
	changes := []KeyChange{}
	for _, f := range slices.Concat(after.Fields(), before.Fields()) {
		c := KeyChange{f.Key, before.Get(f.Key), after.Get(f.Key)}
		if !metadata.Equal(c.Old, c.New) &&
			!slices.ContainsFunc(changes, func(seen KeyChange) bool { return seen.Key == c.Key }) {
			changes = append(changes, c)
		}
	}
	return changes
}

package corpus

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Fact is one thing that a format knows beyond mentions: a cell of a token's line, a comment, a
// relation, an attribute. A format stores its facts as gild: literals; its Codec reads and writes these.
type Fact struct {
	// On is what the fact is about. It is empty for the document.
	On         []Anchor
	Key, Value string
	// To holds the places that Value names, one for each Slot in it, such as the head of a word.
	To []Anchor
	// Many is set if a place may have several values under the key, so that two new ones do not conflict.
	Many bool
	// Refines marks a fact that goes with its mention's link or type, such as a page id or a fine type.
	Refines bool
	// Silent marks a fact about how the file is spelt. It never conflicts, and cannot be set.
	Silent bool
	// Spelling is the codec's own, to write the fact as it was read.
	Spelling string
	// ID is the fact's id in its file, and Refs are the ids of the other facts that it names.
	ID   string
	Refs []string
	// Groups are ids that several facts share, such as that of a chain of coreferences.
	Groups []string
	// Format is the Name of the codec.
	Format string
}

// Slot stands in a fact's Value for one of its places.
const Slot = "\x00"

// Filled returns Value with what spell makes of each place.
func (f Fact) Filled(spell func(Anchor) string) string {
	parts := strings.SplitN(f.Value, Slot, len(f.To)+1)
	for i := range len(parts) - 1 {
		parts[i] += spell(f.To[i])
	}
	return strings.Join(parts, "")
}

// Says reports whether two facts have the same value.
func (f Fact) Says(other Fact) bool { return f.Value == other.Value && slices.Equal(f.To, other.To) }

// Anchor is a place in a document that a fact holds on to.
type Anchor struct {
	Span
	Kind AnchorKind
	// Annotation is the index of one among its mention's.
	Annotation int
}

// AnchorKind says how an anchor follows an edit.
type AnchorKind int8

// The kinds of anchor.
const (
	// OnDocument is no place, and so no anchor's kind. It serves a Field.
	OnDocument AnchorKind = iota
	// OnMention follows an annotation, and goes when that is removed.
	OnMention
	// OnToken and OnSentence follow a part of the document's Layout.
	OnToken
	OnSentence
	// OnWords follows some words as a mention would, and OnRange takes in what replaces a part of them.
	OnWords
	OnRange
)

// Field is a key that a user may set. One that ends in * stands for all that start so.
type Field struct {
	Key string
	On  AnchorKind
}

// Codec turns the literals of a format into facts and back. Storing a document's own facts gives the same literals.
type Codec struct {
	Name string
	// Notes are the keys of its literals, on a document and on annotations.
	Notes []string
	// ByToken is set if there are facts for each token, too many to list where only one side has any.
	ByToken bool
	Facts   func(*Document) []Fact
	// Store writes facts into a settled document that has none of the Notes.
	Store func(*Document, []Fact)
	// Rename gives a fact's text other ids. It is nil for a format that has none.
	Rename func(f Fact, rename func(id string) string) Fact
	// Fields lists what can be set in a document, beside the facts that it has. It may be nil.
	Fields func(*Document) []Field
	// Complete returns the facts that a new annotation needs. It may be nil.
	Complete func(*Document, []Anchor) []Fact
}

// Anchored yields each annotation, which may be changed in place, with its anchor.
func (d *Document) Anchored() iter.Seq2[Anchor, *Annotation] {
	return func(yield func(Anchor, *Annotation) bool) {
		for _, m := range d.Mentions {
			for i := range m.Annotations {
				if !yield(Anchor{m.Span, OnMention, i}, &m.Annotations[i]) {
					return
				}
			}
		}
	}
}

// AnnotationAt returns the annotation at an anchor, or nil.
func (d *Document) AnnotationAt(anchor Anchor) *Annotation {
	i, found := d.Find(anchor.Span)
	if !found || anchor.Kind != OnMention || anchor.Annotation >= len(d.Mentions[i].Annotations) {
		return nil
	}
	return &d.Mentions[i].Annotations[anchor.Annotation]
}

// ByAnnotation groups the facts that are about one annotation and nothing else.
func ByAnnotation(facts []Fact) map[Anchor][]Fact {
	grouped := map[Anchor][]Fact{}
	for _, f := range facts {
		if len(f.On) == 1 && f.On[0].Kind == OnMention {
			grouped[f.On[0]] = append(grouped[f.On[0]], f)
		}
	}
	return grouped
}

// About names a fact of d for people: `"left", column 2`, or `"Mozart" → "Salzburg", relation BornIn`.
func (d *Document) About(f Fact) string {
	places := make([]string, len(f.On))
	for i, a := range f.On {
		places[i] = d.quote(a)
	}
	if len(places) == 0 {
		return f.Key
	}
	return strings.Join(places, " → ") + ", " + f.Key
}

// ValueOf gives the value of a fact of d for people, with the words of the places that it names.
func (d *Document) ValueOf(f Fact) string { return f.Filled(d.quote) }

// maxQuoted is how many characters of an anchor's words are shown.
const maxQuoted = 40

func (d *Document) quote(a Anchor) string {
	if d.NoText {
		return a.String()
	}
	if a.Len() > maxQuoted {
		return strconv.Quote(d.Words(Span{Begin: a.Begin, End: a.Begin + maxQuoted}) + "…")
	}
	return strconv.Quote(d.Words(a.Span))
}

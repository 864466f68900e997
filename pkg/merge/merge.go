// Package merge joins two lines of changes to a corpus: documents by mention,
// METADATA.yaml by key, triples by statement and other files by line.
//
// A merge always has a result, and no result holds a marker. What the two sides
// disagree on comes back as Conflicts, and the result has our side there. To
// settle one, merge again with a choice under its Key.
package merge

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Side is a way to settle a conflict.
type Side string

// The ways to settle a conflict.
const (
	Base   Side = "base"
	Ours   Side = "ours"
	Theirs Side = "theirs"
	// Both keeps what each side has, as alternatives or one after the other. See Kind.AllowsBoth.
	Both Side = "both"
)

// Kind says what two sides disagree on.
type Kind string

// The kinds of conflict.
const (
	LinkConflict Kind = "link"
	TypeConflict Kind = "type"
	SpanConflict Kind = "span"
	// AnnotationConflict is about anything else that is said of a mention.
	AnnotationConflict Kind = "annotation"
	// RemovalConflict is a mention that one side changed and the other removed.
	RemovalConflict Kind = "removal"
	// OverlapConflict is new spans that overlap against the declared style.
	OverlapConflict Kind = "overlap"
	// PresenceConflict is a mention that one side has and the other lacks, under Options.Disputed.
	PresenceConflict Kind = "presence"
	TextConflict     Kind = "text"
	// FieldConflict is about a fact: a cell, a comment, an attribute or a relation.
	FieldConflict  Kind = "field"
	TripleConflict Kind = "triple"
	// DocumentConflict is a document that was changed and removed, or got two names or two unrelated texts.
	DocumentConflict Kind = "document"
	KeyConflict      Kind = "metadata"
	LineConflict     Kind = "lines"
	// FileConflict is a file that was changed and removed, or that is not text.
	FileConflict Kind = "file"
)

// Kinds lists the kinds of conflict.
func Kinds() []Kind {
	return []Kind{
		LinkConflict, TypeConflict, SpanConflict, AnnotationConflict, RemovalConflict, OverlapConflict, PresenceConflict,
		TextConflict, FieldConflict, TripleConflict, DocumentConflict, KeyConflict, LineConflict, FileConflict,
	}
}

// AllowsBoth reports whether a conflict of this kind can be settled with Both.
func (k Kind) AllowsBoth() bool {
	return !slices.Contains([]Kind{TextConflict, FieldConflict, DocumentConflict, KeyConflict, FileConflict}, k)
}

// Conflict is one thing that two sides changed in different ways.
type Conflict struct {
	// Key tells it from the other conflicts of its document or file, whatever choices are made.
	Key  string `json:"key"`
	Kind Kind   `json:"kind"`
	// About names the field, the key, the statement or the lines. It is "" for mentions and text.
	About string `json:"about,omitempty"`
	// Base, Ours and Theirs are nil for a side that has nothing there.
	Base   *State `json:"base"`
	Ours   *State `json:"ours"`
	Theirs *State `json:"theirs"`
}

// State is what one side has in the place of a conflict.
type State struct {
	// View is a mention, or a stretch of text, with that side's offsets. It is nil where there is a Value.
	*corpus.View
	Sentence *text.Excerpt `json:"sentence,omitempty"`
	// More holds the further mentions that take part.
	More []*State `json:"more,omitempty"`
	// Value is a key's value, the objects of a statement, some lines, or a description.
	Value string `json:"value,omitempty"`
}

// DropText takes out what a conflict about a document's fields or triples quotes. The words of its states go by their own DropText.
func (c *Conflict) DropText() {
	if c.Kind == KeyConflict || c.Kind == DocumentConflict && c.Key != "iri" {
		return
	}
	c.Key, c.About = "", c.About[strings.LastIndex(c.About, `", `)+1:]
	c.About = strings.TrimPrefix(c.About, ", ")
	if c.Kind == TripleConflict {
		c.About = "a triple"
	}
	for _, s := range []*State{c.Base, c.Ours, c.Theirs} {
		if s != nil && s.Value != "" {
			s.Value = "(left out)"
		}
	}
}

// excerptWidth is how many characters of a sentence are kept on each side of a span.
const excerptWidth = 50

func stateAt(d *corpus.Document, v corpus.View) *State {
	if d.NoText {
		return &State{View: &v}
	}
	return &State{View: &v, Sentence: new(d.Text.Excerpt(v.Span, excerptWidth))}
}

func valueState(value string) *State {
	if value == "" {
		return nil
	}
	return &State{Value: value}
}

// Options steer a merge. The zero Options are valid.
type Options struct {
	// Choices settles conflicts by their keys, and Otherwise all the rest, unless it is "".
	Choices   map[string]Side
	Otherwise Side
	// Styles says where new spans may not overlap.
	Styles metadata.Styles
	// Keep lists the keys of METADATA.yaml that stay ours, whatever theirs says.
	Keep []string
	// Disputed makes a conflict of every mention that differs between two documents that have no base.
	Disputed bool
	// Warnings is told what merged and may need a look.
	Warnings *problem.Warnings
}

// The places of the sides in a trio.
const (
	base = iota
	ours
	theirs
)

// trio holds something for the base, for ours and for theirs.
type trio[T any] [3]T

func each[T, U any](t trio[T], f func(T) U) trio[U] {
	return trio[U]{f(t[base]), f(t[ours]), f(t[theirs])}
}

func other(side int) int { return ours + theirs - side }

// place returns where a side stands in a trio. Both stands for ours.
func (s Side) place() int {
	switch s {
	case Base:
		return base
	case Theirs:
		return theirs
	default:
		return ours
	}
}

// changed returns the side whose value the merge takes, or false if both changed it in different ways.
func changed[T comparable](t trio[T]) (side int, ok bool) {
	if t[ours] == t[base] && t[theirs] != t[base] {
		return theirs, true
	}
	return ours, t[theirs] == t[base] || t[ours] == t[theirs]
}

// least breaks a tie between values that are as good as each other, in a way that does not depend on who merges.
func least(t trio[string]) int {
	if side, ok := changed(t); ok {
		return side
	}
	if t[theirs] < t[ours] {
		return theirs
	}
	return ours
}

// mergeSets keeps what neither side removed, and adds what either added.
func mergeSets[T comparable](t trio[[]T]) []T {
	in := each(t, func(items []T) map[T]bool {
		set := make(map[T]bool, len(items))
		for _, item := range items {
			set[item] = true
		}
		return set
	})
	var merged []T
	for _, item := range t[ours] {
		if in[theirs][item] || !in[base][item] {
			merged = append(merged, item)
		}
	}
	for _, item := range t[theirs] {
		if !in[ours][item] && !in[base][item] {
			merged = append(merged, item)
		}
	}
	return merged
}

// merger is one merge of a document or file.
type merger struct {
	Options
	conflicts []Conflict
}

// settle returns the choice for a conflict. Without one it records the conflict, and gives ours.
func (m *merger) settle(c Conflict, states trio[*State]) Side {
	if side := m.Choices[c.Key]; side != "" {
		return side
	}
	if m.Otherwise != "" {
		return m.Otherwise
	}
	c.Base, c.Ours, c.Theirs = states[base], states[ours], states[theirs]
	m.conflicts = append(m.conflicts, c)
	return Ours
}

// Package corpus is the model: documents, mentions and what their links mean.
//
// A loaded Document may be shared, so code that changes one works on a Clone
// and calls Settle when it is done. Within a clone, the slices of mentions and
// annotations are its own; Refs, Classes and a node's props are replaced whole.
package corpus

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// Span is a range of code points, [Begin, End).
type Span = text.Span

// DefaultSplit is the split of a corpus that has none.
const DefaultSplit = "all"

// IsTestSplit reports whether a split has a usual name of a test split. It orders splits, and is frozen
// in algorithm 1 of noise. What a split is for is up to metadata.File.Roles.
func IsTestSplit(split string) bool {
	return slices.Contains([]string{"test", "testb", "eval"}, strings.ToLower(split))
}

// Name is what a document is known by.
type Name struct {
	Split, ID string
}

// String gives "split/id", or the id alone in the default split.
func (n Name) String() string {
	if n.Split == DefaultSplit || n.Split == "" {
		return n.ID
	}
	return n.Split + "/" + n.ID
}

// Document is a text with its mentions, and all else that its file says.
type Document struct {
	Name
	// Text is changed with SetText or ReplaceText.
	Text text.Text
	// NoText marks a document that has offsets only, as a system's output may.
	NoText bool
	// Mentions are in span order, and no two have one span.
	Mentions []Mention
	// Context is the NIF context, without its text. Its subject is the document's IRI.
	Context rdf.Node
	// Nodes are the other subjects, in order: local nodes, words, a share of a collection.
	Nodes []rdf.Node
	// NILs lists what else, beside the usual spellings, starts a NIL's IRI. It comes from METADATA.yaml.
	NILs []string

	textType string // the Type of the text's literal
}

// Mention is a span with one annotation or several.
type Mention struct {
	Span
	Annotations []Annotation
}

// Annotation is one statement about a span, as it is stored. What it means
// depends on its document: see Document.Kind, Links and Types.
type Annotation struct {
	// Refs are the values of itsrdf:taIdentRef: IRIs, or ids with no scheme ("Q42").
	Refs []string
	// Classes are the values of itsrdf:taClassRef: IRIs, or labels with no scheme ("PER").
	Classes []string
	// Coref marks a coreference, and NonEntity a span that names no entity.
	Coref, NonEntity bool
	// Node holds the rest of the NIF node, such as its stated anchor and
	// offsets. It is zero in a new annotation; Settle fills it in.
	Node rdf.Node
	// Handle is for a caller that must find the annotation again after Settle. It is never stored.
	Handle int

	stated Span // the span that Node states, if it has a subject
	stale  bool // Node must be restated even if the span is the same
}

// New makes a document with no mentions. Its IRI depends on the id alone.
func New(name Name, content string) *Document {
	d := NewWithoutText(name)
	d.NoText, d.Text, d.textType = false, text.New(content), rdf.String("").Type
	d.Context = d.Context.With(rdf.Type, rdf.IRI(rdf.NIF+"Context"), rdf.IRI(rdf.NIF+"OffsetBasedString")).
		With(beginIndex, index(0)).With(endIndex, index(d.Text.Len()))
	return d
}

// NewWithoutText makes a document that will have offsets only.
func NewWithoutText(name Name) *Document {
	context := rdf.Node{Subject: rdf.IRI(mintedDocuments + escape(name.ID))}
	return &Document{Name: name, NoText: true,
		Context: context.With(rdf.Type, rdf.IRI(rdf.NIF+"Context"), rdf.IRI(textless))}
}

// IRI returns the document's IRI.
func (d *Document) IRI() string { return d.Context.Subject.Value }

// Words returns the text of a span.
func (d *Document) Words(s Span) string { return d.Text.Slice(s) }

// Surface returns a mention's words: those of the text, or in a document with
// no text, its stated anchor.
func (d *Document) Surface(m Mention) string {
	if d.NoText && len(m.Annotations) > 0 {
		anchor, _ := m.Annotations[0].Node.First(anchorOf)
		return anchor.Value
	}
	return d.Words(m.Span)
}

// Clone returns a copy that can be changed.
func (d *Document) Clone() *Document {
	c := *d
	c.Nodes = slices.Clone(d.Nodes)
	c.Mentions = make([]Mention, len(d.Mentions))
	annotations := make([]Annotation, 0, len(d.Mentions))
	for i, m := range d.Mentions {
		annotations = append(annotations, m.Annotations...)
		c.Mentions[i] = Mention{m.Span, slices.Clip(annotations[len(annotations)-len(m.Annotations):])}
	}
	return &c
}

// Find returns the index of the mention with a span, or where it would stand.
func (d *Document) Find(s Span) (int, bool) {
	return slices.BinarySearchFunc(d.Mentions, s, func(m Mention, s Span) int { return m.Compare(s) })
}

// Add appends a mention. Settle puts it in order, and joins it with any other of its span.
func (d *Document) Add(s Span, annotations ...Annotation) {
	d.Mentions = append(d.Mentions, Mention{s, slices.Clone(annotations)})
}

// Node returns the kept node with a subject.
func (d *Document) Node(subject rdf.Term) (rdf.Node, bool) {
	i, ok := slices.BinarySearchFunc(d.Nodes, subject, func(n rdf.Node, t rdf.Term) int { return n.Subject.Compare(t) })
	if !ok {
		return rdf.Node{}, false
	}
	return d.Nodes[i], true
}

// Note returns what SetNote stored under a key, or "".
func (d *Document) Note(key string) string { return note(d.Context, key) }

// SetNote stores what NIF has no word for, as gild:<key>. "" removes it.
func (d *Document) SetNote(key, value string) { d.Context = withNote(d.Context, key, value) }

// Note returns what SetNote stored under a key, or "".
func (a Annotation) Note(key string) string { return note(a.Node, key) }

// SetNote stores what NIF has no word for, as gild:<key>. "" removes it.
func (a *Annotation) SetNote(key, value string) { a.Node = withNote(a.Node, key, value) }

func note(n rdf.Node, key string) string {
	for i := range n.Props {
		if p := &n.Props[i]; len(p.Predicate) == len(rdf.Gild)+len(key) && p.Predicate[len(rdf.Gild):] == key &&
			strings.HasPrefix(p.Predicate, rdf.Gild) {
			return p.Object.Value
		}
	}
	return ""
}

// isNote reports whether SetNote may have stored a prop. It comes after all that NIF has a word for.
func isNote(p rdf.Prop) bool { return strings.HasPrefix(p.Predicate, rdf.Gild) && p.Object.IsLiteral() }

func withNote(n rdf.Node, key, value string) rdf.Node {
	if value == "" {
		return n.With(rdf.Gild + key)
	}
	return n.With(rdf.Gild+key, rdf.String(value))
}

// Anchors returns the words that the source states for an annotation, which
// need not be those of the text. There may be none, or several.
func (a Annotation) Anchors() []string {
	var anchors []string
	for _, t := range a.Node.All(anchorOf) {
		anchors = append(anchors, t.Value)
	}
	return anchors
}

// SetAnchor states the words of a new annotation, for a reader whose format
// states them. Settle keeps them even if the text disagrees.
func (a *Annotation) SetAnchor(words string) { a.Node = a.Node.With(anchorOf, rdf.String(words)) }

// Restate has the next Settle write the annotation's anchor, offsets, context
// and IRI anew, as it does by itself when the span has changed.
func (a *Annotation) Restate() { a.stale = true }

// SetRefs replaces all that an annotation links to; with none it is unlinked.
func (a *Annotation) SetRefs(refs ...string) {
	a.Refs = slices.Clone(refs)
	a.Node = a.Node.With(identRef).With(annotationUnit)
}

package diff

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Triples is the statements that differ, beyond text and mentions, each on one line.
type Triples struct {
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// Empty reports whether none differ.
func (t Triples) Empty() bool { return len(t.Added)+len(t.Removed) == 0 }

// statement is a triple whose subject may be a description, such as "the document".
type statement struct {
	subject rdf.Term
	rdf.Prop
}

func (s statement) String() string {
	short := func(t rdf.Term) string {
		if t.IsIRI() && (rdf.Shorten(t.Value) != t.Value || !rdf.IsAbsolute(t.Value)) {
			return rdf.Shorten(t.Value)
		}
		return t.String()
	}
	return short(s.subject) + " " + short(rdf.IRI(s.Predicate)) + " " + short(s.Object)
}

// comparison holds the statements of two sides: 1 for the old, 2 for the new, 3 for both.
type comparison map[statement]int

func (c comparison) triples() Triples {
	var t Triples
	for s, sides := range c {
		switch sides {
		case 1:
			t.Removed = append(t.Removed, s.String())
		case 2:
			t.Added = append(t.Added, s.String())
		}
	}
	slices.Sort(t.Added)
	slices.Sort(t.Removed)
	return t
}

// graphs compares two sets of triples.
func graphs(before, after []rdf.Node) Triples {
	c := comparison{}
	for side, nodes := range [][]rdf.Node{before, after} {
		for _, n := range rdf.Canonical(nodes) {
			for _, p := range n.Props {
				c[statement{n.Subject, p}] |= 1 << side
			}
		}
	}
	return c.triples()
}

// namespaces is the folders of a document's old and new IRI. When a corpus
// moves to a new namespace its local nodes move too, and that is one change.
type namespaces struct{ from, to string }

func namespacesOf(before, after *corpus.Document) namespaces {
	return namespaces{folderOf(stem(before)), folderOf(stem(after))}
}

func (ns namespaces) move(iri string) string {
	if ns.from == ns.to || ns.from == "" || len(ns.to) > len(ns.from) && strings.HasPrefix(iri, ns.to) {
		return iri
	}
	if rest, ok := strings.CutPrefix(iri, ns.from); ok {
		return ns.to + rest
	}
	return iri
}

func (ns namespaces) equal(before, after []string) bool {
	return slices.EqualFunc(before, after, func(a, b string) bool { return ns.move(a) == ns.move(b) })
}

// documentTriples compares what the text and the mentions' spans, links, types and fields do not explain.
func documentTriples(d *Document, pairs []Change, fields facts.Comparison) Triples {
	before, ns, c := d.Old, namespacesOf(d.Old, d.New), comparison{}
	if len(d.Text) > 0 {
		before = before.Clone()
		before.ReplaceText(d.Text...)
	}
	term := func(t rdf.Term) rdf.Term {
		switch {
		case t == d.Old.Context.Subject || t == before.Context.Subject || t == d.New.Context.Subject:
			return rdf.IRI("the document")
		case t.IsIRI():
			return rdf.IRI(ns.move(t.Value))
		}
		return t
	}
	add := func(side int, subject rdf.Term, props []rdf.Prop, skip func(predicate string) bool) {
		for _, p := range props {
			if !fields.Explains(p) && (skip == nil || !skip(p.Predicate)) {
				c[statement{term(subject), rdf.Prop{Predicate: p.Predicate, Object: term(p.Object)}}] |= 1 << side
			}
		}
	}
	for side, doc := range []*corpus.Document{before, d.New} {
		add(side, doc.Context.Subject, doc.Context.Props, func(predicate string) bool {
			return len(d.Text) > 0 && isPlace(predicate)
		})
		for _, n := range doc.Nodes {
			add(side, n.Subject, n.Props, nil)
		}
	}
	for _, pair := range pairs {
		if pair.Old == nil || pair.New == nil || sameStatements(pair.Old, pair.New) {
			continue
		}
		moved := slices.Contains(pair.Kinds, Moved) || len(d.Text) > 0
		subject := rdf.IRI("the mention at " + pair.New.String())
		for side, m := range []*corpus.Mention{pair.Old, pair.New} {
			for _, a := range m.Annotations {
				add(side, subject, a.Node.Props, func(predicate string) bool { return moved && isPlace(predicate) })
				if len(pair.Kinds) == 0 {
					add(side, subject, unexplained(a, moved || d.Renamed), nil)
				}
			}
		}
	}
	return c.triples()
}

// unexplained returns what else may differ in an annotation whose meaning does not.
func unexplained(a corpus.Annotation, iriMayChange bool) []rdf.Prop {
	var props []rdf.Prop
	for _, ref := range a.Refs {
		props = append(props, rdf.Prop{Predicate: rdf.ITSRDF + "taIdentRef", Object: rdf.IRI(ref)})
	}
	for _, class := range a.Classes {
		props = append(props, rdf.Prop{Predicate: rdf.ITSRDF + "taClassRef", Object: rdf.IRI(class)})
	}
	if !iriMayChange {
		props = append(props, rdf.Prop{Predicate: "has the IRI", Object: a.Node.Subject})
	}
	return props
}

func isPlace(predicate string) bool {
	switch strings.TrimPrefix(predicate, rdf.NIF) {
	case "anchorOf", "beginIndex", "endIndex", "referenceContext", rdf.Gild + "tokens":
		return true
	}
	return false
}

func sameStatements(a, b *corpus.Mention) bool {
	return slices.EqualFunc(a.Annotations, b.Annotations, func(x, y corpus.Annotation) bool {
		return x.Node.Subject == y.Node.Subject && slices.Equal(x.Refs, y.Refs) && slices.Equal(x.Classes, y.Classes) &&
			slices.Equal(x.Node.Props, y.Node.Props)
	})
}

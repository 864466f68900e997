// Package rdf reads Turtle and N-Triples, and writes Turtle in a canonical form.
package rdf

import (
	"cmp"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Namespaces that every canonical file declares.
const (
	RDF    = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	RDFS   = "http://www.w3.org/2000/01/rdf-schema#"
	OWL    = "http://www.w3.org/2002/07/owl#"
	XSD    = "http://www.w3.org/2001/XMLSchema#"
	NIF    = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
	ITSRDF = "http://www.w3.org/2005/11/its/rdf#"
	DBR    = "http://dbpedia.org/resource/"
	WD     = "http://www.wikidata.org/entity/"
	// Gild holds what NIF has no word for.
	Gild = "urn:gild:"
)

// Type is the predicate that Turtle writes as "a".
const Type = RDF + "type"

// DefaultBase resolves relative IRIs in a file that names no base. The file's
// own location would give one corpus a fingerprint for each folder.
const DefaultBase = Gild + "id/"

const (
	blankType = "_"
	plainType = `"`
)

// Term is an IRI, a blank node or a literal. Equal terms are ==.
type Term struct {
	// Value is the IRI, the blank node's label or the literal's lexical form.
	Value string
	// Type is "" for an IRI and "_" for a blank node. For a literal it is `"`
	// (a plain string), "@" and a language, or the IRI of a datatype.
	Type string
}

// IRI returns the term for an IRI.
func IRI(iri string) Term { return Term{Value: iri} }

// Blank returns the blank node with a label.
func Blank(label string) Term { return Term{label, blankType} }

// String returns a plain string literal.
func String(s string) Term { return Term{s, plainType} }

// Typed returns a literal with a datatype. As in RDF 1.1, xsd:string gives a plain string.
func Typed(lexical, datatype string) Term {
	if datatype == XSD+"string" {
		return String(lexical)
	}
	return Term{lexical, datatype}
}

// IsIRI reports whether t is an IRI.
func (t Term) IsIRI() bool { return t.Type == "" }

// IsBlank reports whether t is a blank node.
func (t Term) IsBlank() bool { return t.Type == blankType }

// IsLiteral reports whether t is a literal.
func (t Term) IsLiteral() bool { return !t.IsIRI() && !t.IsBlank() }

// Compare orders terms: IRIs first, then by type and value.
func (t Term) Compare(o Term) int {
	if t.Type != o.Type {
		return strings.Compare(t.Type, o.Type)
	}
	return strings.Compare(t.Value, o.Value)
}

// String gives t as canonical Turtle writes it.
func (t Term) String() string { return string(appendTerm(nil, t)) }

// Append appends what String returns.
func (t Term) Append(out []byte) []byte { return appendTerm(out, t) }

// Prop is a predicate with one object.
type Prop struct {
	Predicate string
	Object    Term
}

// Triple is one statement, with the line on which its subject stands.
type Triple struct {
	Subject Term
	Prop
	Line int
}

// Node is a subject with what is said about it. Its Props are shared between
// copies, so they are replaced and never changed in place.
type Node struct {
	Subject Term
	Props   []Prop
	// Place is where the node was read, if it was.
	Place problem.Place
}

// First returns the first object of a predicate.
func (n Node) First(predicate string) (Term, bool) {
	for i := range n.Props {
		if n.Props[i].Predicate == predicate {
			return n.Props[i].Object, true
		}
	}
	return Term{}, false
}

// All returns the objects of a predicate.
func (n Node) All(predicate string) []Term {
	var objects []Term
	for i := range n.Props {
		if n.Props[i].Predicate == predicate {
			objects = append(objects, n.Props[i].Object)
		}
	}
	return objects
}

// With returns n with exactly these objects for a predicate; none removes it.
func (n Node) With(predicate string, objects ...Term) Node {
	props := make([]Prop, 0, len(n.Props)+len(objects))
	for _, p := range n.Props {
		if p.Predicate != predicate {
			props = append(props, p)
		}
	}
	for _, o := range objects {
		props = append(props, Prop{predicate, o})
	}
	n.Props = SortProps(props)
	return n
}

// predicateRank puts what a reader of a mention looks for at the start of its line.
func predicateRank(predicate string) int {
	switch predicate {
	case Type:
		return 0
	case NIF + "anchorOf":
		return 1
	case NIF + "beginIndex":
		return 2
	case NIF + "endIndex":
		return 3
	case ITSRDF + "taIdentRef":
		return 4
	case ITSRDF + "taClassRef":
		return 5
	case NIF + "isString":
		return 7
	}
	return 6
}

func compareProps(a, b Prop) int {
	if a.Predicate == b.Predicate {
		return a.Object.Compare(b.Object)
	}
	if c := cmp.Compare(predicateRank(a.Predicate), predicateRank(b.Predicate)); c != 0 {
		return c
	}
	return strings.Compare(a.Predicate, b.Predicate)
}

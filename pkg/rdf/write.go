package rdf

import (
	"slices"
	"strings"
)

// Header opens every canonical file. It is part of the stored form and never changes.
const Header = "@prefix nif: <" + NIF + "> .\n" +
	"@prefix itsrdf: <" + ITSRDF + "> .\n" +
	"@prefix xsd: <" + XSD + "> .\n" +
	"@prefix rdf: <" + RDF + "> .\n" +
	"@prefix rdfs: <" + RDFS + "> .\n" +
	"@prefix owl: <" + OWL + "> .\n" +
	"@prefix gild: <" + Gild + "> .\n" +
	"@prefix dbr: <" + DBR + "> .\n" +
	"@prefix wd: <" + WD + "> .\n\n"

// fixedPrefixes are those of Header. The last two are there for people who edit
// a file: the writer spells links out, so that a search for an IRI finds it.
var fixedPrefixes = [...][2]string{
	{"nif", NIF}, {"itsrdf", ITSRDF}, {"xsd", XSD}, {"rdf", RDF}, {"rdfs", RDFS}, {"owl", OWL}, {"gild", Gild},
	{"dbr", DBR}, {"wd", WD},
}

func fixedNamespace(prefix string) (string, bool) {
	for _, p := range fixedPrefixes {
		if p[0] == prefix {
			return p[1], true
		}
	}
	return "", false
}

// Append writes nodes in their order, one line each, with no header. No two may
// have one subject. A blank node that one triple refers to is written inside
// that triple; the others get scope before their labels, which must be those
// of Canonical.
func Append(out []byte, nodes []Node, scope string) []byte {
	w := writer{out: out, scope: scope}
	if HasBlanks(nodes) {
		w.plan(nodes)
	}
	for i := range nodes {
		n := &nodes[i]
		if len(n.Props) == 0 || n.Subject.IsBlank() && w.isInline(n.Subject) {
			continue
		}
		if n.Subject.IsBlank() && w.uses[n.Subject] == 0 {
			w.out = append(w.out, "[]"...)
		} else {
			w.term(n.Subject)
		}
		w.props(n.Props)
		w.out = append(w.out, " .\n"...)
	}
	return w.out
}

type writer struct {
	out    []byte
	scope  string
	uses   map[Term]int
	inline map[Term][]Prop
}

func (w *writer) isInline(t Term) bool {
	_, inline := w.inline[t]
	return inline
}

// maxInlineDepth keeps a long list within what parsers, ours too, will nest.
const maxInlineDepth = 16

// plan decides which blank nodes are written inline: those that hang, by their
// only use, from a node that has a line of its own.
func (w *writer) plan(nodes []Node) {
	w.uses, w.inline = map[Term]int{}, map[Term][]Prop{}
	props := map[Term][]Prop{}
	for _, n := range nodes {
		if n.Subject.IsBlank() {
			props[n.Subject] = n.Props
		}
		for _, p := range n.Props {
			if p.Object.IsBlank() {
				w.uses[p.Object]++
			}
		}
	}
	var descend func(from []Prop, depth int)
	descend = func(from []Prop, depth int) {
		for _, p := range from {
			if w.uses[p.Object] == 1 && depth < maxInlineDepth {
				w.inline[p.Object] = props[p.Object]
				descend(props[p.Object], depth+1)
			}
		}
	}
	for _, n := range nodes {
		if w.uses[n.Subject] != 1 {
			descend(n.Props, 0)
		}
	}
}

func (w *writer) props(props []Prop) {
	if !propsSorted(props) {
		props = SortProps(slices.Clone(props))
	}
	for i := range props {
		p := &props[i]
		switch {
		case i > 0 && p.Predicate == props[i-1].Predicate:
			w.out = append(w.out, ", "...)
			w.term(p.Object)
			continue
		case i > 0:
			w.out = append(w.out, " ;"...)
		}
		if p.Predicate == Type {
			w.out = append(w.out, " a "...)
		} else {
			w.out = append(appendIRI(append(w.out, ' '), p.Predicate), ' ')
		}
		w.term(p.Object)
	}
}

func (w *writer) term(t Term) {
	if !t.IsBlank() {
		w.out = appendTerm(w.out, t)
	} else if props, ok := w.inline[t]; ok {
		w.out = append(w.out, '[')
		w.props(props)
		w.out = append(w.out, " ]"...)
	} else {
		w.out = appendTerm(w.out, Blank(w.scope+t.Value))
	}
}

func appendTerm(out []byte, t Term) []byte {
	switch {
	case t.IsIRI():
		return appendIRI(out, t.Value)
	case t.IsBlank():
		return append(append(out, "_:"...), t.Value...)
	case t.Type == XSD+"boolean" && (t.Value == "true" || t.Value == "false"):
		return append(out, t.Value...)
	}
	out = appendString(out, t.Value)
	switch {
	case t.Type == plainType:
		return out
	case t.Type == XSD+"nonNegativeInteger":
		return append(out, "^^xsd:nonNegativeInteger"...)
	case t.Type[0] == '@':
		return append(out, t.Type...)
	}
	return appendIRI(append(out, "^^"...), t.Type)
}

func appendIRI(out []byte, iri string) []byte {
	if name := commonAbbreviation(iri); name != "" {
		return append(out, name...)
	}
	for i := range len(fixedPrefixes) - 2 {
		p := &fixedPrefixes[i]
		if n := len(p[1]); n < len(iri) && iri[n-1] == p[1][n-1] && iri[:n] == p[1] && isSimpleName(iri[n:]) {
			return append(append(append(out, p[0]...), ':'), iri[n:]...)
		}
	}
	out = append(out, '<')
	for {
		n := plainIRIPrefix(iri)
		out = append(out, iri[:n]...)
		if n == len(iri) {
			return append(out, '>')
		}
		if iri[n] == ' ' {
			out = append(out, ' ')
		} else {
			out = appendEscape(out, iri[n])
		}
		iri = iri[n+1:]
	}
}

// commonAbbreviation is a short cut for the names on every line.
func commonAbbreviation(iri string) string {
	switch iri {
	case NIF + "anchorOf":
		return "nif:anchorOf"
	case NIF + "beginIndex":
		return "nif:beginIndex"
	case NIF + "endIndex":
		return "nif:endIndex"
	case NIF + "referenceContext":
		return "nif:referenceContext"
	case NIF + "Phrase":
		return "nif:Phrase"
	case NIF + "OffsetBasedString":
		return "nif:OffsetBasedString"
	case ITSRDF + "taIdentRef":
		return "itsrdf:taIdentRef"
	case ITSRDF + "taClassRef":
		return "itsrdf:taClassRef"
	}
	return ""
}

func isSimpleName(s string) bool {
	for i := 0; i < len(s); i++ {
		if !isLetter(s[i]) && (i == 0 || !isDigit(s[i])) {
			return false
		}
	}
	return s != ""
}

func appendEscape(out []byte, c byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
}

func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	run := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' && c != 0x7F {
			continue
		}
		out, run = append(out, s[run:i]...), i+1
		if j := strings.IndexByte("\"\\\n\r\t", c); j >= 0 {
			out = append(out, '\\', `"\nrt`[j])
		} else {
			out = appendEscape(out, c)
		}
	}
	return append(append(out, s[run:]...), '"')
}

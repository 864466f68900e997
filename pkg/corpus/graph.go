package corpus

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

const (
	isString         = rdf.NIF + "isString"
	anchorOf         = rdf.NIF + "anchorOf"
	beginIndex       = rdf.NIF + "beginIndex"
	endIndex         = rdf.NIF + "endIndex"
	referenceContext = rdf.NIF + "referenceContext"
	annotationUnit   = rdf.NIF + "annotationUnit"
	entityOccurrence = rdf.NIF + "EntityOccurrence"
	identRef         = rdf.ITSRDF + "taIdentRef"
	classRef         = rdf.ITSRDF + "taClassRef"
	corefFlag        = rdf.Gild + "coreference"
	nonEntityFlag    = rdf.Gild + "nonEntity"
	textless         = rdf.Gild + "DocumentWithoutText"
)

var yes = rdf.Typed("true", rdf.XSD+"boolean")

func index(n int) rdf.Term { return rdf.Typed(numeral(n), rdf.XSD+"nonNegativeInteger") }

// MarksDocument reports whether a prop makes its subject a document.
func MarksDocument(p rdf.Prop) bool {
	return p.Predicate == isString && p.Object.IsLiteral() || p.Predicate == rdf.Type && p.Object == rdf.IRI(textless)
}

// FromGraph makes the document with a context from its share of a graph: one
// node for each subject, with sorted props. It takes the nodes over. Nothing is
// dropped or judged, and Graph gives the same triples back.
func FromGraph(name Name, context rdf.Term, nodes []rdf.Node) *Document {
	if canonical := rdf.Canonical(nodes); context.IsBlank() {
		if i := slices.IndexFunc(nodes, func(n rdf.Node) bool { return n.Subject == context }); i >= 0 {
			context, nodes = canonical[i].Subject, canonical
		}
	} else {
		nodes = canonical
	}
	d := &Document{Name: name, NoText: true, Context: rdf.Node{Subject: context}}
	if i := slices.IndexFunc(nodes, func(n rdf.Node) bool { return n.Subject == context }); i >= 0 {
		nodes[i] = d.takeContext(nodes[i])
	}
	annotations := make([]Annotation, 0, len(nodes))
	d.Mentions = make([]Mention, 0, len(nodes))
	for _, n := range nodes {
		if span, ok := d.mentionSpan(n); ok {
			annotations = append(annotations, annotationOf(n, span))
			d.Mentions = append(d.Mentions, Mention{span, slices.Clip(annotations[len(annotations)-1:])})
		} else if n.Subject != context {
			d.Nodes = append(d.Nodes, n)
		}
	}
	rdf.SortNodes(d.Nodes)
	d.SortMentions()
	return d
}

// takeContext sets d's context and text. A mention of the whole text may have
// the context's IRI; what makes it a mention is returned.
func (d *Document) takeContext(n rdf.Node) rdf.Node {
	d.Context = n
	if i := slices.IndexFunc(n.Props, func(p rdf.Prop) bool {
		return p.Predicate == isString && p.Object.IsLiteral()
	}); i >= 0 {
		d.NoText, d.Text, d.textType = false, text.New(n.Props[i].Object.Value), n.Props[i].Object.Type
		d.Context.Props = slices.Delete(slices.Clone(n.Props), i, i+1)
	}
	mention := rdf.Node{Subject: n.Subject, Place: n.Place}
	if !slices.ContainsFunc(n.Props, func(p rdf.Prop) bool { return p.Predicate == identRef || p.Predicate == classRef }) {
		return mention
	}
	if _, ok := StatedSpan(n, d.Text); ok {
		for _, predicate := range []string{anchorOf, identRef, classRef, referenceContext, corefFlag, nonEntityFlag} {
			mention, d.Context = mention.With(predicate, n.All(predicate)...), d.Context.With(predicate)
		}
		mention = mention.With(beginIndex, n.All(beginIndex)...).With(endIndex, n.All(endIndex)...)
	}
	return mention
}

// IsMention reports whether a node that marks a span marks a mention, and not
// a word, a sentence or another part of the text's structure.
func IsMention(n rdf.Node) bool {
	structural, anchored := false, false
	for i := range n.Props {
		switch p := &n.Props[i]; p.Predicate {
		case identRef, classRef, annotationUnit, corefFlag, nonEntityFlag:
			return true
		case anchorOf, referenceContext:
			anchored = true
		case rdf.NIF + "oliaLink", rdf.NIF + "oliaCategory", rdf.NIF + "posTag":
			structural = true
		case rdf.Type:
			switch strings.TrimPrefix(p.Object.Value, rdf.NIF) {
			case "EntityOccurrence":
				return true
			case "Word", "Sentence", "Paragraph", "Title", "Section", "Structure":
				structural = true
			}
		}
	}
	return anchored && !structural
}

func (d *Document) mentionSpan(n rdf.Node) (Span, bool) {
	if !IsMention(n) {
		return Span{}, false
	}
	return StatedSpan(n, d.Text)
}

// StatedSpan returns the offsets that a node states, in triples or else in its
// IRI. Of several, it takes the first pair that finds an anchor in the text.
func StatedSpan(n rdf.Node, t text.Text) (Span, bool) {
	var beginBuffer, endBuffer [2]int
	begins, ends := beginBuffer[:0], endBuffer[:0]
	for i := range n.Props {
		if p := &n.Props[i]; p.Predicate == beginIndex {
			begins = appendIndex(begins, p.Object)
		} else if p.Predicate == endIndex {
			ends = appendIndex(ends, p.Object)
		}
	}
	if len(begins) == 0 || len(ends) == 0 {
		f := ParseFragment(n.Subject.Value)
		if !f.HasOffsets || f.Span.End < 0 {
			return Span{}, false
		}
		begins, ends = append(begins, f.Span.Begin)[:1], append(ends, f.Span.End)[:1]
	}
	if len(begins)+len(ends) > 2 {
		anchors := n.All(anchorOf)
		for _, begin := range begins {
			for _, end := range ends {
				s := Span{Begin: begin, End: end}
				if slices.ContainsFunc(anchors, func(a rdf.Term) bool { return a.Value == t.Slice(s) }) {
					return s, true
				}
			}
		}
	}
	return Span{Begin: begins[0], End: ends[0]}, true
}

func appendIndex(list []int, t rdf.Term) []int {
	if n, ok := parseIndex(strings.TrimSpace(t.Value)); ok {
		return append(list, n)
	}
	return list
}

// annotationOf moves the props that the model has fields for out of n, in place.
func annotationOf(n rdf.Node, span Span) Annotation {
	a := Annotation{Node: n, stated: span}
	kept := n.Props[:0]
	for _, p := range n.Props {
		switch {
		case p.Predicate == identRef && !p.Object.IsLiteral():
			a.Refs = append(a.Refs, termRef(p.Object, bareIDs))
		case p.Predicate == classRef && p.Object.IsIRI():
			a.Classes = append(a.Classes, termRef(p.Object, bareTypes))
		case p.Predicate == corefFlag && p.Object == yes:
			a.Coref = true
		case p.Predicate == nonEntityFlag && p.Object == yes:
			a.NonEntity = true
		default:
			kept = append(kept, p)
		}
	}
	a.Node.Props, a.Refs, a.Classes = slices.Clip(kept), slices.Clip(a.Refs), slices.Clip(a.Classes)
	return a
}

// appendProps appends all of a's props to buffer, sorted.
func (a *Annotation) appendProps(buffer []rdf.Prop) []rdf.Prop {
	start, rest := len(buffer), a.Node.Props
	for len(rest) > 0 && (rest[0].Predicate == rdf.Type || rest[0].Predicate == anchorOf ||
		rest[0].Predicate == beginIndex || rest[0].Predicate == endIndex) {
		buffer, rest = append(buffer, rest[0]), rest[1:]
	}
	for _, ref := range a.Refs {
		buffer = append(buffer, rdf.Prop{Predicate: identRef, Object: refTerm(ref, bareIDs)})
	}
	for _, class := range a.Classes {
		buffer = append(buffer, rdf.Prop{Predicate: classRef, Object: refTerm(class, bareTypes)})
	}
	buffer = append(buffer, rest...)
	if len(a.Refs) < 2 && len(a.Classes) < 2 && len(rest) == 1 && rest[0].Predicate == referenceContext && !a.Coref &&
		!a.NonEntity {
		return buffer // the usual annotation is in order as it is
	}
	if a.Coref {
		buffer = append(buffer, rdf.Prop{Predicate: corefFlag, Object: yes})
	}
	if a.NonEntity {
		buffer = append(buffer, rdf.Prop{Predicate: nonEntityFlag, Object: yes})
	}
	return buffer[:start+len(rdf.SortProps(buffer[start:]))]
}

// Graph returns d's triples in canonical order: the context, the mentions by
// span, then the other subjects.
func (d *Document) Graph() []rdf.Node {
	d = d.whole()
	nodes, size := append(make([]rdf.Node, 0, 1+len(d.Mentions)+len(d.Nodes)), d.wholeContext()), 0
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			size += len(m.Annotations[i].Node.Props) + len(m.Annotations[i].Refs) + len(m.Annotations[i].Classes)
		}
	}
	props := make([]rdf.Prop, 0, size)
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			if a, start := &m.Annotations[i], len(props); a.Node.Subject != d.Context.Subject {
				props = a.appendProps(props)
				nodes = append(nodes, rdf.Node{Subject: a.Node.Subject, Props: slices.Clip(props[start:]),
					Place: a.Node.Place})
			}
		}
	}
	return append(nodes, d.Nodes...)
}

// whole returns d if it is settled, and else a settled copy.
func (d *Document) whole() *Document {
	if !d.settled() {
		d = d.Clone()
		d.Settle()
	}
	return d
}

// wholeContext returns the context with its text, and with what a mention that has its IRI says.
func (d *Document) wholeContext() rdf.Node {
	n := d.Context
	if !d.NoText {
		content := rdf.Prop{Predicate: isString, Object: rdf.Term{Value: d.Text.String(), Type: d.textType}}
		n.Props = rdf.SortProps(append(slices.Clip(n.Props), content))
	} else if len(d.Mentions) == 0 { // no other triple would name the document
		n = n.With(rdf.Type, append(n.All(rdf.Type), rdf.IRI(textless))...)
	}
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			if a := &m.Annotations[i]; a.Node.Subject == n.Subject {
				n.Props = rdf.SortProps(slices.Concat(n.Props, a.appendProps(nil)))
			}
		}
	}
	return n
}

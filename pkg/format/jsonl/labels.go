package jsonl

import (
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Label is an annotation with what an ELEVANT benchmark says about scoring it.
type Label struct {
	corpus.Span
	Annotation corpus.Annotation
	// Entity is "entity_id" as it was read: an item, <NIL>, <NO_MAPPING>, DATETIME or QUANTITY. It does not follow a later edit.
	Entity string
	// Optional is the member "optional", and Descriptive the member "desc".
	Optional, Descriptive bool
	// Parent is the index of the label to which this one is part of an alternative, or -1.
	Parent int
	// Children are the indexes of the labels that together may stand for this one.
	Children []int
}

// Labels returns one Label for each annotation of any document, in span order.
func Labels(d *corpus.Document) []Label {
	var labels []Label
	var parents []string
	byID := map[string]int{}
	for _, m := range d.Mentions {
		for _, a := range m.Annotations {
			o := objectOf(a.Note(elevantNote))
			if id := o.get("id"); id != "" && id != "null" {
				byID[id] = len(labels)
			}
			parents = append(parents, o.get("parent"))
			labels = append(labels, Label{m.Span, a, unquote(o.get("entity_id")), o.get("optional") == "true", o.get("desc") == "true", -1, nil})
		}
	}
	for i, id := range parents {
		parent, ok := byID[id]
		for above := parent; ok && above >= 0; above = labels[above].Parent {
			ok = above != i // no label is its own ancestor
		}
		if ok {
			labels[i].Parent, labels[parent].Children = parent, append(labels[parent].Children, i)
		}
	}
	return labels
}

// evaluated is the class of the node that holds the evaluation span. As a part
// of the text's structure, it moves when the text is edited.
var evaluated = rdf.IRI(rdf.Gild + "EvaluationSpan")

// EvaluationSpan returns the part of a document in which mentions are scored,
// and whether that is other than the whole text.
func EvaluationSpan(d *corpus.Document) (corpus.Span, bool) {
	for _, n := range d.Nodes {
		for _, class := range n.All(rdf.Type) {
			if class == evaluated {
				return corpus.StatedSpan(n, d.Text)
			}
		}
	}
	return corpus.Span{End: d.Text.Len()}, false
}

func setEvaluationSpan(d *corpus.Document, s corpus.Span) {
	if s == (corpus.Span{End: d.Text.Len()}) {
		return
	}
	index := func(n int) rdf.Term { return rdf.Typed(strconv.Itoa(n), rdf.XSD+"nonNegativeInteger") }
	d.Nodes = append(d.Nodes, rdf.Node{Subject: rdf.IRI(d.IRI() + "#evaluated")}.
		With(rdf.Type, evaluated, rdf.IRI(rdf.NIF+"Structure")).With(rdf.NIF+"referenceContext", d.Context.Subject).
		With(rdf.NIF+"beginIndex", index(s.Begin)).With(rdf.NIF+"endIndex", index(s.End)))
}

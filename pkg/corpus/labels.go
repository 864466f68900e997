package corpus

import (
	"encoding/json"
	"iter"
	"slices"

	"github.com/gild-corpus/gild/pkg/rdf"
)

// Label is an annotation with what a benchmark says about scoring it.
type Label struct {
	Span
	Annotation Annotation
	// Entity is ELEVANT's "entity_id" as it was read: an item, <NIL>, <NO_MAPPING>, DATETIME or QUANTITY.
	// It does not follow a later edit.
	Entity string
	// Optional and Descriptive labels cost nothing if they are missed.
	Optional, Descriptive bool
	// Parent is the index of the label to which this one is part of an alternative, or -1.
	Parent int
	// Children are the indexes of the labels that together may stand for this one.
	Children []int
}

// LabelNote is the literal in which format 1 keeps that: a JSON object with ELEVANT's members.
const LabelNote = "elevant"

// Labels yields one Label for each annotation, in span order.
func (d *Document) Labels() iter.Seq[Label] {
	for _, a := range d.Anchored() {
		if a.Note(LabelNote) != "" {
			return slices.Values(d.statedLabels())
		}
	}
	return func(yield func(Label) bool) {
		for at, a := range d.Anchored() {
			if !yield(Label{Span: at.Span, Annotation: *a, Parent: -1}) {
				return
			}
		}
	}
}

func (d *Document) statedLabels() []Label {
	var labels []Label
	var parents []string
	byID := map[string]int{}
	for at, a := range d.Anchored() {
		var stated struct {
			ID, Parent     json.RawMessage
			Entity         string `json:"entity_id"`
			Optional, Desc bool
		}
		_ = json.Unmarshal([]byte(a.Note(LabelNote)), &stated) // what is absent or of another type says nothing
		if id := string(stated.ID); id != "" && id != "null" {
			byID[id] = len(labels)
		}
		parents = append(parents, string(stated.Parent))
		labels = append(labels, Label{at.Span, *a, stated.Entity, stated.Optional, stated.Desc, -1, nil})
	}
	for i, id := range parents {
		parent, ok := byID[id]
		for above := parent; ok && above >= 0; above = labels[above].Parent {
			ok = above != i // no label is its own ancestor
		}
		if ok {
			labels[i].Parent = parent
			labels[parent].Children = append(labels[parent].Children, i)
		}
	}
	return labels
}

// evaluated is the class of the node that holds the evaluation span. As a part
// of the text's structure, it moves when the text is edited.
var evaluated = rdf.IRI(rdf.Gild + "EvaluationSpan")

// EvaluationSpan returns the part of the text that is annotated and scored, and whether the document states one.
func (d *Document) EvaluationSpan() (Span, bool) {
	for _, n := range d.Nodes {
		if slices.Contains(n.All(rdf.Type), evaluated) {
			return StatedSpan(n, d.Text)
		}
	}
	return Span{End: d.Text.Len()}, false
}

// SetEvaluationSpan says that only a part of a new document's text is annotated.
func (d *Document) SetEvaluationSpan(s Span) {
	if s == (Span{End: d.Text.Len()}) {
		return
	}
	d.Nodes = append(d.Nodes, rdf.Node{Subject: rdf.IRI(d.IRI() + "#evaluated")}.
		With(rdf.Type, evaluated, rdf.IRI(rdf.NIF+"Structure")).With(referenceContext, d.Context.Subject).
		With(beginIndex, index(s.Begin)).With(endIndex, index(s.End)))
}

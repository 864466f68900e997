package corpus_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gild-corpus/gild/fixtures/randomdoc"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// The stored form is rdf.Append's, and no short cut may write anything else.
func TestAppendGraphWritesWhatTheWriterDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	predicates := []string{rdf.Type, rdf.NIF + "anchorOf", rdf.NIF + "beginIndex", rdf.NIF + "endIndex", rdf.NIF + "referenceContext", rdf.ITSRDF + "taIdentRef", rdf.Gild + "note"}
	objects := []rdf.Term{rdf.IRI(rdf.NIF + "String"), rdf.IRI("a:b c"), rdf.String("7\n"), rdf.Typed("true", rdf.XSD+"boolean"), {Value: "x", Type: "@de"}, rdf.Blank("b")}
	refs := []string{"", "Q1", "Q10", "Q2", "q", "@", "a b", "a:b", "_:b", rdf.NIF + "Word", rdf.Gild + "id/Q1", rdf.Gild + "type/Q2"}
	some := func() (picked []string) {
		for range r.IntN(3) {
			picked = append(picked, refs[r.IntN(len(refs))])
		}
		return picked
	}
	written := 0
	for range 5000 {
		d := randomdoc.New(r, "1").Clone()
		for _, m := range d.Mentions {
			switch a, predicate := &m.Annotations[0], predicates[r.IntN(len(predicates))]; r.IntN(8) {
			case 0:
				a.Node = a.Node.With(predicate)
			case 1:
				a.Node = a.Node.With(predicate, objects[r.IntN(len(objects))])
			case 2:
				a.Node = a.Node.With(predicate, append(a.Node.All(predicate), objects[r.IntN(len(objects))])...)
			case 3:
				a.Node.Props = slices.Clone(a.Node.Props)
				slices.Reverse(a.Node.Props[:2])
			case 4, 5:
				a.Refs, a.Classes = some(), some()
			}
		}
		got, ok := d.AppendGraph([]byte("head"))
		want := "head"
		if graph := d.Graph(); !rdf.HasBlanks(graph) {
			want, written = string(rdf.Append([]byte(want), graph, "")), written+1
		}
		if string(got) != want || ok != (want != "head") {
			t.Fatalf("got %v and\n%s\nwant\n%s", ok, got, want)
		}
	}
	if written < 2500 {
		t.Errorf("only %d documents had no blank nodes", written)
	}
}

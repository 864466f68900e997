package corpus

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestManyAnnotationsOfOneSpanGetTheirOwnIRIs(t *testing.T) {
	for _, iri := range []string{mintedDocuments + "1", "http://example.org/1#char=0,4"} {
		d := New(Name{DefaultSplit, "1"}, "Rome")
		d.Context.Subject.Value = iri
		for range 30_000 {
			d.Add(Span{End: 4}, Annotation{Refs: []string{"Q220"}})
		}
		d.Settle()
		subjects := map[string]bool{iri: true}
		for _, a := range d.Mentions[0].Annotations {
			subjects[a.Node.Subject.Value] = true
		}
		if len(d.Mentions) != 1 || len(subjects) != 30_001 {
			t.Errorf("%s: %d mentions, %d IRIs", iri, len(d.Mentions), len(subjects))
		}
	}
}

// A document's stored bytes may not depend on which way Settle takes.
func TestFreshDocumentsSettleAsEditedOnesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		name := Name{DefaultSplit, []string{"7", "a#b", "x y", "char=1,2", ""}[r.IntN(5)]}
		d := NewWithoutText(name)
		if r.IntN(2) == 0 {
			d = New(name, strings.Repeat("Köln ", 30))
		}
		for range r.IntN(30) {
			a := Annotation{Refs: []string{"Q1", "Q2"}[:r.IntN(3)], Coref: r.IntN(9) == 0}
			switch r.IntN(6) {
			case 0:
				a.SetAnchor("Bonn")
			case 1:
				a.SetNote("order", "3")
			}
			d.Add(Span{Begin: 60 * r.IntN(3), End: 9000 * r.IntN(3)}, a)
		}
		if !d.isFresh() {
			t.Fatalf("%s does not count as fresh", d.IRI())
		}
		want := d.Clone()
		want.SortMentions()
		want.settleEdited()
		want.SortMentions()
		d.Settle()
		if len(d.Mentions) > 0 && !reflect.DeepEqual(d.Mentions, want.Mentions) {
			t.Fatalf("got  %v\nwant %v", d.Mentions, want.Mentions)
		}
	}
}

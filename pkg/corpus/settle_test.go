package corpus

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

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
		if d.Settle(); len(d.Mentions) > 0 && !reflect.DeepEqual(d.Mentions, want.Mentions) {
			t.Fatalf("got  %v\nwant %v", d.Mentions, want.Mentions)
		}
	}
}

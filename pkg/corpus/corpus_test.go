package corpus_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

func span(begin, end int) corpus.Span { return corpus.Span{Begin: begin, End: end} }

func decode(t *testing.T, data []byte) *corpus.Document {
	t.Helper()
	warnings := new(problem.Warnings)
	d, err := nif.Decode(corpus.Name{Split: "all", ID: "1"}, "1.ttl", data, warnings)
	if err := errors.Join(err, warnings.Refusal()); err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	return d
}

func TestIDs(t *testing.T) {
	for iri, want := range map[string]string{
		"http://x.org/N3/77#char=0,2444":                 "77",
		"http://x.org/a.tsv/CEL01#char=0,":               "CEL01",
		"http://x.org/a.tsv_sentence0#0,80":              "a.tsv_sentence0",
		"http://x.org/p.html?_r=1&hp#sentence=3":         "p.html-sentence=3",
		"http://x.org/l.php?i=http://y/a.xml#offset_0_9": "a.xml",
		"http://x.org/corpus#doc7":                       "doc7",
		"urn:corpus:12":                                  "12",
		"http://x.org/#char=0,140":                       "",
		corpus.New(corpus.Name{ID: "a/b c#1"}, "").IRI(): "a/b c#1",
	} {
		if got := corpus.IDOf(iri); got != want {
			t.Errorf("%s has the id %q, want %q", iri, got, want)
		}
	}
	ids := corpus.IDsOf([]string{"http://a/1", "http://b/1", "http://b/2", "http://c/"})
	if ids[0] == ids[1] || !strings.HasPrefix(ids[0], "1-") || ids[2] != "2" || !strings.HasPrefix(ids[3], "doc-") {
		t.Errorf("got %q", ids)
	}
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"1", "02", "2", "10", "a", "a-2", "a-10", "a1", "b"}
	for i, a := range want {
		for j, b := range want {
			if got := corpus.CompareIDs(a, b); (got < 0) != (i < j) || (got == 0) != (i == j) {
				t.Errorf("CompareIDs(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestSpellingsOfOneEntity(t *testing.T) {
	groups := [][]string{
		{"http://dbpedia.org/resource/Zürich_(canton)", "https://dbpedia.org/page/Z%C3%BCrich_%28canton%29", "https://en.wikipedia.org/wiki/Zürich (canton)#History"},
		{"http://de.dbpedia.org/resource/Zürich_(canton)", "https://de.wikipedia.org/wiki/Z%C3%BCrich_(canton)"},
		{"http://www.wikidata.org/entity/Q42", "https://www.wikidata.org/wiki/Q42", "Q42"},
		{"http://dbpedia.org/resource/AC/DC", "https://en.wikipedia.org/wiki/AC%2FDC"},
		{"http://dbpedia.org/resource/C++"}, {"http://dbpedia.org/resource/C__"},
		{"http://example.org/a%20b", "https://example.org/a b"},
	}
	for i, group := range groups {
		for j, other := range groups {
			for _, link := range group {
				if same := corpus.EntityKey(link) == corpus.EntityKey(other[0]); same != (i == j) {
					t.Errorf("%s and %s: same=%v", link, other[0], same)
				}
			}
		}
	}
}

func TestLocalNodes(t *testing.T) {
	d := decode(t, []byte(rdf.Header+`<http://x.org/s1> nif:isString "a b c d" .
		<http://x.org/s1#char=0,1> nif:referenceContext <http://x.org/s1> ; itsrdf:taIdentRef <http://x.org/A> .
		<http://x.org/s1#char=2,3> nif:referenceContext <http://x.org/s1> ; itsrdf:taIdentRef <http://x.org/B> .
		<http://x.org/s1#char=4,5> nif:referenceContext <http://x.org/s1> ; itsrdf:taIdentRef <http://geo.org/C> .
		<http://x.org/s1#char=6,7> nif:referenceContext <http://x.org/s1> ; itsrdf:taIdentRef <http://x.org/D> .
		<http://x.org/A> a owl:Individual, <x:Place> ; owl:sameAs dbr:A .
		<http://x.org/B> a owl:Individual . <http://geo.org/C> rdfs:label "c" .`))
	var got []string
	for _, m := range d.Mentions {
		got = append(got, fmt.Sprint(d.View(m).Target(), d.View(m).Types))
	}
	if want := []string{"dbr:A[x:Place]", "NIL[]", "http://geo.org/C[]", "NIL[]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMovedMentionKeepsItsOtherTriples(t *testing.T) {
	before := decode(t, []byte(rdf.Header+`<x:/1#offset_0_9> nif:isString "Rome, Ulm"@en .
		<x:/1#offset_0_4> nif:referenceContext <x:/1#offset_0_9> ; nif:anchorOf "Rome"@en ; nif:beginIndex 0 ; nif:endIndex 4 ; itsrdf:taConfidence 0.5 .
		<x:note> <x:about> <x:/1#offset_0_4> .`))
	original, d := nif.Encode(before), before.Clone()
	d.Mentions[0].Span = span(0, 5)
	d.Settle()
	for _, want := range []string{`<x:/1#offset_0_5> nif:anchorOf "Rome,"@en`, `nif:endIndex "5"^^xsd:integer`, "taConfidence", "<x:about> <x:/1#offset_0_5>"} {
		if !strings.Contains(string(nif.Encode(d)), want) {
			t.Errorf("no %s in\n%s", want, nif.Encode(d))
		}
	}
	if !slices.Equal(original, nif.Encode(before)) {
		t.Error("changing a clone changed the original")
	}
}

func TestTextEditsCarryMentionsAndTokens(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		d := corpus.New(corpus.Name{Split: "all", ID: "1"}, "Über 😀 den Fluss nach Zürich und Ulm")
		tokens := d.Text.Tokens(text.Whitespace)
		d.SetLayout(corpus.Layout{tokens[:3], tokens[3:]})
		for _, token := range tokens {
			d.Add(token, corpus.Annotation{Refs: []string{d.Words(token)}})
		}
		d.Settle()
		begin := random.IntN(d.Text.Len())
		edit := corpus.TextEdit{Span: span(begin, begin+random.IntN(min(8, d.Text.Len()-begin))), With: []string{"", "é", " a b "}[random.IntN(3)]}
		edited := d.Clone()
		removed := edited.ReplaceText(edit)
		edited = decode(t, nif.Encode(edited))
		for _, m := range d.Mentions {
			if untouched := m.End <= edit.Begin || m.Begin >= edit.End; untouched && edited.Words(d.Text.Edited([]corpus.TextEdit{edit}).Range(m.Span)) != d.Words(m.Span) {
				t.Fatalf("%+v changes the words of %s", edit, m.Span)
			}
		}
		annotations, joined := len(removed), ""
		for _, m := range edited.Mentions {
			annotations += len(m.Annotations)
		}
		for _, token := range edited.Tokens(text.Unicode) {
			joined += edited.Words(token)
		}
		if annotations != len(tokens) || joined != strings.ReplaceAll(edited.Text.String(), " ", "") {
			t.Fatalf("%+v leaves %d annotations and the tokens %q", edit, annotations, joined)
		}
	}
}

func TestMapKeepsOrderAndStopsAtTheFirstError(t *testing.T) {
	items, failure := make([]int, 1000), errors.New("no")
	for i := range items {
		items[i] = i
	}
	var got []int
	err := corpus.Map(t.Context(), items, func(i int) (int, error) {
		if i >= 700 {
			return 0, fmt.Errorf("%d: %w", i, failure)
		}
		return i, nil
	}, func(i int) error {
		got = append(got, i)
		return nil
	})
	if !slices.Equal(got, items[:700]) || err.Error() != "700: no" {
		t.Errorf("%d results, and %v", len(got), err)
	}
}

func ExampleDocument_ReplaceText() {
	d := corpus.New(corpus.Name{Split: "all", ID: "1"}, "A trian to Zürich")
	d.Add(corpus.Span{Begin: 11, End: 17}, corpus.Annotation{Refs: []string{rdf.Expand("wd:Q72")}})
	d.Settle()
	d.ReplaceText(corpus.TextEdit{Span: corpus.Span{Begin: 2, End: 7}, With: "night train"})
	v := d.View(d.Mentions[0])
	fmt.Println(d.Text, "|", v.Span, v.Text, v.Target())
	// Output: A night train to Zürich | 17-23 Zürich wd:Q72
}

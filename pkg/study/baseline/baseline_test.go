package baseline_test

import (
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/study/baseline"
	"github.com/gild-corpus/gild/pkg/text"
)

func TestLinker(t *testing.T) {
	d := corpus.New(corpus.Name{ID: "1"}, strings.Repeat("of the ", 20)+"Syria Paris Paris Paris Smith")
	for i, link := range []string{"Q1", "Q2", "Q3", "Q3", "NIL"} {
		d.Add(corpus.Span{Begin: 140 + 6*i, End: 145 + 6*i}, corpus.Annotation{Refs: []string{link}})
	}
	d.Settle()
	documents := []*corpus.Document{d}
	linker := baseline.TrainLinker(baseline.Prepare(documents, text.Unicode), documents)
	for name, want := range map[string][2]string{
		"SYRIA": {"Q1", "Q1"}, "Paris": {"Q3", "Q3"}, "of Syria ,": {"", "Q1"}, "Smith": {"", ""}, "of the": {"", ""}, "Lagos": {"", ""}, "": {"", ""},
	} {
		if got := [2]string{linker.Exact(name), linker.Approximate(name)}; got != want {
			t.Errorf("%q: %q, want %q", name, got, want)
		}
	}
}

func TestTaggerSurvivesOddSpans(t *testing.T) {
	d, empty := corpus.New(corpus.Name{ID: "1"}, "We saw Vienna, VA and Zürich. Then home."), corpus.New(corpus.Name{ID: "2"}, "")
	for _, s := range [][2]int{{7, 13}, {7, 17}, {15, 17}, {23, 34}, {6, 7}, {90, 95}, {3, 2}} {
		d.Add(corpus.Span{Begin: s[0], End: s[1]}, corpus.Annotation{Classes: []string{"LOC"}})
	}
	d.Settle()
	documents := []*corpus.Document{d, empty}
	tagger, err := baseline.TrainTagger(t.Context(), baseline.Prepare(documents, text.Unicode), documents, 1)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, s := range append(tagger.Find(d.Name), tagger.Find(empty.Name)...) {
		found = append(found, d.Words(s))
	}
	if got := strings.Join(found, "|"); got != "Vienna, VA|Zürich. Then" {
		t.Error(got)
	}
}

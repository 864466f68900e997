package stats_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/stats"
)

func sample() *corpus.Corpus {
	add := func(d *corpus.Document, begin, end int, ref, class string) {
		d.Add(corpus.Span{Begin: begin, End: end}, corpus.Annotation{Refs: []string{ref}, Classes: []string{class}})
		d.Settle()
	}
	train := corpus.New(corpus.Name{Split: "train", ID: "1"}, "Paris, Paris, Paris, Bank of Oslo and Oslo")
	add(train, 0, 5, rdf.DBR+"Paris", "LOC")
	add(train, 7, 12, "https://en.wikipedia.org/wiki/Paris", "LOC")
	add(train, 14, 19, rdf.DBR+"Paris_Hilton", "PER")
	add(train, 21, 33, corpus.NILRef("Bank"), "ORG")
	add(train, 29, 33, rdf.DBR+"Oslo", "LOC")
	test := corpus.New(corpus.Name{Split: "test", ID: "1"}, "Oslo, Oslo, Rome")
	add(test, 0, 4, rdf.DBR+"Oslo", "LOC")
	add(test, 6, 10, rdf.DBR+"Oslo", "LOC")
	add(test, 12, 16, rdf.DBR+"Rome", "LOC")
	return corpus.Of(train, test)
}

func TestDescribe(t *testing.T) {
	p, err := stats.Describe(context.Background(), sample(), nil, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string][2]string{
		"rows": {fmt.Sprint(p.Rows), "[{  8 8 1 <nil> 1 1} { LOC 6 6 0 <nil> 0 1} { ORG 1 1 1 <nil> 1 0} { PER 1 1 0 <nil> 0 0} " +
			"{train  5 5 1 <nil> 1 1} {train LOC 3 3 0 <nil> 0 1} {train ORG 1 1 1 <nil> 1 0} {train PER 1 1 0 <nil> 0 0} {test  3 3 0 <nil> 0 0} {test LOC 3 3 0 <nil> 0 0}]"},
		"train's names": {fmt.Sprintf("%d %.3f %.3f %v", p.Names[1].Names, p.Names[1].Confusability, p.Names[1].Dominance, p.Names[1].MostConfusable), "2 1.500 0.833 [{Paris 2}]"},
		"overlap":       {fmt.Sprintf("%d %.3f %.3f", p.Overlap[0].Shared, p.Overlap[0].EntityShare, p.Overlap[0].MentionShare), "1 0.500 0.667"},
	} {
		if c[0] != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", name, c[0], c[1])
		}
	}
}

func Example() {
	p, _ := stats.Describe(context.Background(), sample(), nil, lint.Options{})
	fmt.Println(p.Rows[0].Mentions, "mentions,", p.Rows[0].LikelyMissing, "likely missing")
	// Output: 8 mentions, 1 likely missing
}

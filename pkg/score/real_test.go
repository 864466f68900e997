package score_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
)

func open(t testing.TB, name string) *corpus.Corpus {
	t.Helper()
	s, err := source.OpenPath(t.Context(), testenv.Data(t, name), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := s.Corpus()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func readData(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNelevalsNumbers(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(string(readData(t, "scoring/expected.tsv"))), "\n")[1:]
	if len(rows) != 84 {
		t.Fatalf("%d rows", len(rows))
	}
	results := map[string]score.Result{}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		if _, done := results[cells[1]+cells[2]]; !done {
			for _, r := range run(t, open(t, "scoring/"+cells[0]), open(t, "scoring/"+cells[1]), score.Options{Measures: measures(t, "neleval")}) {
				results[cells[1]+r.Measure] = r
			}
		}
		r := results[cells[1]+cells[2]]
		got := []float64{float64(r.TP), float64(r.FP), float64(r.TP), float64(r.FN), float64(r.Precision), float64(r.Recall), float64(r.F1)}
		if m := r.Macro; cells[3] == "macro" {
			got = []float64{m.TP, m.FP, m.TP, m.FN, float64(m.Precision), float64(m.Recall), float64(m.F1)}
		}
		for i, value := range got {
			if want, err := strconv.ParseFloat(cells[4+i], 64); err != nil || !(math.Abs(value-want) < 1e-8) {
				t.Errorf("%s: got %v", row, got)
				break
			}
		}
	}
}

func TestNelevalsInterval(t *testing.T) {
	r := run(t, open(t, "scoring/aida-test.gold.tsv"), open(t, "scoring/aida-test.refined.tsv"), score.Options{Measures: measures(t, "strong_link_match"), Intervals: true})[0]
	if ends := r.Interval.F1; math.Abs(float64(ends[0])-0.832) > 0.003 || math.Abs(float64(ends[1])-0.870) > 0.003 {
		t.Errorf("the interval is %v, and neleval's about 0.832 to 0.870", ends)
	}
}

func TestElevantsCounts(t *testing.T) {
	gold := open(t, "elevant/kore50.benchmark.jsonl")
	for _, name := range []string{"ambiverse", "dbpedia_spotlight", "refined__aida_", "rel__2014_"} {
		var modes map[string]struct {
			Types map[string]map[string]float64 `json:"mention_types"`
		}
		if err := json.Unmarshal(readData(t, "elevant/systems/"+name+".kore50.eval_results.json"), &modes); err != nil {
			t.Fatal(err)
		}
		all := modes["IGNORED"].Types["all"]
		want := counts(int(all["true_positives"]), int(all["false_positives"]), int(all["false_negatives"]))
		if got := run(t, gold, open(t, "elevant/systems/"+name+".kore50.linked_articles.jsonl"), score.Options{})[0].Counts; got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func TestEachCorpusAgreesWithItself(t *testing.T) {
	root := testenv.Data(t, ".")
	for _, pattern := range []string{
		"reuters-128/*", "oke-2016/*.ttl", "aida-dev-masked/*", "aida-tsv/*", "nif-*/*.ttl", "elevant/*.jsonl", "elevant/systems/*.jsonl",
		"conll/*", "hipe/*", "brat/*", "pubtator/*.txt", "gum/*", "scoring/*.*.tsv",
	} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			name, _ := filepath.Rel(root, path)
			t.Run(name, func(t *testing.T) {
				c, list := open(t, name), measures(t, "all")
				for _, m := range measures(t, "rules,andrade") {
					list = append(list, m.WithNIL(!m.NIL))
				}
				var has corpus.Counts
				if err := c.Each(t.Context(), func(d *corpus.Document) error { has.Add(d.Counts()); return nil }); err != nil {
					t.Fatal(err)
				}
				for _, r := range run(t, c, c, score.Options{Measures: list}) {
					mustCount := has.Linked > 0 && r.Measure != "strong_nil_match" || has.Mentions > 0 && r.Measure == score.NERStrict && r.NILCounted
					if r.Undefined && (mustCount || r.F1.Defined()) || !r.Undefined && r.F1 != 1 {
						t.Errorf("%s, NIL %v: %+v", r.Measure, r.NILCounted, r.Scores)
					}
				}
			})
		}
	}
}

func BenchmarkSevenMeasures(b *testing.B) {
	tenfold := func(name string) *corpus.Corpus {
		var documents []*corpus.Document
		for n := range 10 {
			err := open(b, name).Each(b.Context(), func(d *corpus.Document) error {
				d.ID, documents = fmt.Sprint(n, "-", d.ID), append(documents, d)
				return nil
			})
			if err != nil {
				b.Fatal(err)
			}
		}
		return corpus.Of(documents...)
	}
	gold, system := tenfold("scoring/aida-test.gold.tsv"), tenfold("scoring/aida-test.refined.tsv")
	for b.Loop() {
		run(b, gold, system, score.Options{Measures: measures(b, "neleval")})
	}
}

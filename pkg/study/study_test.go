package study_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/study"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// trips makes documents that each link two cities.
func trips(n int) *corpus.Corpus {
	cities := []string{"Vienna", "Oslo", "Buenos Aires", "Lagos", "Kyoto"}
	var documents []*corpus.Document
	for i := range n {
		from, to := i%5, (i/5+i+1)%5
		d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: fmt.Sprint(i)}, fmt.Sprintf("we flew from %s by night to %s on day %d", cities[from], cities[to], i))
		at := len("we flew from ")
		for _, city := range []int{from, to} {
			d.Add(corpus.Span{Begin: at, End: at + len(cities[city])}, corpus.Annotation{Refs: []string{fmt.Sprint("Q", city+1)}})
			at += len(cities[city]) + len(" by night to ")
		}
		d.Settle()
		documents = append(documents, d)
	}
	return corpus.Of(documents...)
}

func splitSource(c *corpus.Corpus) *source.Source {
	files := must(tree.Files(must(repo.Deal(c, [3]float64{70, 10, 20}, 0))))
	return must(source.OfFiles(context.Background(), "corpus", files, source.Options{}))
}

func Example() {
	dir := must(os.MkdirTemp("", "study"))
	defer func() { _ = os.RemoveAll(dir) }()
	s := must(study.Conduct(context.Background(), splitSource(trips(40)), study.Options{
		Grid: []lens.Noise{{Level: 100, Instance: 1}}, Systems: []study.System{study.Builtin()}, Dir: dir,
	}))
	for _, l := range s.Levels()[0] {
		fmt.Println(l.Level, l.Scores(score.NERStrict)[2].Mean, l.Scores(score.NERRelaxed)[2].Mean)
	}
	// Output:
	// 0 1.000 1.000
	// 100 0.000 1.000
}

func TestResumesAndKeepsWhatWorked(t *testing.T) {
	version, dir := splitSource(trips(40)), t.TempDir()
	grid := []lens.Noise{{Level: 50, Instance: 1}, {Level: 50, Instance: 2}, {Level: 90, Instance: 1}}
	var calls atomic.Int32
	flaky := func(failAt int) []study.System {
		inner := study.Builtin()
		return []study.System{{Name: inner.Name, Key: inner.Key, Run: func(ctx context.Context, task study.Task) ([]score.System, error) {
			calls.Add(1)
			if task.Noise.Level == failAt {
				return nil, errors.New("out of memory")
			}
			if slices.ContainsFunc(task.Test, func(d *corpus.Document) bool { return len(d.Mentions)+len(d.Nodes) > 0 }) || len(task.Dev) != 4 {
				t.Error("the test documents have labels, or the dev split is not there")
			}
			return inner.Run(ctx, task)
		}}}
	}
	first := must(study.Conduct(t.Context(), version, study.Options{Grid: grid, Systems: flaky(90), Dir: dir}))
	if first.Runs[3].Error != "out of memory" || len(first.Levels()[0]) != 2 {
		t.Fatalf("%+v", first.Runs[3])
	}
	calls.Store(0)
	second := must(study.Conduct(t.Context(), version, study.Options{Grid: grid, Systems: flaky(-1), Dir: dir}))
	if calls.Load() != 1 {
		t.Errorf("%d runs were made, want 1", calls.Load())
	}
	atOnce := must(study.Conduct(t.Context(), version, study.Options{Grid: grid, Systems: flaky(-1), Dir: t.TempDir(), Jobs: 1}))
	var saved study.Study
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, study.ResultsFile))), &saved); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*study.Study{second, &saved} {
		if !reflect.DeepEqual(s.Tables(), atOnce.Tables()) || !reflect.DeepEqual(s.Figures(), atOnce.Figures()) {
			t.Errorf("%v, want %v", s.Tables(), atOnce.Tables())
		}
	}
	if other := must(study.Conduct(t.Context(), splitSource(trips(41)), study.Options{Systems: flaky(-1), Dir: dir})); other.Runs[0].Resumed {
		t.Error("the run of another corpus was taken up")
	}
}

func TestMeansAndSpread(t *testing.T) {
	s := &study.Study{}
	for i, f1 := range []score.Ratio{0.2, 0.4, 0.9} {
		result := score.Result{System: "<a&b>", Measure: score.NERStrict, Scores: score.Scores{Counts: score.Counts{TP: 1}, F1: f1}}
		s.Runs = append(s.Runs, study.Run{Variant: fmt.Sprint(i), Level: 10, Merged: f1, Results: []score.Result{result}})
	}
	tables := s.Tables()
	if got := fmt.Sprint(tables[1].Rows[1], tables[2].Rows[1][7:9]); got != "[10 3 50.00 36.06] [0.5000 0.3606]" {
		t.Error(got)
	}
	for _, f := range s.Figures() {
		if err := xml.Unmarshal([]byte(f.SVG), new(struct{})); err != nil || strings.Contains(f.SVG, "NaN") {
			t.Errorf("%s: %v\n%s", f.File, err, f.SVG)
		}
	}
}

func TestSplit(t *testing.T) {
	namesOf := func(c *corpus.Corpus, seed int) (names []string) {
		for _, e := range must(repo.Deal(c, [3]float64{60, 20, 20}, seed)).Entries {
			if d := must(e.Load()); d.Name == e.Name && d.Split != "train" {
				names = append(names, d.String())
			}
		}
		slices.Sort(names)
		return names
	}
	reversed := trips(10)
	slices.Reverse(reversed.Entries)
	const want = "[dev/4 dev/5 test/2 test/9]" // a published split must never change
	if a, b := fmt.Sprint(namesOf(trips(10), 0)), fmt.Sprint(namesOf(reversed, 0)); a != want || b != want || fmt.Sprint(namesOf(trips(10), 1)) == want {
		t.Errorf("%s and %s, want %s for seed 0 alone", a, b, want)
	}
	for n, weights := range map[int][3]float64{2: {80, 10, 10}, 0: {1, 0, 1}, 10: {80, 20, 0}, 11: {-1, 1, 1}} {
		if _, err := repo.Deal(trips(n), weights, 0); err == nil {
			t.Errorf("%d documents were split by %v", n, weights)
		}
	}
}

// TestRealText holds the built-in system to the paper's three findings, and to its remedy.
func TestRealText(t *testing.T) {
	for _, pattern := range []string{"reuters-128/*.ttl*", "conll/wikigold.conll.txt"} {
		whole := must(source.OpenPath(t.Context(), must(filepath.Glob(testenv.Data(t, pattern)))[0], source.Options{}))
		systems := must(study.Conduct(t.Context(), splitSource(must(whole.Corpus())), study.Options{
			Grid: []lens.Noise{{Level: 10, Instance: 1}, {Level: 100, Instance: 1}}, Systems: []study.System{study.Builtin()}, Dir: t.TempDir(),
		})).Levels()
		clean, noisy := systems[0][0], systems[0][2]
		f1 := func(l study.Level, measure string) score.Ratio { return l.Scores(measure)[2].Mean }
		strictLoss, relaxedLoss := f1(clean, score.NERStrict)-f1(noisy, score.NERStrict), f1(clean, score.NERRelaxed)-f1(noisy, score.NERRelaxed)
		if strictLoss < 0.5 || relaxedLoss > strictLoss/2 || noisy.Shares()[1].Mean < 2*clean.Shares()[1].Mean {
			t.Errorf("%s: strict F1 falls by %v and relaxed by %v; the shares go from %v to %v", pattern, strictLoss, relaxedLoss, clean.Shares(), noisy.Shares())
		}
		if grown := systems[0][1].Shares()[1].Mean - clean.Shares()[1].Mean; grown > 0.05 {
			t.Errorf("%s: a tenth of noise adds %v of exceeding matches, so the tagger learns more than the noise holds", pattern, grown)
		}
		if len(systems) > 1 && f1(systems[1][2], score.EDStrict) <= f1(noisy, score.EDStrict) {
			t.Errorf("%s: approximate look-up does not help", pattern)
		}
	}
}

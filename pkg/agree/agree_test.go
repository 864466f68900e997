package agree_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/agree"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// tabled makes an annotator of each row. A column is a one-word document: '.' lacks it, '-' leaves it unmarked, and any other character is a link.
func tabled(rows ...string) (annotators []agree.Annotator) {
	for i, row := range rows {
		var documents []*corpus.Document
		for j, c := range row {
			d := corpus.New(corpus.Name{ID: strconv.Itoa(j)}, "w"+strconv.Itoa(j))
			if c != '-' {
				d.Add(corpus.Span{End: 2}, corpus.Annotation{Refs: []string{"http://example.org/" + string(c)}})
			}
			d.Settle()
			if c != '.' {
				documents = append(documents, d)
			}
		}
		annotators = append(annotators, agree.Annotator{Name: string(rune('A' + i)), Corpus: corpus.Of(documents...)})
	}
	return annotators
}

func measure(t *testing.T, annotators []agree.Annotator, opts agree.Options) *agree.Result {
	t.Helper()
	r, err := agree.Measure(context.Background(), annotators, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func near(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s is undefined, want %f", name, want)
	} else if math.Abs(*got-want) > 5e-7 {
		t.Errorf("%s is %f, want %f", name, *got, want)
	}
}

// The values are those of statsmodels' fleiss_kappa and cohens_kappa.
func TestCoefficients(t *testing.T) {
	r := measure(t, tabled("aab-cab-a-", "aabbc-b-ab", "ab-bcabcab"), agree.Options{})
	near(t, "Fleiss' kappa", r.Fleiss, 0.444444)
	near(t, "Cohen's kappa", r.Pairs[0].Cohen, 0.589041)
	near(t, "F1", r.Pairs[0].F1, 2*6.0/(7+8))
	if r.Items != 10 || len(r.Disagreements) != 6 || len(r.Pairs) != 3 {
		t.Errorf("got %+v", r)
	}
}

// Four observers with gaps: nominal alpha is 1 - 39·8/1216 by the coincidence matrix.
func TestAlphaWithDocumentsThatSomeLack(t *testing.T) {
	r := measure(t, tabled("123321412...", "1233224125.3", ".3332342251.", "12332441251."), agree.Options{})
	near(t, "alpha", r.Alpha, 0.743421)
	if want := (agree.Coverage{Compared: 11, Partial: 3, Single: 1, PerDocument: 4}); r.Documents != want {
		t.Errorf("got %+v, want %+v", r.Documents, want)
	}
}

func TestUndefinedKappaSaysWhy(t *testing.T) {
	for want, rows := range map[string][]string{"same category": {"aa", "aa"}, "nobody marked": {"--", "--"}, "in common": {"a.", ".a"}} {
		r := measure(t, tabled(rows...), agree.Options{Resamples: 10})
		if _, err := json.Marshal(r); err != nil || r.Fleiss != nil || r.Alpha != nil || !strings.Contains(r.Undefined, want) {
			t.Errorf("%v: got %+v, %v", rows, r, err)
		}
	}
}

func TestOrderOfAnnotatorsDoesNotMatterAndTheIntervalHoldsKappa(t *testing.T) {
	for seed := range uint64(20) {
		random, rows := rand.New(rand.NewPCG(seed, 1)), make([]string, 4)
		for range 60 {
			truth := random.IntN(3)
			for i := range rows {
				rows[i] += string("abc-."[[]int{truth, truth, random.IntN(5)}[random.IntN(3)]])
			}
		}
		r := measure(t, tabled(rows...), agree.Options{Resamples: 200})
		slices.Reverse(rows)
		reversed := measure(t, tabled(rows...), agree.Options{})
		near(t, "kappa", reversed.Fleiss, *r.Fleiss)
		near(t, "alpha", reversed.Alpha, *r.Alpha)
		if i := r.Interval; i.Low >= *r.Fleiss || i.High <= *r.Fleiss || i.Over != "documents" {
			t.Errorf("%+v does not hold %f", i, *r.Fleiss)
		}
	}
}

func TestMajority(t *testing.T) {
	side := func(d *corpus.Document) string {
		if len(d.Mentions) == 0 {
			return "-"
		}
		return strings.TrimPrefix(d.View(d.Mentions[0]).Target(), "http://example.org/")
	}
	var got []string
	err := agree.Majority(context.Background(), tabled("ab-a-a.", "aab-ba.", "aab-c.a"), nil, func(v agree.Verdict) error {
		got = append(got, side(v.Ours))
		if v.Theirs != nil {
			got[len(got)-1] += "/" + side(v.Theirs)
		}
		return nil
	})
	if want := "a a b - b/c a a"; strings.Join(got, " ") != want || err != nil {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func TestMentionThatAllMarkDifferentlyIsATie(t *testing.T) {
	var annotators []agree.Annotator
	for _, end := range []int{3, 8, 13} {
		d := corpus.New(corpus.Name{ID: "of-" + strconv.Itoa(end)}, "New York City") // ids differ, so the text matches them
		d.Add(corpus.Span{End: end}, corpus.Annotation{})
		d.Settle()
		annotators = append(annotators, agree.Annotator{Corpus: corpus.Of(d)})
	}
	var verdicts []agree.Verdict
	err := agree.Majority(context.Background(), annotators, nil, func(v agree.Verdict) error { verdicts = append(verdicts, v); return nil })
	if err != nil || len(verdicts) != 1 || verdicts[0].Theirs == nil || len(verdicts[0].Theirs.Mentions) != 1 || verdicts[0].Ours.Mentions[0].End != 3 || verdicts[0].Theirs.Mentions[0].End != 8 {
		t.Errorf("got %+v, %v", verdicts, err)
	}
}

// crowd makes an annotator of each worker of the Broad Twitter Corpus, with the tweets that the worker judged.
func crowd(t *testing.T, name string) (annotators []agree.Annotator) {
	data, err := os.ReadFile(testenv.Data(t, "btc-crowd/"+name))
	if err != nil {
		t.Fatal(err)
	}
	work := map[string][]*corpus.Document{}
	for line := range strings.Lines(string(data)) {
		var tweet struct {
			ID        string
			Tokens    []string
			Judgments []struct {
				Annotator string
				Marked    []int
			}
		}
		if err := json.Unmarshal([]byte(line), &tweet); err != nil {
			t.Fatal(err)
		}
		tokens, at := make([]corpus.Span, len(tweet.Tokens)), 0
		for i, token := range tweet.Tokens {
			tokens[i] = corpus.Span{Begin: at, End: at + text.New(token).Len()}
			at = tokens[i].End + 1
		}
		for _, j := range tweet.Judgments {
			d := corpus.New(corpus.Name{ID: tweet.ID}, strings.Join(tweet.Tokens, " "))
			d.SetLayout(corpus.Layout{tokens})
			for _, i := range j.Marked {
				d.Add(tokens[i], corpus.Annotation{})
			}
			d.Settle()
			work[j.Annotator] = append(work[j.Annotator], d)
		}
	}
	for _, worker := range slices.Sorted(maps.Keys(work)) {
		annotators = append(annotators, agree.Annotator{Name: worker, Corpus: corpus.Of(work[worker]...)})
	}
	return annotators
}

func TestTokenKappaOfACrowd(t *testing.T) {
	for name, want := range map[string]float64{"section-e-per.jsonl": 0.532509, "section-e-org.jsonl": 0.149731} {
		r := measure(t, crowd(t, name), agree.Options{Unit: agree.Token})
		near(t, name, r.Fleiss, want)
		if r.Items != 4546 || r.Documents.Compared != 200 || r.Documents.PerDocument != 5 {
			t.Errorf("%s: %d items, %+v", name, r.Items, r.Documents)
		}
	}
}

func Example() {
	r, _ := agree.Measure(context.Background(), tabled("aabb", "aab-"), agree.Options{})
	fmt.Printf("%.2f on %d items\n", *r.Fleiss, r.Items)
	// Output: 0.58 on 4 items
}

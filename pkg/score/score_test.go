package score_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
)

// marked reads "[Vienna|Q1] is [big]": brackets mark mentions, which may nest, and a bar comes before a link.
func marked(id, markup string) *corpus.Document {
	var plain []rune
	var open []int
	var mentions []corpus.Mention
	for rest := []rune(markup); len(rest) > 0; rest = rest[1:] {
		switch rest[0] {
		case '[':
			open = append(open, len(plain))
		case '|', ']':
			var a corpus.Annotation
			if end := slices.Index(rest, ']'); end > 0 {
				a.Refs, rest = []string{string(rest[1:end])}, rest[end:]
			}
			mentions = append(mentions, corpus.Mention{Span: corpus.Span{Begin: open[len(open)-1], End: len(plain)}, Annotations: []corpus.Annotation{a}})
			open = open[:len(open)-1]
		default:
			plain = append(plain, rest[0])
		}
	}
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: id}, string(plain))
	d.Mentions = mentions
	d.Settle()
	return d
}

func one(markup string) *corpus.Corpus { return corpus.Of(marked("1", markup)) }

func measures(t testing.TB, names string) []score.Measure {
	t.Helper()
	list, err := score.ParseMeasures(names)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func run(t testing.TB, gold, system *corpus.Corpus, opts score.Options) []score.Result {
	t.Helper()
	report, err := score.Run(t.Context(), []score.System{{Name: "system", Corpus: system}}, []score.Gold{{Name: "gold", Corpus: gold}}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report.Results
}

func counts(tp, fp, fn int) score.Counts { return score.Counts{TP: tp, FP: fp, FN: fn} }

func Example() {
	gold := corpus.Of(marked("1", "[Vienna, VA|Q1] is far from [Vienna|Q2]."))
	system := corpus.Of(marked("1", "[Vienna|Q1], VA is far from [Vienna|Q2]."))
	rules, _ := score.ParseMeasures("perfect,contained")
	report, _ := score.Run(context.Background(), []score.System{{Name: "mine", Corpus: system}}, []score.Gold{{Name: "v1.0", Corpus: gold}}, score.Options{Measures: rules})
	for _, r := range report.Results {
		fmt.Println(r.Measure, r.F1)
	}
	// Output:
	// perfect 0.500
	// contained 1.000
}

func TestRules(t *testing.T) {
	const gold = "in [New York|Q1]City now"
	for system, want := range map[string]string{
		"in [New York|Q1]City now":                               "perfect contained overlapping covering",
		"in New [York|Q1]City now":                               "contained overlapping",
		"[in New York|Q1]City now":                               "overlapping covering",
		"in New [YorkCity|Q1] now":                               "overlapping",
		"in New York[City|Q1] now":                               "",
		"in [New York|Q2]City now":                               "",
		"in [New York|https://www.wikidata.org/wiki/Q1]City now": "perfect contained overlapping covering",
	} {
		var got []string
		for _, r := range run(t, one(gold), one(system), score.Options{Measures: measures(t, "rules")}) {
			if r.Counts == counts(1, 0, 0) {
				got = append(got, r.Measure)
			} else if r.Counts != counts(0, 1, 1) {
				t.Errorf("%s, %s: %+v", system, r.Measure, r.Counts)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is right by %v, want %s", system, got, want)
		}
	}
}

func TestNIL(t *testing.T) {
	gold, system := one("[Ann|NIL] met [Bo|Q1] and [Cy|NIL] in [Rome|Q2]"), one("[Ann|--NME--] met [Bo|NIL] and [Cy|Q3] in [Rome|Q2]")
	for _, c := range []struct {
		measure string
		counted bool
		want    score.Counts
	}{
		{"perfect", false, counts(1, 1, 1)}, {"perfect", true, counts(2, 2, 2)},
		{"ner-strict", true, counts(4, 0, 0)}, {"ner-strict", false, counts(1, 1, 1)},
	} {
		r := run(t, gold, system, score.Options{Measures: []score.Measure{measures(t, c.measure)[0].WithNIL(c.counted)}})[0]
		if r.Counts != c.want || r.NILCounted != c.counted {
			t.Errorf("%+v: got %+v, NIL %v", c, r.Counts, r.NILCounted)
		}
	}
}

// TestTable5 has the examples of Andrade et al., with counts of exact, exceeding, partial, invalid and missing.
func TestTable5(t *testing.T) {
	gold := one("[Yokohama F.C.] striker [Kazuyoshi Miura] scored twice.")
	for system, want := range map[string][5]int{
		"[Yokohama F.C.] striker [Kazuyoshi Miura] scored twice.": {2, 0, 0, 0, 0},
		"[Yokohama F.C.] striker [Kazuyoshi Miura scored] twice.": {1, 1, 0, 0, 0},
		"[Yokohama F.C.] striker [Kazuyoshi] Miura scored twice.": {1, 0, 1, 0, 0},
		"[Yokohama F.C.] striker Kazuyoshi Miura [scored] twice.": {1, 0, 0, 1, 1},
		"[Yokohama F.C.] striker Kazuyoshi Miura scored twice.":   {1, 0, 0, 0, 1},
		// These two follow from the definitions in section 3.3.
		"[Yokohama F.C. striker Kazuyoshi Miura] scored twice.":     {0, 2, 0, 0, 0},
		"[Yokohama F.C.] striker [Kazuyoshi] [Miura] scored twice.": {1, 0, 1, 0, 0},
	} {
		for i, got := range run(t, gold, one(system), score.Options{Measures: measures(t, "match-types")})[0].MatchTypes {
			if got.Count != want[i] || float64(got.Share) != float64(want[i])/float64(2+want[3]) {
				t.Errorf("%s: %+v, want %d", system, got, want[i])
			}
		}
	}
}

func TestLinkingAccuracy(t *testing.T) {
	r := run(t, one("[a|Q1] [b|Q2] [c|Q3] x [d e|Q4] [f|NIL]"), one("[a|Q1] [b|Q9] [c x|Q3] [d|NIL] e [f|NIL]"), score.Options{Measures: measures(t, "match-types,ed-strict")})
	if got := fmt.Sprint(r[0].MatchTypes[0].Accuracy, r[0].MatchTypes[1].Accuracy, r[0].MatchTypes[2].Accuracy, r[1].Counts); got != "0.500 1.000 0.000 {2 1 2}" {
		t.Error(got)
	}
}

func randomDocument(random *rand.Rand, id string) *corpus.Document {
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: id}, "abcdefghijklmn"+id)
	for range random.IntN(7) {
		begin := random.IntN(10)
		if s := (corpus.Span{Begin: begin, End: begin + 1 + random.IntN(4)}); !slices.ContainsFunc(d.Mentions, func(m corpus.Mention) bool { return m.Span == s }) {
			d.Add(s, corpus.Annotation{Refs: []string{fmt.Sprint("Q", 1+random.IntN(2))}})
		}
	}
	d.Settle()
	return d
}

func TestPairingIsMaximal(t *testing.T) {
	var most func(gold, system []corpus.Mention) int
	most = func(gold, system []corpus.Mention) int {
		if len(gold) == 0 {
			return 0
		}
		best := most(gold[1:], system)
		for i, s := range system {
			if s.Overlaps(gold[0].Span) && s.Annotations[0].Refs[0] == gold[0].Annotations[0].Refs[0] {
				best = max(best, 1+most(gold[1:], slices.Delete(slices.Clone(system), i, i+1)))
			}
		}
		return best
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		gold, system := randomDocument(random, "1"), randomDocument(random, "1")
		tp := most(gold.Mentions, system.Mentions)
		got := run(t, corpus.Of(gold), corpus.Of(system), score.Options{Measures: measures(t, "overlapping")})[0].Counts
		if want := counts(tp, len(system.Mentions)-tp, len(gold.Mentions)-tp); got != want {
			t.Fatalf("%v against %v: %+v, want %+v", system.Mentions, gold.Mentions, got, want)
		}
	}
}

func TestOptionalAndAlternativeLabels(t *testing.T) {
	read := func(member string) *corpus.Corpus {
		line := `{"id": 1, "text": "aa bb cc dd ee ff gg hh", "evaluation_span": [0, 20], ` + member + "}\n"
		s, err := source.OfFiles(t.Context(), "x", []format.File{format.InMemory("x.jsonl", []byte(line))}, source.Options{})
		if err != nil {
			t.Fatal(err)
		}
		c, _ := s.Corpus()
		return c
	}
	gold := read(`"labels": [{"id": 0, "span": [0, 5], "entity_id": "Q1", "children": [1, 2]}, ` +
		`{"id": 1, "span": [0, 2], "entity_id": "Q2", "parent": 0}, {"id": 2, "span": [3, 5], "entity_id": "Q3", "parent": 0}, ` +
		`{"id": 3, "span": [6, 8], "entity_id": "Q4", "optional": true}, {"id": 4, "span": [9, 11], "entity_id": "DATETIME"}]`)
	for predictions, want := range map[string]score.Counts{
		"":                 counts(0, 0, 1),
		"0,5,Q1":           counts(1, 0, 0),
		"0,2,Q2 3,5,Q3":    counts(1, 0, 0),
		"0,2,Q2":           counts(0, 0, 1),
		"0,2,Q2 3,5,Q9":    counts(0, 1, 1),
		"0,5,Q9":           counts(0, 1, 1),
		"0,5,Q1 0,2,Q9":    counts(1, 0, 0),
		"0,5,Q1 6,8,Q4":    counts(1, 0, 0),
		"0,5,Q1 6,8,Q9":    counts(1, 1, 0),
		"0,5,Q1 9,11,Q9":   counts(1, 0, 0),
		"0,5,Q1 12,14,Q9":  counts(1, 1, 0),
		"0,5,Q1 21,23,Q9":  counts(1, 0, 0),
		"0,5,Q1 12,14,NIL": counts(1, 0, 0),
	} {
		var list []string
		for p := range strings.FieldsSeq(predictions) {
			parts := strings.Split(p, ",")
			list = append(list, fmt.Sprintf(`{"span": [%s, %s], "id": %q}`, parts[0], parts[1], parts[2]))
		}
		if got := run(t, gold, read(`"entity_mentions": [`+strings.Join(list, ", ")+"]"), score.Options{})[0].Counts; got != want {
			t.Errorf("%q: %+v, want %+v", predictions, got, want)
		}
	}
}

func TestWarningsNameTheCause(t *testing.T) {
	gold := corpus.Of(marked("1", "See [Rome|Q1], then [Oslo|Q2]."), marked("2", "[Bern|Q3]"))
	bern := marked("2", "[Bern|Q3]")
	for _, c := range []struct {
		system []*corpus.Document
		tp     int
		want   string
	}{
		{[]*corpus.Document{marked("2", "See [Rome|Q1], then [Oslo|Q2]."), marked("1", "[Bern|Q3]")}, 3, ""},
		{[]*corpus.Document{marked("x", "See [Rome|Q1] , then [Oslo|Q2] ."), bern}, 3, "differs in white space"},
		{[]*corpus.Document{marked("1", "Seen [Rome|Q1], then [Oslo|Q2]."), bern}, 3, "differs in some characters"},
		{[]*corpus.Document{bern}, 1, "1 of the gold's 2 documents have no output"},
		{[]*corpus.Document{bern, marked("3", "[Kyiv|Q4]")}, 1, "the gold lacks 1"},
		{[]*corpus.Document{marked("2", "[Bern]")}, 0, "gives no links"},
		{[]*corpus.Document{marked("2", "[Ber|Q3]n")}, 0, "one character short"},
		{[]*corpus.Document{marked("2", "[Bern|Q9]")}, 0, "some spans agree"},
	} {
		warnings := new(problem.Warnings)
		r := run(t, gold, corpus.Of(c.system...), score.Options{Warnings: warnings})[0]
		if said := fmt.Sprint(warnings.Groups()); r.TP != c.tp || !strings.Contains(said, c.want) || c.want == "" && said != "[]" {
			t.Errorf("want tp %d and %q; got %d and %s", c.tp, c.want, r.TP, said)
		}
	}
}

func TestAnotherTextUnderOneIDIsRefused(t *testing.T) {
	gold := corpus.Of(marked("1", "See [Rome|Q1], then [Oslo|Q2]."), marked("2", "[Bern|Q3]"))
	system := corpus.Of(marked("1", "For [Kyiv|Q1] or not at all"), marked("2", "[Bern|Q3]"))
	_, err := score.Run(t.Context(), []score.System{{Name: "s", Corpus: system}}, []score.Gold{{Name: "g", Corpus: gold}}, score.Options{})
	if err == nil || !strings.Contains(err.Error(), "document 1 has another text") {
		t.Errorf("got %v", err)
	}
}

func TestPermutationTest(t *testing.T) {
	// With four documents that differ alike, 2 of the 16 swaps are as far apart.
	var gold, half []*corpus.Document
	for i := range 4 {
		id := fmt.Sprint(i)
		gold, half = append(gold, marked(id, "[a|Q1] [b|Q2] "+id)), append(half, marked(id, "[a|Q1] b "+id))
	}
	slices.Reverse(half)
	systems := []score.System{{Name: "half", Corpus: corpus.Of(half...)}, {Name: "all", Corpus: corpus.Of(gold...)}, {Name: "again", Corpus: corpus.Of(gold...)}}
	report, err := score.Run(t.Context(), systems, []score.Gold{{Corpus: corpus.Of(gold...)}}, score.Options{Significance: true, Resampling: score.Resampling{Trials: 20000}})
	if err != nil {
		t.Fatal(err)
	}
	tied, apart := report.Comparisons[0], report.Comparisons[1]
	if tied.P != 1 || apart.Worse != "half" || math.Abs(float64(apart.P)-2.0/16) > 0.01 || math.Abs(float64(apart.POneSided)-1.0/16) > 0.01 {
		t.Errorf("%+v", report.Comparisons)
	}
}

func TestReportIsReadBack(t *testing.T) {
	systems := []score.System{{Name: "=a_b", Corpus: one("[a b|Q1] [c|Q2]")}, {Name: "c", Corpus: one("[a|Q1] b [c|Q9]")}}
	report, err := score.Run(t.Context(), systems, []score.Gold{{Name: "g", Corpus: one("[a|Q1] b [c|Q2]")}},
		score.Options{Measures: measures(t, "all"), ByType: true, BySplit: true, Errors: true, Intervals: true, Significance: true, Resampling: score.Resampling{Trials: 5}})
	if err != nil {
		t.Fatal(err)
	}
	var first, second bytes.Buffer
	var back score.Report
	if err := score.WriteJSON(&first, report); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(first.Bytes(), &back); err != nil {
		t.Fatal(err)
	}
	if err := score.WriteJSON(&second, &back); err != nil || first.String() != second.String() || !strings.Contains(first.String(), `"f1": null`) {
		t.Errorf("%v\n%s\n%s", err, &first, &second)
	}
}

func TestExplainedPartsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	version := func() *corpus.Corpus {
		var documents []*corpus.Document
		for i := range 3 {
			if d := randomDocument(random, fmt.Sprint(i)); random.IntN(5) > 0 {
				if random.IntN(5) == 0 {
					d.ReplaceText(corpus.TextEdit{Span: corpus.Span{Begin: 3, End: 4}, With: "XY"})
				}
				documents = append(documents, d)
			}
		}
		return corpus.Of(documents...)
	}
	for range 200 {
		a, b, c := score.Gold{Corpus: version()}, score.Gold{Corpus: version()}, score.Gold{Corpus: version()}
		explanations, err := score.Explain(t.Context(), []score.System{{Corpus: version()}}, []score.Step{{Before: a, After: b}, {Before: b, After: c}},
			score.Options{Measures: measures(t, "perfect,overlapping,match-types,entity_match")})
		if err != nil {
			t.Fatal(err)
		}
		for _, x := range explanations {
			sum, f1 := x.Before.Counts, orZero(x.Before.F1)
			for _, cause := range x.Causes {
				for _, e := range cause.Edits {
					sum, f1 = counts(sum.TP+e.TP, sum.FP+e.FP, sum.FN+e.FN), f1+e.F1
				}
			}
			if sum != x.After.Counts || math.Abs(f1-orZero(x.After.F1)) > 1e-9 {
				t.Fatalf("%s: the parts give %+v and %v, want %+v", x.Measure, sum, f1, x.After.Scores)
			}
		}
	}
}

func orZero(r score.Ratio) float64 {
	if !r.Defined() {
		return 0
	}
	return float64(r)
}

package review

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func data(t *testing.T, name string) *corpus.Corpus {
	return must(must(source.Open(t.Context(), testenv.Data(t, name), source.Options{})).Corpus())
}

// faults holds the places of the known errors.
type faults map[corpus.Name][]corpus.Span

// correctedIn returns the places at which a later edition differs.
func correctedIn(t *testing.T, first, later *corpus.Corpus) faults {
	found := faults{}
	for _, i := range must(Disagreements(t.Context(), first, []Other{{"later", later}}, nil)) {
		found[i.Name()] = append(found[i.Name()], hull(i.Proposal.Steps))
	}
	return found
}

// expect logs how many of the first suspects are at a known error, and wants at least so many among the first 50.
func (f faults) expect(t *testing.T, least int, c *corpus.Corpus, systems ...Other) {
	items := must(Suspects(t.Context(), c, Options{Seed: 1, Systems: systems}))
	hits, kinds := [2]int{}, map[string][2]int{}
	for rank, i := range items[:min(100, len(items))] {
		key := strings.Join(i.Evidence, "+") + " " + strings.Fields(i.Proposal.Description)[0]
		tally := kinds[key]
		if slices.ContainsFunc(f[i.Name()], hull(i.Proposal.Steps).Overlaps) {
			hits[rank/50]++
			tally[0]++
		}
		kinds[key] = [2]int{tally[0], tally[1] + 1}
	}
	t.Logf("%d systems, %d items: %d of the first 50, %d of the first 100\n%v", len(systems), len(items), hits[0],
		hits[0]+hits[1], kinds)
	if hits[0] < least {
		t.Errorf("%d of the first 50 are real, want %d", hits[0], least)
	}
}

func linkers(t *testing.T, benchmark string) (systems []Other) {
	for _, name := range []string{"dbpedia_spotlight", "genre__yago_", "refined__aida_", "rel__2014_"} {
		systems = append(systems, Other{name, data(t, "elevant/more/"+name+"."+benchmark+".linked_articles.jsonl.gz")})
	}
	return systems
}

func TestPrecisionOnWikiFair(t *testing.T) {
	first := data(t, "elevant/more/wiki-fair-no-coref.benchmark.jsonl.gz")
	known := correctedIn(t, first, data(t, "elevant/wiki-fair-v2-no-coref.benchmark.jsonl"))
	known.expect(t, 12, first)
	known.expect(t, 11, first, linkers(t, "wiki-fair-no-coref")...)
}

func TestPrecisionOnOKE(t *testing.T) {
	first := data(t, "oke-2016/task1-eval-first.ttl")
	known := correctedIn(t, first, data(t, "oke-2016/task1-eval.ttl"))
	known.expect(t, 28, first)
	known.expect(t, 24, first, linkers(t, "oke-2016-eval")...)
}

func TestPrecisionOnReuters(t *testing.T) {
	c, known := data(t, "reuters-128/Reuters-128.ttl"), faults{}
	list := testenv.Data(t, "paper-fixes/ranlp2019reuters128missingfinal.csv")
	fixes := must(edit.ReadFixes(format.OnDisk(list, list), nil))
	_ = must(fixes.Apply(t.Context(), c, func(a, b *corpus.Document) error {
		for _, change := range diff.Documents(a, b).Mentions {
			known[a.Name] = append(known[a.Name], change.New.Span)
		}
		return nil
	}))
	known.expect(t, 10, c)
}

// One mention in twenty is dropped, retyped, or made a token longer or shorter.
func TestPrecisionOnPlantedErrors(t *testing.T) {
	random, known := rand.New(rand.NewPCG(1, 2)), faults{}
	var documents []*corpus.Document
	for _, p := range must(pagesOf(t.Context(), data(t, "conll/wikigold.conll.txt"))) {
		d, tokens := p.Clone(), p.Tokens("")
		d.Mentions = nil
		for _, v := range p.views {
			last := slices.IndexFunc(tokens, func(s corpus.Span) bool { return s.End == v.End })
			span, types, fault := v.Span, v.Types, random.IntN(60)
			switch {
			case fault == 1:
				others := slices.DeleteFunc([]string{"PER", "ORG", "LOC", "MISC"}, func(s string) bool { return s == types[0] })
				types = []string{others[random.IntN(len(others))]}
			case fault == 2 && tokens[last].Begin > v.Begin:
				span.End = tokens[last-1].End
			case fault == 2:
				span.End = tokens[min(last+1, len(tokens)-1)].End
			}
			if fault < 3 {
				known[d.Name] = append(known[d.Name], v.Span)
			}
			if fault != 0 {
				d.Add(span, corpus.Annotation{Classes: types})
			}
		}
		d.Settle()
		documents = append(documents, d)
	}
	known.expect(t, 42, corpus.Of(documents...))
}

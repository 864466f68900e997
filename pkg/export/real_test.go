package export_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

func realCorpus(t *testing.T, name string) loaded { return read(t, filesAt(testenv.Data(t, name))) }

func TestRealFiles(t *testing.T) {
	for name, want := range map[string][3]int{ // documents, mentions, tokens
		"aida-tsv/kore50-AIDA.tsv": {50, 148, 730}, "conll/wikigold.conll.txt": {145, 3558, 39007}, "conll/wnut17-test.conll": {1287, 1079, 23394},
		"conll/ncbi-disease-devel.iobes.tsv": {923, 787, 23969}, "pubtator/NCBIdevelopset_corpus.txt": {100, 787},
		"hipe/HIPE-2022-v2.1-ajmc-dev-en.tsv": {14, 416, 6506}, "hipe/HIPE-2022-v2.1-newseye-dev-fi.tsv": {24, 247, 6350},
		"brat/nerel": {6, 384}, "brat/tutorial": {1, 7}, "btc-crowd/section-e-org.jsonl": {200, 0, 4546},
		"gum/GUM_bio_byron.conllu": {1, 227, 746}, "gum/GUM_bio_byron.tsv": {1, 227, 746}, "gum/GUM_news_iodine.conllu": {1, 312, 1071}, "gum/GUM_news_iodine.tsv": {1, 312, 1071},
		"elevant/kore50.benchmark.jsonl": {50, 144}, "elevant/spotlight.benchmark.jsonl": {58, 330}, "elevant/reuters-128.benchmark.jsonl": {128, 880},
		"elevant/oke-2016-eval.benchmark.jsonl": {55, 340}, "elevant/wiki-fair-v2.benchmark.jsonl": {120, 3315}, "elevant/wiki-fair-v2-no-coref.benchmark.jsonl": {120, 2842},
		"elevant/systems/rel__2014_.kore50.linked_articles.jsonl": {50, 146}, "elevant/systems/refined__aida_.kore50.linked_articles.jsonl": {50, 148},
		"elevant/systems/ambiverse.kore50.linked_articles.jsonl": {50, 137}, "elevant/systems/dbpedia_spotlight.kore50.linked_articles.jsonl": {50, 74},
		"scoring/wiki-fair.gold.tsv": {118, 2121},
	} {
		t.Run(name, func(t *testing.T) {
			files := filesAt(testenv.Data(t, name))
			l := read(t, files)
			got := [3]int{len(l.documents), len(l.mentions())}
			for _, d := range l.documents {
				if _, own := d.Layout(); own {
					got[2] += len(d.Tokens(text.Unicode))
				}
			}
			if got != want {
				t.Errorf("counts are %v, not %v", got, want)
			}
			if out := l.write(t, l.format, filepath.Base(name)); !maps.Equal(out, files) {
				t.Error("the export is not the file that was read")
			}
			if want[1] == 0 {
				return
			}
			n := slices.IndexFunc(l.documents, func(d *corpus.Document) bool { return len(d.Mentions) > 0 })
			d := l.documents[n].Clone()
			first := d.Mentions[0]
			first.Annotations[0].SetRefs(wiki + "Elsewhere")
			first.Annotations[0].Classes, l.documents[n] = []string{"Other"}, d
			d.Settle()
			removed, added := changedLines(files, l.write(t, l.format, filepath.Base(name)))
			if most := max(2, len(text.New(d.Words(first.Span)).Tokens(text.Unicode))); len(added) == 0 || max(len(removed), len(added)) > most {
				t.Errorf("one fix removed %q and added %q", removed, added)
			}
		})
	}
}

func TestGUMAgreesWithItself(t *testing.T) {
	byTokens := func(l loaded) (all []string) {
		d := l.documents[0]
		tokens := d.Tokens(text.Unicode)
		for _, m := range d.Mentions {
			first := slices.IndexFunc(tokens, func(s corpus.Span) bool { return s.Begin == m.Begin })
			last := slices.IndexFunc(tokens, func(s corpus.Span) bool { return s.End == m.End })
			all = append(all, fmt.Sprint(d.ID, first, last, d.View(m).Types, d.View(m).Links))
		}
		return all
	}
	for _, name := range []string{"gum/GUM_bio_byron", "gum/GUM_news_iodine"} {
		same(t, byTokens(realCorpus(t, name+".conllu")), byTokens(realCorpus(t, name+".tsv")))
	}
}

// words lists each mention's words without their spaces, which token formats lay out anew.
func words(l, texts loaded) (all []string) {
	byID := map[string]*corpus.Document{}
	for _, d := range texts.documents {
		byID[d.ID] = d
	}
	for _, d := range l.documents {
		for _, m := range d.Mentions {
			content := d
			if d.NoText {
				content = byID[d.ID]
			}
			all = append(all, strings.Join(strings.FieldsFunc(content.Words(m.Span), text.IsSpace), ""))
		}
	}
	slices.Sort(all)
	return all
}

// throughEveryFormat checks that each span comes back on its words, unless the export said that it leaves it out.
func throughEveryFormat(t *testing.T, l loaded) {
	want := words(l, l)
	for _, f := range writable() {
		l.warnings = new(problem.Warnings)
		back := read(t, l.write(t, f, "export"))
		got, missing := words(back, l), slices.Clone(want)
		for _, w := range got {
			i, found := slices.BinarySearch(missing, w)
			if !found {
				t.Fatalf("%s gave the mention %q", f.Name, w)
			}
			missing = slices.Delete(missing, i, i+1)
		}
		if len(missing) > l.warned("overlapping") || back.warned("") > 0 || back.format.Name != f.Name && f.Name != "ntriples" {
			t.Errorf("%s, read as %s, lost %q, with %v", f.Name, back.format.Name, missing, back.warnings.Groups())
		}
	}
}

func TestEmojiAndCyrillicThroughEveryFormat(t *testing.T) {
	tweets := realCorpus(t, "conll/wnut17-test.conll")
	tweets.documents = slices.DeleteFunc(tweets.documents, func(d *corpus.Document) bool { return d.Text.Len() == len(d.Text.String()) })
	t.Run("wnut17", func(t *testing.T) { throughEveryFormat(t, tweets) })
	t.Run("nerel", func(t *testing.T) { throughEveryFormat(t, realCorpus(t, "brat/nerel")) })
}

func TestRandomSpansThroughEveryFormat(t *testing.T) {
	pieces := []string{"Rome", "Ана", "😀", "#", "#Text=", "_", "|", "[1]", `\`, `"`, "O", "=1+1", "東京", "e\u0301", "(", "-", "a;b", ",", "1"}
	gaps := []string{" ", " ", " ", "", ". ", "\n", "\r\n", "\t", "\u00a0"}
	for seed := range uint64(40) {
		random, l := rand.New(rand.NewPCG(seed, 0)), loaded{}
		for n := range 3 {
			content, spans := "It is ", []corpus.Span(nil)
			for range 20 {
				piece, at := pieces[random.IntN(len(pieces))], len([]rune(content))
				content, spans = content+piece+gaps[random.IntN(len(gaps))], append(spans, corpus.Span{Begin: at, End: at + len([]rune(piece))})
			}
			d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: fmt.Sprint("doc ", n)}, content)
			for range 5 {
				i := random.IntN(len(spans) - 2)
				d.Add(corpus.Span{Begin: spans[i].Begin, End: spans[i+random.IntN(3)].End}, corpus.Annotation{Refs: []string{wiki + "A-(b),_c"}, Classes: []string{"PER"}})
			}
			d.Settle()
			l.documents = append(l.documents, d)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { throughEveryFormat(t, l) })
	}
}

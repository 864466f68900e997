package facts_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/source"
)

func storeGivesTheSameBytes(t *testing.T, path string) {
	s, err := source.OpenPath(t.Context(), path, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := s.Corpus()
	if err != nil {
		t.Fatal(err)
	}
	withFacts := 0
	err = c.Each(t.Context(), func(read *corpus.Document) error {
		want := nif.Encode(read)
		d, err := nif.Decode(read.Name, "stored", want, nil)
		if err != nil {
			return err
		}
		all := facts.Of(d)
		withFacts += min(len(all), 1)
		facts.Store(d, all)
		if got := nif.Encode(d); !bytes.Equal(got, want) {
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			from := max(at-100, 0)
			t.Fatalf("document %s\n got %.300s\nwant %.300s", d.Name, got[from:], want[from:])
		}
		return nil
	})
	if err != nil || withFacts == 0 {
		t.Errorf("%d documents have facts: %v", withFacts, err)
	}
}

func TestStoringADocumentsOwnFactsChangesNothing(t *testing.T) {
	for _, name := range []string{
		"abstracts.pubtator", "aida.tsv", "brat", "columns.conll", "elevant.jsonl", "hipe.tsv", "inception.tsv",
		"neleval.tab", "parse.conllu", "plain.jsonl", "tweets.conll",
	} {
		t.Run(name, func(t *testing.T) {
			storeGivesTheSameBytes(t, filepath.Join(testenv.Root(), "fixtures", "formats", name))
		})
	}
}

func TestStoringTheFactsOfRealCorporaChangesNothing(t *testing.T) {
	for _, name := range []string{
		"aida-tsv/kore50-AIDA.tsv", "brat/nerel", "brat/tutorial", "conll/wikigold.conll.txt", "conll/wnut17-test.conll",
		"elevant/wiki-fair-v2.benchmark.jsonl", "gum/GUM_bio_byron.conllu", "gum/GUM_news_iodine.conllu",
		"gum/GUM_bio_byron.tsv", "gum/GUM_news_iodine.tsv", "hipe/HIPE-2022-v2.1-ajmc-dev-en.tsv",
		"hipe/HIPE-2022-v2.1-newseye-dev-fi.tsv", "pubtator/NCBIdevelopset_corpus.txt", "elevant/systems/rel__2014_.kore50.linked_articles.jsonl",
	} {
		t.Run(name, func(t *testing.T) { storeGivesTheSameBytes(t, testenv.Data(t, name)) })
	}
}

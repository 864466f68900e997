package export_test

import (
	"testing"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// fuzz checks that a reader refuses with a next step, or gives documents that can be stored and written.
func fuzz(f *testing.F, name, file, seed string) {
	f.Add(filesAt(sample(seed))[file])
	f.Fuzz(func(t *testing.T, content string) {
		files := map[string]string{file: content}
		if name == "brat" {
			files["news.txt"] = filesAt(sample("brat"))["news.txt"]
		}
		l, err := tryRead(t, files, source.Options{Format: name})
		if err != nil {
			if problem.HintOf(err) == "" {
				t.Fatalf("no next step for %v", err)
			}
			return
		}
		l.write(t, l.format, file)
	})
}

func FuzzAIDA(f *testing.F)     { fuzz(f, "aida", "aida.tsv", "aida.tsv") }
func FuzzBrat(f *testing.F)     { fuzz(f, "brat", "news.ann", "brat") }
func FuzzCoNLL(f *testing.F)    { fuzz(f, "conll", "columns.conll", "columns.conll") }
func FuzzCoNLLU(f *testing.F)   { fuzz(f, "conllu", "parse.conllu", "parse.conllu") }
func FuzzCSV(f *testing.F)      { fuzz(f, "csv", "mentions.csv", "mentions.csv") }
func FuzzElevant(f *testing.F)  { fuzz(f, "elevant", "elevant.jsonl", "elevant.jsonl") }
func FuzzHIPE(f *testing.F)     { fuzz(f, "hipe", "hipe.tsv", "hipe.tsv") }
func FuzzJSONL(f *testing.F)    { fuzz(f, "jsonl", "plain.jsonl", "plain.jsonl") }
func FuzzNeleval(f *testing.F)  { fuzz(f, "neleval", "neleval.tab", "neleval.tab") }
func FuzzPubTator(f *testing.F) { fuzz(f, "pubtator", "abstracts.pubtator", "abstracts.pubtator") }
func FuzzWebAnno(f *testing.F)  { fuzz(f, "webanno", "inception.tsv", "inception.tsv") }

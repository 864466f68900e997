package export_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// survives checks that a reader refuses with a next step, or gives documents that come back from their own export.
func survives(t *testing.T, name, file, content string) {
	files := map[string]string{file: content}
	if name == "brat" {
		files["news.txt"] = "Bank of Zürich left Rome.\nNorth and South Korea met.\n"
	}
	if name == "wned" || name == "wikifier" {
		files["RawText/news"] = "Ana Ruiz left Zürich for Rome"
	}
	first, err := tryRead(t, files, source.Options{Format: name})
	if err != nil {
		if problem.HintOf(err) == "" {
			t.Fatalf("no next step for %v in %q", err, content)
		}
		return
	}
	first.warnings.Take()
	written := first.write(t, first.format, file)
	if len(first.warnings.Take()) > 0 { // the export has said that it loses something
		return
	}
	second, err := tryRead(t, written, source.Options{Format: name})
	if err != nil {
		t.Fatalf("%q is exported as %q, which is refused: %v", content, written, err)
	}
	if before, after := first.mentions(), second.mentions(); !slices.Equal(before, after) {
		t.Fatalf("%q is exported as %q, and\n%q become\n%q", content, written, before, after)
	}
}

func fuzz(f *testing.F, name, file, seed string) {
	f.Add(filesAt(sample(seed))[file])
	f.Fuzz(func(t *testing.T, content string) { survives(t, name, file, content) })
}

var rounds = flag.Int("rounds", 150, "how many damaged copies of each sample to read")

func TestDamagedSamples(t *testing.T) {
	formats := map[string]string{}
	for _, s := range samples {
		formats[s.file] = s.format
	}
	for _, s := range fieldSamples {
		formats[s.file] = s.format
	}
	inFolder := map[string]string{"brat": "news.ann", "wned": "sample.xml", "wikifier": "Problems/news"}
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			file, random := cmp.Or(inFolder[name], name), rand.New(rand.NewPCG(1, 2))
			clean := []rune(treeAt(sample(name))[file])
			for range *rounds {
				content := slices.Clone(clean)
				for range 1 + random.IntN(4) {
					at, from := random.IntN(len(content)+1), random.IntN(len(clean))
					cut, put := random.IntN(1<<random.IntN(8)), random.IntN(1<<random.IntN(7))
					content = slices.Replace(content, at, min(at+cut, len(content)), clean[from:min(from+put, len(clean))]...)
				}
				survives(t, format, file, string(content))
			}
		})
	}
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

package lint_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/lint"
)

func spacyOutput(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(), "fixtures", "lint", "travel.conllu"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readParses(data []byte) (*lint.Parses, error) {
	return lint.ReadParses(context.Background(), []format.File{format.InMemory("parse.conllu", data)}, nil)
}

func TestParseBySpacyIsAlignedWhateverTheWhiteSpaceAndOrder(t *testing.T) {
	parses, err := readParses(spacyOutput(t))
	if err != nil {
		t.Fatal(err)
	}
	c := corpusOf("{ÖBB runs it} every   day, and it stops\nin {Linz}, Salzburg and Innsbruck on the way. An {unparsed} line. " +
		"{The night train} from {Vienna reaches} {Zürich at} breakfast.")
	for rule, want := range map[string]string{"not-a-phrase": "Vienna reaches; Zürich at", "clause": "ÖBB runs it; Vienna reaches"} {
		report := run(t, c, lint.Options{Parses: parses, Meta: meta(t, "language: und")}, rule)
		if got := summary(t, c, report.Findings); got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
		if len(report.Skipped) != 1 || !strings.Contains(report.Skipped[0].Reason, "lacks a sentence") {
			t.Errorf("%s: skipped %v", rule, report.Skipped)
		}
	}
}

func TestTagsForAnotherLanguage(t *testing.T) {
	parses, err := readParses([]byte(strings.ReplaceAll("1 Elle _ PRON _ _ _ _ _ _\n2 vient _ VERB _ _ _ _ _ _\n3-4 du _ _ _ _ _ _ _ _\n"+
		"3 de _ ADP _ _ _ _ _ _\n4 le _ DET _ _ _ _ _ _\n5 port _ NOUN _ _ _ _ _ _\n\n", " ", "\t")))
	if err != nil {
		t.Fatal(err)
	}
	c := corpusOf("Elle {vient} {du} {port}")
	if got := summary(t, c, run(t, c, lint.Options{Parses: parses, Meta: meta(t, "language: fr")}, "no-noun").Findings); got != "vient; du" {
		t.Errorf("got %s", got)
	}
}

func FuzzAlign(f *testing.F) {
	f.Add([]byte("1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n2\t \t_\tSPACE\t_\t_\t1\tdep\t_\t_\n3\tb\t_\tVERB\t_\t_\t9\tdep\t_\t_\n\n"), "a b")
	f.Add(spacyOutput(f)[:900], "The night train")
	f.Fuzz(func(t *testing.T, data []byte, content string) {
		if parses, err := readParses(data); err == nil && !strings.ContainsAny(content, "{|}") {
			c := corpusOf("{" + content + "} " + content)
			for _, finding := range run(t, c, lint.Options{Parses: parses}, "all").Findings {
				if finding.Begin < 0 || finding.End > 2*len([]rune(content))+1 {
					t.Errorf("%v is outside the text", finding)
				}
			}
		}
	})
}

package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/source"
)

var everyFile = flag.Bool("every-file", false, "edit every real corpus in place, and not one of each format")

func TestAnEditInPlaceEqualsOneInARepository(t *testing.T) {
	names := []string{
		"reuters-128/Reuters-128.nt.gz", "oke-2016/task1-eval.ttl", "brat/nerel", "conll/wikigold.conll.txt",
		"hipe/HIPE-2022-v2.1-ajmc-dev-en.tsv", "gum/GUM_bio_byron.conllu", "gum/GUM_news_iodine.tsv",
		"elevant/reuters-128.benchmark.jsonl", "aida-tsv/kore50-AIDA.tsv", "scoring/wiki-fair.gold.tsv",
	}
	data := testenv.Data(t, ".")
	if *everyFile {
		names = []string{"brat/nerel"}
		_ = fs.WalkDir(os.DirFS(data), ".", func(path string, entry fs.DirEntry, _ error) error {
			if entry.Type().IsRegular() && !strings.HasPrefix(path, "brat/") && !strings.HasPrefix(path, "w3c") {
				names = append(names, path)
			}
			return nil
		})
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { editBothWays(t, filepath.Join(data, name)) })
	}
}

func editBothWays(t *testing.T, original string) {
	s, err := source.OpenPath(t.Context(), original, source.Options{})
	if err != nil && *everyFile {
		t.Skip("it is no corpus")
	}
	if err != nil {
		t.Fatal(err)
	}
	startRepository(t)
	file := filepath.Join("..", filepath.Base(original))
	if data, err := os.ReadFile(original); err == nil {
		err = os.WriteFile(file, data, 0o666)
		if err != nil {
			t.Fatal(err)
		}
	} else if err = os.CopyFS(file, os.DirFS(original)); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "import --split all "+file)
	for _, edit := range seededEdits(t, s) {
		before := linesAt(t, file)
		code, _, stderr := runLine(t, edit+" --in "+file)
		if code != exitDone && strings.HasPrefix(edit, "edit relink") && s.Format == "conll" {
			if !slices.Equal(before, linesAt(t, file)) || !strings.Contains(stderr, "cannot hold") {
				t.Fatalf("a link that the format cannot hold: %s", stderr)
			}
			continue
		}
		if code != exitDone {
			t.Fatalf("gild %s: %s", edit, stderr)
		}
		mustRun(t, edit)
		const mentionLines = 24 // those of one mention in the most spacious Turtle, taken out and put in
		if n := differingLines(before, linesAt(t, file)); n == 0 || n > mentionLines {
			t.Errorf("gild %s changed %d lines", edit, n)
		}
	}
	_, out, _ := runLine(t, "diff --json "+file)
	var result struct{ Summary diff.Summary }
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		t.Fatal(err)
	}
	if d := result.Summary; d.Added+d.Removed+d.Moved+d.Relinked+d.Retyped+d.DocumentsAdded+d.DocumentsRemoved > 0 {
		t.Errorf("the file and the repository differ: %s", d)
	}
}

// seededEdits returns a relink, a move, an addition and a removal, of mentions that stand alone between plain words.
func seededEdits(t *testing.T, s *source.Source) []string {
	type place struct {
		options  string
		mention  corpus.Span
		nextWord corpus.Span
	}
	var places []place
	c, _ := s.Corpus()
	err := c.Each(t.Context(), func(d *corpus.Document) error {
		for i, m := range d.Mentions {
			rest := d.Words(corpus.Span{Begin: m.End, End: m.End + 30})
			word, _, ended := strings.Cut(strings.TrimPrefix(rest, " "), " ")
			next := corpus.Span{Begin: m.End + 1, End: m.End + 1 + max(1, len([]rune(word)))}
			plain := d.NoText || ended && strings.HasPrefix(rest, " ") && word != "" && !strings.ContainsAny(word, ".,:;()\"'\n-’")
			alone := !slices.ContainsFunc(d.Mentions, func(o corpus.Mention) bool {
				return o.Span != m.Span && o.Begin < next.End && m.Begin < o.End
			})
			if plain && alone && len(m.Annotations) == 1 && i < 400 && !strings.Contains(d.ID, "$") {
				options := fmt.Sprintf(" --doc %s --at ", strings.ReplaceAll(d.Split+"/"+d.ID, " ", "${SPACE}"))
				places = append(places, place{options, m.Span, next})
			}
		}
		return nil
	})
	if err != nil || len(places) < 4 {
		t.Skipf("it has %d mentions to edit (%v)", len(places), err)
	}
	t.Setenv("SPACE", " ")
	random := rand.New(rand.NewPCG(1, 7))
	random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	label := " --link <http://www.wikidata.org/entity/Q42> --type PER"
	if s.Format == "conll" {
		label = " --type PER"
	}
	if s.Format == "aida" {
		label = " --link enwiki:Douglas_Adams"
	}
	return []string{
		fmt.Sprint("edit relink", places[0].options, places[0].mention, " --to <http://en.wikipedia.org/wiki/Linz>"),
		fmt.Sprint("edit span", places[1].options, places[1].mention, " --to-at ", places[1].mention.Begin, "-", places[1].nextWord.End),
		fmt.Sprint("edit add", places[2].options, places[2].nextWord, label),
		fmt.Sprint("edit remove", places[3].options, places[3].mention),
	}
}

func linesAt(t *testing.T, path string) (lines []string) {
	err := filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := format.OnDisk(name, entry.Name())
		unpacked, err := file.Unpacked()
		if err != nil {
			return err
		}
		data, err := file.ReadWhole(unpacked)
		lines = slices.AppendSeq(lines, strings.Lines(string(data)))
		return errors.Join(err, unpacked.Close())
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func differingLines(a, b []string) (n int) {
	counts := map[string]int{}
	for _, line := range a {
		counts[line]++
	}
	for _, line := range b {
		counts[line]--
	}
	for _, count := range counts {
		n += max(count, -count)
	}
	return n
}

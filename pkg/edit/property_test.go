package edit_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/randomdoc"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
)

// applyTable returns the documents after a table of fixes, in order of their names.
func applyTable(content string, documents ...*corpus.Document) ([]*corpus.Document, edit.BadRows, error) {
	fixes, err := edit.ReadFixes(format.InMemory("t.csv", []byte(content)), nil)
	if err != nil {
		return nil, nil, err
	}
	result := slices.Clone(documents)
	bad, err := fixes.Apply(context.Background(), corpus.Of(documents...), func(before, after *corpus.Document) error {
		result = slices.DeleteFunc(result, func(d *corpus.Document) bool { return d == before })
		if after != nil {
			result = append(result, after)
		}
		return nil
	})
	slices.SortFunc(result, func(a, b *corpus.Document) int { return a.Compare(b.Name) })
	return result, bad, err
}

func meanings(documents []*corpus.Document) string {
	var parts []string
	for _, d := range documents {
		parts = append(parts, randomdoc.Meaning(d))
	}
	return strings.Join(parts, "\n")
}

func TestATableOfFixesMakesTheOldCorpusTheNew(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 3))
		a := []*corpus.Document{randomdoc.New(r, "1"), randomdoc.New(r, "2"), randomdoc.New(r, "3")}
		b := []*corpus.Document{randomdoc.Changed(r, a[0]), randomdoc.New(r, "2"), randomdoc.New(r, "4")}
		if seed%2 == 0 {
			b[2] = diff.Rename(a[2], b[2].Name, "http://example.net/4")
		}
		var table bytes.Buffer
		w := edit.NewFixWriter(&table)
		_, err := diff.Corpora(context.Background(), corpus.Of(a...), corpus.Of(b...), func(d *diff.Document) error {
			w.Document(d)
			return nil
		})
		if err != nil || w.Flush() != nil {
			t.Fatal(err)
		}
		got, bad, err := applyTable(table.String(), a...)
		if err != nil || len(bad) > 0 || meanings(got) != meanings(b) {
			t.Fatalf("seed %d: %v %v\n%s\nfrom %s\n\ngot  %s\n\nwant %s", seed, err, bad, &table, meanings(a), meanings(got), meanings(b))
		}
	}
}

func TestMarkupThatIsNotEditedChangesNoByte(t *testing.T) {
	for seed := range uint64(400) {
		d := randomdoc.New(rand.New(rand.NewPCG(seed, 4)), "1")
		markup := edit.Markup(d)
		for _, saved := range []string{markup, strings.ReplaceAll(markup, "\n", "\r\n"), strings.ReplaceAll(markup, " \n", "\n") + "\n"} {
			if got, err := edit.ReadMarkup(d, "m", saved); err != nil || !bytes.Equal(nif.Encode(got), nif.Encode(d)) {
				t.Fatalf("seed %d: %v\n%s", seed, err, saved)
			}
		}
	}
}

func TestEditedMarkupGivesTheEditedDocument(t *testing.T) {
	compared := 0
	for seed := range uint64(800) {
		r := rand.New(rand.NewPCG(seed, 5))
		a := randomdoc.New(r, "1")
		b := randomdoc.Changed(r, a)
		if strings.Contains(edit.Markup(a)+edit.Markup(b), "# Kept") {
			continue
		}
		compared++
		if got, err := edit.ReadMarkup(a, "m", edit.Markup(b)); err != nil || randomdoc.Meaning(got) != randomdoc.Meaning(b) {
			t.Fatalf("seed %d: %v\nfrom %s\ngot  %s\nwant %s", seed, err, edit.Markup(a), edit.Markup(got), edit.Markup(b))
		}
	}
	if compared < 300 {
		t.Errorf("only %d documents had no crossing mentions", compared)
	}
}

func FuzzReadMarkup(f *testing.F) {
	d := randomdoc.New(rand.New(rand.NewPCG(1, 6)), "1")
	f.Add(edit.Markup(d))
	f.Add(`[[a]{NIL}{wd:Q1; PER} b]{<x>; coreference} \u0020`)
	f.Fuzz(func(t *testing.T, markup string) {
		got, err := edit.ReadMarkup(d, "m", strings.ToValidUTF8(markup, "?"))
		if err == nil {
			randomdoc.Meaning(got) // it can be stored and read back
		} else if !strings.HasPrefix(err.Error(), "m:") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}

func FuzzFixes(f *testing.F) {
	d := sample()
	f.Add("action,doc,start,end,text,link,type,new_start,new_end,new_text\ntext,1,0,3,Ada,,,,,Eve\nchange,1,0,8,,NIL,PER,0,3,\nalso,1,0,3,,wd:Q1\nrename-document,1,,,,urn:x,,,,2\nadd-document,3,,,,,,,,Hi")
	f.Fuzz(func(t *testing.T, content string) {
		got, _, err := applyTable(strings.ToValidUTF8(content, "?"), d)
		meanings(got)
		if err != nil && !strings.HasPrefix(err.Error(), "t.csv") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}

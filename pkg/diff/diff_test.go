package diff_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/randomdoc"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// document makes one from a text and mentions such as "0-3 dbr:Ada PER".
func document(id, content string, mentions ...string) *corpus.Document {
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: id}, content)
	for _, m := range mentions {
		var s corpus.Span
		fields := strings.Fields(m)
		if _, err := fmt.Sscanf(fields[0], "%d-%d", &s.Begin, &s.End); err != nil {
			panic(err)
		}
		d.Add(s, corpus.Annotation{Refs: []string{rdf.Expand(fields[1])}, Classes: fields[2:]})
	}
	d.Settle()
	return d
}

func Example() {
	before := document("1", "Reuter said Reuter grew.", "0-6 dbr:Reuter", "12-18 dbr:Reuter")
	after := document("1", "Today Reuter said Reuter grew.", "6-12 dbr:Reuters", "18-24 dbr:Reuters")
	var tally diff.Tally
	tally.Add(diff.Documents(before, after))
	fmt.Println(tally.Summary)
	fmt.Println(tally.Groups()[1])
	// Output:
	// 1 text changed, 2 relinked
	// 2 × dbr:Reuter → dbr:Reuters
}

func TestKindsOfChange(t *testing.T) {
	const content = "Ada King met Ada in Zürich."
	for _, c := range []struct{ before, after, want string }{
		{"0-3 dbr:Ada", "0-3 dbr:Ada", "no changes"},
		{"0-3 dbr:Ada", "0-8 dbr:Ada", "1 moved"},
		{"0-3 dbr:Ada", "13-16 dbr:Ada", "1 moved"},
		{"0-3 dbr:Ada", "0-8 dbr:King", "1 moved, 1 relinked"},
		{"0-3 dbr:Ada", "13-16 dbr:King", "1 mention added, 1 mention removed"},
		{"0-3 dbr:Ada", "4-8 dbr:Ada", "1 mention added, 1 mention removed"},
		{"0-3 dbr:Ada", "0-3 NIL", "1 relinked"},
		{"0-3 dbr:Ada PER", "0-3 dbr:Ada ORG", "1 retyped"},
		{"20-26 dbr:Zürich", "20-26 https://en.wikipedia.org/wiki/Z%C3%BCrich", "1 restated"},
		{"0-3 " + corpus.NILRef("a"), "0-3 " + corpus.NILRef("b"), "1 restated"},
	} {
		var got diff.Summary
		got.Count(diff.Documents(document("1", content, c.before), document("1", content, c.after)))
		if got.String() != c.want {
			t.Errorf("%s → %s: got %s, want %s", c.before, c.after, got, c.want)
		}
	}
}

func TestDocumentsArePairedByIDAndThenByText(t *testing.T) {
	before := corpus.Of(document("1", "One."), document("2", "Two  words."), document("3", "Gone.", "0-4 dbr:Gone"))
	after := corpus.Of(document("1", "One."), document("two", "Two words."), document("4", "New."))
	result, err := diff.Corpora(context.Background(), before, after, nil)
	if want := "1 document added, 1 document removed, 1 document renamed, 1 text changed, 1 mention removed"; err != nil || result.Summary.String() != want {
		t.Errorf("got %s, %v; want %s", result.Summary, err, want)
	}
}

func TestPassagesAreWholeWords(t *testing.T) {
	d := diff.Documents(document("1", "The acquistion, of Salem,Ore"), document("1", "The acquisition, of Salem, Ore"))
	var got []string
	for _, p := range d.Passages() {
		got = append(got, d.Old.Words(p.Old), d.New.Words(p.New))
	}
	if want := "acquistion|acquisition|Salem,Ore|Salem, Ore"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestApplyingADiffGivesTheNewDocument(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		a := randomdoc.New(r, "d")
		b, untouched := randomdoc.Changed(r, a), nif.Encode(a)
		if seed%5 == 0 {
			b = randomdoc.New(r, "d")
		}
		d := diff.Documents(a, b)
		got, err := diff.ApplyWithText(a, b, d.Text, slices.Concat(d.Mentions, d.Shifted))
		if err != nil || randomdoc.Meaning(got) != randomdoc.Meaning(b) {
			t.Fatalf("seed %d: %v\nfrom %s\ngot  %s\nwant %s", seed, err, randomdoc.Meaning(a), randomdoc.Meaning(got), randomdoc.Meaning(b))
		}
		if !bytes.Equal(nif.Encode(a), untouched) || !diff.Documents(b, b).Empty() {
			t.Fatalf("seed %d: the old document was changed, or the new one differs from itself", seed)
		}
	}
}

func TestApplyCarriesLocalNodes(t *testing.T) {
	node := func(name, target string) rdf.Node {
		return rdf.Node{Subject: rdf.IRI("http://example.org/" + name)}.With(rdf.OWL+"sameAs", rdf.IRI(rdf.DBR+target))
	}
	ours := document("1", "Ada, Bob, Ada", "0-3 http://example.org/ada")
	ours.Nodes = []rdf.Node{node("ada", "Our_fix")}
	theirs := document("1", "Ada, Bob, Ada", "5-8 http://example.org/bob", "10-13 http://example.org/ada")
	theirs.Nodes = []rdf.Node{node("ada", "Ada"), node("bob", "Bob"), node("unused", "X")}
	got, err := diff.Apply(ours, theirs, []diff.Change{{New: &theirs.Mentions[0]}, {New: &theirs.Mentions[1]}})
	if err != nil {
		t.Fatal(err)
	}
	var targets []string
	for _, m := range got.Mentions {
		targets = append(targets, got.View(m).Target())
	}
	if want := "dbr:Our_fix dbr:Bob dbr:Our_fix"; strings.Join(targets, " ") != want || len(got.Nodes) != 2 {
		t.Errorf("got %s with %d nodes; want %s with 2", targets, len(got.Nodes), want)
	}
	if _, err := diff.Apply(ours, nil, []diff.Change{{Old: &theirs.Mentions[0]}}); err == nil {
		t.Error("a mention that is not there was removed")
	}
}

func TestRenameIsOneChange(t *testing.T) {
	for seed := range uint64(100) {
		d := randomdoc.New(rand.New(rand.NewPCG(seed, 2)), "d")
		renamed := diff.Rename(d, corpus.Name{Split: d.Split, ID: "e"}, "http://example.net/new/e")
		var got diff.Summary
		got.Count(diff.Documents(d, renamed))
		if got != (diff.Summary{DocumentsRenamed: 1}) || bytes.Contains(nif.Encode(renamed), []byte("example.org")) {
			t.Fatalf("seed %d: %s\n%s", seed, got, nif.Encode(renamed))
		}
	}
}

func FuzzTexts(f *testing.F) {
	f.Add("Salem,Ore is 東京", "Salem, Ore. was 京都")
	f.Add("", "a")
	f.Fuzz(func(t *testing.T, before, after string) {
		before, after = strings.ToValidUTF8(before, "?"), strings.ToValidUTF8(after, "?")
		d := document("1", before)
		d.ReplaceText(align.Texts(before, after)...)
		if d.Text.String() != after {
			t.Errorf("got %q", d.Text)
		}
	})
}

func BenchmarkLongDocument(b *testing.B) {
	build := func(word string) *corpus.Document {
		d := document("1", strings.Repeat("Ada met Bob in town. "+strings.Repeat("Ada met Bob in Rome. ", 9), 500))
		for at := 0; at < d.Text.Len(); at += 21 {
			d.Add(corpus.Span{Begin: at, End: at + 3}, corpus.Annotation{Refs: []string{rdf.DBR + "Ada"}})
		}
		d.Settle()
		d.ReplaceText(align.Texts(d.Text.String(), strings.ReplaceAll(d.Text.String(), "town", word))...)
		return d
	}
	before, after := build("town"), build("London")
	for b.Loop() {
		diff.Documents(before, after)
	}
}

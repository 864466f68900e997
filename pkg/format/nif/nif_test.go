package nif_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures"
	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t testing.TB, data []byte, warnings *problem.Warnings) *corpus.Corpus {
	return must(nif.Format.Read(t.Context(), []format.File{format.InMemory("in.ttl", data)}, format.ReadOptions{Warnings: warnings}))
}

// stored passes a corpus through the files that a version holds.
func stored(c *corpus.Corpus) *corpus.Corpus { return must(tree.Read(must(tree.Files(c)), nil)) }

func export(t testing.TB, c *corpus.Corpus) []byte {
	var out bytes.Buffer
	if err := nif.Format.Write(t.Context(), &out, c, format.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func graph(data []byte) string {
	return string(nif.EncodeOther(must(rdf.Parse(string(data), rdf.Options{}))))
}

// checkFaithful checks that the graph that comes out of the store is the one that went in, under one fingerprint.
func checkFaithful(t testing.TB, data []byte) (corpus.Summary, []byte) {
	t.Helper()
	c := read(t, data, nil)
	summary, exported := must(tree.Summarize(t.Context(), c)), export(t, stored(c))
	if got, want := graph(exported), graph(data); got != want {
		t.Errorf("the exported graph differs:\n%.1500s\nwant\n%.1500s", got[len(rdf.Header):], want[len(rdf.Header):])
	}
	for way, again := range map[string]*corpus.Corpus{"stored": stored(c), "exported": read(t, exported, nil)} {
		if got := must(tree.Summarize(t.Context(), again)); got.Fingerprint != summary.Fingerprint || got.Counts != summary.Counts {
			t.Errorf("%s, the corpus is %+v, want %+v", way, got, summary)
		}
	}
	return summary, exported
}

func TestRealCorpora(t *testing.T) {
	for name, want := range map[string]struct {
		documents, mentions, nils int
		invalid                   bool
	}{
		"reuters-128/Reuters-128.ttl":                  {128, 880, 230, false},
		"oke-2016/task1-train.ttl":                     {196, 1050, 175, false},
		"oke-2016/task1-eval.ttl":                      {55, 340, 52, false},
		"oke-2016/task1-eval-first.ttl":                {55, 306, 40, false},
		"oke-2016/task2-eval.ttl":                      {50, 146, 96, false},
		"nif-kore50/kore50-nif.ttl":                    {50, 144, 0, false},
		"nif-kore50/kore50-datahub.ttl":                {1, 144, 0, false},
		"nif-spotlight/dbpedia-spotlight-nif.ttl":      {58, 331, 0, false},
		"nif-istex/istex_test.ttl":                     {250, 670, 0, false},
		"nif-brown/a01.ttl":                            {1, 0, 0, false},
		"nif-small/example-contextHashBasedString.ttl": {1, 1, 0, false},
		"nif-small/example-maradona.ttl":               {1, 2, 0, false},
		"nif-small/reuters-nif21.ttl":                  {1, 3, 1, false},
		"nif-small/freme.ttl":                          {1, 1, 0, false},
		"nif-fine-grained/2019_05_19_KORE50.ttl":       {51, 348, 4, true},
		"nif-fine-grained/2019_05_19_VoxEL.ttl":        {109, 979, 4, true},
		"nif-fine-grained/AIDA_KORE50.ttl":             {50, 87, 0, true},
		"nif-fine-grained/DBpediaSpotlight_KORE50.ttl": {50, 71, 0, true},
		"nif-fine-grained/TAGME_KORE50.ttl":            {50, 224, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			original := testenv.Data(t, name)
			data := must(os.ReadFile(original))
			valid := bytes.ReplaceAll(data, []byte("(mouth_guard) >"), []byte("(mouth_guard)%20>")) // in VoxEL
			got, exported := checkFaithful(t, valid)
			if !bytes.Equal(data, valid) && graph(export(t, stored(read(t, data, nil)))) != graph(exported) {
				t.Error("an IRI with a space is not exported percent-encoded")
			}
			if got.Documents != want.documents || got.Mentions != want.mentions || got.NIL != want.nils {
				t.Errorf("got %+v, want %+v", got.Counts, want)
			}
			if want.invalid {
				return
			}
			ours := filepath.Join(t.TempDir(), "exported.ttl")
			if err := os.WriteFile(ours, exported, 0o666); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(triplesBySerdi(t, ours), triplesBySerdi(t, original)) {
				t.Error("serdi reads another graph from the export than from the original")
			}
		})
	}
}

func triplesBySerdi(t *testing.T, file string) []string {
	out := must(exec.Command(testenv.Program(t, "serdi"), "-i", "turtle", "-o", "ntriples", file).Output())
	lines := strings.Split(strings.ReplaceAll(string(out), "^^<"+rdf.XSD+"string>", ""), "\n")
	slices.Sort(lines)
	return slices.Compact(lines)
}

const twoTexts = `<x:/a#char=0,9> nif:isString "Rome, Ulm" . <x:/b> nif:isString "Ulm" . `

var oddGraphs = map[string]struct {
	input   string
	counts  corpus.Counts
	warning string
}{
	"a mention with the context's IRI": {`<x:/c#char=0,3> nif:isString "Ulm" ; nif:beginIndex 0 ; nif:endIndex 3 ; nif:anchorOf "Ulm" ; itsrdf:taIdentRef dbr:Ulm .`,
		corpus.Counts{Documents: 1, Mentions: 1, Linked: 1}, ""},
	"blank mentions": {twoTexts + `[] nif:referenceContext <x:/b> ; nif:beginIndex 0 ; nif:endIndex 3 ; itsrdf:taIdentRef [ a <x:T> ] .`,
		corpus.Counts{Documents: 2, Mentions: 1, NIL: 1}, ""},
	"a blank context": {`_:c nif:isString "Ulm" . <x:m> nif:referenceContext _:c ; nif:beginIndex 0 ; nif:endIndex 3 ; nif:anchorOf "Ulm" .`,
		corpus.Counts{Documents: 1, Mentions: 1, Unlinked: 1}, ""},
	"a blank node that two documents share": {twoTexts + `<x:/a#char=0,9> <x:by> _:p . <x:/b> <x:by> _:p . _:p <x:name> [ <x:first> "A" ] .`,
		corpus.Counts{Documents: 2}, ""},
	"a collection with a blank creator": {twoTexts + `<x:all> nif:hasContext <x:/a#char=0,9>, <x:/b>, <x:/gone> ; <x:by> [ <x:name> "A" ] .`,
		corpus.Counts{Documents: 2}, ""},
	"an annotation unit": {twoTexts + `<x:/b#char=0,3> nif:referenceContext <x:/b> ; nif:annotationUnit [ itsrdf:taIdentRef dbr:Ulm ] .`,
		corpus.Counts{Documents: 2, Mentions: 1, Linked: 1}, ""},
	"a link as a literal": {twoTexts + `<x:/b#char=0,3> nif:referenceContext <x:/b> ; itsrdf:taIdentRef "Q3012" .`,
		corpus.Counts{Documents: 2, Mentions: 1, Linked: 1}, ""},
	"a relative NIL": {twoTexts + `<x:/b#char=0,3> nif:referenceContext <x:/b> ; itsrdf:taIdentRef <NIL> .`,
		corpus.Counts{Documents: 2, Mentions: 1, NIL: 1}, ""},
	"a context of the wrong length": {twoTexts + `<x:/a#char=6,9> nif:referenceContext <x:/a#char=0,8> ; itsrdf:taIdentRef dbr:Ulm .`,
		corpus.Counts{Documents: 2, Mentions: 1, Linked: 1}, "missing context"},
	"a context that is nowhere": {twoTexts + `<x:/z#char=6,9> nif:referenceContext <x:/z#char=0,20> ; itsrdf:taIdentRef dbr:Ulm .`,
		corpus.Counts{Documents: 3, Mentions: 1, Linked: 1}, "missing context"},
	"no offsets": {twoTexts + `<x:m> nif:referenceContext <x:/b> ; nif:anchorOf "Ulm" .`, corpus.Counts{Documents: 2}, "mention without offsets"},
	"a span past the end": {twoTexts + `<x:/b#char=2,30> nif:referenceContext <x:/b> ; itsrdf:taIdentRef dbr:Ulm .`,
		corpus.Counts{Documents: 2, Mentions: 1, Linked: 1}, "span outside the text"},
	"two texts": {twoTexts + `<x:/b> nif:isString "Bonn" .`, corpus.Counts{Documents: 2}, "two texts for one document"},
}

func TestOddGraphsAreKeptWhole(t *testing.T) {
	for name, c := range oddGraphs {
		t.Run(name, func(t *testing.T) {
			data, warnings := []byte(rdf.Header+c.input), new(problem.Warnings)
			if got, _ := checkFaithful(t, data); got.Counts != c.counts {
				t.Errorf("got %+v, want %+v", got.Counts, c.counts)
			}
			must(tree.Summarize(t.Context(), read(t, data, warnings)))
			kinds := ""
			for _, g := range warnings.Groups() {
				kinds += g.Kind
			}
			if kinds != c.warning {
				t.Errorf("warnings %q, want %q", kinds, c.warning)
			}
		})
	}
}

func TestTheOrderOfTriplesDoesNotMatter(t *testing.T) {
	var lines []string
	for _, n := range must(rdf.Parse(string(fixtures.Demo), rdf.Options{})) {
		for _, p := range n.Props {
			lines = append(lines, fmt.Sprintf("%s <%s> %s .\n", n.Subject, p.Predicate, p.Object))
		}
	}
	want, random := must(tree.Summarize(t.Context(), read(t, fixtures.Demo, nil))), rand.New(rand.NewPCG(3, 4))
	for range 10 {
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		shuffled := rdf.Header + strings.Join(lines, "") + lines[0]
		if got := must(tree.Summarize(t.Context(), read(t, []byte(shuffled), nil))); got.Fingerprint != want.Fingerprint {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range oddGraphs {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		c, err := nif.Format.Read(t.Context(), []format.File{format.InMemory("in.ttl", []byte(input))}, format.ReadOptions{})
		if err != nil {
			return
		}
		want := must(tree.Summarize(t.Context(), c))
		if got := must(tree.Summarize(t.Context(), stored(c))); got.Fingerprint != want.Fingerprint || got.Counts != want.Counts {
			t.Fatalf("stored, the corpus is %+v, want %+v", got, want)
		}
	})
}

func ExampleEncode() {
	d := corpus.New(corpus.Name{Split: "train", ID: "1"}, "Rome")
	d.Add(corpus.Span{End: 4}, corpus.Annotation{Refs: []string{"Q220"}, Classes: []string{"LOC"}})
	fmt.Print(strings.TrimPrefix(string(nif.Encode(d)), rdf.Header))
	// Output:
	// <urn:gild:doc/1> a nif:Context, nif:OffsetBasedString ; nif:beginIndex "0"^^xsd:nonNegativeInteger ; nif:endIndex "4"^^xsd:nonNegativeInteger ; nif:isString "Rome" .
	// <urn:gild:doc/1#char=0,4> a nif:OffsetBasedString, nif:Phrase ; nif:anchorOf "Rome" ; nif:beginIndex "0"^^xsd:nonNegativeInteger ; nif:endIndex "4"^^xsd:nonNegativeInteger ; itsrdf:taIdentRef <urn:gild:id/Q220> ; itsrdf:taClassRef <urn:gild:type/LOC> ; nif:referenceContext <urn:gild:doc/1> .
}

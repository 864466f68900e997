package release

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zeebo/blake3"
	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// released imports a corpus, and releases it.
func released(t *testing.T, path string, opts Options) (*corpus.Corpus, *Release) {
	r := must(repo.Init(t.Context(), t.TempDir(), "Test"))
	t.Cleanup(func() { _ = r.Close() })
	input := must(source.OpenPath(t.Context(), path, source.Options{}))
	must(r.Import(t.Context(), []*source.Source{input}, false))
	must(0, r.SetMeta(t.Context(), metadata.Creator, "Tide Lab"))
	must(r.Commit(t.Context(), repo.CommitOptions{Message: "Import", Tag: "v1", Author: store.Signature{Name: "Tester", When: time.Unix(1e9, 0).UTC()}}))
	plan := must(Prepare(t.Context(), r, opts, must(source.Open(t.Context(), "v1", r.Options()))))[0]
	return must(input.Corpus()), must(plan.Build(t.Context(), repo.Publication{}))
}

func demoPath() string { return filepath.Join(testenv.Root(), "fixtures", "demo", "travel.ttl") }

// respaced is a copy of a corpus's texts with other ids, and with white space taken out and put in at random.
func respaced(t *testing.T, c *corpus.Corpus) *Texts {
	texts, random := new(Texts), rand.New(rand.NewPCG(1, 2))
	must(0, c.Each(t.Context(), func(d *corpus.Document) error {
		var b strings.Builder
		for _, r := range text.WithoutSpace(d.Text.String()) {
			b.WriteString(string(r) + []string{"", "", "", " ", "\r\n", "\u00a0"}[random.IntN(6)])
		}
		return texts.Add("other", b.String())
	}))
	return texts
}

func TestCorporaHydrateToTheirFingerprints(t *testing.T) {
	for _, name := range []string{"", "reuters-128/Reuters-128.ttl", "nif-kore50/kore50-nif.ttl", "nif-spotlight", "gum/GUM_bio_byron.conllu", "aida-tsv", "oke-2016/task1-train.ttl"} {
		t.Run(name, func(t *testing.T) {
			path := demoPath()
			if name != "" {
				path = testenv.Data(t, name)
			}
			c, r := released(t, path, Options{NoText: true})
			bare := archiveOf("bare", "", r.Files, nil)
			if got := must(bare.Hydrate(t.Context(), respaced(t, c))).Summary(); got.Fingerprint != r.Summary.Fingerprint {
				t.Errorf("the fingerprint is %s, want %s", got.Fingerprint, r.Summary.Fingerprint)
			}
			if bare.Summary().Counts != r.Summary.Counts {
				t.Errorf("without the text it counts %+v, want %+v", bare.Summary().Counts, r.Summary.Counts)
			}
		})
	}
}

func TestDecomposedAccentsHydrate(t *testing.T) {
	c, r := released(t, demoPath(), Options{NoText: true})
	texts := new(Texts)
	must(0, c.Each(t.Context(), func(d *corpus.Document) error { return texts.Add(d.ID, norm.NFD.String(d.Text.String())) }))
	if _, err := archiveOf("bare", "", r.Files, nil).Hydrate(t.Context(), texts); err != nil {
		t.Error(err)
	}
}

func TestReutersWithoutTextHoldsNoWordOfIt(t *testing.T) {
	c, r := released(t, testenv.Data(t, "reuters-128/Reuters-128.ttl"), Options{NoText: true, Also: []string{"nif"}})
	var readable, links bytes.Buffer
	var sentences, names []string
	for _, f := range r.Files {
		readable.WriteString(f.Path + "\n")
		if !strings.HasPrefix(f.Path, sealedFolder) {
			readable.Write(must(f.Bytes()))
		}
	}
	must(0, c.Each(t.Context(), func(d *corpus.Document) error {
		sentences = append(sentences, slices.DeleteFunc(strings.Split(d.Text.String(), ". "), func(s string) bool { return len(s) < 20 })...)
		for _, m := range d.Mentions {
			v := d.View(m)
			links.WriteString(strings.Join(v.Links, " ") + " ")
			if v.NIL && !strings.HasSuffix(strings.TrimSuffix(v.NILs[0], "/"), "notInWiki") {
				names = append(names, v.NILs[0][len(corpus.NILRef("")):], v.Text)
			}
		}
		// Not even the sealed file holds the text, or an anchor.
		if parts := strings.Join(stencilOf(d, d.Text.String()).Parts, ""); strings.Contains(parts, `isString "`) || strings.Contains(parts, `anchorOf "`) {
			t.Errorf("the stencil of %s has words", d.Name)
		}
		return nil
	}))
	// Links are meant to go out, and dbr:Japan holds the name of a NIL "Japan".
	public := readable.String()
	for _, link := range strings.Fields(links.String()) {
		public = strings.ReplaceAll(public, "<"+link+">", "")
	}
	words := map[string]bool{}
	for _, word := range strings.FieldsFunc(public, func(r rune) bool { return strings.ContainsRune(" \n<>/\":#", r) }) {
		words[word] = true
	}
	for _, secret := range slices.Concat(sentences, names) {
		if words[secret] || len(secret) > 8 && strings.Contains(public, secret) {
			t.Errorf("the release holds %q", secret)
		}
	}
	t.Logf("%d sentences, %d NIL mentions with a name", len(sentences), len(names)/2)
	if len(sentences) < 128 || len(names) != 2*229 {
		t.Error("too little was looked for")
	}
}

func TestThePublishedHashOpensNothing(t *testing.T) {
	sealed := must(secretOf("Thetide").seal("sealed/a", "spacing"))
	var got string
	for name, err := range map[string]error{
		"the hash":     secret(blake3.Sum256([]byte("Thetide"))).open("sealed/a", sealed, &got),
		"another text": secretOf("Thetides").open("sealed/a", sealed, &got),
		"another path": secretOf("Thetide").open("sealed/b", sealed, &got),
		"half a file":  secretOf("Thetide").open("sealed/a", sealed[:5], &got),
	} {
		if !errors.Is(err, errSeal) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := secretOf("Thetide").open("sealed/a", sealed, &got); err != nil || got != "spacing" {
		t.Errorf("the text gives %q, %v", got, err)
	}
}

func TestANewTextIsNoCorrection(t *testing.T) {
	d := corpus.New(corpus.Name{ID: "1"}, "Something else entirely stands here now.")
	if stencilOf(d, "The tide is out.").isCorrection(d.Text.Len()) {
		t.Error("the holder of the old text would get the new one")
	}
}

// The same version must keep giving the same bytes.
func TestReleasesAreFrozen(t *testing.T) {
	for want, opts := range map[string]Options{"15e82d73ee95304c": {}, "ee1283b4edbda4e6": {NoText: true}} {
		_, r := released(t, demoPath(), opts)
		sum := blake3.New()
		for _, name := range []string{"a.zip", "a.tar.gz"} {
			path := filepath.Join(t.TempDir(), name)
			must(0, archive.Write(t.Context(), path, r.Files))
			must(sum.Write(must(os.ReadFile(path))))
		}
		if got := fmt.Sprintf("%x", sum.Sum(nil)[:8]); got != want {
			t.Errorf("%+v gives %s, want %s", opts, got, want)
		}
	}
}

func TestCFFPassesItsSchema(t *testing.T) {
	schema := must(jsonschema.NewCompiler().Compile(testenv.Data(t, "cff/schema.json")))
	files := []string{
		"corpus_name: Tides",
		"corpus_name: '1984'\ncreator: Tide Lab, Tide Lab, AKSW\nversion: 1.10\ndate: 2026-03-01\nlicense: for research\ndoi: 10.1234/a<b>\ncorpus_url: urn:example:a",
		"corpus_name: 'Tides: \"all\" #1'\ndescription: |\n  One.\n\n  Two.\nlicense: https://example.org/terms\ndoi: https://doi.org/10.5072/zenodo.1\n" +
			"corpus_url: https://example.org/a.zip\nparent_corpus_url: urn:blake3:00\ncreator:\n- 'Roe, Ana <a@example.org>'\n" +
			"- {name: Ana van Roe, orcid: 0000-0002-1825-0097, affiliation: Tide Lab}\n- {name: Open Water, type: organization, affiliation: x, orcid: none}",
	}
	for id := range strings.FieldsSeq(cite.SpdxIDs) {
		files = append(files, "corpus_name: Tides\nlicense: "+strings.ToLower(strings.ReplaceAll(id, "-", " ")))
	}
	for _, file := range files {
		c := cite.CitationOf(must(metadata.Parse("", []byte(file))), "00")
		c.Contributors = []Person{cite.PersonNamed("Author B"), cite.PersonNamed("no")}
		var value any
		must(0, yaml.Unmarshal([]byte(c.CFF()), &value))
		if err := schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(json.Marshal(value)))))); err != nil {
			t.Errorf("%s\n%v", c.CFF(), err)
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"Ana Roe": "Roe, Ana", "Ana B. van der Roe": "van der Roe, Ana B.", "Roe Vega, Ana": "Roe Vega, Ana", "Al Roe": "Roe, Al",
		"AKSW": "AKSW", "Tide Lab": "Tide Lab", "Roe et al.": "Roe et al.", "University of the Tides": "University of the Tides",
	} {
		if got := cite.PersonNamed(name).Inverted(); got != want {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestAReadmeIsMadeAnewUntilItIsEdited(t *testing.T) {
	made := signed([]byte("# Tides\n"))
	if isWrittenByHand(made) || isWrittenByHand([]byte(repo.StubReadme)) || !isWrittenByHand(append([]byte("Mine. "), made...)) {
		t.Error("a README is taken for what it is not")
	}
}

func ExampleCitation_BibTeX() {
	c := &Citation{Title: "Tides & Times", Version: "v1.1", Year: "2026", DOI: "10.5072/zenodo.1", Fingerprint: "3b1c818f", Creators: []Person{{Name: "Tide Lab"}}}
	fmt.Print(c.BibTeX())
	// Output:
	// @misc{tides-times-v1.1,
	//   title   = {{Tides \& Times}},
	//   author  = {{Tide Lab}},
	//   year    = {2026},
	//   version = {v1.1},
	//   doi     = {10.5072/zenodo.1},
	//   url     = {https://doi.org/10.5072/zenodo.1},
	//   note    = {Version v1.1. Fingerprint 3b1c818f},
	// }
}

func FuzzStencil(f *testing.F) {
	f.Add("The  tide\nleeves \"Oslo\" ", "The tide leaves \"Oslo\"\\", 4, 8)
	f.Add(" \u00a0潮😀", "潮 😀", 1, 9)
	f.Fuzz(func(t *testing.T, base, current string, begin, end int) {
		base, current = strings.ToValidUTF8(base, ""), strings.ToValidUTF8(current, "")
		d := corpus.New(corpus.Name{ID: "1"}, current)
		d.Add(corpus.Span{Begin: begin & 31, End: end & 31}, corpus.Annotation{Refs: []string{"Q1"}})
		d.Settle()
		var s stencil
		must(0, json.Unmarshal(must(json.Marshal(stencilOf(d, base))), &s))
		file, gotCurrent, gotBase, err := s.fill(text.WithoutSpace(base))
		if err != nil || gotCurrent != current || gotBase != base || !bytes.Equal(file, nif.Encode(d)) {
			t.Errorf("got %q from %q, %v:\n%s", gotCurrent, gotBase, err, file)
		}
	})
}

func FuzzPaperwork(f *testing.F) {
	f.Add(strings.Repeat("a", 64)+"  ./README.md\r\n\\x", "identifiers: [{value: 'urn:blake3:00'}]", "- Changed by: a b\n", `{"words":[1],"spaces":[" "],"parts":["",""],"holes":[[-1,9]]}`)
	f.Fuzz(func(t *testing.T, sums, cff, changes, sealed string) {
		files := []format.File{format.InMemory(sumsFile, []byte(sums)), format.InMemory(citationFile, []byte(cff)), format.InMemory(changesFile, []byte(changes))}
		if v, _ := archiveOf("a", "", files, nil).Verify(t.Context()); v.OK {
			t.Error("a release with no corpus passes")
		}
		var s stencil
		if json.Unmarshal([]byte(sealed), &s) == nil {
			_, _, _, _ = s.fill("Thetide") // it must not panic
		}
	})
}

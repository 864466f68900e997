package metadata_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

func parse(t *testing.T, content string) *metadata.File {
	t.Helper()
	f, err := metadata.Parse("M", []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTheSchemaAndGildAgree(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../schema/metadata.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	example, err := os.ReadFile("../../METADATA.example.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range metadata.Keys() {
		if schema.Properties[key] == nil || !bytes.Contains(example, []byte(key)) {
			t.Errorf("the schema or the example lacks %s", key)
		}
	}
	cases := map[string]bool{string(example): true}
	for line, valid := range map[string]bool{
		"date: 2019-09-02": true, "date: 2.9.2019": false, "final: true": true, "final: perhaps": false,
		"agreement: -0.2": true, `agreement: "0.8"`: true, "annotator_agreement: 1.2": false, "annotator_agreement: high": false,
		"annotators_per_document: 0": false, "annotators_per_document: 2.5": false, "annotators_per_document:": true,
		"annotation_style: ØMIN": true, "annotation_style: PER: NOMIN, GEO: OMAX, ORG: OMIN": true, "annotation_style: {PER: nomax}": true,
		"annotation_style: [{PER: NOMIN}, 'GEO: OMAX']": true, "annotation_style: LONGEST": false,
		"creator: [A, {name: B}]": true, "creator: {mail: x}": false, "corpus_url: example.org": false,
		"considers_corpus_url: [https://a.org, urn:x:y]": true, "tokenization: bert": false, "format_version: 2": false, "mine: [1]": true,
	} {
		cases["corpus_name: x\n"+line] = valid
	}
	for content, valid := range cases {
		f := parse(t, content)
		data, _ := json.Marshal(f.Fields())
		value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if ours, theirs := f.Check(nil), schema.Validate(value); (ours == nil) != valid || (theirs == nil) != valid {
			t.Errorf("%q: gild says %v, and the schema %v", content, ours, theirs)
		}
	}
}

func TestFaultsNameTheLineAndWhatIsAllowed(t *testing.T) {
	warnings := new(problem.Warnings)
	err := parse(t, "# notes\ncorpus_name: x\ntokenization: bert\ncreatr: A\n").Check(warnings)
	if want := `M:3: tokenization is "bert", but must be unicode or whitespace`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if got := fmt.Sprint(warnings.Refusal()); !strings.HasPrefix(got, "M:4:") || !strings.Contains(got, "did you mean creator?") {
		t.Errorf("got %s", got)
	}
}

func TestUnreadableFilesAreRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for content, want := range map[string]string{
		"a: 1\nb: [\n": "not valid YAML", "- a\n": "M:1: expected keys", "a: 1\n---\nb: 2\n": "second YAML document",
		"agreement: 1\nannotator_agreement: 0\n": "M:2: annotator_agreement is already set on line 1", bomb: "aliases expand",
		strings.Repeat("#", metadata.MaxSize+1): "larger than",
	} {
		if _, err := metadata.Parse("M", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", content, err, want)
		}
	}
}

func TestAVersionStaysAsItIsSpelt(t *testing.T) {
	if got := parse(t, "version: 1.10\n").Text(metadata.Version); got != "1.10" {
		t.Errorf("got %s", got)
	}
}

func TestStyleByType(t *testing.T) {
	styles := parse(t, "annotation_style: 'PER: NOMIN, GEO: OMAX, default: NOMAX'").Styles()
	for entityType, want := range map[string]metadata.Style{
		"http://www.ontologydesignpatterns.org/ont/dul/DUL.owl#Person": metadata.NOMIN, "LOC": metadata.OMAX,
		"http://dbpedia.org/ontology/Place": metadata.OMAX, "MISC": metadata.NOMAX,
	} {
		if got := styles.For([]string{entityType}); got != want {
			t.Errorf("%s has the style %s, want %s", entityType, got, want)
		}
	}
}

func FuzzSet(f *testing.F) {
	f.Add("# head\ncorpus_name: x # why\n\nmine:\n  - 1\n# tail\n", "description", "a: b\n\"c\" #d")
	f.Add("{a: 1, b: &x [2], c: *x}", "b", "no")
	f.Add("---\ndescription: |\n  one\n\n  # two\n...\n", "version", "1.0")
	for _, empty := range []string{"null\n...\n", "# none\n~", "&c}", "---\n---\n"} {
		f.Add(empty, "corpus_name", "a")
	}
	f.Fuzz(func(t *testing.T, content, key, value string) {
		file, err := metadata.Parse("M", []byte(content))
		if err != nil || len(key) > 100 || strings.ToValidUTF8(key+" "+value, "") != key+" "+value {
			return
		}
		file.Set(key, value+" x") // a number in quotes may come back as a number
		again, err := metadata.Parse("M", file.Bytes())
		if err != nil || !metadata.Equal(again.Fields(), file.Fields()) {
			t.Fatalf("%v\n%s", err, file.Bytes())
		}
	})
}

func ExampleFile_Set() {
	f, err := metadata.Parse(metadata.Name, []byte("# Ask before you change this.\ncorpus_name: Old # short\nmine:  [1, 2]\nfinal: true\n"))
	if err != nil {
		panic(err)
	}
	f.Set(metadata.CorpusName, "New")
	f.Set(metadata.Final, nil)
	f.Set(metadata.Creator, []string{"AKSW", "Lab: two"})
	fmt.Printf("%s", f.Bytes())
	// Output:
	// # Ask before you change this.
	// corpus_name: New # short
	// mine:  [1, 2]
	// creator:
	//   - AKSW
	//   - "Lab: two"
}

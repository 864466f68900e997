package kb_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func file(content string) *kb.File { return &kb.File{File: format.InMemory("map", []byte(content))} }

func Example() {
	old := rdf.DBR + "Washington_Post"
	m, _ := kb.Gather(context.Background(), []string{old}, "", file(`{"Washington_Post": "The_Washington_Post"}`))
	fmt.Println(m.Follow(old).To)
	// Output: http://dbpedia.org/resource/The_Washington_Post
}

// answers gathers some of DBpedia's titles, and says what the stored form of the result makes of them.
func answers(t *testing.T, titles string, to kb.Namespace, source kb.Source) string {
	t.Helper()
	var entities, said []string
	for title := range strings.FieldsSeq(titles) {
		entities = append(entities, rdf.DBR+title)
	}
	m, err := kb.Gather(t.Context(), entities, to, source)
	if err == nil {
		m, err = kb.Parse("stored", m.Bytes())
	}
	if err != nil {
		return err.Error()
	}
	for _, entity := range entities {
		a := m.Resolve(entity, to)
		word := []string{"uncovered", "stays", corpus.Display(a.To), "gone", "split", "absorbed", "ambiguous", "cycle"}[a.Outcome]
		if a.Disambiguation {
			word = "list"
		}
		said = append(said, word)
	}
	return strings.Join(said, " ")
}

func samples() map[string]string {
	const turtle = "@prefix dbr: <http://dbpedia.org/resource/> .\n<http://dbpedia.org/resource/Caf%C3%A9> dbo:wikiPageRedirects dbr:B .\ndbr:B owl:sameAs dbr:C, wd:Q1 .\ndbr:D owl:deprecated true ."
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(turtle))
	_ = w.Close()
	return map[string]string{
		"turtle": turtle, "gzip": packed.String(),
		"json":        `{"Café": "B", "B": ["C"], "D": null, "E#x": "F"}`,
		"tsv":         "\"Weird\"_Al\tX\nhttps://en.wikipedia.org/wiki/Caf%C3%A9\tdbr:B\ndbr:B\tdbr:C\ndbr:D\t\n",
		"spreadsheet": "Redirects;;\r\n\r\nnote;New;Old\r\n;B;Caf\xe9\r\n\"a;b\";C;B\r\n;NIL;D\r\n",
		"csv":         "\uFEFFCafé,B\n\"X,_Y\",Z\nB, C\nD,None",
		"sssom": "#curie_map:\n#  x: http://dbpedia.org/resource/\nsubject_id\tpredicate_id\tobject_id\tpredicate_modifier\nx:Café\tskos:exactMatch\tx:B\nx:B\towl:sameAs\tx:C\n" +
			"x:D\tskos:exactMatch\tsssom:NoTermFound\nx:E\tskos:exactMatch\tx:F\tNot\nx:E\tskos:closeMatch\tx:G\n",
	}
}

func TestFormats(t *testing.T) {
	for name, content := range samples() {
		if got := answers(t, "Café D E", "", file(content)); got != "dbr:C gone stays" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestMigration(t *testing.T) {
	source := file(`@prefix dbr: <http://dbpedia.org/resource/> .
		dbr:A owl:sameAs wd:Q1 . <https://www.wikidata.org/wiki/Q2> skos:exactMatch dbr:B . dbr:C dbo:wikiPageRedirects dbr:A .
		dbr:D owl:sameAs <http://x.example/d> . wd:Q3 owl:sameAs <http://x.example/d>, wd:Q4 . dbr:E owl:sameAs wd:Q5, wd:Q6 .
		dbr:F dbo:wikiPageRedirects dbr:G . dbr:G dbo:wikiPageRedirects dbr:F . dbr:H skos:broadMatch wd:Q7 .`)
	if got := answers(t, "A B C D E F H Z", rdf.WD, source); got != "wd:Q1 wd:Q2 wd:Q1 wd:Q4 ambiguous cycle absorbed gone" {
		t.Error(got)
	}
	m, err := kb.Gather(t.Context(), []string{rdf.DBR + "A", rdf.DBR + "Z"}, rdf.WD, source)
	if err != nil || len(m.Rows()) != 3 {
		t.Fatalf("more than the rows consulted: %s %v", m.Bytes(), err)
	}
	if got := answers(t, "A B Z", rdf.WD, file(string(m.Bytes()))); got != "wd:Q1 uncovered gone" {
		t.Errorf("from a stored mapping: %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"a\tb\tc\n":       "which two columns",
		"a,b\nc,d,e\nf,g": "map:2: the row has 3 cells",
		"a\tb\nc\n":       "map:2: the row lacks",
		`{"a": "b"`:       "near byte",
		"":                "maps nothing",
		"subject_id\tpredicate_id\tobject_id\nq:a\tskos:exactMatch\tq:b": "not declared",
		"a\tb\n" + strings.Repeat("x", kb.MaxLine+1):                     "longer than",
	} {
		if got := answers(t, "A", "", file(content)); !strings.Contains(got, want) {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, content := range samples() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if m, err := kb.Gather(t.Context(), []string{rdf.DBR + "B"}, "", file(content)); err == nil {
			if _, err := kb.Parse("stored", m.Bytes()); err != nil {
				t.Errorf("the stored form does not parse: %v", err)
			}
		}
	})
}

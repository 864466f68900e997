package export_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

var ana, city = "Ana Ruiz → " + show(wiki+"Ana_Ruiz"), "Rome → " + show(wiki+"Rome")

// fieldSamples has what each file means, a part of what is written when Rome is linked to Q1, and how many lines that
// adds. Where nothing is, the file has no links.
var fieldSamples = []struct {
	file, format string
	mentions     []string
	fixed        string
	added        int
}{
	{"zelda.conll", "conll", []string{ana, "Zürich → " + show(wiki+"Zürich"), city}, "Rome\tB-_\tB-Q1", 1},
	{"clean.conll", "conll", []string{ana + " PER", "Zürich → unlinked LOC", "Rome → " + show(wiki+"Rome_(city)") + " LOC"},
		"Rome NNP B-Q1 B-LOC B-LOC", 1},
	{"tweeki.conll", "conll", []string{"Ana Ruiz → wd:Q5 PER", "Zürich → unlinked LOC", "Rome → wd:Q220 LOC"},
		"6\tRome\tB-LOC\tQ1", 1},
	{"multinerd.tsv", "conll", []string{"Ana Ruiz → wd:Q5 PER", "Zürich → unlinked LOC", "Rome → wd:Q220 LOC"},
		"5\tRome\tB-LOC\t\tQ1", 1},
	{"nested.tsv", "conll", []string{"Bank of Zürich → unlinked ORG", "Zürich → unlinked LOC", "Rome → unlinked LOC"}, "", 0},
	{"misc.conllu", "conllu", []string{"Ana Ruiz → unlinked PER", "Rome → unlinked LOC"}, "", 0},
	{"zelda.jsonl", "jsonl", []string{ana, city}, `["Q1", "Ana Ruiz"], "wikipedia_ids": [null, 7]}`, 1},
	{"studio.json", "jsonl", []string{"Ana Ruiz → unlinked PER", "Rome → unlinked LOC"}, `"kb_id": "Q1"`, 2},
	{"wned", "wned", []string{"Ana Ruiz → NIL", city}, "<wikiName>Q1</wikiName>", 1},
	{"wikifier", "wikifier", []string{"Ana Ruiz → NIL", city}, "Q1", 1},
	{"news.xmi", "xmi", []string{"Ana Ruiz → NIL PER", "Rome → wd:Q220 LOC"}, `entity/Q1"/>`, 1},
	{"bioc.xml", "bioc", []string{"Ana Ruiz → NIL PER", "Rome → D1, D2 LOC"}, `<infon key="MESH">Q1</infon>`, 1},
	{"bioc.json", "bioc-json", []string{"Ana Ruiz → NIL PER", "Rome → D1 LOC"}, `"identifier": "Q1"`, 1},
	{"meantime.xml", "cat", []string{"Ana Ruiz → NIL PER", "Rome → dbr:Rome LOC"}, `external_ref="Q1"`, 3},
}

// treeAt is filesAt for a folder that has folders.
func treeAt(path string) map[string]string {
	listed, err := archive.ReadFolder(path)
	if err != nil {
		return filesAt(path)
	}
	files := map[string]string{}
	for _, f := range listed {
		files[f.Path] = string(must(f.Bytes()))
	}
	return files
}

func TestFieldSamples(t *testing.T) {
	for _, s := range fieldSamples {
		t.Run(s.file, func(t *testing.T) {
			files := treeAt(sample(s.file))
			l := read(t, files)
			same(t, l.mentions(), s.mentions)
			if out := l.write(t, l.format, s.file); l.format.Name != s.format || !maps.Equal(out, files) || l.warned("") > 0 {
				t.Fatalf("as %s the export differs, or warns: %v\n%v", l.format.Name, l.warnings.Groups(), out)
			}
			d, i := rome(l)
			stored := string(nif.Encode(d))
			facts.Store(d, facts.Of(d))
			same(t, []string{string(nif.Encode(d))}, []string{stored})
			d.Mentions[i].Annotations[0].SetRefs("Q1")
			d.Settle()
			_, added := changedLines(files, l.write(t, l.format, s.file))
			if len(added) != s.added || !strings.Contains(strings.Join(added, "\n"), s.fixed) {
				t.Errorf("a fix added %q", added)
			}
		})
	}
}

func TestEditsSurviveTheFieldsFormats(t *testing.T) {
	for _, s := range fieldSamples {
		for name, edit := range map[string]func(*corpus.Document){
			"remove": func(d *corpus.Document) { d.Mentions = d.Mentions[1:] },
			"shorten": func(d *corpus.Document) {
				first, _, _ := strings.Cut(d.Words(d.Mentions[0].Span), " ")
				d.Mentions[0].End = d.Mentions[0].Begin + len(first)
			},
			"add": func(d *corpus.Document) {
				at := d.Text.Offset(strings.Index(d.Text.String(), "left"))
				d.Add(corpus.Span{Begin: at, End: at + 4}, d.Meaning(d.Mentions[0].Annotations[0]))
			},
			"insert": func(d *corpus.Document) {
				end := d.Mentions[0].End
				d.ReplaceText(corpus.TextEdit{Span: corpus.Span{Begin: end, End: end}, With: " <&> too"})
			},
		} {
			t.Run(s.file+"/"+name, func(t *testing.T) {
				l := read(t, treeAt(sample(s.file)))
				edit(l.documents[0])
				l.documents[0].Settle()
				var opts source.Options
				if s.file == "nested.tsv" { // with nothing nested any more, the file cannot show its levels
					opts.Columns = "-,token,tag,tag"
				}
				back := must(tryRead(t, l.write(t, l.format, s.file), opts))
				same(t, back.mentions(), l.mentions())
				same(t, []string{back.documents[0].Text.String()}, []string{l.documents[0].Text.String()})
			})
		}
	}
}

func TestRealFilesOfTheField(t *testing.T) {
	for name, want := range map[string][3]int{ // documents, mentions, linked
		"zelda/test_reddit-posts.conll": {377, 703, 703}, "zelda/test_reddit-posts.jsonl": {377, 704, 704},
		"wned/derived-wikipedia": {8, 180, 180}, "uima-xmi": {1, 23, 11}, "cat-xml": {1, 31, 22},
		"bioc/CDR_sample.gold.BioC.xml": {50, 934, 932}, "huggingface/derived-few-nerd-json": {10, 29, 0},
		"huggingface/derived-few-nerd.parquet": {10, 29, 0}, "huggingface/few-nerd-arrow": {10, 29, 0},
	} {
		t.Run(name, func(t *testing.T) {
			files := treeAt(testenv.Data(t, name))
			l := read(t, files)
			unlinked := func(m string) bool { return strings.Contains(m, "→ NIL") || strings.Contains(m, "→ unlinked") }
			if got := [3]int{len(l.documents), len(l.mentions()), len(slices.DeleteFunc(l.mentions(), unlinked))}; got != want {
				t.Errorf("counts are %v, not %v", got, want)
			}
			delete(files, "label.json")
			out := l.write(t, l.format, slices.Min(slices.Collect(maps.Keys(files))))
			if l.format.Name == "parquet" || l.format.Name == "arrow" {
				same(t, read(t, out).mentions(), l.mentions())
			} else if !maps.Equal(out, files) {
				t.Error("the export is not the file that was read")
			}
		})
	}
}

func TestNumberedTags(t *testing.T) {
	const row = `{"words": ["Ana", "left", "Rome"], "ner_tags": [1, 0, 2]}` + "\n"
	for _, labels := range []string{`{"O": 0, "B-LOC": 2, "B-PER": 1}`, `["O", "B-PER", "B-LOC"]`,
		`{"features": {"ner_tags": {"feature": {"names": ["O", "PER", "LOC"]}}}}`} {
		l := read(t, map[string]string{"x.json": row, "label.json": labels})
		same(t, l.mentions(), []string{"Ana → unlinked PER", "Rome → unlinked LOC"})
		same(t, []string{l.write(t, l.format, "x")["x"]}, []string{row})
	}
}

func TestAllTablesOfACorpusHaveOneSchema(t *testing.T) {
	l, parquet := read(t, filesAt(sample("plain.jsonl"))), must(source.FormatNamed("parquet"))
	bare := loaded{documents: []*corpus.Document{corpus.New(corpus.Name{Split: "dev", ID: "a"}, "No names.")}}
	for _, one := range []loaded{l, bare} {
		back := read(t, one.write(t, parquet, "x"))
		same(t, back.mentions(), one.mentions())
		if back.style.Schema != nil {
			t.Error("the schema is not the usual one")
		}
	}
}

func TestOddLinesKeepTheirBytes(t *testing.T) {
	for content, want := range map[string]string{
		"Ana\tB-PER\tO\t\nleft\tO\tO\t\n\n":                                               "Ana → unlinked PER",
		"Ana \tB-PER\nleft\tO\n\n":                                                        "Ana → unlinked PER",
		"# one\n# two\ntoken\ttag\nAna\tB-PER\nleft\tO\n":                                 "Ana → unlinked PER",
		"<TITLE>\n\nAna\tB-PER\nleft\tO\n":                                                "Ana → unlinked PER",
		"n/a\tAna\tB-PER\n2\ta\tO\n3\tb\tO\n4\tc\tO\n5\td\tO\n":                           "Ana → unlinked PER",
		"Ana\tB-first name\nleft\tO\n":                                                    "Ana → unlinked first name",
		"Ana\t0\t3\tB-PER\nleft\t4\t8\tO\n":                                               "Ana → unlinked PER",
		"7|t|A41T\n7\t0\t4\tA41T\tVariant\tp|SUB|A|41|T\n":                                "A41T → p|SUB|A|41|T Variant",
		`{"text":"Ana left","entities":[{"start":0,"end":3,"qid":7,"title":"Ana"}]}`:      "Ana → Q7",
		`{"text":"Ana left","spans":[{"start":0,"end":3}],"accept":["Q7"]}`:               "Ana → Q7",
		`{"text":"Ana left","spans":[[0,3,"PER"]],"wikidata":["Q7"]}`:                     "Ana → Q7 PER",
		`{"text":"Ana left","tokens":["Ana","left"],"spans":[[0,3,"PER"]]}`:               "Ana → unlinked PER",
		"1\tAna\t_\t_\t_\t_\t_\t_\t_\tEntity=B-PER\n\n":                                   "Ana → unlinked PER",
		`{"text":"Ana left","entities":[[0,3,"Q7"]]}`:                                     "Ana → Q7",
		`{"text":"Ana left","entities":[[0,3,"Q7",""]]}`:                                  "Ana → unlinked Q7",
		"sentence_id,words,labels\n0,Rome,I-LOC\n1,Iraq,I-LOC\n1,is,O\n":                  "Rome → unlinked LOC; Iraq → unlinked LOC",
		"Sentence #,Word,Tag\nSentence: 1,in,O\n,Rome,LOC\nSentence: 2,Iraq,LOC\n,is,O\n": "Rome → unlinked LOC; Iraq → unlinked LOC",
		"a\t\tO\nAna\tX\tB-PER\nc\tY\tO\n":                                                "Ana → unlinked PER",
		"a,O,\nAna,B-PER,x\nc,O,\nd,O,y\n":                                                "Ana → unlinked PER",
		"a,O,,\nAna,B-PER,,\n":                                                            "Ana → unlinked PER",
		"# a\n1\tAna\tB-PER\n2\tplans\tO\n3\tB\tO\n":                                      "Ana → unlinked PER",
		"1\tAna\t_\t_\t_\t_\t_\t_\t_\tNER=B-PER\t\n\n":                                    "Ana → unlinked PER",
		"Ana B-PER\t\nleft O\t\n":                                                         "Ana → unlinked PER",
		"-DOCSTART- (1),,,\nAna,B,Ana,--NME--\nleft,,,\n,,,\nSo,,,\n,,,\n":                "Ana → NIL",
		"a\t0\t2\t\t\t\na\t4\t7\tQ7\t1.0\tPER\n":                                          "0-3 → unlinked; 4-8 → Q7 PER",
		"in\tO\tO\nRome\tB-Rome\tB-LOC\n":                                                 "Rome → " + show(wiki+"Rome") + " LOC",
		"in\tO\tO\nit\tB-_\tB-Rome\nhe\tB-7\tB-Ana\n":                                     "it → " + show(wiki+"Rome") + "; he → " + show(wiki+"Ana"),
		"1\tAna\tB-PER\n2\tRuiz\tI-PER\n":                                                 "Ana Ruiz → unlinked PER",
		"Ana\tB-Ana_Ruiz\nin\tO\nit\tB-Rome\n":                                            "Ana → " + show(wiki+"Ana_Ruiz") + "; it → " + show(wiki+"Rome"),
		"Lyme\tB-Disease\nDisease\tI-Disease\nflu\tB-Disease\nsalt\tB-Chemical\n":         "Lyme Disease → unlinked Disease; flu → unlinked Disease; salt → unlinked Chemical",
		"it\tB-_\tB-NIL\nhe\tB-7\tB-Ana\nis\tO\tO\n":                                      "it → NIL; he → " + show(wiki+"Ana"),
		"1\tAna\tB-PER\n_\tleft\tO\n":                                                     "Ana → unlinked PER",
		"TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tNE-FINE-LIT\tNE-FINE-METO\tNE-FINE-COMP\tNE-NESTED\tNEL-LIT\tNEL-METO\tMISC\n" +
			"Ana\tB-pers\tO\tO\tO\tO\tO\tNIL\t_\t\nleft\tO\tO\tO\tO\tO\tO\t_\t_\t_\n": "Ana → NIL pers",
		`[{"data":"Ana left","label":[[0,3,"PER"]]}]`:                  "Ana → unlinked PER",
		`{"text":"A","spans":[{"start":0,"end":1}],"answer":"reject"}`: "",
	} {
		l := read(t, map[string]string{"x": content})
		same(t, []string{strings.Join(l.mentions(), "; "), l.write(t, l.format, "x")["x"]}, []string{want, content})
	}
}

func TestRefusalsSayWhatDecides(t *testing.T) {
	var spans []string
	graph := "@prefix n: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .\n" +
		`<urn:d> a n:Context ; n:isString "` + strings.Repeat("a", 25000) + "\" .\n"
	for i := range 3000 {
		spans = append(spans, fmt.Sprintf("[%d,%d]", i, 20000+i))
		graph += fmt.Sprintf("<urn:m%d> a n:Phrase ; n:referenceContext <urn:d> ; n:beginIndex %[1]d ; n:endIndex %d .\n", i, 20000+i)
	}
	for _, c := range [][2]string{
		{"Ana B-PER Ana_Ruiz\nleft O -\n", "--columns token,tag,link"},
		{"Rome B-LOC Rome\nis O -\n", "--columns token,tag,link"},
		{"Rome B-LOC 25458\nis O -\n", "column 3 is filled in mentions"},
		{"New\tB-LOC\tNew York City\nis\tO\t_\n", "--columns token,tag,link"},
		{"Rome\tB-LOC\tQ220\nis\tO\t_\na\tO\t_\ncity\tO\tQ515\n", "--columns token,tag,link"},
		{"Ana\tB-PER\t--NME--\t\nin\tO\nRome\tB-LOC\tRome\thttp://x.org/a\nBern\tB-LOC\tBern\thttp://x.org/b\n", "column 3 is filled"},
		{"Rome is big\tB-LOC O O\nIt is\tO O\nOh\tO\n", "x:1: \"B-LOC O O\" has the tags of several tokens"},
		{"Bank\tB-ORG\nof\tI-ORG\nRome\tI-ORG|B-LOC\n", "x:3: \"I-ORG|B-LOC\" has the tags of nested mentions"},
		{"in\tO\nNew\tLOC-B\nYork\tLOC-I\n", "x:2: \"LOC-B\" has its prefix after the type"},
		{"in\tO\nRome\tB-LOC-Q220\n", "has both a type and a link"},
		{"in\tO\nRome\tB-LOC|Q220\n", "has both a type and a link"},
		{"text,start,end,link\nRome is big,0,4,Q220\n", "x:1: the first column has texts"},
		{"document,start,end,target\na,0,4,Q220\n", `x:2: the column "target" looks like links`},
		{"a _ O O\nb _ O O\nPort Doren _ O B-LOC\n", "x:3"},
		{"Ana\tB-PER\nleft\tVB\tO\nus\tPRP\tO\nhere\tRB\tO\n", "x:1"},
		{`{"tokens":["a"],"tags":[1]}`, "--labels"},
		{`{"text":"a","names":[{"start":0,"end":1,"type":"X"}]}`, `"names" looks like annotation`},
		{`[{"data":{"text":"a"},"annotations":[{"completed_by":1},{"completed_by":2}]}]`, "--annotator: 1, 2"},
		{"#begin document (a); part 000\na 0 0 It O\n", "CoNLL-2012"},
		{`<!DOCTYPE collection [<!ENTITY a "b">]><collection><passage/></collection>`, "declares entities"},
		{"<collection><passage>" + strings.Repeat("<a>", 100), "too many"},
		{`{"text":"` + strings.Repeat("a", 25000) + `","spans":[` + strings.Join(spans, ",") + "]}", "characters together"},
		{`{"text":"a","mentions":[{"begin":0,"end":1,"concept":0}],"concepts":[{"link":"A"}]}`, `"concepts" looks like links`},
		{`{"tokens":["a"],"tags":["B-X"],"entities":[{"start":0,"end":1,"qid":"Q1"}]}`, `"entities" looks like links`},
		{`{"text":"a","spans":[{"start":0,"end":1,"entity":{"id":"Q1"}}]}`, `"entity" looks like links`},
		{`{"text":"a","spans":[{"start":0,"end":1,"normalized":[{"db_id":"D1"}]}]}`, `"normalized" looks like links`},
		{`{"tokens":["a"],"entities":[{"type":"X","start":0,"end":1}]}`, `"entities" looks like annotation`},
		{`{"text":"Ana saw Rome","tokens":["Ana","saw","Rome"],"entities":[{"start":2,"end":3}]}`, "seem to count tokens"},
		{"Id\tStart\tEnd\tEntityId\tRating\n1343\t7\t14\tQ220\t3\n", "TweetNERD"},
		{"docid\tposition\tlength\tmention\tqid\na\t7\t4\tRome\tQ220\n", "Mewsli-9"},
		{`{"context":{"text":"a"},"mentions":[{"entity_id":"Q1","mention_span":{"start":0,"end":1}}]}`, "Mewsli-X"},
		{"run\tM1\tRome\tENG_1:10-13\tm.06c62\tGPE\tNAM\t1.0\n", "TAC-KBP"},
		{`{"mention_id":"A1","start_index":3,"end_index":4,"text":"Ana Ruiz"}`, "looks like annotation"},
		{`{"text":"a","entities":[[0,1,"X"]],"links":{"(0, 1)":{"Q1":1.0}}}`, `"links" looks like links`},
		{"Rome|NNP|I-LOC is|VBZ|O big|JJ|O\n", "WikiNER"},
		{"1\tRome\t_\t_\t_\t_\t_\t_\t_\tNE=B-LOC|NEL=Q220\n", "x:1: NEL=Q220 looks like a link"},
		{"1\tRome\t_\t_\t_\t_\t_\t_\t_\tNER:B-LOC\n", "NER=B-PER"},
		{graph, "characters together"},
	} {
		_, err := tryRead(t, map[string]string{"x": c[0]}, source.Options{})
		if err == nil || !strings.Contains(err.Error()+problem.HintOf(err), c[1]) {
			t.Errorf("%.60q gives %v, not %s", c[0], err, c[1])
		}
	}
	l := must(tryRead(t, map[string]string{"x": "Ana B-PER Ana_Ruiz\nleft O -\n"}, source.Options{Columns: "token,tag,link"}))
	same(t, l.mentions(), []string{"Ana → " + show(wiki+"Ana_Ruiz") + " PER"})
}

func TestBareLinksAreReadInEachSpelling(t *testing.T) {
	const dbr, wd = "http://dbpedia.org/resource/", "http://www.wikidata.org/entity/"
	for cell, want := range map[string]string{
		"dbr:Rome": dbr + "Rome", "wd:Q220": wd + "Q220", "<" + dbr + "Rome>": dbr + "Rome",
		"en.wikipedia.org/wiki/Rome": wiki + "Rome", "/m/06c62": "/m/06c62", "D012393": "D012393",
		"MESH:D012393": "MESH:D012393",
	} {
		for _, form := range [][2]string{
			{"in\tO\t_\nRome\tB-LOC\t%s\n", " LOC"}, {"in\tO\nRome\tB-%s\n", ""}, {"in\tO\nRome\t%s\n", ""},
		} {
			l := must(tryRead(t, map[string]string{"x": fmt.Sprintf(form[0], cell)}, source.Options{}))
			same(t, l.mentions(), []string{"Rome → " + show(want) + form[1]})
		}
	}
	l := must(tryRead(t, map[string]string{"x": "document,start,end,wikidata_id\t\na,0,4,Q220\t\n"}, source.Options{}))
	same(t, l.mentions(), []string{"0-4 → Q220"})
}

func TestALinkColumnMayHaveAnyFiller(t *testing.T) {
	const wd = "http://www.wikidata.org/entity/"
	for _, filler := range []string{"NIL", "None", "*", "0"} {
		content := strings.ReplaceAll("Rome\tB-LOC\tQ220\nis\tO\t?\nbig\tO\t?\n", "?", filler)
		l := must(tryRead(t, map[string]string{"x": content}, source.Options{}))
		same(t, l.mentions(), []string{"Rome → " + show(wd+"Q220") + " LOC"})
	}
}

func TestLinksAreFoundInAnyOrderOfColumns(t *testing.T) {
	for _, content := range []string{
		"Rome\tLOC\tQ220\nis\tO\tO\n", "Q220\tB-LOC\tRome\n_\tO\tis\n", "B-LOC\tQ220\tRome\nO\t_\tis\n",
		"B-Q220\tRome\tB-LOC\nO\tis\tO\n",
	} {
		l := read(t, map[string]string{"x": content})
		same(t, l.mentions(), []string{"Rome → " + show("http://www.wikidata.org/entity/Q220") + " LOC"})
	}
}

func TestARowOfTotalsIsNoMention(t *testing.T) {
	for _, content := range []string{
		"document,start,end,link\nTotal,0,4,Q1\nb,3,9,Q5\nTotal,3,13,\n",
		"Total\t0\t3\tQ1\t1.0\nb\t3\t8\tQ5\t1.0\nTotal\t3\t11\t\t2.0\n",
	} {
		same(t, read(t, map[string]string{"x": content}).mentions(), []string{"0-4 → Q1", "3-9 → Q5"})
	}
}

func TestSplitsComeFromNames(t *testing.T) {
	var files []format.File
	for _, name := range []string{"NCBItrainset.txt", "eng.testa", "en_test_v2/a.conll", "contest.txt"} {
		files = append(files, format.InMemory(name, []byte("Ana B-PER\nleft O\n")))
	}
	c := must(must(source.OfFiles(t.Context(), "x", files, source.Options{})).Corpus())
	same(t, c.Splits(), []string{"train", "all", "testa", "test"})
}

func fuzzField(f *testing.F, name, file string) { fuzz(f, name, file, file) }

func FuzzLinkColumns(f *testing.F) { fuzzField(f, "conll", "zelda.conll") }
func FuzzLabelStudio(f *testing.F) { fuzzField(f, "jsonl", "studio.json") }
func FuzzXMI(f *testing.F)         { fuzzField(f, "xmi", "news.xmi") }
func FuzzBioC(f *testing.F)        { fuzzField(f, "bioc", "bioc.xml") }
func FuzzBioCJSON(f *testing.F)    { fuzzField(f, "bioc-json", "bioc.json") }
func FuzzCAT(f *testing.F)         { fuzzField(f, "cat", "meantime.xml") }

func FuzzWNED(f *testing.F) {
	f.Add(treeAt(sample("wned"))["sample.xml"])
	f.Fuzz(func(t *testing.T, content string) { survives(t, "wned", "sample.xml", content) })
}

func FuzzSpanLists(f *testing.F) {
	f.Add(`{"id": "a", "text": "Ana saw Bern.", "entities": {"start": [0, 8], "end": [3, 12], "type": ["PER", "LOC"]}}`)
	f.Fuzz(func(t *testing.T, content string) { survives(t, "jsonl", "lists.jsonl", content) })
}

func FuzzTokenLinks(f *testing.F) {
	f.Add(`{"tokens": ["New", "York", "or", "Rome"], "tags": ["B-LOC", "I-LOC", "O", "B-LOC"], "links": ["B-Q60", "I-Q60", "O", "B-Rome"]}`)
	f.Add(`{"text": "Ana saw Bern.", "spans": [{"start": 0, "end": 3, "qid": 7}, {"start": 8, "end": 12, "title": "Bern"}]}`)
	f.Add(`{"text": "Ana saw Bern.", "spans": [[0, 3, "PER"], [8, 12, "LOC"]], "wikidata": ["Q7", "Q70"]}`)
	f.Fuzz(func(t *testing.T, content string) { survives(t, "jsonl", "links.jsonl", content) })
}

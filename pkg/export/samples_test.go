package export_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/conllu"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/source"
)

const wiki = "https://en.wikipedia.org/wiki/"

// samples has what each file in fixtures/formats means, and the line that changes when Rome becomes a CITY that is linked to Q1.
var samples = []struct {
	file, format string
	mentions     []string
	fixed        string
}{
	{"aida.tsv", "aida", []string{"Zürich → " + show("http://en.wikipedia.org/wiki/Zürich"), "Ana Ruiz → NIL", "Rome → " + show("http://en.wikipedia.org/wiki/Rome"), "Paris → unlinked", "Oslo → " + show("http://en.wikipedia.org/wiki/Oslo")}, "Rome\tB\tRome\tQ1\tQ1"},
	{"columns.conll", "conll", []string{"Zürich → unlinked LOC", "Bern → unlinked LOC", "Ana Ruiz → unlinked PER", "Rome → unlinked LOC", "Paris → unlinked LOC"}, "Rome NNP B-NP I-CITY"},
	{"tweets.conll", "conll", []string{"Café Roma → unlinked ORG", "Rome → unlinked LOC", "Ana de Ruiz → unlinked PER"}, "Rome\tU-CITY"},
	{"hipe.tsv", "hipe", []string{"Bank of Zürich → wd:Q806176 org", "Zürich → unlinked loc", "Dr Ruiz → NIL pers", "Rome → wd:Q220, wd:Q38 loc|org", "1881 → unlinked time", "Paris → wd:Q90 loc"}, "Rome\tB-CITY\tB-org\tB-CITY\tB-org.adm\tO\tO\tQ1\tQ38\t_"},
	{"elevant.jsonl", "elevant", []string{"Bank of Zürich → wd:Q806176 Q43229|Q4830453", "Zürich → wd:Q72 Q27096213", "Rome → wd:Q220 Q27096213", "1881 → unlinked DATETIME", "It → wd:Q806176 Q43229", "Ana Ruiz → NIL OTHER"}, `{"id": 2, "span": [26, 30], "entity_id": "Q1", "name": "Unknown", "type": "CITY", "optional": true}`},
	{"plain.jsonl", "jsonl", []string{"Zürich → Q72 LOC", "Ana Ruiz → NIL PER", "Rome → Q220 LOC"}, `"label": "CITY", "kb_id": "Q1", "source": "wire"}], "meta": {"page": 1.5}}`},
	{"neleval.tab", "neleval", []string{"0-6 → Q72 LOC", "14-22 → NIL PER", "26-30 → Q220 LOC", "0-5 → unlinked", "9-13 → Q90"}, "d2\t26\t29\tQ1\t1.0\tCITY"},
	{"abstracts.pubtator", "pubtator", []string{"Sjögren syndrome → D012859 Disease", "Rome → NIL Place", "Breast or ovarian cancer → D001943, D010051 Disease", "aspirin → MESH:D001241 Chemical"}, "12\t20\t24\tRome\tCITY\tQ1"},
	{"brat", "brat", []string{"Bank of Zürich → wd:Q806176 ORG", "Zürich → unlinked LOC", "Rome → wd:Q220 LOC", "North and South Korea → NIL LOC"}, "T2\tCITY 20 24\tRome\nN2\tReference T2 Wikidata:Q1\tQ1"},
	{"parse.conllu", "conllu", []string{"del Banco de Zürich → " + show(wiki+"Bank-Z") + " organization", "Zürich → " + show(wiki+"Zürich") + " place", "Rome → " + show(wiki+"Rome") + " place"}, "Entity=(e3-CITY-1--Q1)|SpaceAfter=No"},
	{"inception.tsv", "webanno", []string{"Bank of Zürich → unlinked ORG", "Zürich → wd:Q72 LOC", "Rome → wd:Q220 LOC", "Germany → unlinked LOC_country"}, "1-5\t20-24\tRome\tNNP\thttp://www.wikidata.org/entity/Q1\tCITY\t_\t_"},
	{"mentions.csv", "csv", []string{"Zürich → Q72 LOC", "Rome → Q220 LOC", "=Ana → NIL PER"}, "all,b,26,30,,Rome,,linked,Q1,CITY,"},
}

func show(link string) string { return corpus.Display(link) }

// rome returns a copy of the first document that mentions Rome, put in its place, and the index of that mention.
func rome(l loaded) (*corpus.Document, int) {
	for n, d := range l.documents {
		if i := slices.IndexFunc(d.Mentions, func(m corpus.Mention) bool { return d.Surface(m) == "Rome" || d.NoText && m.Begin == 26 }); i >= 0 {
			l.documents[n] = d.Clone()
			return l.documents[n], i
		}
	}
	panic("no Rome")
}

func TestSamples(t *testing.T) {
	for _, s := range samples {
		t.Run(s.file, func(t *testing.T) {
			files := filesAt(sample(s.file))
			l := read(t, files)
			same(t, l.mentions(), s.mentions)
			if l.format.Name != s.format {
				t.Fatalf("taken for %s", l.format.Name)
			}
			if out := l.write(t, l.format, s.file); !maps.Equal(out, files) || l.warned("") > 0 {
				t.Fatalf("the export differs, or warns: %v\n%v", l.warnings.Groups(), out)
			}
			d, i := rome(l)
			d.Mentions[i].Annotations[0].SetRefs("Q1")
			d.Mentions[i].Annotations[0].Classes = []string{"CITY"}
			d.Settle()
			removed, added := changedLines(files, l.write(t, l.format, s.file))
			if n := strings.Count(s.fixed, "\n") + 1; len(removed) != n || len(added) != n || !strings.Contains(strings.Join(added, "\n"), s.fixed) {
				t.Errorf("a fix removed %q and added %q", removed, added)
			}
		})
	}
}

// Whichever mention is removed or cut short, the file that comes out says just that.
func TestEditsSurviveTheOwnFormat(t *testing.T) {
	for _, s := range samples {
		original := read(t, filesAt(sample(s.file)))
		for i, m := range original.documents[0].Mentions {
			for _, edit := range []func(*corpus.Document){
				func(d *corpus.Document) { d.Mentions = slices.Delete(d.Mentions, i, i+1) },
				func(d *corpus.Document) {
					if first, _, several := strings.Cut(d.Words(m.Span), " "); several {
						d.Mentions[i].End = m.Begin + len([]rune(first))
					}
				},
				func(d *corpus.Document) {
					if !d.NoText {
						d.ReplaceText(corpus.TextEdit{Span: corpus.Span{Begin: m.End, End: m.End}, With: " too"})
					}
				},
			} {
				l := original
				l.documents = append([]*corpus.Document{original.documents[0].Clone()}, original.documents[1:]...)
				edit(l.documents[0])
				l.documents[0].Settle()
				t.Run(s.file, func(t *testing.T) { same(t, read(t, l.write(t, l.format, s.file)).mentions(), l.mentions()) })
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	ways := map[string]func(string) string{
		"BOM":  func(s string) string { return "\uFEFF" + s },
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16": func(s string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
		},
		"Windows-1252": func(s string) string { return must(charmap.Windows1252.NewEncoder().String(s)) },
		"blank lines":  func(s string) string { return s + "\n \n\n" },
		"no last end":  func(s string) string { return strings.TrimRight(s, "\n") },
		"title":        func(s string) string { return "Gold standard of March\n\n" + s },
	}
	for _, s := range samples {
		clean := read(t, filesAt(sample(s.file)))
		for way, save := range ways {
			t.Run(s.file+"/"+way, func(t *testing.T) {
				files := filesAt(sample(s.file))
				for name := range files {
					if name != "news.txt" || !slices.Contains([]string{"CR", "blank lines", "no last end", "title"}, way) { // these would change the text
						files[name] = save(files[name])
					}
				}
				if !slices.EqualFunc(read(t, files).documents, clean.documents, func(a, b *corpus.Document) bool { return string(nif.Encode(a)) == string(nif.Encode(b)) }) {
					t.Error("the documents differ from those of the clean file")
				}
			})
		}
	}
}

func TestColumnsAndSchemes(t *testing.T) {
	want := []string{"Ana Ruiz → unlinked PER", "Rome → unlinked LOC"}
	for name, content := range map[string]string{
		"IO":         "Ana I-PER\nRuiz I-PER\nin O\nRome I-LOC\n",
		"IOBES":      "Ana\tB-PER\nRuiz\tE-PER\nin\tO\nRome\tS-LOC\n",
		"no prefix":  "Ana\tPER\nRuiz\tPER\nin\tO\nRome\tLOC\n.\tO\n",
		"underscore": "Ana B_PER\nRuiz I_PER\nin O\nRome B_LOC\n",
		"tag first":  "B-PER\tAna\nI-PER\tRuiz\nO\tin\nB-LOC\tRome\n",
		"numbered":   "1\tAna\tB-PER\tO\n2\tRuiz\tI-PER\tO\n3\tin\tO\tO\n4\tRome\tB-LOC\tO\n",
		"heading":    "word,tag\nAna,B-PER\nRuiz,I-PER\n\",\",O\nRome,B-LOC\n",
		"semicolons": "Ana;B-PER\r\nRuiz;I-PER\r\nin;O\r\nRome;B-LOC\r\n",
		"broken":     "Ana B-PER\nRuiz I-PER\nin O\nRome I-LOC\n",
		"tokens":     `{"tokens":["Ana","Ruiz","in","Rome"],"ner_tags":["B-PER","I-PER","O","B-LOC"]}` + "\n",
		"doccano":    `{"text":"Ana Ruiz in Rome","label":[[0,8,"PER"],[12,16,"LOC"]]}` + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"x": content}
			l := read(t, files)
			same(t, l.mentions(), want)
			if (l.warned("broken tag sequence") == 1) != (name == "broken") {
				t.Errorf("warnings: %v", l.warnings.Groups())
			}
			same(t, []string{l.write(t, l.format, "x")["x"]}, []string{content})
		})
	}
	l := must(tryRead(t, map[string]string{"x": "word\tgold\tsystem\nAna\tB-PER\tB-LOC\n"}, source.Options{TagColumn: "gold"}))
	same(t, l.mentions(), []string{"Ana → unlinked PER"})
}

func TestOffsetsInOtherUnits(t *testing.T) {
	for unit, span := range map[string][2]string{"bytes": {"9", "13"}, "utf16": {"5", "9"}} {
		begin, end := span[0], span[1]
		for name, files := range map[string]map[string]string{
			"brat":     {"a.txt": "😀 € Rome it is, yes", "a.ann": "T1\tLOC " + begin + " " + end + "\tRome\n"},
			"pubtator": {"a": "1|t|😀 € Rome it is, yes\n1\t" + begin + "\t" + end + "\tRome\tLOC\n"},
			"jsonl":    {"a": `{"text":"😀 € Rome it is, yes","spans":[{"start":` + begin + `,"end":` + end + `,"text":"Rome","label":"LOC"}]}`},
			"nif": {"a.ttl": `@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> . <urn:a> nif:isString "😀 € Rome it is, yes" .
				<urn:a#char=` + begin + `,` + end + `> nif:referenceContext <urn:a> ; nif:anchorOf "Rome" .`},
		} {
			t.Run(name+"/"+unit, func(t *testing.T) {
				if l := read(t, files); name == "nif" && l.warned("--offsets "+unit) != 1 {
					t.Errorf("not recognised: %v", l.warnings.Groups())
				} else if name != "nif" && (l.mentions()[0] != "Rome → unlinked LOC" || l.warned("converted") != 1 ||
					strings.TrimSpace(l.write(t, l.format, "a")["a"]) != strings.TrimSpace(files["a"]) ||
					l.write(t, l.format, "a")["a.ann"] != files["a.ann"]) {
					t.Errorf("not converted and written back: %v", l.write(t, l.format, "a"))
				}
				l := must(tryRead(t, files, source.Options{Offsets: unit}))
				if got := l.documents[0].Mentions[0].Span; got != (corpus.Span{Begin: 4, End: 8}) || l.warned("") > 0 {
					t.Errorf("converted to %s, with %v", got, l.warnings.Groups())
				}
			})
		}
	}
}

func TestElevantLabels(t *testing.T) {
	d := read(t, filesAt(sample("elevant.jsonl"))).documents[0].Clone()
	labels := jsonl.Labels(d)
	same(t, labels[0].Children, []int{1})
	if labels[1].Parent != 0 || !labels[2].Optional || labels[3].Entity != "DATETIME" {
		t.Errorf("%+v", labels)
	}
	d.ReplaceText(corpus.TextEdit{Span: corpus.Span{End: 4}, With: "Old news"})
	if s, part := d.EvaluationSpan(); !part || s != (corpus.Span{Begin: 10, End: 53}) {
		t.Errorf("after an edit, the evaluation span is %s", s)
	}
}

func TestParseIsKept(t *testing.T) {
	d := read(t, filesAt(sample("parse.conllu"))).documents[0]
	sentences, parsed := conllu.Parse(d)
	if w := sentences[0][2]; !parsed || w.Form != "el" || w.UPOS != "DET" || w.Head != 3 || w.Relation != "det" || d.Text.String() != "Vino del Banco de Zürich, Rome." {
		t.Errorf("%+v in %q", w, d.Text)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                                     "x: it is empty",
		"a B-X\nb O\nc O\nd O\ne X-Y\n":        "x:5:",
		"d\t0\t3\tQ1\nd\t5\t9\tQ2\nd\t5\tx\n":  "x:3:",
		"{\"text\": \"a\"}\n{\"text\": \n":     "x:2: this line is no JSON object",
		"1|t|A\n2\t0\t1\tA\tX\n":               "x:2:",
		"-DOCSTART- (1 a)\na\nb\nc\nd\tX\te\n": "x:5:",
		"#FORMAT=WebAnno TSV 3.3\n#T_SP=x|value\n\n#Text=a\n1-1\t0-1\ta\n": "x:5:",
	} {
		if _, err := tryRead(t, map[string]string{"x": content}, source.Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, not %s", content, err, want)
		}
	}
}

package lens_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// document reads "[Vienna, [VA|Virginia]|Vienna,_Virginia|LOC]". Links are
// DBpedia's titles, NIL or NIL:name; several have & between, and ~ marks a coreference.
func document(marked string) *corpus.Document {
	var content []rune
	var open []int
	var mentions []corpus.Mention
	for rest := []rune(marked); len(rest) > 0; rest = rest[1:] {
		switch rest[0] {
		case '[':
			open = append(open, len(content))
		case '|':
			label, _, _ := strings.Cut(string(rest[1:]), "]")
			rest = rest[len([]rune(label))+1:]
			mentions = append(mentions, corpus.Mention{Span: corpus.Span{Begin: open[len(open)-1], End: len(content)}, Annotations: annotations(label)})
			open = open[:len(open)-1]
		default:
			content = append(content, rest[0])
		}
	}
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: "1"}, string(content))
	d.Mentions = mentions
	d.Settle()
	return d
}

func annotations(label string) (list []corpus.Annotation) {
	links, class, _ := strings.Cut(label, "|")
	for link := range strings.SplitSeq(links, "&") {
		title, coref := strings.CutPrefix(link, "~")
		a := corpus.Annotation{Refs: []string{rdf.DBR + title}, Classes: strings.Fields(class), Coref: coref}
		if name, isNIL := strings.CutPrefix(title, "NIL"); isNIL {
			a.Refs[0] = corpus.NILRef(strings.TrimPrefix(name, ":"))
		}
		list = append(list, a)
	}
	return list
}

func shown(d *corpus.Document) string {
	var parts []string
	for _, m := range d.Mentions {
		v := d.View(m)
		parts = append(parts, strings.TrimSpace(v.Text+"="+strings.ReplaceAll(v.Target(), "dbr:", "")+" "+corpus.DisplayList(v.Types)))
	}
	return strings.Join(parts, "; ")
}

// files is a version's tree: "meta" is its metadata, and the others are under lenses/.
type files map[string]string

func prepare(name string, tree files, documents ...*corpus.Document) (*lens.Lens, *metadata.File, error) {
	meta, err := metadata.Parse("meta", []byte(tree["meta"]))
	if err != nil {
		return nil, nil, err
	}
	shelf := lens.Shelf{Name: "v1", File: func(path string) ([]byte, error) {
		if content, ok := tree[strings.TrimPrefix(path, "lenses/")]; ok {
			return []byte(content), nil
		}
		return nil, nil
	}}
	l, err := lens.Prepare(context.Background(), name, &lens.Parent{Corpus: corpus.Of(documents...), Meta: meta, Shelves: []lens.Shelf{shelf}})
	return l, meta, err
}

func Example() {
	d := document("Lunch in [Vienna, [VA|Virginia]|Vienna,_Virginia]")
	l, _ := lens.Prepare(context.Background(), "nomax", &lens.Parent{Corpus: corpus.Of(d)})
	var report lens.Report
	result := l.Run(d, &report)
	for _, m := range result.Mentions {
		fmt.Println(result.Words(m.Span), result.View(m).Target())
	}
	fmt.Println(report.Counts)
	// Output:
	// Vienna dbr:Vienna,_Virginia
	// VA dbr:Virginia
	// map[shrunk:1]
}

const (
	viennaNOMIN = "[Vienna, VA|Vienna,_Virginia]"
	viennaNOMAX = "[Vienna|Vienna,_Virginia], [VA|Virginia]"
	viennaOMAX  = "[Vienna, [VA|Virginia]|Vienna,_Virginia]"
	clubOMAX    = "[[University of [Western [Australia|Australia]|Western_Australia]|University_of_Western_Australia] Cricket Club|University_of_Western_Australia_Cricket_Club]"
	clubNOMAX   = "[University of|University_of_Western_Australia] [Western|Western_Australia] [Australia|Australia] [Cricket Club|University_of_Western_Australia_Cricket_Club]"
	clubNOMIN   = "[University of Western Australia Cricket Club|University_of_Western_Australia_Cricket_Club]"
	parts       = "whole\tpart\twords\ttype\ndbr:Vienna,_Virginia\tdbr:Virginia\tVA\n" +
		"dbr:University_of_Western_Australia_Cricket_Club\tdbr:University_of_Western_Australia\n" +
		"dbr:University_of_Western_Australia\tdbr:Western_Australia\ndbr:Western_Australia\tdbr:Australia\n" +
		"dbr:ETH_Zurich\tdbr:Zurich\t\tLOC\ndbr:Q1\tdbr:Q2\n"
)

func TestTable3(t *testing.T) {
	for _, forms := range []map[string]string{
		{"nomin": viennaNOMIN, "nomax": viennaNOMAX, "omax": viennaOMAX},
		{"nomin": clubNOMIN, "nomax": clubNOMAX, "omax": clubOMAX},
	} {
		for from, source := range forms {
			for to, want := range forms {
				tree := files{"meta": "annotation_style: " + from}
				if from == "nomin" {
					tree["parts.tsv"] = parts
				}
				d := document(source)
				l, meta, err := prepare(to, tree, d)
				if err != nil {
					t.Fatal(err)
				}
				if got := shown(l.Run(d, nil)); got != shown(document(want)) {
					t.Errorf("%s to %s: %s", from, to, got)
				}
				if got := l.Metadata(meta).Text(metadata.AnnotationStyle); got != strings.ToUpper(to) {
					t.Errorf("%s to %s declares %s", from, to, got)
				}
			}
		}
	}
}

func evolution(rows string) files {
	return files{"x.yaml": "kind: kb-evolution", "x.tsv": "from\trelation\tto\twords\n" + strings.ReplaceAll(rows, " ", "\t")}
}

func TestLenses(t *testing.T) {
	mixed := files{"x.yaml": "kind: style\nstyle: 'GEO: OMAX, default: NOMIN'"}
	for _, c := range []struct {
		name, lens string
		tree       files
		in, want   string
		// review is what is listed for review.
		review string
	}{
		{"mixed styles", "x", mixed, "[ETH [Zurich|Zurich|LOC]|ETH_Zurich|ORG] or [Vienna, [VA|Virginia|LOC]|Vienna,_Virginia|LOC]", "ETH Zurich=ETH_Zurich ORG; Vienna, VA=Vienna,_Virginia LOC; VA=Virginia LOC", ""},
		{"mixed styles the other way", "x", files{"meta": "annotation_style: NOMIN", "x.yaml": "kind: style\nstyle: {ORG: OMAX}", "parts.tsv": parts}, "[ETH Zurich|ETH_Zurich|ORG] or [Vienna, VA|Vienna,_Virginia|LOC]", "ETH Zurich=ETH_Zurich ORG; Zurich=Zurich LOC; Vienna, VA=Vienna,_Virginia LOC", ""},
		{"a list is no name", "nomin", nil, "[Berlin|Berlin], [Rome|Rome] and [Paris|Paris]", "Berlin=Berlin; Rome=Rome; Paris=Paris", ""},
		{"a sentence ends", "longest", nil, "[Vienna|Vienna,_Virginia]. [Virginia|Virginia]", "Vienna=Vienna,_Virginia; Virginia=Virginia", ""},
		{"abbreviated place", "nomin", nil, "[St. Paul|Saint_Paul,_Minnesota], [Minn.|Minnesota]", "St. Paul, Minn.=Saint_Paul,_Minnesota", ""},
		{"joined by the table", "nomin", files{"parts.tsv": parts}, "[A|Q1], [B|Q2]; [A|Q1] is in [B|Q2]", "A, B=Q1; A=Q1; B=Q2", ""},
		{"cut for review", "nomax", nil, "[ETH [Zurich|Zurich]|ETH_Zurich]", "ETH=ETH_Zurich; Zurich=Zurich", "cut_without_punctuation"},
		{"possessive", "nomax", nil, "[[Loyola|L]'s University|U]", "Loyola=L; University=U", ""},
		{"nothing left", "nomax", nil, "[[Vienna|V], [VA|W]|X]", "Vienna=V; VA=W", "outer_removed"},

		{"new entity", "x", evolution("http://aksw.org/notInWiki/A new dbr:A\nnil:Bob new dbr:B"), "[a|NIL:A|ORG] [Bob|NIL] [c|NIL]", "a=A ORG; Bob=B; c=NIL", ""},
		{"deleted entity", "x", evolution("dbr:A deleted\ndbr:B unlisted"), "[a|A] [b|B]", "a=NIL; b=B", ""},
		{"finer entities", "x", evolution("dbr:V finer dbr:Vienna,_Virginia\ndbr:V finer dbr:Virginia VA"), "[Vienna, VA|V|LOC] and [there|V]", "Vienna=Vienna,_Virginia LOC; VA=Virginia LOC; there=V", "split_undecided"},
		{"coarser entity", "x", evolution("dbr:S coarser dbr:Serbia_and_Montenegro\ndbr:M coarser dbr:Serbia_and_Montenegro"), "[Serbia|S] and [Montenegro|M] left [Serbia|S]", "Serbia and Montenegro=Serbia_and_Montenegro; Serbia=Serbia_and_Montenegro", ""},
		{"redirects", "x", evolution("https://en.wikipedia.org/wiki/Caf%C3%A9 redirect dbr:B\ndbr:B redirect https://en.wikipedia.org/wiki/C"), "[a|Café]", "a=C", ""},
		{"never guessed", "x", evolution("dbr:A redirect dbr:B\ndbr:B redirect dbr:A\ndbr:C redirect dbr:D\ndbr:C redirect dbr:E"), "[a|A] [c|C] [u|U]", "a=A; c=C; u=U", "in_cycle one_to_many uncovered"},
		{"migration", "x", files{"x.yaml": "kind: kb-migration\nto: wikidata", "x.tsv": "from\trelation\tto\ndbr:A\tsame\tQ1\ndbr:B\tunlisted"}, "[a|A] [b|B] [c|C]", "a=wd:Q1; b=NIL; c=C", "without_counterpart uncovered"},

		{"split antecedents", "no-coref", nil, "[Berlin|Berlin], [Rome|Rome]. [These cities|Berlin&Rome&Paris]; [the towns|~Berlin&~Rome]", "Berlin=Berlin; Rome=Rome; These cities=non-entity; the towns=non-entity", ""},
		{"pronouns", "no-coref", nil, "[She|A] [US|United_States] [It|It_(novel)] [er|B]", "She=non-entity; US=United_States; It=It_(novel); er=B", "pronoun_kept_as_name"},
		{"German", "no-coref", files{"meta": "language: de-AT"}, "[She|A] [Er|B]", "She=A; Er=non-entity", ""},
		{"own pronouns", "x", files{"x.yaml": "kind: no-coref\npronouns: [она]"}, "[Она|A] [she|A]", "Она=non-entity; she=A", ""},
		{"no NIL", "no-nil", nil, "[a|NIL] [b|B&NIL]", "b=B", ""},
		{"keep", "x", files{"x.yaml": "kind: types\nkeep: [PER, City]"}, "[a|A|Person] [b|B|Place] [c|C|City] [d|D]", "a=A Person; c=C City", ""},
		{"drop and rename", "x", files{"x.yaml": "kind: types\ndrop: ORG\nrename: {PER: 'dbo:Person'}"}, "[a|A|pers] [b|B|ORG] [c|C|MISC]", "a=A dbo:Person; c=C MISC", "type_unmapped"},
		{"shrinking", "noise-l100-i1-shrink", nil, "[a|A] x", "a=A", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := document(c.in)
			l, _, err := prepare(c.lens, c.tree, d)
			if err != nil {
				t.Fatal(err)
			}
			var report lens.Report
			if got := shown(l.Run(d, &report)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			var review []string
			for _, item := range report.Items {
				if item.Review {
					review = append(review, item.What)
				}
			}
			if got := strings.Join(review, " "); got != c.review || shown(d) != shown(document(c.in)) {
				t.Errorf("for review: %q; the parent is now %s", got, shown(d))
			}
		})
	}
}

func TestCrossingMentions(t *testing.T) {
	for want, spans := range map[string][2]corpus.Span{"b c d=B": {{Begin: 0, End: 3}, {Begin: 2, End: 7}}, "a b=A": {{Begin: 0, End: 3}, {Begin: 2, End: 5}}} {
		d := document("a b c d")
		d.Add(spans[0], annotations("A")...)
		d.Add(spans[1], annotations("B")...)
		d.Settle()
		if l, _, _ := prepare("nomin", nil, d); shown(l.Run(d, nil)) != want {
			t.Errorf("got %s, want %s", shown(l.Run(d, nil)), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		lens string
		tree files
		want string
	}{
		{"nomax", files{"meta": "annotation_style: NOMIN"}, "gild lens suggest"},
		{"omax", nil, "annotation_style NOMAX"},
		{"nomim", nil, "did you mean nomin"},
		{"../x", nil, "no lens"},
		{"noise-l0", nil, "no noise lens"},
		{"noise-l10-in-dev", nil, "which the corpus lacks"},
		{"x", files{"x.yaml": "kind: style\nstyle: OMAX\nalgorithm: 2"}, "newer gild"},
		{"x", files{"x.yaml": "kind: types\nkep: PER"}, "no key"},
		{"x", files{"x.yaml": "kind: kb-evolution"}, "no mapping"},
	} {
		if _, _, err := prepare(c.lens, c.tree, document(viennaNOMIN)); err == nil || !strings.Contains(err.Error()+problem.HintOf(err), c.want) {
			t.Errorf("%s: %v; %s", c.lens, err, problem.HintOf(err))
		}
	}
}

func TestSuggestParts(t *testing.T) {
	d := document(viennaNOMIN + " [Vienna|Vienna] [Virginia|Virginia] [ETH Zurich|ETH_Zurich] [Zurich|Zurich] [Zurich Smith|S|PER]")
	found, err := lens.SuggestParts(t.Context(), corpus.Of(d))
	got := ""
	for _, s := range found {
		got += s.Name + ": " + s.Words + "=" + corpus.Display(s.To) + ". "
	}
	if err != nil || got != "ETH Zurich: Zurich=dbr:Zurich. Vienna, VA: VA=dbr:Virginia. " {
		t.Error(got, err)
	}
}

func FuzzParseDefinition(f *testing.F) {
	f.Add("kind: types\nkeep: [PER]\nrename: {a: b}")
	f.Add("kind: kb-migration\nto: wd")
	f.Fuzz(func(t *testing.T, content string) {
		if def, err := lens.ParseDefinition("x", []byte(content)); err == nil && def.Check() != nil {
			t.Error("a wrong definition was read")
		}
	})
}

package lint_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// marked makes a document of "{words|link|type}", which may nest. A link is a DBpedia title, an IRI, or NIL:name; "~" before it marks a coreference.
func marked(id, markup string) *corpus.Document {
	var plain []rune
	var open []int
	var mentions []corpus.Mention
	for rest := []rune(markup); len(rest) > 0; rest = rest[1:] {
		switch rest[0] {
		case '{':
			open = append(open, len(plain))
		case '|', '}':
			end := slices.Index(rest, '}')
			fields := append(strings.Split(string(rest[:end]), "|"), "", "")
			link, coref := strings.CutPrefix(fields[1], "~")
			a := corpus.Annotation{Coref: coref, Classes: strings.Fields(fields[2])}
			if name, isNIL := strings.CutPrefix(link, "NIL:"); isNIL {
				a.Refs = []string{corpus.NILRef(name)}
			} else if strings.Contains(link, ":") {
				a.Refs = []string{link}
			} else if link != "" {
				a.Refs = []string{rdf.DBR + link}
			}
			mentions = append(mentions, corpus.Mention{Span: corpus.Span{Begin: open[len(open)-1], End: len(plain)}, Annotations: []corpus.Annotation{a}})
			open, rest = open[:len(open)-1], rest[end:]
		default:
			plain = append(plain, rest[0])
		}
	}
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: id}, string(plain))
	d.Mentions = mentions
	d.Settle()
	return d
}

func corpusOf(texts ...string) *corpus.Corpus {
	documents := make([]*corpus.Document, len(texts))
	for i, markup := range texts {
		documents[i] = marked(strconv.Itoa(i+1), markup)
	}
	return corpus.Of(documents...)
}

func run(t testing.TB, c *corpus.Corpus, opts lint.Options, rules ...string) *lint.Report {
	t.Helper()
	var err error
	if len(rules) > 0 {
		if opts.Config, err = opts.Config.Only(rules...); err != nil {
			t.Fatal(err)
		}
	}
	report, err := lint.Run(context.Background(), c, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func meta(t testing.TB, yaml string) *metadata.File {
	t.Helper()
	f, err := metadata.Parse(metadata.Name, []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// summary gives each finding as its words, and "→" and the words that its fix leads to if these differ.
func summary(t *testing.T, c *corpus.Corpus, findings []lint.Finding) string {
	t.Helper()
	var parts []string
	for _, f := range findings {
		part := f.Message
		if f.Sentence != nil {
			part = f.Sentence.Words
		}
		if f.Fix != nil && f.Fix.Changes[0].New != nil && f.Fix.Changes[0].New.Span != f.Span {
			e, _ := c.Find(f.Document)
			d, _ := e.Load()
			part += "→" + d.Words(f.Fix.Changes[0].New.Span)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestRules(t *testing.T) {
	const mapping = "from\trelation\tto\n" +
		"dbr:Bombay\tredirect\tdbr:Mumbai\ndbr:Vanished\tdeleted\t\ndbr:Mercury\tdisambiguation\t\n" +
		"nil:Initech\tredirect\tdbr:Initech\ndbr:Old_Mill\tredirect\tdbr:Blue_Mill\n"
	for _, c := range []struct{ rule, meta, texts, want string }{
		{"inside-word", "", "{Berlin}ers love Mü{nchen} and {Rome}'s {anti}-war past.", "Berlin→Berliners; nchen→München"},
		{"inside-word", "", "我在{北京}工作 {서울}에서", ""},
		{"inside-word", "", "{Cafe}\u0301 Central", "Cafe→Cafe\u0301"},
		{"edge-space", "", "In{ Rome} and {Oslo }now", " Rome→Rome; Oslo →Oslo"},
		{"edge-punctuation", "", "{Rome,} {Yahoo!} {Acme Inc.} {U.S.} {.NET} {C++} in {Salzburg.} Next", "Rome,→Rome; Salzburg.→Salzburg"},
		{"unbalanced-bracket", "", `{Acme (UK}) and ({NATO)} and {A (B)} and {the "Rock}" too`, `Acme (UK→Acme (UK); NATO)→NATO; the "Rock→the "Rock"`},
		{"overlap", "annotation_style: NOMIN", "{Vienna, {VA}} and {Oslo}", "VA"},
		{"overlap", "annotation_style: OMAX", "{Vienna, {VA}}", ""},
		{"overlap", "annotation_style: 'ORG: NOMIN, GEO: OMAX'", "{{ETH||ORG} {Zurich||LOC}||ORG}, {Vienna, {VA||ORG}||LOC}", "ETH; Zurich"},
		{"name-split", "annotation_style: NOMIN", "{Vienna|Vienna,_Virginia}, {VA|Virginia} and {Linz|Linz}, {Graz|Graz}", "Vienna, VA"},
		{"name-split", "annotation_style: NOMIN", "{ETH|ETH} {Zurich|Zurich}\n{ETH Zurich|ETH}", "ETH Zurich"},
		{"name-split", "annotation_style: NOMAX", "{Vienna|Vienna,_Virginia}, {VA|Virginia}", ""},
		{"name-whole", "annotation_style: OMAX", "{Bank of Japan|BoJ} in {Japan|Japan}, {Air {Japan|Japan}|Air}, {Joe Japan|Joe|PER}", "Bank of Japan→Japan"},
		{"unused-style", "annotation_style: 'PER: NOMIN, EVT: OMAX'", "{Ann||Person}", "a style is declared for EVT, but no mention has that type"},
		{"crossing", "", "{Auto}{bahn} {New York} {City}", "bahn"},
		{"adjacent", "", "{New York} {City}, {Oslo}", "New York→New York City"},
		{"unmarked-repeat", "", "{York|York} is old. York is not New York, Yorkshire or the York Times.", "York"},
		{"unmarked-repeat", "", "{北京|Beijing}很大。我爱北京。", "北京"},
		{"unmarked-repeat", "", "{He|Bob} left. He came back.", ""},
		{"unmarked-name", "", "We saw {Apple|Apple} and {New York|NY}.\nApple trees grow in New York, as Apple knows.", "New York; Apple"},
		{"unmarked-form", "", "{Apple|Apple} sells no apple, but APPLE has a {factory|Factory} and factories.", "APPLE; factories"},
		{"two-links", "", "{Smith|Smith} met {Smith|Smith} and {Smith|Jones}.\n{Smith|Jones} left", "Smith"},
		{"linked-and-nil", "", "{Smith|Smith} met {Smith|NIL:Smith} at {Acme Mills|Acme}.\n{Smith|NIL:Smith} of {Acme Mills|NIL:Acme}", "Smith; Acme Mills"},
		{"entity-spelling", "", "{A|Zürich} {B|Zürich} {C|Z%C3%BCrich} {D|https://en.wikipedia.org/wiki/Zürich}", "C; D"},
		{"entity-type", "", "{A|Acme|ORG} {B|Acme|Organization} {C|Acme|PER} {D|Acme|ORG} {E|Acme}", "C"},
		{"nil-id-reused", "", "{Acme Mills Inc|NIL:7} {Acme|NIL:7} {AMI|NIL:7} {Zenith Inc|NIL:7} {Foo|NIL:} {Bar|NIL:}", "Zenith Inc"},
		{"outside-kb", "knowledge_base: DBpedia 3.9", "{A|Rome} {B|http://www.wikidata.org/entity/Q220} {C|NIL:C} {D|http://de.dbpedia.org/resource/Rom}", "B"},
		{"redirected", "", "{Bombay|Bombay} {Mumbai|Mumbai}", "Bombay"},
		{"deleted", "", "{A|Vanished} {B|Rome}", "A"},
		{"disambiguation", "", "{A|Mercury} {B|Paris_(disambiguation)} {C|Paris}", "A; B"},
		{"nil-has-entry", "", "{Initech|NIL:1} {Blue Mill|NIL:2} {Red Mill|NIL:3}", "Initech; Blue Mill"},
		{"no-noun", "language: en", "The {teacher} {quickly} {visited} the {Dutch} town, and {she|~Ann} liked {it}.", "quickly; visited"},
		{"no-noun", "", "Alice {quickly} left Paris.\nSie ist {schnell} gelaufen.", "quickly"},
		{"no-noun", "language: de", "Sie ist {schnell} gelaufen.", ""},
		{"pronoun", "", "{Ann|Ann} said {she|~Ann} knows {her|Ann} way in the {US|US}.", "her"},
		{"clause", "language: en", "{The bank which will open} shows {Who Framed Roger Rabbit} in {Rio Grande do Sul}, {the old town}.", "The bank which will open"},
		{"unmarked-proper-noun", "language: en", "The train left {Oslo} on Monday with Maria Berg on board.", "Maria Berg"},
		{"system-only", "", "{Oslo} and Bergen", "Bergen"},
		{"invalid-iri", "", "{A|New York} {B|Oslo}", "A"},
		{"invalid-metadata", "final: perhaps", "{A}", `final is "perhaps", but must be true or false`},
	} {
		t.Run(c.rule, func(t *testing.T) {
			documents := corpusOf(strings.Split(c.texts, "\n")...)
			opts := lint.Options{Meta: meta(t, c.meta), KB: []*kb.File{{File: format.InMemory("map.tsv", []byte(mapping))}}, System: corpusOf("{Oslo and} {Bergen|Bergen}")}
			if got := summary(t, documents, run(t, documents, opts, c.rule).Findings); got != c.want {
				t.Errorf("%s\n got %s\nwant %s", c.texts, got, c.want)
			}
		})
	}
}

func TestRulesThatCannotRunSaySo(t *testing.T) {
	skipped := map[string]int{}
	for _, skip := range run(t, corpusOf("Hän asuu {Turussa} ja käy töissä."), lint.Options{}).Skipped {
		skipped[skip.Rule] = skip.Documents
	}
	for rule, documents := range map[string]int{"overlap": 0, "redirected": 0, "outside-kb": 0, "not-a-phrase": 0, "no-noun": 1} {
		if got, ok := skipped[rule]; !ok || got != documents {
			t.Errorf("%s: skipped is %v, in %d documents", rule, ok, got)
		}
	}
}

func TestTypesOfMentionsAreNoFault(t *testing.T) {
	markup := ""
	for i := range 10 {
		markup += fmt.Sprintf("{A|E%d|Disease} {B|E%d|Modifier} ", i, i)
	}
	if report := run(t, corpusOf(markup), lint.Options{}, "entity-type"); len(report.Findings) > 0 || len(report.Skipped) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestGroupLeavesItsDoubtfulRulesOff(t *testing.T) {
	for name, want := range map[string]int{"style": 0, "adjacent": 1, "all": 1} {
		if got := run(t, corpusOf("{Oslo} {Fjord}"), lint.Options{}, name).Warnings; got != want {
			t.Errorf("%s: %d warnings, want %d", name, got, want)
		}
	}
}

func TestFollowedStyle(t *testing.T) {
	for markup, want := range map[string]metadata.Style{
		"{Vienna, VA|Vienna,_Virginia}":            metadata.NOMIN,
		"{Vienna|Vienna,_Virginia}, {VA|Virginia}": metadata.NOMAX,
		"{Vienna, {VA|Virginia}|Vienna,_Virginia}": metadata.OMAX,
	} {
		if got := run(t, corpusOf(markup), lint.Options{}).Style.Style; got != want {
			t.Errorf("%s follows %s, want %s", markup, got, want)
		}
	}
}

func TestIDsOutlastEditsElsewhere(t *testing.T) {
	const fault = " There is a long way to go until {Berlin}ers appear in this text."
	old := run(t, corpusOf("Short."+fault), lint.Options{}, "boundaries")
	now := run(t, corpusOf("A longer start in {Os}lo."+fault), lint.Options{}, "boundaries")
	now.Since(old)
	if now.Known != 1 || now.Warnings != 1 || now.Findings[0].Sentence.Words != "Os" {
		t.Errorf("got %+v", now)
	}
	if got, want := old.Findings[0].ID, corpus.ShortHash("inside-word\x001\x00ong way to go until \x00Berlin\x00ers appear in this t"); got != want {
		t.Errorf("the id is %s, but stored ones are %s", got, want)
	}
}

func TestConfig(t *testing.T) {
	c := corpusOf("{Berlin}ers and {Oslo }now")
	data := []byte("# Ours.\nrules:\n  inside-word: error # strict\n  boundaries: off\n")
	config, err := lint.ParseConfig(data)
	if err != nil {
		t.Fatal(err)
	}
	errs, err := lint.Errors(context.Background(), c, lint.Options{Config: config})
	if err != nil || len(errs) != 1 || errs[0].Rule != "inside-word" {
		t.Fatalf("got %v, %v", errs, err)
	}
	if data, err = lint.Silence(data, errs, "a: b"); err == nil {
		config, err = lint.ParseConfig(data)
	}
	if report := run(t, c, lint.Options{Config: config}); err != nil || len(report.Findings) > 0 || report.Silenced != 1 || !strings.Contains(string(data), "# Ours.") || !strings.Contains(string(data), "# strict") {
		t.Errorf("got %+v, %v from\n%s", report, err, data)
	}
	for bad, want := range map[string]string{
		"rules:\n  no-nuon: off": `lint.yaml:2: there is no rule or group "no-nuon"`,
		"rules:\n  clause: loud": `lint.yaml:2: clause cannot be "loud"`,
		"rule: {}":               `lint.yaml:1: "rule" is no key of this file`,
		"rules: [a]":             "lint.yaml:1: rules is not a map",
	} {
		if _, err := lint.ParseConfig([]byte(bad)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{"", "# a\n", "rules:\n  all: on\nsilenced:\n", "silenced: {a: b}", "rules: &a {grammar: off}\nsilenced: *a"} {
		f.Add([]byte(seed))
	}
	c := corpusOf("{Berlin}ers")
	findings := run(f, c, lint.Options{}, "inside-word").Findings
	f.Fuzz(func(t *testing.T, data []byte) {
		silenced, err := lint.Silence(data, findings, "")
		if err != nil {
			return
		}
		config, err := lint.ParseConfig(silenced)
		if err != nil || run(t, c, lint.Options{Config: config}, "inside-word").Silenced != 1 {
			t.Errorf("%v in\n%s", err, silenced)
		}
	})
}

func Example() {
	d := corpus.New(corpus.Name{ID: "1"}, "She moved to Oslo in May.")
	d.Add(corpus.Span{Begin: 13, End: 18}, corpus.Annotation{Refs: []string{"http://dbpedia.org/resource/Oslo"}})
	d.Settle()
	for _, f := range lint.Document(d, lint.Options{}) {
		fmt.Println(f)
		fmt.Println(f.Fix.Description)
	}
	// Output:
	// 1 13-18: it ends with white space (edge-space)
	// move it to 13-17 "Oslo"
}

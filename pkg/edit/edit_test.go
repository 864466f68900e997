package edit_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func body(d *corpus.Document) string {
	_, marked, _ := strings.Cut(edit.Markup(d), "\n\n")
	return strings.TrimSpace(marked)
}

func marked(markup string) *corpus.Document {
	d, err := edit.ReadMarkup(corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: "1"}, ""), "sample", markup)
	if err != nil {
		panic(err)
	}
	return d
}

const sampleMarkup = "[Ada King]{dbr:Ada; PER} met Adam and Ada in [Zürich]{dbr:Z%C3%BCrich}."

func sample() *corpus.Document { return marked(sampleMarkup) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func Example() {
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: "14"}, "Volkswagen AG VOWG.F is due.")
	target, _ := edit.ParseTarget("dbr:Volkswagen")
	err := edit.Run(context.Background(), corpus.Of(d), edit.Choice{Words: "VOWG.F"}, edit.Add(edit.Label{Target: &target}), nil,
		func(_, after *corpus.Document) error {
			fmt.Println(after.Mentions[0].Span, after.View(after.Mentions[0]).Target())
			return nil
		})
	fmt.Println(err)
	// Output:
	// 14-20 dbr:Volkswagen
	// <nil>
}

func TestParseTarget(t *testing.T) {
	for typed, want := range map[string]string{
		" dbr:Avondale Mills ":         rdf.DBR + "Avondale_Mills",
		`dbr:"Weird"`:                  rdf.DBR + "%22Weird%22",
		"wd:Q1|nil":                    rdf.WD + "Q1 | NIL",
		"--NME--":                      "NIL",
		"NIL0042":                      "NIL:NIL0042",
		"http://aksw.org/notInWiki/Ab": "NIL:Ab",
		"NIL <http://x/notInWiki/Ab>":  "NIL <http://x/notInWiki/Ab>",
		"Nile":                         "<Nile>",
		"<a|b> | <dbr:c>":              "<a|b> | <dbr:c>",
		"Non-Entity":                   "non-entity",
		"http://example.org/a b":       "not a valid IRI",
		"dbr:A dbr:B":                  "not a valid IRI",
		"dbr:":                         "no name after its prefix",
		"unlinked | wd:Q1":             "does not go with another link",
		" ":                            "empty",
	} {
		if got, err := edit.ParseTarget(typed); err == nil && got.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %s, %v; want %s", typed, got, err, want)
		}
	}
}

func TestOperations(t *testing.T) {
	link := func(typed string) *edit.Pattern { return must(edit.ParsePattern(typed)) }
	to := func(typed string) edit.Target { return must(edit.ParseTarget(typed)) }
	add := edit.Add(edit.Label{Target: new(to("Q7"))})
	for _, c := range []struct {
		before string
		choice edit.Choice
		op     edit.Operation
		want   string
	}{
		{"Adam, Ada", edit.Choice{Words: "Ada"}, add, "Adam, [Ada]{wd:Q7}"},
		{"Adams", edit.Choice{Words: "Adam"}, add, "[Adam]{wd:Q7}s"},
		{"😀 New\nYork", edit.Choice{Words: "New York"}, add, "😀 [New\nYork]{wd:Q7}"},
		{"在東京的", edit.Choice{Words: "東京"}, add, "在[東京]{wd:Q7}的"},
		{"[a]{<Q1>} b", edit.Choice{Words: "b"}, add, "[a]{<Q1>} [b]{<Q7>}"},
		{"a a a", edit.Choice{Words: "a"}, add, "3 places fit, and nothing was changed"},
		{"a a a", edit.Choice{Words: "a", Nth: []int{1, 3}}, add, "[a]{wd:Q7} a [a]{wd:Q7}"},
		{"a a a", edit.Choice{Words: "a", Nth: []int{4}}, add, "there is no place 4: the choice fits 3"},
		{"a a a", edit.Choice{Words: "a", At: must(edit.ParseAt("2"))}, add, "a [a]{wd:Q7} a"},
		{"[a b]{wd:Q1} a", edit.Choice{Words: "a", All: true}, add, "[a b]{wd:Q1} [a]{wd:Q7}"},
		{"[a]{wd:Q1}", edit.Choice{Words: "a"}, add, `document 1: "a" at 0-1 is a mention already: wd:Q1`},
		{"[a]{enwiki:Z%C3%BC; PER} [b]{dbr:Zü}", edit.Choice{Link: link("dbr:Zü")}, edit.Relink(to("dbr:B")), "[a]{dbr:B; PER} [b]{dbr:B}"},
		{"[a]{wd:Q1}{wd:Q2 | wd:Q3}", edit.Choice{Link: link("Q2")}, edit.Relink(to("wd:Q4")), "[a]{wd:Q1}{wd:Q3 | wd:Q4}"},
		{"[a]{wd:Q1; A}{wd:Q2; B}", edit.Choice{Words: "a"}, edit.Relink(to("NIL")), "[a]{NIL:a; A | B}"},
		{"[a]{NIL:x} [b]{unlinked}", edit.Choice{Link: link("NIL")}, edit.Relink(to("non-entity")), "[a]{non-entity} [b]{unlinked}"},
		{"[a]{wd:Q1}{wd:Q2} [b]{wd:Q2}", edit.Choice{Link: link("wd:Q2")}, edit.Remove(), "[a]{wd:Q1} b"},
		{"[a]{wd:Q1} [b]{wd:Q2}", edit.Choice{Documents: []string{"1"}}, edit.Remove(), "2 places fit, and nothing was changed"},
		{"[a]{wd:Q1; dbo:City | X} [b]{wd:Q1; GPE}", edit.Choice{Type: "City"}, edit.Retype([]string{"LOC"}), "[a]{wd:Q1; LOC | X} [b]{wd:Q1; GPE}"},
		{"a b, [a]{wd:Q1} b", edit.Choice{Words: "a"}, edit.Move("a b", nil, false), "a b, [a b]{wd:Q1}"},
		{"[a]{wd:Q1} [b]{wd:Q2}", edit.Choice{Words: "a"}, edit.Move("a b", nil, true), "[a b]{wd:Q1}"},
		{"[a]{wd:Q1} [b]{wd:Q2}", edit.Choice{Words: "a"}, edit.Move("b", nil, false), `document 1: "b" at 2-3 is another mention's span`},
		{"[a]{wd:Q1} b b", edit.Choice{Words: "a"}, edit.Move("b", nil, false), `document 1: the text has "b" 2 times, at 2-3, 4-5`},
		{"[a]{wd:Q1} b", edit.Choice{Words: "a"}, edit.Move("", must(edit.ParseAt("2-9")), false), "document 1: 2-9 runs past the end of the text, which has 3 characters"},
		{"of [Salem]{wd:Q1},[Ore]{wd:Q2}", edit.Choice{Words: "Salem,Ore"}, edit.Replace("Salem, Ore"), "of [Salem]{wd:Q1}, [Ore]{wd:Q2}"},
		{"[VW]{wd:Q1} is [x]{wd:Q2}", edit.Choice{Words: "VW"}, edit.Replace("VW AG"), "[VW AG]{wd:Q1} is [x]{wd:Q2}"},
		{"a [b]{wd:Q1} [c]{wd:Q2}", edit.Choice{Words: "b "}, edit.Replace(""), "a [c]{wd:Q2}"},
	} {
		var got string
		err := edit.Run(context.Background(), corpus.Of(marked(c.before)), c.choice, c.op, nil, func(_, after *corpus.Document) error {
			got = body(after)
			return nil
		})
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s, %+v:\ngot  %s\nwant %s", c.before, c.choice, got, c.want)
		}
	}
}

func TestRowsThatApply(t *testing.T) {
	const rest = " met Adam and Ada in [Zürich]{dbr:Z%C3%BCrich}."
	for table, want := range map[string]string{
		"doc|surfaceForm|start|length|link|\n1|Ada King|0|8|NIL|":                   "[Ada King]{NIL:Ada_King; PER}" + rest,
		"Document;Begin;End;URI\n1;0;3;wd:Q1\n1;0;3;wd:Q1":                          "[[Ada]{wd:Q1} King]{dbr:Ada; PER}" + rest,
		"doc,text,start,type\n1.0,Ada King,0.0,none":                                "[Ada King]{dbr:Ada}" + rest,
		"doc,text,new_text\n1,Ada King,Ada":                                         "[Ada]{dbr:Ada; PER} King" + rest,
		"action,doc,text\nDelete,1,Ada King\nskip,9,x":                              "Ada King" + rest,
		"action,doc,text,link\nalso,1,Ada King,wd:Q1":                               "[Ada King]{dbr:Ada; PER}{wd:Q1}" + rest,
		"action,doc,text,link,new_text\n,1,Adam,wd:Q1\ntext,1,King,,Lovelace":       "[Ada Lovelace]{dbr:Ada; PER} met [Adam]{wd:Q1} and Ada in [Zürich]{dbr:Z%C3%BCrich}.",
		"doc,text,new_text\n1,Ada King,Zürich\n1,Zürich,Ada King":                   "[Ada King]{dbr:Z%C3%BCrich} met Adam and Ada in [Zürich]{dbr:Ada; PER}.",
		"doc,text,gold link,correct link\n1,Ada King,enwiki:Ada,dbr:Ada_Lovelace\n": "[Ada King]{dbr:Ada_Lovelace; PER}" + rest,
	} {
		if got, bad, err := applyTable(table, sample()); err != nil || len(bad) > 0 || body(got[0]) != want {
			t.Errorf("%q: %v %v\ngot  %s\nwant %s", table, err, bad, meanings(got), want)
		}
	}
}

func TestBadRowsAreNamedAndChangeNothing(t *testing.T) {
	for row, want := range map[string]string{
		",2,0,3,,Ada,NIL":                   `there is no document "2"`,
		",1,1,4,,Ada,NIL":                   `the text at 1-4 is "da ", not "Ada", which is at 0-3`,
		",1,0,4,,Ada,NIL":                   `the text at 0-4 is "Ada ", not "Ada"`,
		",1,0,3,,Eve,NIL":                   `"Eve" is nowhere in it`,
		",1,,,,Ada,NIL":                     `the text has "Ada" 2 times, at 0-3, 22-25`,
		",1,30,99,,,NIL":                    "runs past the end",
		",1,-1,3,,,NIL":                     "is no span",
		",1,3,3,,,NIL":                      "is no span",
		",1,x,3,,Ada,NIL":                   `the start is "x"`,
		",1,0,3,4,Ada,NIL":                  "0-3 does not have the length 4",
		",1,0,3,,Ada,":                      "the row has no link",
		",1,0,3,,Ada,Lovelace":              "is no web address",
		",1,0,3,,Ada,dbr:Salem,_Oregon,,,x": "needs quotes",
		"remove,1,0,3,,Ada":                 "there is no mention at 0-3",
		"frob,1,0,3,,Ada":                   `the action is "frob"`,
		",1,0,8,,Ada King,NIL,dbr:Eve":      "the mention at 0-8 is dbr:Ada, not dbr:Eve",
		"change,1,0,8,,,,,Zürich":           "29-35 is another mention's span",
		"add-document,1,,,,,,,Hi":           "there is a document 1 already",
		"add-document,../x,,,,,,,Hi":        "cannot be the name of a document",
	} {
		got, bad, err := applyTable("Fixes\n\naction,doc,start,end,length,text,link,old_link,new_text\n"+row, sample())
		if err != nil || len(bad) != 1 || bad[0].Line != 4 || !strings.Contains(bad[0].Reason, want) || len(got) != 1 || body(got[0]) != sampleMarkup {
			t.Errorf("%s: got %v, %v; want %s", row, bad, err, want)
		}
	}
	_, bad, _ := applyTable("doc,text,link\n1,Adam,wd:Q1\n1,Adam,wd:Q2", sample())
	if want := "t.csv:3: document 1: line 2 says something else"; !strings.HasPrefix(bad.Error(), want) {
		t.Errorf("got %v, want %s", bad, want)
	}
}

func TestMistakesInMarkup(t *testing.T) {
	for markup, want := range map[string]string{
		"# help\n\na\nä [b": "m:4:3: this [ is never closed",
		"a]{NIL}":           "m:1:2: this ] belongs to no mention",
		"[a] {NIL}":         "m:1:3: this ] needs {LINK}",
		"[]{NIL} a":         "m:1:2: this mention has no words",
		"[a]{NIL":           "m:1:4: this { is never closed",
		"[a]{}":             "m:1:4: the link is empty",
		"[a]{Ada}":          `m:1:4: "Ada" is no web address`,
		`a\b`:               `m:1:2: this \ escapes nothing`,
	} {
		if _, err := edit.ReadMarkup(sample(), "m", markup); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", markup, err, want)
		}
	}
}

func TestMarkupKeepsWhatItDoesNotShow(t *testing.T) {
	d := sample()
	d.Mentions[0].Annotations[0].SetNote("checked", "yes")
	d.Add(corpus.Span{Begin: 4, End: 12}, corpus.Annotation{Refs: []string{rdf.WD + "Q1"}})
	d.Settle()
	got := must(edit.ReadMarkup(d, "m", strings.Replace(edit.Markup(d), "[Ada King]{dbr:Ada; PER}", "Then [Ada]{dbr:Eve} King", 1)))
	if len(got.Mentions) != 3 || got.Mentions[0].Annotations[0].Note("checked") != "yes" || got.Words(got.Mentions[1].Span) != "King met" {
		t.Errorf("got %s", edit.Markup(got))
	}
}

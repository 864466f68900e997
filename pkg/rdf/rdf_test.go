package rdf_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func readAll(input string, opts rdf.Options) ([]rdf.Node, error) {
	var nodes []rdf.Node
	err := rdf.Read(strings.NewReader(input), opts, func(triples []rdf.Triple) error {
		for _, t := range triples {
			nodes = append(nodes, rdf.Node{Subject: t.Subject, Props: []rdf.Prop{t.Prop}, Place: problem.Place{Line: t.Line}})
		}
		return nil
	})
	return rdf.Merge(nodes), err
}

func canonical(nodes []rdf.Node) []byte {
	nodes = rdf.Canonical(nodes)
	rdf.SortNodes(nodes)
	return rdf.Append([]byte(rdf.Header), nodes, "")
}

func TestRefusalsNameThePlace(t *testing.T) {
	for _, c := range []struct{ input, want, hint string }{
		{"<a:s> <a:p> <a:o> .\n<a:s> <a:p> “é” .\n", "f:2:13: expected an IRI, a string or a number at `“é” .`", "curly quote"},
		{"<a:s> <a:p> \"é” .\n", "f:1:15: a string is not closed on its line at `” .`", "curly quote"},
		{"<a:s> <a:p> <a:o> ;\n  <a:q>\n", "f:2:8: expected an IRI, a string or a number at the end of the file, after `<a:q>`", "cut off"},
		{"<a:s> <a:p> \"\"\"one\ntwo", "f:1:13: the file ends within the string that starts at `\"\"\"one`", "cut off"},
		{"<a:s> <a:p> <a:o", "f:1:13: this IRI has no closing `>` at `<a:o`", "correct"},
		{"<a:s> <a:p> \"\xff\" .", "f:1:14: the byte 0xFF is not UTF-8", "UTF-8"},
		{"<a:s> <a:p> " + strings.Repeat("[ <a:p> ", 600), "nested deeper than 500", "correct"},
		{"<a:s> <a:p> " + strings.Repeat("1,", rdf.MaxTriples) + "1 .", "more than 3000000 triples", "full stop"},
	} {
		_, err := readAll(c.input, rdf.Options{File: "f"})
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(problem.HintOf(err), c.hint) {
			t.Errorf("%.40q: got %v (%s), want %s", c.input, err, problem.HintOf(err), c.want)
		}
	}
}

func TestWhatIsForgivenIsAWarning(t *testing.T) {
	for input, kind := range map[string]string{
		"\n<a:s> <a:p> <a:two words> .":        "space in an IRI",
		"\n<a:s> <a:p> <a:x|y> .":              "invalid character in an IRI",
		"\n<a:s> nif:anchorOf \"x\" .":         "undeclared prefix",
		"\n<a:s> <a:p> \"\\uD83D\\uDE00\" .\n": "surrogate pair",
	} {
		warnings := new(problem.Warnings)
		nodes, err := readAll(input, rdf.Options{Warnings: warnings})
		if groups := warnings.Groups(); err != nil || len(nodes) != 1 || len(groups) != 1 || groups[0].Kind != kind || groups[0].Examples[0].Place.Line != 2 {
			t.Errorf("%q: %v, %v", input, err, groups)
		}
		if again, err := rdf.Parse(string(canonical(nodes)), rdf.Options{}); err != nil || again[0].Props[0] != nodes[0].Props[0] {
			t.Errorf("%q changes when it is written: %v, %v", input, again, err)
		}
		if _, err := readAll(input, rdf.Options{Strict: true}); err == nil {
			t.Errorf("Strict accepts %q", input)
		}
	}
}

func TestStatementsMayCrossTheReadersWindow(t *testing.T) {
	var input strings.Builder
	const statements = 9000
	for i := range statements {
		fmt.Fprintf(&input, "<a:s%d>\n <a:p> [\n <a:q> \"\"\"%s\n\"\"\" ] ;\n un:known %d .\n", i, strings.Repeat("é", i%97), i)
	}
	warnings := new(problem.Warnings)
	streamed, err := readAll(input.String(), rdf.Options{Warnings: warnings})
	if err != nil {
		t.Fatal(err)
	}
	if last := streamed[len(streamed)-1]; len(streamed) != 2*statements || last.Place.Line != 5*statements-4 || warnings.Groups()[0].Count != 1 {
		t.Errorf("%d nodes, the last on line %d, and %v", len(streamed), last.Place.Line, warnings.Groups())
	}
	whole, err := rdf.Parse(input.String(), rdf.Options{})
	if err != nil || !bytes.Equal(canonical(streamed), canonical(whole)) {
		t.Errorf("streaming gives another graph: %v", err)
	}
}

func TestEqualGraphsGiveEqualBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var edges [][3]int
		for range random.IntN(12) + 1 {
			edges = append(edges, [3]int{random.IntN(8), random.IntN(2), random.IntN(8)})
		}
		write := func() []byte {
			labels, input := random.Perm(8), ""
			term := func(n int) string {
				if n < 2 {
					return fmt.Sprintf("<a:n%d>", n)
				}
				return fmt.Sprintf("_:x%d", labels[n])
			}
			for _, i := range random.Perm(len(edges)) {
				input += fmt.Sprintf("%s <a:p%d> %s .\n", term(edges[i][0]), edges[i][1], term(edges[i][2]))
			}
			nodes, err := readAll(input, rdf.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return canonical(nodes)
		}
		first := write()
		again, err := rdf.Parse(string(first), rdf.Options{Strict: true})
		if second := write(); err != nil || !bytes.Equal(first, second) || !bytes.Equal(first, canonical(again)) {
			t.Fatalf("%v\n%s\n%s\n%s", err, first, second, canonical(again))
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("@prefix p: <a:> . p:s a p:T ; p:q 1.5e3, 'x'@en, \"\"\"y\n\"\"\"^^p:t, ( _:b [ p:r true ] ), <../z#f> .")
	f.Add("BASE <http://a/b/c?q> <> <?x> <//h/./y> . # done")
	f.Add("<a:s> un:known <a: \\u003E> .")
	f.Fuzz(func(t *testing.T, input string) {
		nodes, err := readAll(input, rdf.Options{})
		if err != nil {
			if problem.HintOf(err) == "" {
				t.Fatalf("no next step: %v", err)
			}
			return
		}
		written := canonical(nodes)
		again, err := rdf.Parse(string(written), rdf.Options{})
		if err != nil || !bytes.Equal(written, canonical(again)) {
			t.Fatalf("%v\n%s\n%s", err, written, canonical(again))
		}
	})
}

func ExampleParse() {
	nodes, err := rdf.Parse(`<http://example.org/1#char=0,4> nif:anchorOf "Rome" ; itsrdf:taIdentRef dbr:Rome .`, rdf.Options{})
	if err != nil {
		panic(err)
	}
	link, _ := nodes[0].First(rdf.ITSRDF + "taIdentRef")
	fmt.Println(link.Value)
	// Output: http://dbpedia.org/resource/Rome
}

func TestReadAheadKeepsOrderAndErrors(t *testing.T) {
	var input strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&input, "<a:s> <a:p> %d, 0 .\n", n)
	}
	input.WriteString("<a:s> oops")
	stop := errors.New("stop")
	for _, stopAt := range []int{0, 5000, 9999, -1} {
		seen := 0
		err := rdf.ReadAhead(t.Context(), strings.NewReader(input.String()), rdf.Options{}, func(triples []rdf.Triple) error {
			if len(triples) != 2 || triples[0].Object.Value != fmt.Sprint(seen) {
				t.Errorf("statement %d is %v", seen, triples)
			}
			if seen == stopAt {
				return stop
			}
			seen++
			return nil
		})
		if stopAt >= 0 && !errors.Is(err, stop) || stopAt < 0 && (seen != 10_000 || !strings.Contains(fmt.Sprint(err), "10001")) {
			t.Errorf("stopping at %d gives %v after %d statements", stopAt, err, seen)
		}
	}
}

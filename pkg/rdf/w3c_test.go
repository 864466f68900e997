package rdf_test

import (
	"bytes"
	"path"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/rdf"
)

const (
	manifestNS = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
	suitesBase = "https://w3c.github.io/rdf-tests/rdf/rdf11/"
)

func TestW3CSuites(t *testing.T) {
	for suite, want := range map[string]int{"rdf-turtle": 313, "rdf-n-triples": 70} {
		files, err := archive.Read(format.OnDisk(testenv.Data(t, "w3c-rdf11/"+suite+".tar.gz"), suite))
		if err != nil {
			t.Fatal(err)
		}
		read := func(iri string) ([]rdf.Node, error) {
			for _, f := range files {
				if path.Base(f.Path) == path.Base(iri) {
					data, err := f.Bytes()
					if err != nil {
						t.Fatal(err)
					}
					return readAll(string(data), rdf.Options{Base: iri, Strict: true, NTriples: strings.HasSuffix(iri, ".nt")})
				}
			}
			t.Fatalf("the suite has no %s", iri)
			return nil, nil
		}
		cases := manifestEntries(t, read, suitesBase+suite+"/manifest.ttl")
		if len(cases) != want {
			t.Errorf("%s has %d cases, want %d", suite, len(cases), want)
		}
		for _, c := range cases {
			checkCase(t, c, read)
		}
	}
}

func manifestEntries(t *testing.T, read func(string) ([]rdf.Node, error), iri string) []rdf.Node {
	nodes, err := read(iri)
	if err != nil {
		t.Fatal(err)
	}
	bySubject := map[rdf.Term]rdf.Node{}
	var cell rdf.Term
	for _, n := range nodes {
		bySubject[n.Subject] = n
		if list, ok := n.First(manifestNS + "entries"); ok {
			cell = list
		}
	}
	var cases []rdf.Node
	for ; cell.IsBlank(); cell, _ = bySubject[cell].First(rdf.RDF + "rest") {
		entry, _ := bySubject[cell].First(rdf.RDF + "first")
		cases = append(cases, bySubject[entry])
	}
	return cases
}

func checkCase(t *testing.T, c rdf.Node, read func(string) ([]rdf.Node, error)) {
	kind, _ := c.First(rdf.Type)
	action, _ := c.First(manifestNS + "action")
	got, err := read(action.Value)
	if negative := strings.Contains(kind.Value, "Negative"); negative != (err != nil) {
		t.Errorf("%s: negative=%v, but the error is %v", path.Base(action.Value), negative, err)
		return
	}
	if result, ok := c.First(manifestNS + "result"); ok {
		want, err := read(result.Value)
		if err != nil || !bytes.Equal(canonical(got), canonical(want)) {
			t.Errorf("%s: %v\ngot  %s\nwant %s", path.Base(action.Value), err, canonical(got), canonical(want))
		}
	}
	if again, err := readAll(string(canonical(got)), rdf.Options{Strict: true}); err != nil || !bytes.Equal(canonical(again), canonical(got)) {
		t.Errorf("%s does not survive being written: %v", path.Base(action.Value), err)
	}
}

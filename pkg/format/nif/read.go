package nif

import (
	"cmp"
	"context"
	"hash/maphash"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// graph is all the triples of an input, and the document that each belongs to.
type graph struct {
	records
	warnings *problem.Warnings
	offsets  text.Unit

	documents []*share
	byKey     map[key]*share
	// loose holds the subjects that are in no document by themselves, such as local nodes.
	loose map[key]*looseNode
	// users lists the subjects that refer to each blank node.
	users map[key][]key
	// userRefs holds those subjects' records.
	userRefs map[key][]spool.Ref
	// shared holds the blank nodes that more than one document would need.
	shared map[key]bool
}

// share is one document's part of the graph.
type share struct {
	name    corpus.Name
	context rdf.Term
	iri     string
	// members holds the records of the context and of each node in it.
	members []spool.Ref
	// implied marks a document that only its mentions speak of.
	implied bool
	loaded  atomic.Bool
}

type looseNode struct {
	refs   []spool.Ref
	copied atomic.Bool
	// merged is kept for a node of many records, such as a collection that each of many files describes.
	merged atomic.Pointer[rdf.Node]
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	g := &graph{warnings: opts.Warnings, offsets: opts.Offsets, byKey: map[key]*share{}, loose: map[key]*looseNode{},
		users: map[key][]key{}}
	g.seed, g.numbers = maphash.MakeSeed(), map[string]int{}
	for i, f := range files {
		g.files = append(g.files, f.Name)
		options := rdf.Options{
			File: f.Name, Strict: opts.Strict, Warnings: opts.Warnings, BlankScope: strconv.Itoa(i) + " ",
			NTriples: strings.EqualFold(path.Ext(f.PlainPath()), ".nt"),
		}
		err := f.ReadText(opts.Warnings, func(r io.Reader) error { return rdf.ReadAhead(ctx, r, options, g.add) })
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	if err := g.partition(ctx); err != nil {
		return nil, err
	}
	g.byKey = nil
	return g.corpus(cmp.Or(opts.Split, corpus.DefaultSplit)), nil
}

// add files one statement's triples.
func (g *graph) add(triples []rdf.Triple) error {
	for len(triples) > 0 {
		under, n := g.key(triples[0].Subject), 1
		if isMembership(&triples[0]) {
			under = membership(g.key(triples[0].Object))
		} else {
			for n < len(triples) && triples[n].Subject == triples[0].Subject && !isMembership(&triples[n]) {
				n++
			}
		}
		for i := range triples[:n] {
			t := &triples[i]
			if corpus.MarksDocument(t.Prop) && g.byKey[under] == nil {
				g.addDocument(t.Subject, pseudoIRI(t))
			} else if t.Object.IsBlank() {
				g.users[g.key(t.Object)] = append(g.users[g.key(t.Object)], under)
			}
		}
		if err := g.put(under, triples[:n]); err != nil {
			return err
		}
		triples = triples[n:]
	}
	return nil
}

func (g *graph) addDocument(context rdf.Term, iri string) *share {
	s := &share{context: rdf.Term{Value: iri, Type: context.Type}, iri: iri}
	if context.Value != iri {
		s.context.Value = strings.Clone(context.Value)
	}
	g.documents, g.byKey[g.key(context)] = append(g.documents, s), s
	return s
}

// corpus names the documents. A graph has no order, so they come in the natural one.
func (g *graph) corpus(split string) *corpus.Corpus {
	iris, repeats := make([]string, len(g.documents)), map[string]int{}
	for i, s := range g.documents {
		iris[i] = s.iri
		if s.context.IsBlank() {
			repeats[s.iri]++
			if repeats[s.iri] > 1 {
				iris[i] += "-" + strconv.Itoa(repeats[s.iri])
			}
		}
	}
	c := &corpus.Corpus{Entries: make([]corpus.Entry, len(iris))}
	for i, id := range corpus.IDsOf(iris) {
		s := g.documents[i]
		s.name = corpus.Name{Split: split, ID: id}
		c.Entries[i] = corpus.Entry{Name: s.name, Load: func() (*corpus.Document, error) { return g.load(s) }}
	}
	slices.SortFunc(c.Entries, func(a, b corpus.Entry) int { return corpus.CompareIDs(a.ID, b.ID) })
	c.LoadOther = func() (map[string][]rdf.Node, error) {
		nodes, err := g.other()
		if len(nodes) == 0 {
			return map[string][]rdf.Node{}, err
		}
		return map[string][]rdf.Node{split: nodes}, err
	}
	return c
}

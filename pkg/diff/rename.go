package diff

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Rename returns d under a new name and, unless iri is "", under that IRI's stem.
// Its mentions follow, and if it moves to another namespace its local nodes do too.
func Rename(d *corpus.Document, name corpus.Name, iri string) *corpus.Document {
	from, to := stem(d), corpus.ParseFragment(iri).Stem
	if iri == "" || from == to {
		renamed := d.Clone()
		renamed.Name = name
		return renamed
	}
	ns, names, nodes := namespaces{folderOf(from), folderOf(to)}, map[rdf.Term]rdf.Term{}, d.Graph()
	rename := func(t rdf.Term) {
		if t.IsIRI() && corpus.ParseFragment(t.Value).Stem == from {
			names[t] = rdf.IRI(to + strings.TrimPrefix(t.Value, from))
		} else if _, local := d.Node(t); t.IsIRI() &&
			(local || d.Kind(corpus.Annotation{Refs: []string{t.Value}}) == corpus.NIL) {
			names[t] = rdf.IRI(ns.move(t.Value))
		}
	}
	for i, n := range nodes {
		nodes[i].Props = slices.Clone(n.Props)
		rename(n.Subject)
		for _, p := range n.Props {
			rename(p.Object)
		}
	}
	context := d.Context.Subject
	if context.IsBlank() {
		names[context] = rdf.IRI(iri)
	}
	renamed := corpus.FromGraph(name, names[context], rdf.Merge(rdf.Rename(nodes, names)))
	renamed.NILs = d.NILs
	return renamed
}

func folderOf(iri string) string { return iri[:strings.LastIndexByte(iri, '/')+1] }

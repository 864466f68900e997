package nif

import (
	"slices"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// Encode returns a document's canonical file: fixed prefixes, the context, one
// line for each annotation in span order, and one for each other subject.
func Encode(d *corpus.Document) []byte {
	return AppendDocument(make([]byte, 0, len(rdf.Header)+likelySize(d)), d)
}

func likelySize(d *corpus.Document) int {
	return len(d.Text.String()) + (len(d.Mentions)+len(d.Nodes)+1)*(2*len(d.IRI())+280)
}

// AppendDocument appends what Encode returns to out.
func AppendDocument(out []byte, d *corpus.Document) []byte {
	out, done := d.AppendGraph(append(out, rdf.Header...))
	if done {
		return out
	}
	return rdf.Append(out, canonicalGraph(d), "")
}

// canonicalGraph labels blank nodes anew, since an edit may have changed what they are named after.
func canonicalGraph(d *corpus.Document) []rdf.Node {
	nodes := d.Graph()
	if !rdf.HasBlanks(nodes) {
		return nodes
	}
	for i := range nodes {
		nodes[i].Props = slices.Clone(nodes[i].Props)
	}
	return corpus.FromGraph(d.Name, d.Context.Subject,
		slices.DeleteFunc(nodes, func(n rdf.Node) bool { return len(n.Props) == 0 })).Graph()
}

// EncodeOther returns the canonical file of triples that belong to no document.
func EncodeOther(nodes []rdf.Node) []byte {
	return rdf.Append([]byte(rdf.Header), canonicalOther(nodes), "")
}

func canonicalOther(nodes []rdf.Node) []rdf.Node {
	nodes = rdf.Canonical(rdf.Merge(slices.Clone(nodes)))
	rdf.SortNodes(nodes)
	return nodes
}

// DecodeOther reads a small Turtle file, in any layout and encoding.
func DecodeOther(file string, data []byte, warnings *problem.Warnings) ([]rdf.Node, error) {
	content := string(data)
	if len(data) < 2 || data[0] != '@' || data[1] == 0 || !utf8.Valid(data) {
		var err error
		if content, _, err = text.Decode(data); err != nil {
			return nil, problem.At(problem.Place{File: file}, "%w", err).Hint("save the file as UTF-8")
		}
	}
	return rdf.Parse(content, rdf.Options{File: file, Warnings: warnings})
}

// Decode reads a file that holds one document, canonical or edited by hand.
// All of its triples stay with that document.
func Decode(name corpus.Name, file string, data []byte, warnings *problem.Warnings) (*corpus.Document, error) {
	nodes, err := DecodeOther(file, data, warnings)
	if err != nil {
		return nil, err
	}
	var context rdf.Term
	for _, n := range nodes {
		if !slices.ContainsFunc(n.Props, corpus.MarksDocument) {
			continue
		}
		if context != (rdf.Term{}) {
			return nil, problem.At(n.Place, "a second text starts here, but a file under corpus/ holds one document").
				Hint("move the file out of corpus/, and bring it in with `gild import`")
		}
		context = n.Subject
	}
	if context == (rdf.Term{}) {
		i := slices.IndexFunc(nodes, isPlacedMention)
		if i < 0 {
			return nil, problem.At(problem.Place{File: file},
				"the file holds no document: nothing in it has a nif:isString").
				Hint("delete the file to remove the document; triples that belong to no document go into _other.ttl")
		}
		context = namedContext(nodes[i])
	}
	d := corpus.FromGraph(name, context, nodes)
	if d.Context.Place.File == "" {
		d.Context.Place.File = file
	}
	check(d, warnings)
	return d, nil
}

func isPlacedMention(n rdf.Node) bool {
	if !corpus.IsMention(n) {
		return false
	}
	_, placed := corpus.StatedSpan(n, text.Text{})
	return placed
}

// namedContext returns the context that a mention names, or that its IRI implies.
func namedContext(n rdf.Node) rdf.Term {
	if context, ok := n.First(referenceContext); ok && !context.IsLiteral() {
		return context
	}
	if n.Subject.IsBlank() {
		return rdf.IRI(rdf.Gild + "doc/unknown")
	}
	return rdf.IRI(corpus.ParseFragment(n.Subject.Value).Stem)
}

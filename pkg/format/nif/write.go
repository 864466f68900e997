package nif

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// write puts a corpus into one Turtle file, whose graph is the union of its files' graphs.
func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	if splits := c.Splits(); len(splits) > 1 {
		opts.Warnings.Add("the format cannot hold splits", problem.Place{},
			"%s go into one graph; --split writes one of them", strings.Join(splits, ", "))
	}
	type part struct {
		name    corpus.Name
		context rdf.Term
		lines   []byte
	}
	out := bufio.NewWriterSize(w, 1<<16)
	_, _ = out.WriteString(strings.TrimSuffix(rdf.Header, "\n")) // out keeps an error until Flush
	// Both maps are of hashes, since the garbage collector would go over strings again and again.
	contexts, written, next := map[[32]byte]int{}, map[[32]byte]bool{}, 0
	err := corpus.Map(ctx, c.Entries, func(e corpus.Entry) (part, error) {
		d, err := e.Load()
		if err != nil {
			return part{}, err
		}
		lines := rdf.Append(make([]byte, 0, likelySize(d)),
			withValidIRIs(apartFromMembership(canonicalGraph(d)), opts.Warnings),
			"d"+corpus.ShortHash(d.String()))
		return part{d.Name, d.Context.Subject, lines}, nil
	}, func(p part) error {
		context := blake3.Sum256([]byte(p.context.Type + " " + p.context.Value))
		if first, taken := contexts[context]; taken && p.context.IsIRI() {
			return problem.New("documents %s and %s have one IRI, %s, and would fuse in one graph",
				c.Entries[first].Name, p.name, p.context).
				Hint("export each split to a file of its own, with --split")
		}
		contexts[context], next = next, next+1
		err := out.WriteByte('\n')
		for line := range bytes.Lines(p.lines) {
			if isCopy(line) {
				sum := blake3.Sum256(line)
				if written[sum] {
					continue
				}
				written[sum] = true
			}
			_, err = out.Write(line)
		}
		return err
	})
	if err != nil {
		return err
	}
	other, err := c.Other()
	if err != nil {
		return err
	}
	for _, split := range slices.Sorted(maps.Keys(other)) {
		_, _ = out.Write(rdf.Append([]byte{'\n'}, withValidIRIs(canonicalOther(other[split]), opts.Warnings),
			"o"+corpus.ShortHash(split)))
	}
	return out.Flush()
}

// isCopy reports whether a line may stand in other documents too, as those of local nodes do.
func isCopy(line []byte) bool {
	return line[0] != '[' && !bytes.Contains(line, []byte(" nif:referenceContext ")) &&
		!bytes.Contains(line, []byte(" nif:isString ")) && !bytes.Contains(line, []byte(" nif:hasContext "))
}

// apartFromMembership gives nif:hasContext a line of its own, so that the rest
// of what is said about a collection is the same line in each document.
func apartFromMembership(nodes []rdf.Node) []rdf.Node {
	for i, n := range nodes {
		if members := n.All(hasContext); len(members) > 0 && n.Subject.IsIRI() {
			nodes[i] = n.With(hasContext)
			nodes = append(nodes, rdf.Node{Subject: n.Subject}.With(hasContext, members...))
		}
	}
	return nodes
}

// withValidIRIs percent-encodes what Turtle allows in no IRI, such as a space. It changes the list, and no
// node's props.
func withValidIRIs(nodes []rdf.Node, warnings *problem.Warnings) []rdf.Node {
	invalid := func(t rdf.Term) bool { return t.IsIRI() && !rdf.IsValidIRI(t.Value) }
	encode := func(iri string) string {
		encoded := text.PercentEncode(iri, func(c byte) bool {
			return c <= ' ' || strings.IndexByte("<>\"{}|^`\\", c) >= 0
		})
		if encoded != iri {
			warnings.Add(format.Loss+"a space or the like in an IRI: it is percent-encoded", problem.Place{}, "%q", iri)
		}
		return encoded
	}
	for i := range nodes {
		n := &nodes[i]
		if invalid(n.Subject) {
			n.Subject.Value = encode(n.Subject.Value)
		}
		if !slices.ContainsFunc(n.Props, func(p rdf.Prop) bool {
			return invalid(p.Object) ||
				!rdf.IsValidIRI(p.Predicate)
		}) {
			continue
		}
		n.Props = slices.Clone(n.Props)
		for j, p := range n.Props {
			n.Props[j].Predicate = encode(p.Predicate)
			if invalid(p.Object) {
				n.Props[j].Object.Value = encode(p.Object.Value)
			}
		}
	}
	return nodes
}

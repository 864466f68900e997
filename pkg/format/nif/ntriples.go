package nif

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// NTriples is NIF with one triple on each line. Format recognises and reads such files too.
var NTriples = format.Format{
	Name: "ntriples", Summary: "NIF as N-Triples", Extensions: []string{".nt"},
	Offsets: true,
	Detect:  func(string, string) int { return 0 }, Read: read, Write: writeNTriples,
}

// writeNTriples writes the triples of the Turtle export as they come, so that both have one graph.
func writeNTriples(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	turtle, sink := io.Pipe()
	written := make(chan error, 1)
	go func() {
		written <- cmp.Or(write(ctx, sink, c, opts), sink.Close())
	}()
	out, labels := bufio.NewWriterSize(w, 1<<16), map[string]rdf.Term{}
	relabel := func(t rdf.Term) rdf.Term {
		if !t.IsBlank() {
			return t
		}
		if _, known := labels[t.Value]; !known {
			labels[strings.Clone(t.Value)] = rdf.Blank("b" + strconv.Itoa(len(labels)+1))
		}
		return labels[t.Value]
	}
	err := rdf.Read(turtle, rdf.Options{}, func(triples []rdf.Triple) (err error) {
		for _, t := range triples {
			_, err = out.Write(rdf.AppendNTriple(out.AvailableBuffer(), relabel(t.Subject),
				rdf.Prop{Predicate: t.Predicate, Object: relabel(t.Object)}))
		}
		return err
	})
	_ = turtle.CloseWithError(err) // closing a pipe cannot fail
	return cmp.Or(<-written, err, out.Flush())
}

package nif

import (
	"encoding/binary"
	"hash/maphash"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// key is the hash of a term. Subjects come in any order and a graph may not fit
// into memory, so statements wait in a spool, and only their keys are held.
type key uint64

// Values of record.context that are not the key of a context.
const (
	noContext key = iota
	// unclear is a mention with no context, or with several.
	unclear
)

// record is a run of triples with one subject.
type record struct {
	subject, context key
	data             spool.Ref
}

// records is a graph, packed.
type records struct {
	seed  maphash.Seed
	spool spool.Spool
	list  []record
	files []string

	words   []string // predicates, datatypes and classes
	numbers map[string]int
	buffer  []byte
}

func (r *records) key(t rdf.Term) key {
	return key(maphash.String(r.seed, t.Value)+uint64(len(t.Type))) | 2
}

// membership is the key under which the nif:hasContext triples of a document are filed.
func membership(document key) key { return ^document | 2 }

func (r *records) appendWord(b []byte, word string) []byte {
	n, ok := r.numbers[word]
	if !ok {
		n, word = len(r.words), strings.Clone(word)
		r.words, r.numbers[word] = append(r.words, word), n
	}
	return binary.AppendUvarint(b, uint64(n))
}

func (r *records) appendTerm(b []byte, t rdf.Term) []byte {
	return append(binary.AppendUvarint(r.appendWord(b, t.Type), uint64(len(t.Value))), t.Value...)
}

// put files triples of one subject, from the last of r.files, under a key.
func (r *records) put(under key, triples []rdf.Triple) error {
	b := binary.AppendUvarint(r.buffer[:0], uint64(len(r.files)-1))
	b = r.appendTerm(binary.AppendUvarint(b, uint64(triples[0].Line)), triples[0].Subject)
	context, mention := noContext, false
	for i := range triples {
		t := &triples[i]
		if t.Predicate == rdf.Type && t.Object.IsIRI() {
			b = r.appendWord(append(b, 0), t.Object.Value)
			continue
		}
		b = r.appendTerm(r.appendWord(append(b, 1), t.Predicate), t.Object)
		switch t.Predicate {
		case anchorOf, identRef, classRef:
			mention = true
		case referenceContext:
			if context == noContext {
				context = r.key(t.Object)
			} else {
				context = unclear
			}
		}
	}
	if mention && context == noContext {
		context = unclear
	}
	ref, err := r.spool.Put(b)
	r.list, r.buffer = append(r.list, record{under, context, ref}), b
	return err
}

// unpacker reads what put wrote.
type unpacker struct {
	data  string
	words []string
}

func (u *unpacker) number() int {
	n := 0
	for shift := 0; ; shift += 7 {
		c := u.data[0]
		if u.data, n = u.data[1:], n|int(c&0x7F)<<shift; c < 0x80 {
			return n
		}
	}
}

func (u *unpacker) term() rdf.Term {
	kind, length := u.words[u.number()], u.number()
	value := u.data[:length]
	u.data = u.data[length:]
	return rdf.Term{Value: value, Type: kind}
}

// batch is nodes that share one array of props.
type batch struct {
	nodes []rdf.Node
	props []rdf.Prop
}

// unpack adds to a batch one node for each record with the key of the one at first.
func (r *records) unpack(into *batch, first int) error {
	for i := first; i < len(r.list) && r.list[i].subject == r.list[first].subject; i++ {
		data, err := r.spool.Get(r.list[i].data)
		if err != nil {
			return err
		}
		u := unpacker{data, r.words}
		place := problem.Place{File: r.files[u.number()], Line: u.number()}
		subject, start := u.term(), len(into.props)
		for u.data != "" {
			if u.number() == 0 {
				into.props = append(into.props, rdf.Prop{Predicate: rdf.Type, Object: rdf.IRI(r.words[u.number()])})
			} else {
				into.props = append(into.props, rdf.Prop{Predicate: r.words[u.number()], Object: u.term()})
			}
		}
		into.nodes = append(into.nodes, rdf.Node{Subject: subject, Props: into.props[start:], Place: place})
	}
	return nil
}

// node returns all that is said about the subject of the record at first.
func (r *records) node(first int) (rdf.Node, error) {
	var b batch
	if err := r.unpack(&b, first); err != nil {
		return rdf.Node{}, err
	}
	return rdf.Merge(b.nodes)[0], nil
}

func isMembership(t *rdf.Triple) bool {
	return t.Predicate == hasContext && t.Subject.IsIRI() && t.Object.IsIRI()
}

// pseudoIRI gives a document that is a blank node something to derive its id from.
func pseudoIRI(t *rdf.Triple) string {
	if t.Subject.IsBlank() {
		return rdf.Gild + "doc/doc-" + corpus.ShortHash(t.Object.Value)
	}
	return strings.Clone(t.Subject.Value)
}

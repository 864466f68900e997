package nif

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"iter"
	"slices"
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
	// buckets hold the records by the first byte of their key, so that no one array has to grow or be sorted.
	buckets [256][]record
	files   []string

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
	r.buckets[under>>56], r.buffer = append(r.buckets[under>>56], record{under, context, ref}), b
	return err
}

// runs yields the records of each subject in a bucket, which it sorts first.
func runs(list []record) iter.Seq[[]record] {
	slices.SortFunc(list, func(a, b record) int {
		if a.subject != b.subject {
			return cmp.Compare(a.subject, b.subject)
		}
		return cmp.Compare(a.data, b.data)
	})
	return func(yield func([]record) bool) {
		for len(list) > 0 {
			n := 1
			for n < len(list) && list[n].subject == list[0].subject {
				n++
			}
			if !yield(list[:n]) {
				return
			}
			list = list[n:]
		}
	}
}

func appendRefs(refs []spool.Ref, run []record) []spool.Ref {
	for _, r := range run {
		refs = append(refs, r.data)
	}
	return refs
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
		u.data, n = u.data[1:], n|int(c&0x7F)<<shift
		if c < 0x80 {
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

// unpack adds one node to a batch for each record.
func (r *records) unpack(into *batch, refs []spool.Ref) error {
	for _, ref := range refs {
		data, err := r.spool.Get(ref)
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

// node returns what the records of one subject say.
func (r *records) node(refs []spool.Ref) (rdf.Node, error) {
	var b batch
	if err := r.unpack(&b, refs); err != nil {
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

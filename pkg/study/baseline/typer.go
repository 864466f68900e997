package baseline

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Typed is a mention with the number of its type.
type Typed struct {
	Document corpus.Name
	Span     corpus.Span
	Type     int
}

// Typer gives mentions their types. It is a logistic regression over their words and those around them.
type Typer struct {
	texts *Texts
	types int
	// weights holds for each feature a number for each type, and then the sum of its squared gradients.
	weights map[uint64][]float64
}

// TrainTyper learns from mentions in the texts, whose types are numbered from 0. The seed orders them.
func TrainTyper(texts *Texts, mentions []Typed, types int, seed uint64) *Typer {
	const rounds, rate = 6, 0.25
	t := &Typer{texts, types, map[uint64][]float64{}}
	rows := make([][][]float64, len(mentions))
	for i, m := range mentions {
		for _, feature := range texts.documents[m.Document].spanFeatures(m.Span) {
			if t.weights[feature] == nil {
				t.weights[feature] = make([]float64, types+1)
			}
			rows[i] = append(rows[i], t.weights[feature])
		}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range rounds {
		for _, i := range random.Perm(len(mentions)) {
			excess := t.softmax(rows[i])
			excess[mentions[i].Type]--
			square := excess[mentions[i].Type] * excess[mentions[i].Type]
			for _, w := range rows[i] {
				w[types] += square
				step := rate / math.Sqrt(1+w[types])
				for k, e := range excess {
					w[k] -= step * e
				}
			}
		}
	}
	return t
}

// Types returns the probability of each type for a span.
func (t *Typer) Types(name corpus.Name, s corpus.Span) []float64 {
	var rows [][]float64
	for _, feature := range t.texts.documents[name].spanFeatures(s) {
		if w := t.weights[feature]; w != nil {
			rows = append(rows, w)
		}
	}
	return t.softmax(rows)
}

func (t *Typer) softmax(rows [][]float64) []float64 {
	p := make([]float64, t.types)
	for _, w := range rows {
		for k := range p {
			p[k] += w[k]
		}
	}
	top, sum := slices.Max(p), 0.0
	for k := range p {
		p[k] = math.Exp(p[k] - top)
		sum += p[k]
	}
	for k := range p {
		p[k] /= sum
	}
	return p
}

// spanFeatures includes the document's first word, which in news often names its subject.
func (t *tokens) spanFeatures(s corpus.Span) []uint64 {
	first, end := t.within(s)
	if first == end {
		return nil
	}
	at := func(i int) word {
		if i < 0 || i >= len(t.words) {
			return word{}
		}
		return t.words[i]
	}
	var features []uint64
	var name, shape uint64
	for _, w := range t.words[first:end] {
		name, shape = mix(name, w.lower), mix(shape, w.shape)
		features = append(features, mix(0, w.lower))
	}
	head, tail, before, after := at(first), at(end-1), at(first-1), at(end)
	for template, value := range []uint64{
		0, name, shape, head.lower, tail.lower, head.prefix, tail.suffix, tail.end,
		before.lower, after.lower, at(first - 2).lower, at(end + 1).lower,
		mix(before.shape, after.shape), mix(after.shape, at(end+1).shape), mix(before.lower, after.lower),
		mix(at(first-2).lower, before.lower), mix(after.lower, at(end+1).lower), mix(at(0).lower, shape),
	} {
		features = append(features, mix(uint64(template+1), value))
	}
	return features
}

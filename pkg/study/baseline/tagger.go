package baseline

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// The tags. A mention is one single token, or a begin, any number of insides and a last.
const (
	outside = iota
	single
	begin
	inside
	last
	tagCount
)

const (
	epochs       = 10
	learningRate = 0.1
)

// row holds a number for each tag.
type row = [tagCount]float64

func isOpen(tag uint8) bool    { return tag == begin || tag == inside }
func continues(tag uint8) bool { return tag == inside || tag == last }

// Tagger finds mentions. It is a linear-chain conditional random field.
type Tagger struct {
	texts *Texts
	// weights has a row for each feature, and then one for each previous tag.
	weights []row
}

// example is a run of tokens with their right tags, and the tag before them.
type example struct {
	before   uint8
	features []int32
	tags     []uint8
}

// TrainTagger learns from documents that are among the texts. The seed orders their parts.
func TrainTagger(ctx context.Context, texts *Texts, documents []*corpus.Document, seed uint64) (*Tagger, error) {
	var examples []example
	for _, d := range documents {
		examples = texts.documents[d.Name].appendExamples(examples, d)
	}
	t := &Tagger{texts, make([]row, texts.features+tagCount)}
	learner, random := &trainer{Tagger: t, squares: make([]float64, len(t.weights))}, rand.New(rand.NewPCG(seed, 0))
	for range epochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			learner.learn(e)
		}
	}
	return t, nil
}

// scores returns what the features of the i-th token say for each tag.
func (t *Tagger) scores(features []int32, i int) (sum row) {
	for _, feature := range features[i*featuresPerToken:][:featuresPerToken] {
		w := &t.weights[feature]
		sum = row{sum[0] + w[0], sum[1] + w[1], sum[2] + w[2], sum[3] + w[3], sum[4] + w[4]}
	}
	return sum
}

// appendExamples tags the tokens with d's mentions. Of those that overlap, the first and longest wins.
func (t *tokens) appendExamples(examples []example, d *corpus.Document) []example {
	tags := make([]uint8, len(t.spans))
	mentions := slices.Clone(d.Mentions)
	slices.SortFunc(mentions, func(a, b corpus.Mention) int {
		return corpus.Span{Begin: a.Begin, End: b.End}.Compare(corpus.Span{Begin: b.Begin, End: a.End})
	})
	for _, m := range mentions {
		first, end := t.within(m.Span)
		if first == end || tags[first] != outside || d.KindOf(m) == corpus.NonEntity {
			continue
		}
		for i := first; i < end; i++ {
			tags[i] = inside
		}
		tags[first], tags[end-1] = begin, last
		if first == end-1 {
			tags[first] = single
		}
	}
	// Noise grows mentions across full stops. Cuts that spared those would tell the
	// tagger that any full stop with words after it begins one, so cuts ignore the labels.
	const length = 32
	for start, before := 0, uint8(outside); start < len(tags); start += length {
		end := min(start+length, len(tags))
		examples, before = append(examples,
			example{before, t.features[start*featuresPerToken : end*featuresPerToken], tags[start:end]}), tags[end-1]
	}
	return examples
}

// decode returns the best valid sequence of tags (Viterbi).
func (t *Tagger) decode(features []int32) []uint8 {
	n, transitions, impossible := len(features)/featuresPerToken, t.weights[t.texts.features:], math.Inf(-1)
	previous, tags := make([][tagCount]uint8, n), make([]uint8, n)
	best := row{0, impossible, impossible, impossible, impossible}
	for i := range n {
		next := t.scores(features, i)
		for tag := range uint8(tagCount) {
			top := impossible
			for before := range uint8(tagCount) {
				if s := best[before] + transitions[before][tag]; isOpen(before) == continues(tag) && s > top {
					top, previous[i][tag] = s, before
				}
			}
			next[tag] += top
		}
		best = next
	}
	tag := uint8(outside)
	for _, closed := range []uint8{single, last} {
		if best[closed] > best[tag] {
			tag = closed
		}
	}
	for i := n - 1; i >= 0; i-- {
		tags[i], tag = tag, previous[i][tag]
	}
	return tags
}

// Find returns the mentions of a document that is among the tagger's texts.
func (t *Tagger) Find(name corpus.Name) []corpus.Span {
	var found []corpus.Span
	document := t.texts.documents[name]
	for i, tag := range t.decode(document.features) {
		if continues(tag) {
			found[len(found)-1].End = document.spans[i].End
		} else if tag != outside {
			found = append(found, document.spans[i])
		}
	}
	return found
}

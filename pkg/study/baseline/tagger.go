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

const epochs = 10

func isOpen(tag uint8) bool    { return tag == begin || tag == inside }
func continues(tag uint8) bool { return tag == inside || tag == last }

// Tagger finds mentions. Its weights are integers, so every machine trains the same one.
type Tagger struct {
	texts *Texts
	// weights has a row for each feature, and then one for each previous tag.
	weights [][tagCount]int64
}

// example is a sentence with its right tags.
type example struct {
	features []int32
	tags     []uint8
}

// TrainTagger learns from documents that are among the texts. The seed orders their sentences.
func TrainTagger(ctx context.Context, texts *Texts, documents []*corpus.Document, seed uint64) (*Tagger, error) {
	var examples []example
	for _, d := range documents {
		examples = texts.documents[d.Name].appendExamples(examples, d)
	}
	t := &Tagger{texts, make([][tagCount]int64, texts.features+tagCount)}
	// timed sums each update times its moment, from which the average over all moments follows at the end.
	timed, moment := make([][tagCount]int64, len(t.weights)), int64(1)
	update := func(row int, tag uint8, by int64) {
		t.weights[row][tag] += by
		timed[row][tag] += by * moment
	}
	random, path := rand.New(rand.NewPCG(seed, 0)), new(lattice)
	for range epochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			e.correct(t.decode(e.features, path), texts.features, update)
			moment++
		}
	}
	for row := range t.weights {
		for tag := range tagCount {
			t.weights[row][tag] = t.weights[row][tag]*moment - timed[row][tag]
		}
	}
	return t, nil
}

// correct moves the weights towards the right tags, and away from the guessed ones.
func (e example) correct(guessed []uint8, transitions int, update func(row int, tag uint8, by int64)) {
	rightBefore, guessedBefore := uint8(outside), uint8(outside)
	for i, right := range e.tags {
		if right != guessed[i] {
			for _, feature := range e.features[i*featuresPerToken:][:featuresPerToken] {
				update(int(feature), right, 1)
				update(int(feature), guessed[i], -1)
			}
		}
		if right != guessed[i] || rightBefore != guessedBefore {
			update(transitions+int(rightBefore), right, 1)
			update(transitions+int(guessedBefore), guessed[i], -1)
		}
		rightBefore, guessedBefore = right, guessed[i]
	}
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
		if tags[first], tags[end-1] = begin, last; first == end-1 {
			tags[first] = single
		}
	}
	start := 0
	for i, tag := range tags {
		if t.last[i] && !isOpen(tag) || i == len(tags)-1 {
			examples, start = append(examples, example{t.features[start*featuresPerToken : (i+1)*featuresPerToken], tags[start : i+1]}), i+1
		}
	}
	return examples
}

// lattice is the memory that decode uses again and again.
type lattice struct {
	previous [][tagCount]uint8
	tags     []uint8
}

// decode returns the best valid sequence of tags (Viterbi).
func (t *Tagger) decode(features []int32, l *lattice) []uint8 {
	const impossible = math.MinInt64 / 4
	n, transitions := len(features)/featuresPerToken, t.weights[t.texts.features:]
	l.previous, l.tags = slices.Grow(l.previous[:0], n)[:n], slices.Grow(l.tags[:0], n)[:n]
	best := [tagCount]int64{0, impossible, impossible, impossible, impossible}
	for i := range n {
		var next [tagCount]int64
		for _, feature := range features[i*featuresPerToken:][:featuresPerToken] {
			w := &t.weights[feature]
			next[0], next[1], next[2], next[3], next[4] = next[0]+w[0], next[1]+w[1], next[2]+w[2], next[3]+w[3], next[4]+w[4]
		}
		for tag := range uint8(tagCount) {
			top := int64(math.MinInt64)
			for before := range uint8(tagCount) {
				if s := best[before] + transitions[before][tag]; isOpen(before) == continues(tag) && s > top {
					top, l.previous[i][tag] = s, before
				}
			}
			next[tag] += top
		}
		for tag := range next { // only differences matter, and a long text must not overflow
			best[tag] = next[tag] - next[outside]
		}
	}
	tag := uint8(outside)
	for _, closed := range []uint8{single, last} {
		if best[closed] > best[tag] {
			tag = closed
		}
	}
	for i := n - 1; i >= 0; i-- {
		l.tags[i], tag = tag, l.previous[i][tag]
	}
	return l.tags
}

// Find returns the mentions of a document that is among the tagger's texts.
func (t *Tagger) Find(name corpus.Name) []corpus.Span {
	var found []corpus.Span
	document := t.texts.documents[name]
	for i, tag := range t.decode(document.features, new(lattice)) {
		if continues(tag) {
			found[len(found)-1].End = document.spans[i].End
		} else if tag != outside {
			found = append(found, document.spans[i])
		}
	}
	return found
}

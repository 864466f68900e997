package baseline

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Belief holds how probable a tagger finds each way to mark one document.
type Belief struct {
	tokens      *tokens
	transitions [tagCount]row
	// before and after hold, for each token, the forward probabilities before it and the backward ones after it.
	emitted, before, after []row
}

// Believe runs the forward-backward algorithm over a document that is among the tagger's texts.
func (t *Tagger) Believe(name corpus.Name) *Belief {
	document, pass := t.texts.documents[name], &trainer{Tagger: t}
	b := &Belief{tokens: document, transitions: pass.transitionFactors(), after: make([]row, len(document.spans))}
	pass.runForward(example{features: document.features, tags: make([]uint8, len(document.spans))}, &b.transitions)
	b.emitted, b.before = pass.emitted, pass.forward
	backward := row{1, 1, 1, 1, 1}
	for i := len(b.after) - 1; i >= 0; i-- {
		b.after[i], backward = backward, row{}
		for before := range tagCount {
			for tag := range tagCount {
				backward[before] += b.transitions[before][tag] * b.emitted[i][tag] * b.after[i][tag]
			}
		}
		backward = normalised(backward)
	}
	return b
}

// Mention returns the probability that the tokens of a span are one mention.
func (b *Belief) Mention(s corpus.Span) float64 {
	first, end := b.tokens.within(s)
	tags := slices.Repeat([]int{inside}, end-first)
	if len(tags) == 1 {
		tags[0] = single
	} else if len(tags) > 1 {
		tags[0], tags[len(tags)-1] = begin, last
	}
	return b.of(first, tags)
}

// Nothing returns the probability that no token of a span is in a mention.
func (b *Belief) Nothing(s corpus.Span) float64 {
	first, end := b.tokens.within(s)
	return b.of(first, make([]int, end-first))
}

// of returns the probability of a run of tags: the weight of the paths through it, over that of all paths.
func (b *Belief) of(first int, tags []int) float64 {
	if len(tags) == 0 {
		return 0
	}
	all, through := b.before[first], b.before[first]
	for i, wanted := range tags {
		var nextAll, nextThrough row
		for before := range tagCount {
			for tag := range tagCount {
				nextAll[tag] += all[before] * b.transitions[before][tag] * b.emitted[first+i][tag]
			}
			nextThrough[wanted] += through[before] * b.transitions[before][wanted] * b.emitted[first+i][wanted]
		}
		all, through = normalised(nextAll), nextThrough
		through[wanted] /= nextAll[0] + nextAll[1] + nextAll[2] + nextAll[3] + nextAll[4]
	}
	part, whole := 0.0, 0.0
	for tag, onward := range b.after[first+len(tags)-1] {
		part, whole = part+through[tag]*onward, whole+all[tag]*onward
	}
	return part / whole
}

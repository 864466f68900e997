package baseline

import (
	"math"
	"slices"
)

// trainer raises the likelihood of one example at a time, by AdaGrad.
type trainer struct {
	*Tagger
	// squares sums the squared gradients of each row of weights.
	squares []float64
	// emitted and forward are, for each token, the factors of its tags and the forward probabilities.
	emitted, forward []row
}

// learn runs the forward-backward algorithm, and moves each weight by what was seen less what was expected.
func (t *trainer) learn(e example) {
	transitions := t.transitionFactors()
	t.runForward(e, &transitions)
	var change [tagCount]row
	backward := row{1, 1, 1, 1, 1}
	for i := len(e.tags) - 1; i >= 0; i-- {
		var pairs [tagCount]row
		var earlier, gradient row
		total := 0.0
		for before := range tagCount {
			for tag := range tagCount {
				onward := transitions[before][tag] * t.emitted[i][tag] * backward[tag]
				earlier[before] += onward
				pairs[before][tag] = t.forward[i][before] * onward
				total += pairs[before][tag]
			}
		}
		for before := range tagCount {
			for tag := range tagCount {
				expected := pairs[before][tag] / total
				change[before][tag] -= expected
				gradient[tag] -= expected
			}
		}
		rightBefore := e.before
		if i > 0 {
			rightBefore = e.tags[i-1]
		}
		change[rightBefore][e.tags[i]]++
		gradient[e.tags[i]]++
		t.step(gradient, e.features[i*featuresPerToken:][:featuresPerToken]...)
		backward = normalised(earlier)
	}
	for before, gradient := range change {
		t.step(gradient, int32(t.texts.features+before))
	}
}

func (t *trainer) transitionFactors() (factors [tagCount]row) {
	for before := range uint8(tagCount) {
		for tag := range uint8(tagCount) {
			if isOpen(before) == continues(tag) {
				factors[before][tag] = math.Exp(t.weights[t.texts.features+int(before)][tag])
			}
		}
	}
	return factors
}

// runForward leaves in forward[i] the probabilities of the tag before the i-th token.
func (t *trainer) runForward(e example, transitions *[tagCount]row) {
	// floor keeps a factor above zero, so that some valid sequence always stays possible.
	const floor = -60
	t.emitted, t.forward = t.emitted[:0], append(t.forward[:0], row{})
	t.forward[0][e.before] = 1
	for i := range e.tags {
		factors := t.scores(e.features, i)
		top := slices.Max(factors[:])
		var next row
		for tag := range tagCount {
			factors[tag] = math.Exp(max(factors[tag]-top, floor))
			for before := range tagCount {
				next[tag] += t.forward[i][before] * transitions[before][tag] * factors[tag]
			}
		}
		t.emitted, t.forward = append(t.emitted, factors), append(t.forward, normalised(next))
	}
}

func normalised(r row) row {
	scale := 1 / (r[0] + r[1] + r[2] + r[3] + r[4])
	return row{r[0] * scale, r[1] * scale, r[2] * scale, r[3] * scale, r[4] * scale}
}

// step moves some rows of weights along a gradient. Most tokens are right already, and are passed over.
func (t *trainer) step(gradient row, rows ...int32) {
	const negligible = 1e-4
	square := 0.0
	for _, g := range gradient {
		square += g * g
	}
	if !(square > negligible) {
		return
	}
	for _, r := range rows {
		t.squares[r] += square
		rate := learningRate / math.Sqrt(1+t.squares[r])
		for tag, g := range gradient {
			t.weights[r][tag] += rate * g
		}
	}
}

// Package baseline is a small entity linker that trains in a moment: a
// CRF tagger, and a linker from the priors of names.
package baseline

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// Texts holds the features of each token of some documents. They depend on no
// label, so all variants of a corpus share them. It is safe for concurrent use.
type Texts struct {
	documents map[corpus.Name]*tokens
	// features is the number of distinct features.
	features int
}

type tokens struct {
	spans []corpus.Span
	words []word
	// features holds featuresPerToken numbers for each token.
	features []int32
	// last marks the tokens that end a sentence.
	last []bool
}

// word is a token with the hashes of its properties.
type word struct {
	plain                                   string
	form, lower, shape, prefix, suffix, end uint64
}

// Prepare cuts documents into tokens, unless they come with their own, and numbers their features.
func Prepare(documents []*corpus.Document, tokenization text.Tokenization) *Texts {
	texts, numbers := &Texts{documents: make(map[corpus.Name]*tokens, len(documents))}, map[uint64]int32{}
	for _, d := range documents {
		t := tokenize(d, tokenization)
		forms := make(map[uint64]bool, len(t.words))
		for _, w := range t.words {
			forms[w.form] = true
		}
		t.features = make([]int32, 0, featuresPerToken*len(t.words))
		for i, w := range t.words {
			for template, value := range t.featuresAt(i, forms[w.lower]) {
				key := mix(uint64(template), value)
				number, known := numbers[key]
				if !known {
					number = int32(len(numbers))
					numbers[key] = number
				}
				t.features = append(t.features, number)
			}
		}
		texts.documents[d.Name] = t
	}
	texts.features = len(numbers)
	return texts
}

func tokenize(d *corpus.Document, tokenization text.Tokenization) *tokens {
	t := &tokens{}
	layout, given := d.Layout()
	t.spans = slices.Concat(layout...)
	if !given {
		t.spans = d.Text.Tokens(tokenization)
	}
	t.last = make([]bool, len(t.spans))
	for i, s := range t.spans {
		t.words = append(t.words, wordOf(d.Words(s)))
		t.last[i] = !given && strings.Contains(".!?。", d.Words(s))
	}
	end := 0
	for _, sentence := range layout {
		end += len(sentence)
		if end > 0 {
			t.last[end-1] = true
		}
	}
	return t
}

func wordOf(form string) word {
	lower := strings.ToLower(form)
	letters := []rune(lower)
	n := len(letters)
	return word{lower, hash(form), hash(lower), hash(shapeOf(form)), hash(string(letters[:min(n, 3)])),
		hash(string(letters[max(n-3, 0):])), hash(string(letters[max(n-2, 0):]))}
}

// shapeOf gives Xxx for Berlin and d.dd for 3.141.
func shapeOf(form string) string {
	var shape []rune
	for _, r := range form {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLetter(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = 'd'
		}
		if n := len(shape); n < 2 || shape[n-1] != r || shape[n-2] != r {
			shape = append(shape, r)
		}
	}
	return string(shape)
}

const featuresPerToken = 22

// featuresAt looks two tokens to each side, so that it can learn a boundary that lies one token off.
func (t *tokens) featuresAt(i int, alsoInLowerCase bool) [featuresPerToken]uint64 {
	near := func(offset int) word {
		if i+offset < 0 || i+offset >= len(t.words) {
			return word{}
		}
		return t.words[i+offset]
	}
	flag := func(set bool) uint64 {
		if set {
			return 1
		}
		return 0
	}
	far, before, w, after, beyond := near(-2), near(-1), near(0), near(1), near(2)
	return [...]uint64{
		0, w.form, w.lower, w.shape, w.prefix, w.suffix, w.end,
		before.lower, after.lower, far.lower, beyond.lower, before.shape, after.shape, before.suffix, after.suffix,
		mix(before.shape, w.shape), mix(w.shape, after.shape), mix(mix(before.shape, w.shape), after.shape),
		mix(far.shape, before.shape), mix(after.shape, beyond.shape),
		mix(w.shape, flag(i == 0 || t.last[i-1])), mix(w.shape, flag(alsoInLowerCase)),
	}
}

// hash is FNV-1a.
func hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

func mix(a, b uint64) uint64 {
	h := (a + 1) * 0x9E3779B97F4A7C15
	return (h ^ h>>29 ^ b) * 0xBF58476D1CE4E5B9
}

// within returns the tokens that a span touches, as a range of indexes.
func (t *tokens) within(s corpus.Span) (first, end int) {
	first, _ = slices.BinarySearchFunc(t.spans, s.Begin+1, func(token corpus.Span, at int) int { return token.End - at })
	end, _ = slices.BinarySearchFunc(t.spans, s.End, func(token corpus.Span, at int) int { return token.Begin - at })
	return first, max(first, end)
}

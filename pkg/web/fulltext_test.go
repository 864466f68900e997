package web

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// A search finds what a look at every place finds, at offsets in code points.
func TestFindMissesNothing(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(5, 6)), []rune("aAbİ \n北😀")
	some := func(n int) []rune {
		runes := make([]rune, n)
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return runes
	}
	for range 1000 {
		content, words := some(random.IntN(200)), some(1+random.IntN(5))
		var want []hit
		for at := 0; at+len(words) <= len(content); at++ {
			if foldText(string(content[at:at+len(words)])) == foldText(string(words)) {
				want, at = append(want, hit{1, corpus.Span{Begin: at, End: at + len(words)}}), at+len(words)-1
			}
		}
		if got := find([]*searchable{newSearchable(""), newSearchable(string(content))}, foldText(string(words))); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: %v, want %v", string(words), string(content), got, want)
		}
	}
}

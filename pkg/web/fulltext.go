package web

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// foldText makes case and kinds of white space the same, and keeps the offsets in code points.
func foldText(s string) string { return strings.Map(unicode.ToLower, text.OneLine(s)) }

// searchable is a document's folded text, with a bit for each run of four bytes in it.
// A search reads only the texts that have all the bits of its words.
type searchable struct {
	text string
	bits []byte
}

const signatureBits = 12

func bitsOf(s string) []uint32 {
	bits, run := make([]uint32, 0, len(s)), uint32(0)
	for i := range len(s) {
		run = run<<8 | uint32(s[i])
		if i >= 3 {
			bits = append(bits, run*0x9E3779B1>>(32-signatureBits)) // Fibonacci hashing
		}
	}
	return bits
}

func newSearchable(content string) *searchable {
	s := &searchable{bits: make([]byte, 1<<signatureBits/8)}
	s.text = strings.Clone(foldText(content)) // or it might keep the document's whole file
	for _, bit := range bitsOf(s.text) {
		s.bits[bit/8] |= 1 << (bit % 8)
	}
	return s
}

// maxHits bounds what one search lists.
const maxHits = 100_000

// find returns where some folded words, which are not "", stand in the texts.
func find(texts []*searchable, words string) []hit {
	var hits []hit
	length, wanted := utf8.RuneCountInString(words), bitsOf(words)
	for document, s := range texts {
		if slices.ContainsFunc(wanted, func(bit uint32) bool { return s.bits[bit/8]&(1<<(bit%8)) == 0 }) {
			continue
		}
		for at, rest := 0, s.text; len(hits) < maxHits; {
			before, after, found := strings.Cut(rest, words)
			if !found {
				break
			}
			at, rest = at+utf8.RuneCountInString(before)+length, after
			hits = append(hits, hit{document, corpus.Span{Begin: at - length, End: at}})
		}
	}
	return hits
}

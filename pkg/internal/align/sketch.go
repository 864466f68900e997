package align

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// sketchSize is how many of a text's words stand for it.
const sketchSize = 128

// sketch is what pairing keeps of a document, so that it need not hold the texts.
type sketch struct {
	noText bool
	// hash is equal for texts that differ in white space alone, and letters counts their characters.
	hash    string
	letters int
	// words holds the smallest hashes of the text's distinct words, in order.
	words []uint32
}

func sketchOf(e *corpus.Entry) (sketch, error) {
	d, err := e.Load()
	if err != nil {
		return sketch{}, err
	}
	if d.NoText {
		return sketch{noText: true}, nil
	}
	bare := text.WithoutSpace(d.Text.String())
	return sketch{hash: corpus.ShortHash(bare), letters: len(bare), words: wordHashes(d.Text.String())}, nil
}

func wordHashes(content string) []uint32 {
	var hashes []uint32
	hash := fnv.New32a()
	eachPiece(content, func(piece string, _ text.Span) {
		if isWord(piece) {
			hash.Reset()
			hash.Write([]byte(strings.ToLower(piece)))
			hashes = append(hashes, hash.Sum32())
		}
	})
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return slices.Clone(hashes[:min(len(hashes), sketchSize)])
}

// likeness estimates how many of their distinct words two texts share: as a part of
// the mean of their numbers (Dice's coefficient), and as a part of the smaller number.
func likeness(a, b []uint32) (dice, containment float64) {
	limit := uint32(math.MaxUint32)
	for _, words := range [][]uint32{a, b} {
		if len(words) == sketchSize {
			limit = min(limit, words[sketchSize-1])
		}
	}
	upTo := func(words []uint32) []uint32 {
		n, found := slices.BinarySearch(words, limit)
		if found {
			n++
		}
		return words[:n]
	}
	a, b = upTo(a), upTo(b)
	if len(a) == 0 || len(b) == 0 {
		return 0, 0
	}
	shared := 0.0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return 2 * shared / float64(len(a)+len(b)), shared / float64(min(len(a), len(b)))
}

// alike reports whether two texts are editions of one, so that spans can be carried between
// them: at least half of the shorter one's characters stay, in place or moved.
func alike(shift *text.Shift) bool {
	shorter := min(letters(shift.Old.String()), letters(shift.New.String()))
	n := kept(shift)
	return len(shift.Edits) == 0 || 2*n >= shorter && (n > 0 || shift.Old.Len() == shift.New.Len())
}

// kept counts the characters of the old text that stay, in place, corrected or moved.
func kept(shift *text.Shift) int {
	n := letters(shift.Old.String())
	for _, e := range shift.Edits {
		if e.Kind == text.Unrelated {
			n -= letters(shift.Old.Slice(e.Span))
		}
		for _, m := range e.Moves {
			n += letters(shift.Old.Slice(m.From))
		}
	}
	return n
}

func letters(s string) int { return utf8.RuneCountInString(text.WithoutSpace(s)) }

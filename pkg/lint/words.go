package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// unspaced reports whether r is of a script in which a name may touch the next word or a particle.
func unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

// inWord reports whether r joins its neighbours into one word.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !unspaced(r)
}

// cutsWord reports whether an offset lies between two characters of one word.
func cutsWord(t text.Text, at int) bool { return inWord(t.At(at)) && inWord(t.At(at-1)) }

// ragged reports whether a span has an edge that nobody would choose.
func ragged(t text.Text, s corpus.Span) bool {
	return s.Begin < 0 || s.End > t.Len() || s.Len() <= 0 ||
		cutsWord(t, s.Begin) || cutsWord(t, s.End) || text.IsSpace(t.At(s.Begin)) || text.IsSpace(t.At(s.End-1))
}

// trimmed returns s without the characters at its edges for which drop is true.
func trimmed(t text.Text, s corpus.Span, drop func(rune) bool) corpus.Span {
	for s.Len() > 0 && drop(t.At(s.Begin)) {
		s.Begin++
	}
	for s.Len() > 0 && drop(t.At(s.End-1)) {
		s.End--
	}
	return s
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// looksProper reports whether words have a capital, or are of a script that has none.
func looksProper(words string) bool {
	return strings.ContainsFunc(words, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) })
}

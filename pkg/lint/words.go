package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// ragged reports whether a span has an edge that nobody would choose.
func ragged(t text.Text, s corpus.Span) bool {
	return s.Begin < 0 || s.End > t.Len() || s.Len() <= 0 ||
		t.CutsWord(s.Begin) || t.CutsWord(s.End) || text.IsSpace(t.At(s.Begin)) || text.IsSpace(t.At(s.End-1))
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

package text

import (
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// Tokenization names a way to cut text into tokens.
type Tokenization string

// The tokenizations that METADATA.yaml can name.
const (
	// Unicode makes a token of each word and punctuation mark (UAX #29).
	Unicode Tokenization = "unicode"
	// Whitespace makes a token of whatever stands between white space.
	Whitespace Tokenization = "whitespace"
)

// IsSpace reports whether r is white space. The list is spelt out, and not
// taken from Go's tables, because it decides stored bytes.
func IsSpace(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '\v', '\f', '\r', 0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000:
		return true
	}
	return 0x2000 <= r && r <= 0x200A
}

// Tokens returns the tokens of t in order. White space is in none of them.
func (t Text) Tokens(mode Tokenization) []Span {
	tokens := make([]Span, 0, t.runes/5+1)
	if mode == Whitespace {
		return appendFields(tokens, t.s, 0)
	}
	at := 0
	for segments := words.FromString(t.s); segments.Next(); {
		segment := segments.Value()
		tokens = appendFields(tokens, segment, at)
		at += utf8.RuneCountInString(segment)
	}
	return tokens
}

// appendFields appends the runs of s that hold no white space; s starts at offset at.
func appendFields(tokens []Span, s string, at int) []Span {
	begin := at
	for _, r := range s {
		if IsSpace(r) {
			if at > begin {
				tokens = append(tokens, Span{begin, at})
			}
			begin = at + 1
		}
		at++
	}
	if at > begin {
		tokens = append(tokens, Span{begin, at})
	}
	return tokens
}

// Excerpt is a span's words with what stands around them in their sentence.
type Excerpt struct {
	Before string `json:"before"`
	Words  string `json:"words"`
	After  string `json:"after"`
}

// DropText takes out all the words.
func (e *Excerpt) DropText() { *e = Excerpt{} }

// Excerpt returns s in its sentence, on one line, with at most width code
// points on each side. A side that was cut short gets an ellipsis.
func (t Text) Excerpt(s Span, width int) Excerpt {
	s.Begin = max(0, min(s.Begin, t.runes))
	s.End = max(s.Begin, min(s.End, t.runes))
	begin, end := s.Begin, s.End
	for begin > 0 && s.Begin-begin < width && !t.startsSentence(begin) {
		begin--
	}
	for end < t.runes && end-s.End < width && !t.startsSentence(end+1) {
		end++
	}
	e := Excerpt{OneLine(t.Slice(Span{begin, s.Begin})), OneLine(t.Slice(s)), OneLine(t.Slice(Span{s.End, end}))}
	if begin > 0 && !t.startsSentence(begin) {
		if i := strings.IndexByte(e.Before, ' '); i >= 0 {
			e.Before = e.Before[i:]
		}
		e.Before = "…" + e.Before
	}
	if end < t.runes && !t.startsSentence(end+1) {
		if i := strings.LastIndexByte(e.After, ' '); i >= 0 {
			e.After = e.After[:i+1]
		}
		e.After += "…"
	}
	return e
}

// startsSentence guesses whether a sentence begins at i. It serves display
// only, so it errs towards showing more: a short capitalised word before a
// full stop is taken for an abbreviation.
func (t Text) startsSentence(i int) bool {
	if !IsSpace(t.At(i - 1)) {
		return strings.ContainsRune("。！？", t.At(i-2))
	}
	if next := t.At(i); 'a' <= next && next <= 'z' {
		return false
	}
	switch t.At(i - 2) {
	case '!', '?', '\n':
		return true
	case '.':
		word := t.Slice(Span{i - 7, i - 2})
		word = word[strings.LastIndexByte(word, ' ')+1:]
		return len(word) > 4 || word == strings.ToLower(word)
	}
	return false
}

// OneLine replaces each line break and tab in s with a space.
func OneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if IsSpace(r) {
			return ' '
		}
		return r
	}, s)
}

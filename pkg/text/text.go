// Package text addresses text by Unicode code points, and finds its tokens,
// sentences and encoding.
package text

import (
	"cmp"
	"sort"
	"strconv"
	"unicode/utf8"
)

// Span is the half-open range [Begin, End) in code points.
type Span struct {
	Begin int `json:"begin"`
	End   int `json:"end"`
}

// Len returns the number of code points in s.
func (s Span) Len() int { return s.End - s.Begin }

// Overlaps reports whether s and o share a code point. Touching is not overlapping.
func (s Span) Overlaps(o Span) bool { return max(s.Begin, o.Begin) < min(s.End, o.End) }

// Among returns the range of the spans that s overlaps, of some that are in order and do not overlap each other.
func (s Span) Among(spans []Span) (first, end int) {
	first = sort.Search(len(spans), func(i int) bool { return spans[i].End > s.Begin })
	end = first
	for end < len(spans) && spans[end].Overlaps(s) {
		end++
	}
	return first, end
}

// Contains reports whether o lies within s, edges included.
func (s Span) Contains(o Span) bool { return s.Begin <= o.Begin && o.End <= s.End }

// Compare orders spans by their begin, then by their end.
func (s Span) Compare(o Span) int {
	if s.Begin != o.Begin {
		return cmp.Compare(s.Begin, o.Begin)
	}
	return cmp.Compare(s.End, o.End)
}

func (s Span) String() string { return strconv.Itoa(s.Begin) + "-" + strconv.Itoa(s.End) }

// stride is the number of code points between two remembered byte offsets.
const stride = 32

// Text is an immutable string that can be sliced by code points in constant
// time. The zero Text is empty.
type Text struct {
	s     string
	runes int
	marks []int32 // nil where every code point is one byte
}

// New indexes s.
func New(s string) Text {
	t := Text{s: s, runes: utf8.RuneCountInString(s)}
	if t.runes == len(s) {
		return t
	}
	t.marks = make([]int32, 0, t.runes/stride+1)
	n := 0
	for i := range s {
		if n%stride == 0 {
			t.marks = append(t.marks, int32(i))
		}
		n++
	}
	return t
}

func (t Text) String() string { return t.s }

// Len returns the number of code points.
func (t Text) Len() int { return t.runes }

// Slice returns the words in s. What lies outside the text is left out, since
// published spans do run past their texts.
func (t Text) Slice(s Span) string {
	if s.End <= s.Begin {
		return ""
	}
	return t.s[t.Byte(s.Begin):t.Byte(s.End)]
}

// At returns the code point at offset i, or 0 outside the text.
func (t Text) At(i int) rune {
	if i < 0 || i >= t.runes {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(t.s[t.Byte(i):])
	return r
}

// Byte converts an offset in code points to one in bytes, clamped to the text.
func (t Text) Byte(offset int) int {
	switch {
	case offset <= 0:
		return 0
	case offset >= t.runes:
		return len(t.s)
	case t.marks == nil:
		return offset
	}
	b := int(t.marks[offset/stride])
	for range offset % stride {
		_, size := utf8.DecodeRuneInString(t.s[b:])
		b += size
	}
	return b
}

// Offset converts an offset in bytes to one in code points, clamped to the text.
func (t Text) Offset(b int) int {
	b = max(0, min(b, len(t.s)))
	if t.marks == nil {
		return b
	}
	i := sort.Search(len(t.marks), func(i int) bool { return int(t.marks[i]) > b }) - 1
	return i*stride + utf8.RuneCountInString(t.s[t.marks[i]:b])
}

package text

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Unit is what a file's offsets count.
type Unit string

// The units of offsets. A Text counts in CodePoints. Those after UTF16 are miscounts that real corpora have.
const (
	CodePoints    Unit = ""
	Bytes         Unit = "bytes"
	UTF16         Unit = "utf16"
	EscapedQuotes Unit = "escaped quotes"
	WideLineEnds  Unit = "wide line ends"
	Escapes       Unit = "escapes"
	NarrowCRLF    Unit = "narrow CR LF"
)

// ParseUnit returns the unit that --offsets names.
func ParseUnit(name string) (Unit, error) {
	switch strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name)) {
	case "", "codepoints", "characters", "chars":
		return CodePoints, nil
	case "bytes", "byte", "utf8":
		return Bytes, nil
	case "utf16":
		return UTF16, nil
	}
	return "", problem.New("there is no unit of offsets %q", name).Hint("--offsets takes bytes, utf16 or code-points")
}

// String completes the sentence "the offsets count …".
func (u Unit) String() string {
	return map[Unit]string{
		CodePoints: "code points", Bytes: "UTF-8 bytes", UTF16: "UTF-16 units",
		EscapedQuotes: "an escaped quote as two characters", WideLineEnds: "a line end as two characters",
		Escapes: "each escape as two characters", NarrowCRLF: "CR LF as one character",
	}[u]
}

// weight returns what a character counts for.
func (u Unit) weight(r, before rune) int {
	switch {
	case u == Bytes:
		return utf8.RuneLen(r)
	case u == UTF16:
		return utf16.RuneLen(r)
	case u == NarrowCRLF && r == '\n' && before == '\r':
		return 0
	case (u == EscapedQuotes || u == Escapes) && (r == '"' || r == '\\'),
		(u == WideLineEnds || u == Escapes) && r == '\n',
		u == Escapes && (r == '\r' || r == '\t'):
		return 2
	}
	return 1
}

// Ruler converts the offsets of one text between a unit and code points.
type Ruler struct {
	Unit   Unit
	length int
	// counts holds the count before each character and after the last. It is nil where the unit makes no difference.
	counts []int32
}

// Ruler measures a text in u.
func (u Unit) Ruler(t Text) Ruler {
	r := Ruler{Unit: u, length: t.Len()}
	isASCII := t.Len() == len(t.String())
	if u == CodePoints || isASCII && (u == Bytes || u == UTF16) {
		return r
	}
	counts, before := make([]int32, 1, t.Len()+1), rune(0)
	for _, c := range t.String() {
		counts = append(counts, counts[len(counts)-1]+int32(u.weight(c, before)))
		before = c
	}
	if int(counts[len(counts)-1]) != t.Len() {
		r.counts = counts
	}
	return r
}

// Len returns the length of the text in the unit.
func (r Ruler) Len() int {
	if r.counts == nil {
		return r.length
	}
	return int(r.counts[len(r.counts)-1])
}

// Convert turns a span in the unit into code points. An offset within a character goes to its end.
func (r Ruler) Convert(s Span) Span {
	converted, _ := r.Exactly(s)
	return converted
}

// Exactly is Convert, and reports whether both offsets are in the text and between two characters.
func (r Ruler) Exactly(s Span) (Span, bool) {
	begin, beginFits := r.offset(s.Begin)
	end, endFits := r.offset(s.End)
	return Span{Begin: begin, End: end}, beginFits && endFits
}

func (r Ruler) offset(count int) (int, bool) {
	switch {
	case count < 0:
		return count, false
	case count > r.Len():
		return r.length + count - r.Len(), false
	case r.counts == nil:
		return count, true
	}
	after := sort.Search(len(r.counts), func(i int) bool { return int(r.counts[i]) > count })
	if int(r.counts[after-1]) == count {
		return after - 1, true
	}
	return after, false
}

// Count is the inverse of Convert: it gives a span of code points in the unit.
func (r Ruler) Count(s Span) Span {
	count := func(offset int) int {
		if r.counts == nil || offset < 0 {
			return offset
		}
		return int(r.counts[min(offset, r.length)]) + max(0, offset-r.length)
	}
	return Span{Begin: count(s.Begin), End: count(s.End)}
}

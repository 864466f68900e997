package format

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Unit is what a file's offsets count.
type Unit string

// The units of offsets. The model counts in CodePoints.
const (
	CodePoints Unit = ""
	Bytes      Unit = "bytes"
	UTF16      Unit = "utf16"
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

// Converter returns a function that turns a span of t that is counted in u into code points.
func (u Unit) Converter(t text.Text) func(corpus.Span) corpus.Span {
	if u == CodePoints || t.Len() == len(t.String()) {
		return func(s corpus.Span) corpus.Span { return s }
	}
	offset := func(n int) int { return t.Offset(n) + min(n, 0) + max(n-len(t.String()), 0) }
	if u == UTF16 {
		var seconds []int // where the second half of each surrogate pair stands
		at := 0
		for _, r := range t.String() {
			if at++; utf16.RuneLen(r) == 2 {
				seconds, at = append(seconds, at), at+1
			}
		}
		offset = func(n int) int {
			pairs, _ := slices.BinarySearch(seconds, n)
			return n - pairs
		}
	}
	return func(s corpus.Span) corpus.Span { return corpus.Span{Begin: offset(s.Begin), End: offset(s.End)} }
}

// Convert moves the mentions, words and sentences of a document whose offsets
// were counted in u. A mention stays if its anchor is not at the new place, so
// that a file which mixes units, or is simply wrong, is not made worse.
func (u Unit) Convert(d *corpus.Document) {
	if u == CodePoints || d.NoText || d.Text.Len() == len(d.Text.String()) {
		return
	}
	convert := u.Converter(d.Text)
	d.MoveNodes(convert)
	stated := d.Mentions
	d.Mentions = nil
	for _, m := range stated {
		for _, a := range m.Annotations {
			s := convert(m.Span)
			if anchors := a.Anchors(); len(anchors) > 0 && (slices.Contains(anchors, d.Words(m.Span)) || !slices.Contains(anchors, d.Words(s))) {
				s = m.Span
			}
			d.Add(s, a)
		}
	}
	d.Settle()
}

// WarnOfAnchor reports an anchor that is not the text at its span, and names the unit in which it would be.
func WarnOfAnchor(warnings *problem.Warnings, place problem.Place, d *corpus.Document, s corpus.Span, anchor string) {
	kind := "offsets do not match their words"
	switch {
	case d.Words(UTF16.Converter(d.Text)(s)) == anchor:
		kind += ": they count UTF-16 units, which --offsets utf16 converts"
	case d.Words(Bytes.Converter(d.Text)(s)) == anchor:
		kind += ": they count UTF-8 bytes, which --offsets bytes converts"
	}
	warnings.Add(kind, place, "document %s, %s: the anchor is %q, but the text there is %q", d.Name, s, anchor, d.Words(s))
}

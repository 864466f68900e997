package format

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// ConvertOffsets moves the mentions, words and sentences of a document whose offsets
// were counted in u. A mention stays if its anchor is not at the new place, so
// that a file which mixes units, or is simply wrong, is not made worse.
func ConvertOffsets(d *corpus.Document, u text.Unit) {
	if u == text.CodePoints || d.NoText || d.Text.Len() == len(d.Text.String()) {
		return
	}
	convert := u.Ruler(d.Text).Convert
	d.MoveNodes(convert)
	stated := d.Mentions
	d.Mentions = nil
	for _, m := range stated {
		for _, a := range m.Annotations {
			s := convert(m.Span)
			if anchors := a.Anchors(); len(anchors) > 0 &&
				(slices.Contains(anchors, d.Words(m.Span)) || !slices.Contains(anchors, d.Words(s))) {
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
	case d.Words(text.UTF16.Ruler(d.Text).Convert(s)) == anchor:
		kind += ": they count UTF-16 units, which --offsets utf16 converts"
	case d.Words(text.Bytes.Ruler(d.Text).Convert(s)) == anchor:
		kind += ": they count UTF-8 bytes, which --offsets bytes converts"
	}
	warnings.Add(kind, place, "document %s, %s: the anchor is %q, but the text there is %q", d.Name, s, anchor, d.Words(s))
}

// OffsetsIn is how a reader tells the unit that a file counts.
func OffsetsIn(u text.Unit) string { return "offsets in " + u.String() }

// MaxMentionText is how many characters a document's mentions may hold together, beyond 16 times its text.
const MaxMentionText = 16 << 20

// CheckMentionText refuses spans that overlap so much that their words, which each one stores, would fill the memory.
// spelt is how many of those characters the file holds itself.
func CheckMentionText(d *corpus.Document, spelt int, place problem.Place) error {
	total := 0
	for _, m := range d.Mentions {
		total += len(m.Annotations) * max(0, min(m.End, d.Text.Len())-m.Begin)
	}
	if total-spelt <= MaxMentionText+16*d.Text.Len() {
		return nil
	}
	return problem.At(place, "the mentions of document %s hold %s characters together", d.Name, text.Number(total)).
		Hint("the limit is 16 times the text and %d Mi more; check that the offsets are those of names",
			MaxMentionText>>20)
}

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

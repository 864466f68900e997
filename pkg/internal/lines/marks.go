package lines

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
)

// Mark is an annotation as a file lists it.
type Mark struct {
	corpus.Span
	corpus.Annotation
	Line int
	// Anchor is the words that the file states, or "".
	Anchor string
}

const orderNote = "order"

// Attach adds marks to a document, remembers their order if it is not that of
// their spans, and warns of those that are not on their words. It may change the marks.
func (c Chunk) Attach(d *corpus.Document, marks []Mark) {
	sorted := true
	for i := 1; i < len(marks) && sorted; i++ {
		sorted = marks[i-1].Compare(marks[i].Span) <= 0
	}
	for i := 0; i < len(marks) && !sorted; i++ {
		marks[i].SetNote(orderNote, strconv.Itoa(i))
	}
	c.Add(d, marks)
}

// Add is Attach for a format in which marks have no order of their own.
func (c Chunk) Add(d *corpus.Document, marks []Mark) {
	c.AddUnsettled(d, marks)
	d.Settle()
}

// AddUnsettled is Add for format.ReadOptions.MentionsOnly.
func (c Chunk) AddUnsettled(d *corpus.Document, marks []Mark) {
	convert := c.unitOf(d, marks).Ruler(d.Text).Convert
	annotations := make([]corpus.Annotation, len(marks))
	d.Mentions = slices.Grow(d.Mentions, len(marks))
	for i := range marks {
		m := &marks[i]
		if m.Anchor == "" || d.Words(m.Span) != m.Anchor {
			m.Span = convert(m.Span)
		}
		switch place := c.Place(m.Line); {
		case m.Anchor != "" && d.NoText:
			m.SetAnchor(m.Anchor)
		case m.Anchor != "" && delimited.OneLine(d.Words(m.Span)) != delimited.OneLine(m.Anchor):
			m.SetAnchor(m.Anchor)
			format.WarnOfAnchor(c.Warnings, place, d, m.Span, m.Anchor)
		case m.End < m.Begin:
			c.Warnings.Add("span that ends before it begins", place, "document %s, %s", d.Name, m.Span)
		case !d.NoText && m.End > d.Text.Len():
			c.Warnings.Add("span outside the text", place,
				"document %s, %s: the text has %d characters; if offsets count bytes or UTF-16 units, say so with --offsets", d.Name, m.Span, d.Text.Len())
		}
		m.Node.Place = c.Place(m.Line)
		annotations[i] = m.Annotation
		d.Mentions = append(d.Mentions, corpus.Mention{Span: m.Span, Annotations: annotations[i : i+1 : i+1]})
	}
	d.SortMentions()
}

// Ordered puts items in the order that Attach remembered. A new one follows the one before it in the text.
func Ordered(items []Item) []Item {
	last := -1
	for i := range items {
		if rank, ok := Number(items[i].Annotation.Note(orderNote)); ok {
			last = rank
		}
		items[i].rank = last
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.rank, b.rank) })
	return items
}

package web

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// box is a mention, or the piece of one that lies inside or outside a mention that it crosses.
type box struct {
	corpus.Span
	mention *mention
	// first and last say that the mention itself begins or ends here.
	first, last bool
	inner       []*box
	// height is the number of levels inside it, which its padding makes room for.
	height int
}

// maxDepth keeps boxes within what browsers nest. Deeper mentions are only listed.
const maxDepth = 64

// nest arranges mentions as boxes in one that is the whole text. A mention that
// runs out of the one around it is cut there, and goes on in another box.
func nest(mentions []*mention, length int) *box {
	outerFirst := func(a, b *box) int { return cmp.Or(a.Begin-b.Begin, b.End-a.End) }
	var waiting []*box
	for _, m := range mentions {
		if s := (corpus.Span{Begin: max(m.Begin, 0), End: min(m.End, length)}); s.Begin < s.End {
			waiting = append(waiting, &box{Span: s, mention: m, first: true, last: true})
		}
	}
	slices.SortStableFunc(waiting, outerFirst)
	open := []*box{{Span: corpus.Span{End: length}}}
	for len(waiting) > 0 {
		b := waiting[0]
		for waiting = waiting[1:]; open[len(open)-1].End <= b.Begin; {
			open = open[:len(open)-1]
		}
		if len(open) > maxDepth {
			continue
		}
		outer := open[len(open)-1]
		if b.End > outer.End {
			rest := &box{Span: corpus.Span{Begin: outer.End, End: b.End}, mention: b.mention, last: b.last}
			i, _ := slices.BinarySearchFunc(waiting, rest, outerFirst)
			waiting, b.End, b.last = slices.Insert(waiting, i, rest), outer.End, false
		}
		for depth, around := range open {
			around.height = max(around.height, len(open)-depth)
		}
		outer.inner, open = append(outer.inner, b), append(open, b)
	}
	return open[0]
}

var textEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;", "\x00", "\uFFFD")

// markUp returns a document's text with its mentions marked, and the depth of
// their nesting. Tags are attributes, so that a reader who copies the text gets only that.
func markUp(d *corpus.Document, mentions []*mention, noText bool) (template.HTML, int) {
	const tallest = 4                  // that the style sheet has a class for
	const paragraph = `<p dir="auto">` // each line has its own direction
	words, length := d.Words, d.Text.Len()
	if noText || d.NoText {
		words = func(s corpus.Span) string { return "\u200b" + strings.Repeat("·", min(s.Len(), 24)) }
		for _, m := range mentions {
			length = max(length, m.End)
		}
	}
	var out strings.Builder
	whole := nest(mentions, length)
	between := func(b *box, begin, end int) {
		s := textEscapes.Replace(words(corpus.Span{Begin: begin, End: end}))
		if b == whole {
			s = strings.ReplaceAll(s, "\n", "\n</p>"+paragraph)
		}
		out.WriteString(s)
	}
	var write func(*box)
	write = func(b *box) {
		at := b.Begin
		for _, inner := range b.inner {
			m := inner.mention
			between(b, at, inner.Begin)
			fmt.Fprintf(&out, `<mark class="%s n%d%s%s%s" data-mention="%s">`, m.Class, min(inner.height, tallest),
				map[bool]string{false: " cut-start"}[inner.first], map[bool]string{false: " cut-end"}[inner.last],
				map[bool]string{true: " flagged"}[m.Flagged], m.ID)
			write(inner)
			if inner.last {
				fmt.Fprintf(&out, `<a class="tag" href="#%s" data-tag="%s" aria-label="%[2]s"></a>`, m.ID,
					html.EscapeString(m.Tag))
			}
			out.WriteString("</mark>")
			at = inner.End
		}
		between(b, at, b.End)
	}
	write(whole)
	return template.HTML(paragraph + out.String() + "</p>"), min(whole.height, tallest)
}

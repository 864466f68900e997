package align

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// stream is the texts of several documents, one after the other.
type stream struct {
	text      text.Text
	documents []*corpus.Document
	// spans holds where each document's text stands.
	spans []text.Span
}

func streamOf(ctx context.Context, candidates []*candidate) (*stream, error) {
	s := &stream{}
	var content strings.Builder
	at := 0
	load := func(c *candidate) (*corpus.Document, error) { return c.Load() }
	err := corpus.Map(ctx, candidates, load, func(d *corpus.Document) error {
		content.WriteString(d.Text.String() + "\n")
		s.documents = append(s.documents, d)
		s.spans = append(s.spans, text.Span{Begin: at, End: at + d.Text.Len()})
		at += d.Text.Len() + 1
		return nil
	})
	s.text = text.New(content.String())
	return s, err
}

// overlapping returns the range of the documents that a span reaches into.
func (s *stream) overlapping(span text.Span) (first, last int) {
	first = sort.Search(len(s.spans), func(i int) bool { return s.spans[i].End > span.Begin })
	last = sort.Search(len(s.spans), func(i int) bool { return s.spans[i].Begin >= span.End })
	return first, max(first, last)
}

// cut makes a document of a stretch of the stream, with the mentions that begin in it.
func (s *stream) cut(name corpus.Name, span text.Span) *corpus.Document {
	cut := corpus.New(name, s.text.Slice(span))
	first, last := s.overlapping(span)
	for i, d := range s.documents[first:last] {
		offset := s.spans[first+i].Begin - span.Begin
		from, _ := d.Find(text.Span{Begin: -offset, End: -offset})
		for _, m := range d.Mentions[from:] {
			if m.Begin+offset >= span.Len() {
				break
			}
			for _, a := range m.Annotations {
				cut.Add(text.Span{Begin: m.Begin + offset, End: m.End + offset}, d.Meaning(a))
			}
		}
	}
	cut.Settle()
	return cut
}

// Plain returns a document as a SameStream pair has its other side: a text with mentions, and nothing else.
func Plain(d *corpus.Document) *corpus.Document {
	whole := text.Span{End: d.Text.Len()}
	return (&stream{d.Text, []*corpus.Document{d}, []text.Span{whole}}).cut(d.Name, whole)
}

// recut lines up the documents that are alone as two streams of characters, if the new ones are the old ones' text cut otherwise.
func (p *pairing) recut(ctx context.Context) error {
	olds, news := alone(p.olds), alone(p.news)
	if !mayBeRecut(olds, news) {
		return nil
	}
	from, err := streamOf(ctx, olds)
	if err != nil {
		return err
	}
	to, err := streamOf(ctx, news)
	if err != nil {
		return err
	}
	stretches, found := stretchesOf(from, to)
	if !isRecut(to, stretches, found) {
		return nil
	}
	var made []*candidate
	for i, span := range stretches {
		if span.Len() == 0 {
			continue
		}
		load := func() (*corpus.Document, error) { return to.cut(olds[i].Name, span), nil }
		c := &candidate{Entry: &corpus.Entry{Name: olds[i].Name, Load: load}}
		join(olds[i], c, SameStream)
		made = append(made, c)
		first, last := to.overlapping(span)
		for _, used := range news[first:last] {
			used.by = SameStream
		}
	}
	isUsed := func(c *candidate) bool { return c.by == SameStream }
	at := slices.IndexFunc(p.news, isUsed)
	p.news = slices.Insert(slices.DeleteFunc(p.news, isUsed), at, made...)
	for i, c := range p.news {
		c.position = i
	}
	return nil
}

// mayBeRecut spares the usual corpora, whose documents have ids and were edited, from being read as a whole.
func mayBeRecut(olds, news []*candidate) bool {
	sizes, ids := [2]int{}, map[string]int{}
	for side, candidates := range [][]*candidate{olds, news} {
		for _, c := range candidates {
			sizes[side] += c.letters
			if !c.Positional {
				ids[c.ID] |= 1 << side
			}
		}
	}
	if sizes[0] == 0 || sizes[1] == 0 {
		return false
	}
	hasNewID := slices.ContainsFunc(news, func(c *candidate) bool { return ids[c.ID] != 3 })
	return sizes[0] == sizes[1] || hasNewID && len(olds) != len(news)
}

// stretchesOf returns where each document of one stream stands in another. It is empty for one that is not there.
// It also counts the characters that were found.
func stretchesOf(from, to *stream) (stretches []text.Span, found int) {
	shift := Shift(from.text, to.text)
	stretches = make([]text.Span, len(from.spans))
	for i, span := range from.spans {
		there := to.text.Trim(shift.Range(span))
		const farLonger = 4
		if there.Len() <= 0 || there.Len() > farLonger*span.Len() {
			continue
		}
		if own := Shift(from.documents[i].Text, text.New(to.text.Slice(there))); alike(own) {
			stretches[i] = there
			found += kept(own)
		}
	}
	return stretches, found
}

// isRecut reports whether nine tenths of the documents that the stretches reach into were found, and they are not those documents.
func isRecut(s *stream, stretches []text.Span, found int) bool {
	uses := make([]int, len(s.spans))
	reached, cutOtherwise := 0, false
	for _, span := range stretches {
		if span.Len() == 0 {
			continue
		}
		first, last := s.overlapping(span)
		for i := first; i < last; i++ {
			if uses[i] == 0 {
				reached += letters(s.documents[i].Text.String())
			}
			uses[i]++
			cutOtherwise = cutOtherwise || uses[i] > 1 || i > first
		}
	}
	return cutOtherwise && 10*found >= 9*reached
}

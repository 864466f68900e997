package tokens

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// Of returns a document's sheet: its own tokens, with what Store kept under
// note, or else the tokens and sentences that the corpus's tokenization finds.
func Of(d *corpus.Document, note string, meta *metadata.File) Sheet {
	layout, own := d.Layout()
	if !own {
		layout = tokenize(d.Text, meta.Tokenization())
	}
	var s Sheet
	for _, sentence := range layout {
		for i, token := range sentence {
			s.Rows = append(s.Rows, Row{Span: token, Opens: i == 0})
		}
	}
	if stored := d.Note(note); stored != "" {
		s.take(load(stored))
	}
	return s
}

func tokenize(t text.Text, mode text.Tokenization) corpus.Layout {
	var layout corpus.Layout
	rest, end := t.Tokens(mode), 0
	for segments := sentences.FromString(t.String()); segments.Next(); {
		end += utf8.RuneCountInString(segments.Value())
		if n := sort.Search(len(rest), func(i int) bool { return rest[i].Begin >= end }); n > 0 {
			layout, rest = append(layout, rest[:n]), rest[n:]
		}
	}
	return layout
}

// Range is an item with its first and last token.
type Range struct {
	lines.Item
	First, Last int
}

// Cut cuts the tokens in which an item begins or ends, and calls cut with each such item.
func (s *Sheet) Cut(items []lines.Item, cut func(lines.Item)) {
	var edges []int
	for _, item := range items {
		before := len(edges)
		for _, edge := range []int{item.Begin, item.End} {
			if i := s.firstEndingAfter(edge); i < len(s.Rows) && s.Rows[i].Begin < edge && item.Len() > 0 {
				edges = append(edges, edge)
			}
		}
		if len(edges) > before {
			cut(item)
		}
	}
	if len(edges) == 0 {
		return
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	rows := make([]Row, 0, len(s.Rows)+len(edges))
	for _, row := range s.Rows {
		for ; len(edges) > 0 && edges[0] < row.End; edges = edges[1:] {
			head := row
			head.End = edges[0]
			rows, row = append(rows, head), Row{Span: corpus.Span{Begin: edges[0], End: row.End}}
		}
		rows = append(rows, row)
	}
	s.Rows, s.Changed = rows, true
}

// CutAndWarn is Cut for a format to which that is a loss.
func (s *Sheet) CutAndWarn(items []lines.Item, losses lines.Losses) {
	s.Cut(items, func(item lines.Item) {
		losses.Add("a span inside a token", "the token is cut there; `gild lint` lists such spans", item.Span)
	})
}

// CutQuietly is CutAndWarn for a format that can say that no space follows a token. Only a document's own tokens are then a loss.
func (s *Sheet) CutQuietly(items []lines.Item, losses lines.Losses) {
	if _, own := losses.Document.Layout(); !own {
		losses.Warnings = nil
	}
	s.CutAndWarn(items, losses)
}

func (s Sheet) firstEndingAfter(offset int) int {
	return sort.Search(len(s.Rows), func(i int) bool { return s.Rows[i].End > offset })
}

// Ranges finds each item's tokens. They come by first token, the longer first.
func (s Sheet) Ranges(items []lines.Item, losses lines.Losses) []Range {
	ranges := make([]Range, 0, len(items))
	for _, item := range items {
		first := s.firstEndingAfter(item.Begin)
		last := sort.Search(len(s.Rows), func(i int) bool { return s.Rows[i].Begin >= item.End }) - 1
		if last < first || item.Len() <= 0 {
			losses.Add("a span with no words", "these are left out; `gild lint` lists them", item.Span)
			continue
		}
		if !s.Span(first, last).Contains(item.Span) {
			losses.Add("a span that reaches past its words", "these are trimmed; `gild lint --fix` mends them", item.Span)
		}
		ranges = append(ranges, Range{item, first, last})
	}
	slices.SortStableFunc(ranges, func(a, b Range) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.Last, a.Last))
	})
	return ranges
}

// JoinSentences takes out each end of a sentence that lies inside a range.
func (s *Sheet) JoinSentences(ranges []Range) {
	for _, r := range ranges {
		for i := r.First + 1; i <= r.Last; i++ {
			s.Changed, s.Rows[i].Opens = s.Changed || s.Rows[i].Opens, false
		}
	}
}

// flat parts ranges into the outermost that do not overlap, and the rest.
func flat(ranges []Range) (outer, rest []Range) {
	for _, r := range ranges {
		if len(outer) == 0 || r.First > outer[len(outer)-1].Last {
			outer = append(outer, r)
		} else {
			rest = append(rest, r)
		}
	}
	return outer, rest
}

// FlatRanges fits the sheet to the outermost items, for a format with one tag on a token and no way to say that no space follows it.
func (s *Sheet) FlatRanges(items []lines.Item, losses lines.Losses) []Range {
	s.CutAndWarn(items, losses)
	outer, rest := flat(s.Ranges(items, losses))
	for _, r := range rest {
		losses.Overlap(r.Span)
	}
	s.JoinSentences(outer)
	return outer
}

// Glued reports whether no space follows a token.
func (s Sheet) Glued(i int) bool { return i+1 < len(s.Rows) && s.Rows[i+1].Begin == s.Rows[i].End }

// Closes reports whether a token is the last of its sentence.
func (s Sheet) Closes(i int) bool { return i+1 == len(s.Rows) || s.Rows[i+1].Opens }

// Lines writes the sheet with a blank line between sentences; line gives that of a token.
func (s Sheet) Lines(line func(i int) string) []string {
	out := make([]string, 0, len(s.Rows)*9/8+len(s.After))
	for i, row := range s.Rows {
		if row.Opens && i > 0 && !slices.Contains(row.Before, "") {
			out = append(out, "")
		}
		out = append(append(out, row.Before...), line(i))
	}
	return append(out, s.After...)
}

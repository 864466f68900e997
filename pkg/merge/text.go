package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/text"
)

// region is a stretch of the base text that one side or both have edited.
type region struct {
	// at is where it lies in each text.
	at trio[corpus.Span]
	// edits are each side's, at their places in the base text.
	edits trio[[]corpus.TextEdit]
}

// regionsOf groups the edits of two sides. Those that overlap or insert at one
// point share a region, and with touching so do those that only touch.
func regionsOf(edits trio[[]corpus.TextEdit], touching bool) []region {
	var regions []region
	var growth trio[int]
	for len(edits[ours])+len(edits[theirs]) > 0 {
		side := ours
		if len(edits[ours]) == 0 || len(edits[theirs]) > 0 && edits[theirs][0].Compare(edits[ours][0].Span) < 0 {
			side = theirs
		}
		e, last := edits[side][0], len(regions)-1
		edits[side] = edits[side][1:]
		if last < 0 || !joins(regions[last].at[base], e.Span, touching) {
			regions, last = append(regions, region{at: each(growth, func(n int) corpus.Span { return offset(e.Span, n) })}), last+1
		}
		r := &regions[last]
		r.edits[side] = append(r.edits[side], e)
		growth[side] += text.New(e.With).Len() - e.Len()
		end := max(r.at[base].End, e.End)
		for i := range r.at {
			r.at[i].End = end + growth[i]
		}
	}
	return regions
}

func joins(earlier, s corpus.Span, touching bool) bool {
	return s.Begin < earlier.End || s == earlier || touching && s.Begin == earlier.End
}

func offset(s corpus.Span, by int) corpus.Span {
	return corpus.Span{Begin: s.Begin + by, End: s.End + by}
}

func offsetEdits(edits []corpus.TextEdit, by int) []corpus.TextEdit {
	moved := slices.Clone(edits)
	for i := range moved {
		moved[i].Span = offset(moved[i].Span, by)
	}
	return moved
}

func (r region) words(texts trio[text.Text]) trio[string] {
	return trio[string]{texts[base].Slice(r.at[base]), texts[ours].Slice(r.at[ours]), texts[theirs].Slice(r.at[theirs])}
}

// editsTo returns the edits that give one side's text another's words in the region.
func (r region) editsTo(from, to int, words trio[string]) []corpus.TextEdit {
	switch {
	case words[from] == words[to]:
		return nil
	case words[from] == words[base]:
		return offsetEdits(r.edits[to], r.at[from].Begin-r.at[base].Begin)
	case words[from] == "" || words[to] == "":
		return []corpus.TextEdit{{Span: r.at[from], With: words[to]}}
	}
	return offsetEdits(diff.Texts(words[from], words[to]), r.at[from].Begin)
}

// mergeText returns, for each side, the edits that make its text the merged one.
func (m *documentMerger) mergeText() (toMerged trio[[]corpus.TextEdit]) {
	texts := each(m.read, func(d *corpus.Document) text.Text { return d.Text })
	for _, r := range regionsOf(m.edits, true) {
		words := r.words(texts)
		taken, ok := changed(words)
		if !ok || len(m.spoilt(r.editsTo(other(taken), taken, words), other(taken))) > 0 {
			var states trio[*State]
			for side, d := range m.read {
				states[side] = stateAt(d, corpus.View{Span: r.at[side], Text: words[side], Links: []string{}, Types: []string{}})
			}
			taken = m.settle(Conflict{Key: "text " + r.at[base].String(), Kind: TextConflict}, states).place()
		}
		for side := range toMerged {
			toMerged[side] = append(toMerged[side], r.editsTo(side, taken, words)...)
		}
	}
	return toMerged
}

// spoilt returns the work of a side that edits to its text would undo: they delete a mention
// that it changed, or replace the words of one that it placed, or reach across that one's edge.
func (m *documentMerger) spoilt(edits []corpus.TextEdit, side int) (spoilt []diff.Change) {
	for _, c := range m.changes[side] {
		if c.New == nil || len(c.Kinds) == 0 {
			continue
		}
		s, placed := c.New.Span, c.Old == nil || slices.Contains(c.Kinds, diff.Moved)
		if slices.ContainsFunc(edits, func(e corpus.TextEdit) bool {
			return e.Overlaps(s) && (corpus.Shift(s, edits).Len() <= 0 || placed && (e.Span == s || !s.Contains(e.Span)))
		}) {
			spoilt = append(spoilt, c)
		}
	}
	return spoilt
}

// mergeLines merges a text file.
func (m *merger) mergeLines(contents trio[string]) string {
	texts := each(contents, text.New)
	edits := trio[[]corpus.TextEdit]{nil, lineEdits(contents[base], contents[ours]), lineEdits(contents[base], contents[theirs])}
	var merged strings.Builder
	at, line := 0, 1
	for _, r := range regionsOf(edits, false) {
		words, between := r.words(texts), texts[base].Slice(corpus.Span{Begin: at, End: r.at[base].Begin})
		line += strings.Count(between, "\n")
		taken, ok := changed(words)
		chosen := words[taken]
		if !ok {
			side := m.settle(lineConflict(r.at[base], line), each(words, valueState))
			if chosen = words[side.place()]; side == Both {
				chosen = cmp.Or(endLine(chosen)+words[theirs], chosen)
			}
		}
		for _, part := range []string{between, chosen} {
			if part != "" && merged.Len() > 0 && !strings.HasSuffix(merged.String(), "\n") {
				merged.WriteByte('\n') // one side's last line had no end, and the other added a line
			}
			merged.WriteString(part)
		}
		at, line = r.at[base].End, line+strings.Count(words[base], "\n")
	}
	return merged.String() + texts[base].Slice(corpus.Span{Begin: at, End: texts[base].Len()})
}

func endLine(s string) string {
	if s == "" || strings.HasSuffix(s, "\n") {
		return s
	}
	return s + "\n"
}

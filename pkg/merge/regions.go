package merge

import (
	"github.com/gild-corpus/gild/pkg/corpus"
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
// point share a region, and so do two that only touch if bound says so.
func regionsOf(edits trio[[]corpus.TextEdit], bound func(earlier, later corpus.TextEdit) bool) []region {
	var previous corpus.TextEdit
	var regions []region
	var growth trio[int]
	for len(edits[ours])+len(edits[theirs]) > 0 {
		side := ours
		if len(edits[ours]) == 0 || len(edits[theirs]) > 0 && edits[theirs][0].Compare(edits[ours][0].Span) < 0 {
			side = theirs
		}
		e, last := edits[side][0], len(regions)-1
		edits[side] = edits[side][1:]
		if last < 0 || !joins(regions[last].at[base], e.Span, bound(previous, e)) {
			regions, last = append(regions,
				region{at: each(growth, func(n int) corpus.Span { return offset(e.Span, n) })}), last+1
		}
		previous = e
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

func (r region) words(texts trio[text.Text]) trio[string] {
	return trio[string]{texts[base].Slice(r.at[base]), texts[ours].Slice(r.at[ours]), texts[theirs].Slice(r.at[theirs])}
}

package merge

import (
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// edge is a place in the merged text at which a token begins or ends, or a sentence begins.
type edge struct {
	offset int
	kind   edgeKind
}

type edgeKind int

const (
	tokenEnd edgeKind = iota
	tokenBegin
	sentenceBegin
)

// shareLayout merges the tokens and sentences edge by edge, and gives both sides the result.
// Where a token ends is nothing to ask a user about.
func (m *documentMerger) shareLayout() {
	layouts := each(m.carried, func(d *corpus.Document) corpus.Layout {
		layout, _ := d.Layout()
		return layout
	})
	same := func(a, b int) bool { return slices.EqualFunc(layouts[a], layouts[b], slices.Equal) }
	if same(ours, base) || same(theirs, base) || same(ours, theirs) {
		return
	}
	merged := layoutOf(mergeSets(each(layouts, edgesOf)))
	m.carried[ours].SetLayout(merged)
	m.carried[theirs].SetLayout(merged)
}

func edgesOf(layout corpus.Layout) (edges []edge) {
	for _, sentence := range layout {
		for i, token := range sentence {
			edges = append(edges, edge{token.Begin, tokenBegin}, edge{token.End, tokenEnd})
			if i == 0 {
				edges = append(edges, edge{token.Begin, sentenceBegin})
			}
		}
	}
	return edges
}

// layoutOf makes a token from each begin to the next edge.
func layoutOf(edges []edge) (layout corpus.Layout) {
	has, offsets := map[edge]bool{}, map[int]bool{}
	for _, e := range edges {
		has[e], offsets[e.offset] = true, true
	}
	sorted := slices.Sorted(maps.Keys(offsets))
	for i, offset := range sorted {
		if !has[edge{offset, tokenBegin}] || i+1 == len(sorted) {
			continue
		}
		if has[edge{offset, sentenceBegin}] || layout == nil {
			layout = append(layout, nil)
		}
		layout[len(layout)-1] = append(layout[len(layout)-1], corpus.Span{Begin: offset, End: sorted[i+1]})
	}
	return layout
}

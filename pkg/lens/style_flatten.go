package lens

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// flatten resolves each overlap by the style of the outer mention: the longer, then the earlier.
func (w *restyling) flatten() {
	overlaps := false
	w.clusters(func(_ int, cluster []piece) {
		if len(cluster) == 1 {
			return
		}
		overlaps = true
		slices.SortStableFunc(cluster, func(a, b piece) int {
			return cmp.Or(cmp.Compare(b.Len(), a.Len()), cmp.Compare(a.Begin, b.Begin))
		})
		for i := range cluster {
			w.removeUnder(cluster[i], cluster[i+1:])
		}
		for i := range cluster {
			if outer := &cluster[i]; outer.to == metadata.NOMAX && !outer.dropped {
				w.shrink(outer, cluster[i+1:])
			}
		}
	})
	if overlaps {
		w.sort()
	}
}

// removeUnder removes the lesser pieces that an outer one leaves no room for.
func (w *restyling) removeUnder(outer piece, lesser []piece) {
	if outer.dropped || outer.to != metadata.NOMIN && outer.to != metadata.NOMAX {
		return
	}
	for i := range lesser {
		switch p := &lesser[i]; {
		case p.dropped || !p.Overlaps(outer.Span):
		case !outer.Contains(p.Span):
			w.remove(p)
			w.report.doubt("crossing_removed", w.d, p.Mention, "it crosses "+quoted(w.d, outer.Span))
		case outer.to == metadata.NOMIN:
			w.remove(p)
			w.report.Note("inner_removed", w.d, p.Mention, "within "+quoted(w.d, outer.Span))
		}
	}
}

// shrink leaves an outer piece what stands before its first inner one, or else after the last.
func (w *restyling) shrink(outer *piece, lesser []piece) {
	inner := corpus.Span{Begin: outer.End, End: outer.Begin}
	for _, p := range lesser {
		if !p.dropped && outer.Contains(p.Span) {
			inner = corpus.Span{Begin: min(inner.Begin, p.Begin), End: max(inner.End, p.End)}
		}
	}
	if inner.Len() <= 0 {
		return
	}
	rest := trimmed(w.d, corpus.Span{Begin: outer.Begin, End: inner.Begin})
	cut := corpus.Span{Begin: rest.End, End: inner.Begin}
	if rest.Len() <= 0 {
		rest = trimmed(w.d, corpus.Span{Begin: afterPossessive(w.d, inner.End), End: outer.End})
		cut = corpus.Span{Begin: inner.End, End: rest.Begin}
	}
	if rest.Len() <= 0 {
		w.remove(outer)
		w.report.doubt("outer_removed", w.d, outer.Mention, "nothing stands before or after its inner mentions")
		return
	}
	w.report.Note("shrunk", w.d, outer.Mention, "to "+quoted(w.d, rest))
	if !strings.ContainsFunc(w.d.Words(cut), text.IsPunctuation) {
		w.report.doubt("cut_without_punctuation", w.d, outer.Mention, "to "+quoted(w.d, rest))
	}
	outer.Span = rest
}

// trimmed returns a span less the spaces and punctuation at its ends.
func trimmed(d *corpus.Document, s corpus.Span) corpus.Span {
	for s.Len() > 0 && separates(d.Text.At(s.Begin)) {
		s.Begin++
	}
	for s.Len() > 0 && separates(d.Text.At(s.End-1)) {
		s.End--
	}
	return s
}

// afterPossessive steps over the 's of "Loyola's University".
func afterPossessive(d *corpus.Document, at int) int {
	if mark := d.Text.At(at); (mark == '\'' || mark == '’') && d.Text.At(at+1) == 's' && separates(d.Text.At(at+2)) {
		return at + 2
	}
	return at
}

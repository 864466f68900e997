package merge

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/text"
)

// mergeLists merges the annotations of a span that has several. Where both sides have changed
// them and at most one has added any, they merge one by one.
func (m *unitMerger) mergeLists(sides trio[*mention], placer int, isNew bool) []corpus.Annotation {
	_, oneSided := changed(each(sides, func(h *mention) string { return contentKey(h.Annotations) }))
	if oneSided || isNew {
		return sides[m.chooseList(sides, placer)].Annotations
	}
	var partners trio[[]int]
	var added []corpus.Annotation
	for _, side := range []int{ours, theirs} {
		partners[side] = align.Annotations(m.read[base], sides[base].Annotations, m.read[side], sides[side].Annotations)
		known := len(added)
		for i, a := range sides[side].Annotations {
			if !slices.Contains(partners[side], i) {
				added = append(added, a)
			}
		}
		if known > 0 && len(added) > known {
			return sides[m.chooseList(sides, placer)].Annotations
		}
	}
	var merged []corpus.Annotation
	for i, old := range sides[base].Annotations {
		o, t := partners[ours][i], partners[theirs][i]
		if o >= 0 && t >= 0 {
			three := trio[corpus.Annotation]{old, sides[ours].Annotations[o], sides[theirs].Annotations[t]}
			merged = append(merged, m.mergeAnnotation(three, -1, false))
			continue
		}
		for _, side := range []int{ours, theirs} {
			if partners[side][i] < 0 {
				continue
			}
			kept := sides[side].Annotations[partners[side][i]:][:1]
			if contentKey(kept) != contentKey([]corpus.Annotation{old}) && m.clashOn(RemovalConflict) == side {
				merged = append(merged, kept...)
			}
		}
	}
	if len(merged)+len(added) == 0 { // each side removed what the other kept
		return sides[m.clashOn(LinkConflict)].Annotations
	}
	return append(merged, added...)
}

// linksAnotherName reports whether one side has linked a mention that had no link, while the other
// has left it unlinked and made it the mention of another name. The link was not given to that one.
func (m *unitMerger) linksAnotherName(sides trio[*mention], linker int) bool {
	mover := other(linker)
	was, is := sides[base], sides[mover]
	isUnlinked := func(side int) bool { return m.read[side].KindOf(*sides[side].read) == corpus.Unlinked }
	if !is.placed && m.keepsWords(mover, was.read) || !isUnlinked(base) || !isUnlinked(mover) || isUnlinked(linker) {
		return false
	}
	linked, old, now := m.read[linker].View(*sides[linker].read), m.read[base].View(*was.read), m.read[mover].View(*is.read)
	if text.WithoutSpace(linked.Text) == text.WithoutSpace(now.Text) && now.Text != "" ||
		sides[linker].Span == is.Span && is.placed {
		return false
	}
	return now.Text == "" || !align.SameName(old.Text, now.Text) || !slices.Equal(old.Types, now.Types) ||
		m.swallows(was, is)
}

// swallows reports whether a mention's new span takes in another of the base's mentions.
func (m *unitMerger) swallows(was, is *mention) bool {
	from, _ := m.carried[base].Find(corpus.Span{Begin: is.Begin, End: is.Begin})
	for _, inner := range m.carried[base].Mentions[from:] {
		if inner.Begin >= is.End {
			break
		}
		if is.Contains(inner.Span) && !was.Contains(inner.Span) {
			return true
		}
	}
	return false
}

// mergeRivals settles a mention that the sides have made two different things of, by taking one of them whole.
func (m *unitMerger) mergeRivals(sides trio[*mention]) *corpus.Mention {
	return new(sides[m.clashOn(SpanConflict)].Mention)
}

package diff

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Documents compares two states of a document. One of them may be nil.
func Documents(before, after *corpus.Document) *Document {
	d := &Document{Old: before, New: after}
	switch {
	case before == nil:
		for i := range after.Mentions {
			d.Mentions = append(d.Mentions, Change{New: &after.Mentions[i], Kinds: []Kind{Added}})
		}
	case after == nil:
		for i := range before.Mentions {
			d.Mentions = append(d.Mentions, Change{Old: &before.Mentions[i], Kinds: []Kind{Removed}})
		}
	default:
		d.Renamed = before.ID != after.ID || changedSplit(before, after) || stem(before) != stem(after)
		if !before.NoText && !after.NoText {
			d.Text = Texts(before.Text.String(), after.Text.String())
		}
		pairs := PairMentions(before, after, d.Text)
		d.Triples = documentTriples(d, pairs)
		for _, c := range pairs {
			if len(c.Kinds) > 0 {
				d.Mentions = append(d.Mentions, c)
			} else if corpus.Shift(c.Old.Span, d.Text) != c.New.Span {
				d.Shifted = append(d.Shifted, c)
			}
		}
	}
	return d
}

func stem(d *corpus.Document) string { return corpus.ParseFragment(d.IRI()).Stem }

// side is a mention while it is being paired.
type side struct {
	mention *corpus.Mention
	view    corpus.View
	// at is the span in the new text.
	at       corpus.Span
	entities string
	paired   bool
}

func sidesOf(d *corpus.Document, edits []corpus.TextEdit) []side {
	sides := make([]side, len(d.Mentions))
	for i, m := range d.Mentions {
		view := d.View(m)
		sides[i] = side{mention: &d.Mentions[i], view: view, at: corpus.Shift(m.Span, edits), entities: view.Entities()}
	}
	return sides
}

// PairMentions says what became of every mention, in the order of the text. One
// that stayed as it was has no Kinds. The edits make the old text the new one.
func PairMentions(before, after *corpus.Document, edits []corpus.TextEdit) []Change {
	olds, news := sidesOf(before, edits), sidesOf(after, nil)
	changes, namespaces := make([]Change, 0, len(news)), namespacesOf(before, after)
	pair := func(a, b *side) {
		if !a.paired && !b.paired {
			a.paired, b.paired = true, true
			changes = append(changes, Change{a.mention, b.mention, kindsOf(a, b, edits, namespaces)})
		}
	}
	for i := range olds {
		if j, ok := after.Find(olds[i].at); ok {
			pair(&olds[i], &news[j])
		}
	}
	for _, c := range candidates(olds, news) {
		pair(c.old, c.new)
	}
	for _, s := range olds {
		if !s.paired {
			changes = append(changes, Change{Old: s.mention, Kinds: []Kind{Removed}})
		}
	}
	for _, s := range news {
		if !s.paired {
			changes = append(changes, Change{New: s.mention, Kinds: []Kind{Added}})
		}
	}
	position := func(c Change) corpus.Span {
		if c.New != nil {
			return c.New.Span
		}
		return corpus.Shift(c.Old.Span, edits)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return position(a).Compare(position(b)) })
	return changes
}

type candidate struct {
	old, new       *side
	rank, distance int
}

// candidates lists the ways in which an unpaired mention may have moved, the
// likeliest first: overlap with one entity, the same words and entity, overlap alone.
func candidates(olds, news []side) []candidate {
	var open []*side
	for j := range news {
		if !news[j].paired {
			open = append(open, &news[j])
		}
	}
	var found []candidate
	for i := range olds {
		a := &olds[i]
		if a.paired {
			continue
		}
		words := append(a.mention.Annotations[0].Anchors(), a.view.Text)
		for _, b := range open {
			c := candidate{a, b, 0, abs(a.at.Begin-b.at.Begin) + abs(a.at.End-b.at.End)}
			switch overlaps, same := a.at.Overlaps(b.at), a.entities == b.entities; {
			case same && overlaps:
			case same && b.view.Text != "" && slices.Contains(words, b.view.Text):
				c.rank = 1
			case overlaps:
				c.rank = 2
			default:
				continue
			}
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(a.rank-b.rank, a.distance-b.distance) })
	return found
}

func abs(n int) int { return max(n, -n) }

func kindsOf(a, b *side, edits []corpus.TextEdit, ns namespaces) []Kind {
	var kinds []Kind
	if a.at != b.at && !onlyShifted(a, b, edits) {
		kinds = append(kinds, Moved)
	}
	switch {
	case a.entities != b.entities:
		kinds = append(kinds, Relinked)
	case !ns.equal(a.view.NILs, b.view.NILs):
		kinds = append(kinds, NILRenamed)
	case !slices.Equal(a.view.Links, b.view.Links):
		kinds = append(kinds, Respelt)
	}
	if !ns.equal(a.view.Types, b.view.Types) {
		kinds = append(kinds, Retyped)
	}
	if a.view.Coref != b.view.Coref {
		kinds = append(kinds, CorefChanged)
	}
	return kinds
}

// onlyShifted reports whether a text edit at a mention's edge explains its new
// span, although it could be read in another way.
func onlyShifted(a, b *side, edits []corpus.TextEdit) bool {
	return a.view.Text == b.view.Text && a.at.Overlaps(b.at) && slices.ContainsFunc(edits, func(e corpus.TextEdit) bool {
		return e.Begin <= a.mention.End && a.mention.Begin <= e.End
	})
}

package diff

import (
	"cmp"
	"slices"
	"sort"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/text"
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
		d.compare()
	}
	return d
}

func (d *Document) compare() {
	before, after := d.Old, d.New
	d.Renamed = before.ID != after.ID || changedSplit(before, after) || stem(before) != stem(after)
	if !before.NoText && !after.NoText {
		d.Text = align.Texts(before.Text.String(), after.Text.String())
	}
	shift, plain := d.Shift(), before.Text.Edited(plainEdits(d.Text))
	pairs := PairMentions(before, after, shift)
	for _, c := range pairs {
		switch {
		case len(c.Kinds) > 0:
			d.Mentions = append(d.Mentions, c)
		case !lands(plain, c) || !lands(shift, c):
			d.Shifted = append(d.Shifted, c)
		}
	}
	var fields facts.Comparison
	if facts.Any(before) || facts.Any(after) {
		fields = carrierOf(before, after, shift, pairs).Compare()
	}
	d.Fields = fields.Changes
	d.Triples = documentTriples(d, pairs, fields)
	if d.Empty() && facts.Any(after) { // how a file is spelt is worth a word only where nothing else differs
		d.Fields = fields.Silent
	}
	if d.Empty() && (facts.Any(before) || facts.Any(after)) {
		d.Triples = documentTriples(d, pairs, facts.Comparison{})
	}
}

// Shift returns what carries spans from the old text to the new.
func (d *Document) Shift() *text.Shift {
	if d.shift == nil {
		d.shift = d.Old.Text.Edited(d.Text)
	}
	return d.shift
}

// plainEdits returns edits as a table of fixes holds them, with nothing known about their words.
func plainEdits(edits []corpus.TextEdit) []corpus.TextEdit {
	plain := make([]corpus.TextEdit, len(edits))
	for i, e := range edits {
		plain[i] = corpus.TextEdit{Span: e.Span, With: e.With}
	}
	return plain
}

// lands reports whether a text's edits alone take a mention to its new span.
func lands(shift *text.Shift, c Change) bool {
	s, survives := shift.Words(c.Old.Span)
	return survives && s == c.New.Span
}

func carrierOf(before, after *corpus.Document, shift *text.Shift, pairs []Change) *facts.Carrier {
	mentions := make(map[corpus.Span]corpus.Span, len(pairs))
	for _, c := range pairs {
		if c.Old != nil && c.New != nil {
			mentions[c.Old.Span] = c.New.Span
		}
	}
	return &facts.Carrier{From: before, To: after, Shift: shift, Mentions: mentions}
}

func stem(d *corpus.Document) string { return corpus.ParseFragment(d.IRI()).Stem }

// side is a mention while it is being paired.
type side struct {
	mention *corpus.Mention
	view    corpus.View
	// at is the span in the new text. For a mention whose words are gone, it is what stands in their place.
	at       corpus.Span
	gone     bool
	entities string
	paired   bool
}

func sidesOf(d *corpus.Document, shift *text.Shift) []side {
	sides := make([]side, len(d.Mentions))
	for i, m := range d.Mentions {
		view := d.View(m)
		_, survives := shift.Words(m.Span)
		sides[i] = side{mention: &d.Mentions[i], view: view, at: shift.Range(m.Span), gone: !survives,
			entities: view.Entities()}
	}
	return sides
}

// PairMentions says what became of every mention, in the order of the text. One
// that stayed as it was has no Kinds. The shift makes the old text the new one.
func PairMentions(before, after *corpus.Document, shift *text.Shift) []Change {
	olds, news := sidesOf(before, shift), sidesOf(after, after.Text.Edited(nil))
	changes, namespaces := make([]Change, 0, len(news)), namespacesOf(before, after)
	pair := func(a, b *side) {
		if !a.paired && !b.paired {
			a.paired, b.paired = true, true
			changes = append(changes, Change{a.mention, b.mention, kindsOf(a, b, shift, namespaces)})
		}
	}
	for i := range olds {
		if j, ok := after.Find(olds[i].at); ok && !olds[i].gone {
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
		return shift.Range(c.Old.Span)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return position(a).Compare(position(b)) })
	return changes
}

type candidate struct {
	old, new       *side
	rank, distance int
}

// maxNamesakes is how many mentions with its words, on each side of it, a mention may have moved to.
const maxNamesakes = 8

// candidates lists the ways in which an unpaired mention may have moved, the
// likeliest first: overlap with one entity, the same words and entity, overlap alone.
func candidates(olds, news []side) []candidate {
	type name struct{ words, entities string }
	var open []*side
	var reach []int // the furthest end up to each of open
	namesakes, furthest := map[name][]*side{}, 0
	for j := range news {
		if b := &news[j]; !b.paired {
			furthest = max(furthest, b.at.End)
			open, reach = append(open, b), append(reach, furthest)
			namesakes[name{b.view.Text, b.entities}] = append(namesakes[name{b.view.Text, b.entities}], b)
		}
	}
	var found []candidate
	for i := range olds {
		a := &olds[i]
		if a.paired {
			continue
		}
		add := func(b *side, rank int) {
			found = append(found, candidate{a, b, rank, abs(a.at.Begin-b.at.Begin) + abs(a.at.End-b.at.End)})
		}
		for j := sort.SearchInts(reach, a.at.Begin); j < len(open) && open[j].at.Begin < a.at.End; j++ {
			if rank, fits := overlapRank(a, open[j]); fits {
				add(open[j], rank)
			}
		}
		for _, words := range slices.Compact(append(a.mention.Annotations[0].Anchors(), a.view.Text)) {
			same := namesakes[name{words, a.entities}]
			j := sort.Search(len(same), func(j int) bool { return same[j].at.Begin >= a.at.Begin })
			for j, end := max(j-maxNamesakes, 0), min(j+maxNamesakes, len(same)); j < end && words != ""; j++ {
				add(same[j], 1)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(a.rank-b.rank, a.distance-b.distance) })
	return found
}

// overlapRank ranks two mentions that overlap. Where a mention's words were replaced, only its
// entity, or its types on just the new words, show that the mention there is still the same.
func overlapRank(a, b *side) (rank int, fits bool) {
	switch same := a.entities == b.entities; {
	case !a.at.Overlaps(b.at):
		return 0, false
	case a.gone:
		return 2, same && (len(a.view.Links) > 0 || a.at == b.at && slices.Equal(a.view.Types, b.view.Types))
	case same:
		return 0, true
	}
	return 2, true
}

func abs(n int) int { return max(n, -n) }

func kindsOf(a, b *side, shift *text.Shift, ns namespaces) []Kind {
	var kinds []Kind
	// An edit at a mention's edge can be read in two ways, and either leaves the mention where it was.
	onlyShifted := a.view.Text == b.view.Text && a.at.Overlaps(b.at) && shift.Touches(a.mention.Span)
	if a.at != b.at && !onlyShifted {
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

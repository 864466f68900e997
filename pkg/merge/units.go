package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// nowhere is the span of a mention whose words are not in the merged text.
var nowhere = corpus.Span{Begin: -1, End: -1}

// mention is one side's mention, in the merged text.
type mention struct {
	corpus.Mention
	// read is the mention in that side's own text.
	read *corpus.Mention
	// placed is set if that side added or moved it.
	placed bool
}

// unit is one mention through the merge. A side that lacks it is nil.
type unit struct {
	sides trio[*mention]
	// merged has ours where the two clash, and clash says on what. It is nil for no mention.
	merged *corpus.Mention
	clash  Kind
	// choice is how a clash was settled, and second is their mention if it stands beside ours.
	choice Side
	second *corpus.Mention
	// group is shared by the units that can only be settled together.
	group *[]*unit
}

// position is where the unit lies in the merged text, whoever merges.
func (u *unit) position() corpus.Span {
	if u.sides[base] != nil {
		return u.sides[base].Span
	}
	return cmp.Or(u.sides[ours], u.sides[theirs]).Span
}

// unitsOf lines up the mentions of the three sides, in the order of the text.
func (m *documentMerger) unitsOf(held trio[map[*corpus.Mention]*mention]) []*unit {
	var units []*unit
	ofBase := map[*corpus.Mention]*unit{}
	for i := range m.read[base].Mentions {
		read := &m.read[base].Mentions[i]
		ofBase[read] = &unit{sides: trio[*mention]{held[base][read]}}
		units = append(units, ofBase[read])
	}
	var added trio[map[corpus.Span]*mention]
	for _, side := range []int{ours, theirs} {
		added[side] = map[corpus.Span]*mention{}
		for _, c := range m.changes[side] {
			h := held[side][c.New]
			switch {
			case c.New == nil && !m.keepsWords(side, c.Old):
				ofBase[c.Old].sides[side] = held[base][c.Old] // it went with its words, and stays if they do
			case c.New == nil:
			case c.Old != nil:
				h.placed, ofBase[c.Old].sides[side] = slices.Contains(c.Kinds, diff.Moved), h
			case added[side][h.Span] != nil: // the other side's text edit gave two mentions one span
				added[side][h.Span].Annotations = slices.Concat(added[side][h.Span].Annotations, h.Annotations)
			default:
				h.placed, added[side][h.Span] = true, h
			}
		}
		delete(added[side], nowhere)
	}
	for _, u := range units {
		u.preferSharedMove(added)
	}
	for span, h := range added[ours] {
		units = append(units, &unit{sides: trio[*mention]{nil, h, added[theirs][span]}})
		delete(added[theirs], span)
	}
	for _, h := range added[theirs] {
		units = append(units, &unit{sides: trio[*mention]{theirs: h}})
	}
	slices.SortStableFunc(units, func(a, b *unit) int { return a.position().Compare(b.position()) })
	return units
}

// keepsWords reports whether a side's text still has the words of one of the base's mentions.
func (m *documentMerger) keepsWords(side int, old *corpus.Mention) bool {
	_, survives := m.shifts[side].Words(old.Span)
	return survives
}

// preferSharedMove reads two moves as one where a side also added a mention at
// the other's new span, as happens when both split a mention and one kept more parts.
func (u *unit) preferSharedMove(added trio[map[corpus.Span]*mention]) {
	o, t := u.sides[ours], u.sides[theirs]
	if o == nil || t == nil || !o.placed || !t.placed || o.Span == t.Span || o.Span == nowhere || t.Span == nowhere {
		return
	}
	side := ours
	if added[ours][t.Span] == nil || added[theirs][o.Span] != nil && o.Compare(t.Span) < 0 {
		side = theirs
	}
	if shared := added[side][u.sides[other(side)].Span]; shared != nil {
		delete(added[side], shared.Span)
		added[side][u.sides[side].Span], u.sides[side] = u.sides[side], shared
	}
}

// mergeMentions gives the result its mentions.
func (m *documentMerger) mergeMentions(units []*unit) {
	for _, u := range units {
		u.merged, u.clash = m.mergeUnit(u, Ours)
		u.group = &[]*unit{u}
	}
	m.groupCollisions(units)
	for _, u := range units {
		if group := *u.group; group[0] == u && (len(group) > 1 || u.clash != "") {
			m.settleGroup(group)
		}
	}
	at := map[corpus.Span]int{}
	for _, u := range units {
		if u.merged == nil || u.merged.Span == nowhere {
			continue
		}
		m.noteRenames(u)
		if i, taken := at[u.merged.Span]; taken {
			m.result.Mentions[i].Annotations = m.unite(m.result.Mentions[i].Annotations, u.merged.Annotations)
			continue
		}
		at[u.merged.Span] = len(m.result.Mentions)
		m.result.Add(u.merged.Span, u.merged.Annotations...)
	}
}

// noteRenames records the IRIs that a mention loses, and has one that was added under the document's old IRI follow it.
func (m *documentMerger) noteRenames(u *unit) {
	u.merged.Annotations = slices.Clone(u.merged.Annotations)
	for side, h := range u.sides {
		if h == nil || len(h.Annotations) != len(u.merged.Annotations) {
			continue
		}
		for i, a := range h.Annotations {
			now := &u.merged.Annotations[i]
			if a.Node.Subject != now.Node.Subject {
				m.renamed[a.Node.Subject] = now.Node.Subject
			} else if old := stemOf(m.read[side]); h.placed && old != stemOf(m.result) &&
				corpus.ParseFragment(a.Node.Subject.Value).Stem == old {
				now.Restate()
			}
		}
	}
}

// groupCollisions groups the units for which the two sides chose spans that cannot stand together.
func (m *documentMerger) groupCollisions(units []*unit) {
	var placed trio[[]*unit]
	for _, u := range units {
		for _, side := range []int{ours, theirs} {
			if h := u.sides[side]; h != nil && h.placed && h.Span != nowhere {
				placed[side] = append(placed[side], u)
			}
		}
	}
	slices.SortStableFunc(placed[theirs], func(a, b *unit) int { return a.sides[theirs].Compare(b.sides[theirs].Span) })
	longest := 0
	for _, v := range placed[theirs] {
		longest = max(longest, v.sides[theirs].Len())
	}
	for _, u := range placed[ours] {
		s := u.sides[ours].Span
		first, _ := slices.BinarySearchFunc(placed[theirs], s.Begin-longest,
			func(v *unit, begin int) int { return v.sides[theirs].Begin - begin })
		for _, v := range placed[theirs][first:] {
			if v.sides[theirs].Begin > s.End {
				break
			}
			if u.group != v.group && m.collide(u, v) {
				joined := append(*u.group, *v.group...)
				for _, member := range joined {
					member.group = &joined
				}
			}
		}
	}
}

// collide reports whether the span that ours chose for u rules out the one that theirs chose for v.
func (m *documentMerger) collide(u, v *unit) bool {
	o, t := u.sides[ours], v.sides[theirs]
	if o.Span == t.Span {
		return u.clash != "" || v.clash != "" || u.merged == nil || v.merged == nil ||
			m.meaning(u.merged.Annotations) != m.meaning(v.merged.Annotations)
	}
	_, theyHaveOurs := m.carried[theirs].Find(o.Span)
	_, weHaveTheirs := m.carried[ours].Find(t.Span)
	if !o.Overlaps(t.Span) || theyHaveOurs || weHaveTheirs {
		return false
	}
	forbids := func(side int, outer, inner *mention) bool {
		style := m.Styles.For(m.read[side].View(*outer.read).Types)
		return !inner.Contains(outer.Span) && (style == metadata.NOMIN || style == metadata.NOMAX)
	}
	if m.Disputed || forbids(ours, o, t) || forbids(theirs, t, o) {
		return true
	}
	if len(m.Styles) == 0 {
		m.Warnings.Add("new mentions overlap, and no annotation_style says whether they may", problem.Place{},
			"document %s: ours has %s %q, theirs %s %q", m.result.Name, o.Span, m.result.Words(o.Span), t.Span,
			m.result.Words(t.Span))
	}
	return false
}

// settleGroup applies the choice for one conflict, which is about one unit or about several that collide.
func (m *documentMerger) settleGroup(group []*unit) {
	c := Conflict{Key: "mention", Kind: group[0].clash}
	var states trio[*State]
	for _, u := range slices.SortedStableFunc(slices.Values(group), func(a, b *unit) int {
		return a.position().Compare(b.position())
	}) {
		for side, h := range u.sides {
			if h == nil || side != base && h == u.sides[base] {
				continue
			}
			if state := stateAt(m.read[side], m.read[side].View(*h.read)); states[side] == nil {
				states[side], c.Key = state, fmt.Sprintf("%s %d:%s", c.Key, side, h.read.Span)
			} else {
				states[side].More = append(states[side].More, state)
			}
		}
	}
	if len(group) > 1 {
		c.Kind = OverlapConflict
	}
	choice := m.settle(c, states)
	for _, u := range group {
		u.choice = choice
		switch h := u.sides[choice.place()]; {
		case choice == Both:
			m.keepBoth(u)
		case len(group) == 1 && choice != Base:
			u.merged, _ = m.mergeUnit(u, choice)
		case h == nil:
			u.merged = nil
		default:
			u.merged = new(h.Mention)
		}
	}
}

// keepBoth keeps two spans as two mentions, and two links as alternatives.
func (m *documentMerger) keepBoth(u *unit) {
	if u.clash == "" {
		return
	}
	t, _ := m.mergeUnit(u, Theirs)
	switch o := u.merged; {
	case o == nil || t == nil:
		u.merged = cmp.Or(o, t)
	case o.Span == t.Span:
		u.merged = &corpus.Mention{Span: o.Span, Annotations: m.unite(o.Annotations, t.Annotations)}
	case t.Span != nowhere:
		u.second = t
		m.result.Add(t.Span, t.Annotations...)
	}
}

package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/text"
)

// factMerger holds the facts of the three sides, which are taken out before the rest is merged.
type factMerger struct {
	own trio[[]corpus.Fact]
	// slots starts with one for each of the base's facts. added holds the indexes of each side's new ones.
	slots []*slot
	added trio[[]int]
	// worked holds the places, in each side's text, of the facts that it added or changed.
	worked trio[map[corpus.Anchor]bool]
	// toMerged carries each side's anchors into the result.
	toMerged trio[*facts.Carrier]
}

// slot is one fact through the merge.
type slot struct {
	// index is the fact's place in each side's list, or -1. placed is the fact there with its anchors in the result, if they remain.
	index  trio[int]
	placed trio[*corpus.Fact]
	// changed is set for a side that added, removed or revalued it.
	changed trio[bool]
	// taken is the side whose value the result has, or absent. spelt is the one whose spelling it has.
	taken, spelt int
}

const absent = -1

// concern reports whether a side has added or changed a fact about one of its mentions.
func (f *factMerger) concern(side int, m *corpus.Mention) bool {
	for n := range m.Annotations {
		if f.worked[side][corpus.Anchor{Span: m.Span, Kind: corpus.OnMention, Annotation: n}] {
			return true
		}
	}
	return false
}

func (m *documentMerger) takeFacts() {
	for side, d := range m.read {
		if facts.Any(d) {
			m.facts.own[side], m.read[side] = facts.Of(d), facts.Without(d)
		}
	}
	for i := range m.facts.own[base] {
		m.facts.slots = append(m.facts.slots, &slot{index: trio[int]{i, absent, absent}})
	}
}

// compareFacts finds what a side has made of the base's facts, and which it has added.
func (m *documentMerger) compareFacts(side int) {
	f := &m.facts
	if len(f.own[base])+len(f.own[side]) == 0 {
		return
	}
	carrier := &facts.Carrier{From: m.read[base], To: m.read[side], Shift: m.shifts[side],
		Mentions: map[corpus.Span]corpus.Span{}}
	for _, c := range m.changes[side] {
		if c.Old != nil && c.New != nil {
			carrier.Mentions[c.Old.Span] = c.New.Span
		}
	}
	fates, added := carrier.Fates(f.own[base], f.own[side])
	f.added[side], f.worked[side] = added, map[corpus.Anchor]bool{}
	work := slices.Clone(added)
	for i, fate := range fates {
		f.slots[i].index[side], f.slots[i].changed[side] = fate.Now, fate.Changed
		if fate.Changed && fate.Now != absent {
			work = append(work, fate.Now)
		}
	}
	for _, i := range work {
		if fact := f.own[side][i]; !fact.Silent {
			for _, a := range slices.Concat(fact.On, fact.To) {
				f.worked[side][a] = true
			}
		}
	}
}

// mergeFacts joins the facts by anchor and key, and stores them in the result.
func (m *documentMerger) mergeFacts(toMerged trio[*text.Shift], units []*unit) {
	f := &m.facts
	if len(f.own[base])+len(f.own[ours])+len(f.own[theirs]) == 0 {
		return
	}
	choices := m.makeCarriers(toMerged, units)
	groups := f.separateGroups()
	for _, s := range f.slots {
		f.place(s)
	}
	f.pairAdded()
	needed := f.neededIDs()
	for _, s := range f.slots {
		m.decide(s, choices, needed)
	}
	facts.Store(m.result, f.numbered(f.ordered(), groups))
}

// makeCarriers returns how the conflict about each mention of the result was settled, if it had one.
func (m *documentMerger) makeCarriers(toMerged trio[*text.Shift], units []*unit) map[corpus.Span]Side {
	for side, d := range m.read {
		m.facts.toMerged[side] = &facts.Carrier{From: d, To: m.result, Shift: toMerged[side],
			Mentions: map[corpus.Span]corpus.Span{}}
	}
	choices := map[corpus.Span]Side{}
	for _, u := range units {
		if u.merged == nil || u.merged.Span == nowhere {
			continue
		}
		choices[u.merged.Span] = u.choice
		for side, h := range u.sides {
			if h != nil && (side == base || h != u.sides[base]) {
				m.facts.toMerged[side].Mentions[h.read.Span] = u.merged.Span
			}
		}
		if u.second != nil {
			m.facts.toMerged[theirs].Mentions[u.sides[theirs].read.Span] = u.second.Span
		}
	}
	return choices
}

// place carries a slot's facts into the result. A side whose own words lost a conflict takes another's anchors.
func (f *factMerger) place(s *slot) {
	var on []corpus.Anchor
	stays := false
	for _, side := range []int{ours, theirs, base} {
		if s.index[side] != absent && !stays {
			on, stays = f.toMerged[side].Anchors(f.own[side][s.index[side]].On)
		}
	}
	for side, i := range s.index {
		if i == absent || !stays {
			continue
		}
		fact := f.own[side][i]
		to, namesStay := f.toMerged[side].Anchors(fact.To)
		fact.On, fact.To = on, to
		if namesStay {
			s.placed[side] = &fact
		}
	}
}

// pairAdded gives the new facts their slots. Two that are about one thing share theirs.
func (f *factMerger) pairAdded() {
	var slots trio[[]*slot]
	var placed trio[[]corpus.Fact]
	for _, side := range []int{ours, theirs} {
		for _, i := range f.added[side] {
			s := &slot{index: trio[int]{absent, absent, absent}}
			s.index[side], s.changed[side] = i, true
			f.place(s)
			if s.placed[side] != nil {
				slots[side], placed[side] = append(slots[side], s), append(placed[side], *s.placed[side])
			}
		}
	}
	f.slots = append(f.slots, slots[ours]...)
	for i, j := range facts.Match(placed[theirs], placed[ours], false) {
		their := slots[theirs][i]
		if j < 0 {
			f.slots = append(f.slots, their)
			continue
		}
		shared := slots[ours][j]
		shared.index[theirs], shared.placed[theirs], shared.changed[theirs] = their.index[theirs],
			their.placed[theirs], true
	}
}

// neededIDs returns, for each side, the ids that its new and changed facts name.
func (f *factMerger) neededIDs() (needed trio[map[string]bool]) {
	for side := range needed {
		needed[side] = map[string]bool{}
		for _, s := range f.slots {
			if fact := s.placed[side]; fact != nil && s.changed[side] {
				for _, ref := range fact.Refs {
					needed[side][ref] = true
				}
			}
		}
	}
	return needed
}

// decide chooses the side whose fact, or lack of one, the result has.
func (m *documentMerger) decide(s *slot, choices map[corpus.Span]Side, needed trio[map[string]bool]) {
	fact := cmp.Or(s.placed[ours], s.placed[theirs], s.placed[base])
	s.taken, s.spelt = absent, absent
	if fact == nil {
		return
	}
	onMention := len(fact.On) == 1 && fact.On[0].Kind == corpus.OnMention
	var choice Side
	if onMention {
		choice = choices[fact.On[0].Span]
	}
	side, agreed := s.compare(needed)
	switch {
	case fact.Refines && choice != "", !agreed && s.isSilent() && choice != "":
		side = choice.place()
	case !agreed && (s.isSilent() || m.Disputed):
		side = least(each(s.placed, func(f *corpus.Fact) string { return cmp.Or(f, &corpus.Fact{}).Value }))
	case !agreed:
		side = m.settleFact(s).place()
	}
	// A mention keeps its id while it stays, since the other side may have come to name it.
	keepsID := onMention && len(fact.Refs) == 0 && (fact.ID != "" || len(fact.Groups) > 0)
	if s.placed[side] == nil && (keepsID || agreed && !s.changed[side] && s.index[base] != absent) {
		side = slices.IndexFunc([]*corpus.Fact{nil, s.placed[ours], s.placed[theirs]},
			func(f *corpus.Fact) bool { return f != nil })
		side = max(side, base)
	}
	if s.placed[side] != nil {
		s.taken, s.spelt = side, s.speller(side)
	}
}

// compare returns the side whose state holds, or false if the two have gone different ways.
func (s *slot) compare(needed trio[map[string]bool]) (side int, agreed bool) {
	o, t := s.placed[ours], s.placed[theirs]
	switch {
	case s.changed[ours] && s.changed[theirs]:
		return ours, o == nil && t == nil || o != nil && t != nil && o.Says(*t)
	case s.changed[theirs]:
		return theirs, t != nil || o == nil || !needed[ours][o.ID]
	}
	return ours, o != nil || t == nil || !s.changed[ours] || !needed[theirs][t.ID]
}

func (s *slot) isSilent() bool {
	return !slices.ContainsFunc(s.placed[ours:], func(f *corpus.Fact) bool { return f != nil && !f.Silent })
}

// speller returns the side whose spelling a fact keeps: theirs, if they alone have respelt what both say.
func (s *slot) speller(taken int) int {
	b, o, t := s.placed[base], s.placed[ours], s.placed[theirs]
	if taken == ours && b != nil && t != nil && o.Says(*t) && o.Spelling == b.Spelling {
		return theirs
	}
	return taken
}

func (m *documentMerger) settleFact(s *slot) Side {
	c := Conflict{Key: "field", Kind: FieldConflict}
	var states trio[*State]
	for side, i := range s.index {
		if i == absent {
			continue
		}
		fact := m.facts.own[side][i]
		c.Key += fmt.Sprintf(" %d:%d", side, i)
		c.About = m.read[side].About(fact)
		states[side] = valueState(m.read[side].ValueOf(fact))
		if d := m.read[side]; states[side] != nil && len(fact.On) > 0 && !d.NoText {
			states[side].Sentence = new(d.Text.Excerpt(fact.On[0].Span, excerptWidth))
		}
	}
	return m.settle(c, states)
}

// ordered returns the slots that the result has a fact of, in the order of the side that reordered them.
func (f *factMerger) ordered() []*slot {
	var lists trio[[]*slot]
	for side := range lists {
		lists[side] = make([]*slot, len(f.own[side]))
		for _, s := range f.slots {
			if s.index[side] != absent && s.taken != absent {
				lists[side][s.index[side]] = s
			}
		}
		lists[side] = slices.DeleteFunc(lists[side], func(s *slot) bool { return s == nil })
	}
	shared := each(lists, func(list []*slot) []*slot {
		return slices.DeleteFunc(slices.Clone(list), func(s *slot) bool { return slices.Contains(s.index[:], absent) })
	})
	leader := ours
	if slices.Equal(shared[ours], shared[base]) && !slices.Equal(shared[theirs], shared[base]) {
		leader = theirs
	}
	return interleave(interleave(lists[leader], lists[other(leader)], true), lists[base], false)
}

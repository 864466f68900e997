package merge

import (
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
)

// Files number their spans, relations and chains, and two sides give their new ones the same
// numbers. This file renumbers the ids that clash, and no others.

// fileID is an id in the file of one format.
type fileID struct{ format, id string }

// counter makes ids that no side has. It holds the highest number after each prefix.
type counter map[fileID]int

func splitID(id fileID) (prefix fileID, n int) {
	stem := strings.TrimRight(id.id, "0123456789")
	n, _ = strconv.Atoi(id.id[len(stem):]) // 0 for an id that has no number
	return fileID{id.format, stem}, n
}

func (c counter) see(id fileID) {
	prefix, n := splitID(id)
	c[prefix] = max(c[prefix], n)
}

func (c counter) next(like fileID) string {
	prefix, _ := splitID(like)
	c[prefix]++
	return prefix.id + strconv.Itoa(c[prefix])
}

func idsOf(f corpus.Fact) (ids []fileID) {
	for _, group := range f.Groups {
		ids = append(ids, fileID{f.Format, group})
	}
	if f.ID != "" {
		ids = append(ids, fileID{f.Format, f.ID})
	}
	return ids
}

// separateGroups keeps apart the groups that both sides have begun under one id, and has a new
// member follow the id that the other side has given its group. It returns a counter of all ids.
func (f *factMerger) separateGroups() counter {
	ids := counter{}
	var used trio[map[fileID]bool]
	for side, own := range f.own {
		used[side] = map[fileID]bool{}
		for _, fact := range own {
			for _, id := range idsOf(fact) {
				used[side][id] = true
				ids.see(id)
			}
		}
	}
	var renamed trio[map[fileID]string]
	for _, side := range []int{ours, theirs} {
		renamed[side] = f.renumberedGroups(other(side))
	}
	shared, fresh := f.sharedGroups(), map[fileID]string{}
	for _, fact := range f.own[theirs] {
		for _, id := range idsOf(fact)[:len(fact.Groups)] {
			if !used[base][id] && used[ours][id] && !shared[id] && fresh[id] == "" {
				fresh[id] = ids.next(id)
			}
		}
	}
	for _, side := range []int{ours, theirs} {
		for _, i := range f.added[side] {
			f.own[side][i] = withGroups(f.own[side][i], renamed[side])
		}
	}
	for i, fact := range f.own[theirs] {
		f.own[theirs][i] = withGroups(fact, fresh)
	}
	return ids
}

func withGroups(fact corpus.Fact, renamed map[fileID]string) corpus.Fact {
	if len(fact.Groups) == 0 || len(renamed) == 0 {
		return fact
	}
	return facts.Renamed(fact, func(id string) string {
		if now := renamed[fileID{fact.Format, id}]; now != "" {
			return now
		}
		return id
	})
}

// renumberedGroups returns the new id of each group whose members a side has all given the same one.
func (f *factMerger) renumberedGroups(side int) map[fileID]string {
	renamed := map[fileID]string{}
	for _, s := range f.slots {
		old := f.own[base][s.index[base]]
		if len(old.Groups) != 1 || s.index[side] == absent || len(f.own[side][s.index[side]].Groups) != 1 {
			continue
		}
		id, now := fileID{old.Format, old.Groups[0]}, f.own[side][s.index[side]].Groups[0]
		if earlier, seen := renamed[id]; seen && earlier != now {
			now = ""
		}
		renamed[id] = now
	}
	return renamed
}

// sharedGroups returns the groups that both sides have given one place, and so mean the same by.
func (f *factMerger) sharedGroups() map[fileID]bool {
	type member struct {
		facts.Subject
		group string
	}
	sides, shared := map[member]int{}, map[fileID]bool{}
	for _, side := range []int{ours, theirs} {
		for _, fact := range f.own[side] {
			if len(fact.Groups) == 0 {
				continue
			}
			placed, stays := f.toMerged[side].Fact(fact)
			for i := 0; stays && i < len(fact.Groups); i++ {
				m := member{facts.SubjectOf(placed), fact.Groups[i]}
				sides[m] |= side
				if sides[m] == ours|theirs {
					shared[fileID{fact.Format, m.group}] = true
				}
			}
		}
	}
	return shared
}

// numbered returns the result's facts, each with an id of its own and naming the others by theirs.
func (f *factMerger) numbered(slots []*slot, ids counter) []corpus.Fact {
	slots, twins := withoutTwins(slots)
	final := allocate(slots, ids)
	var renamed trio[map[fileID]string]
	for side := range renamed {
		renamed[side] = map[fileID]string{}
		for _, s := range f.slots {
			if s.index[side] == absent {
				continue
			}
			if fact := f.own[side][s.index[side]]; fact.ID != "" {
				renamed[side][fileID{fact.Format, fact.ID}] = final[s] + final[twins[s]] // "" for one that is gone
			}
		}
	}
	merged := make([]corpus.Fact, len(slots))
	for i, s := range slots {
		merged[i] = *s.placed[s.spelt]
		if len(merged[i].Groups) > 0 || len(renamed[s.spelt]) == 0 {
			continue
		}
		merged[i] = facts.Renamed(merged[i], func(id string) string {
			if now, known := renamed[s.spelt][fileID{merged[i].Format, id}]; known {
				return now
			}
			return id
		})
	}
	return merged
}

// withoutTwins keeps one fact about a mention that two have become, and returns the one that stands for each other.
func withoutTwins(slots []*slot) (kept []*slot, twins map[*slot]*slot) {
	first := map[facts.Subject]*slot{}
	twins = map[*slot]*slot{}
	for _, s := range slots {
		if fact := s.placed[s.taken]; !fact.Many && len(fact.On) == 1 && fact.On[0].Kind == corpus.OnMention {
			subject := facts.SubjectOf(*fact)
			if earlier := first[subject]; earlier != nil && (fact.Silent || !sharesASide(earlier, s)) {
				twins[s] = earlier
				continue
			}
			first[subject] = s
		}
		kept = append(kept, s)
	}
	return kept, twins
}

func sharesASide(a, b *slot) bool {
	return a.index[ours] != absent && b.index[ours] != absent || a.index[theirs] != absent && b.index[theirs] != absent
}

// allocate gives each fact the id that it has after both sides' renumbering. Of two that would share one, ours keeps it.
func allocate(slots []*slot, ids counter) map[*slot]string {
	final, taken := map[*slot]string{}, map[fileID]bool{}
	for _, oursOnly := range []bool{true, false} {
		for _, s := range slots {
			stated := each(s.placed, func(f *corpus.Fact) string {
				if f == nil {
					return ""
				}
				return f.ID
			})
			side, _ := changed(stated)
			if stated[side] == "" {
				side = s.taken
			}
			id := fileID{s.placed[s.taken].Format, stated[side]}
			if id.id == "" || final[s] != "" || oursOnly && id.id != stated[ours] {
				continue
			}
			if taken[id] {
				id.id = ids.next(id)
			}
			final[s], taken[id] = id.id, true
		}
	}
	return final
}

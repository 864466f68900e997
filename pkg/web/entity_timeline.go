package web

import (
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// timeline is what the histories of all a version's entities share.
type timeline struct {
	// history is held so that its address, which is in the timeline's key, is no other's.
	history *history
	// versions are in an order in which each follows its parent. own is the place of the one that is shown.
	versions []timelineVersion
	own      int
	places   map[store.ID]int
	// shown lists the places of those that may be steps, in the order of the tree.
	shown []int
	// changes holds, by entity and place, what a version changed.
	changes map[string]map[int]entityChange
}

type timelineVersion struct {
	*repo.LogEntry
	// root is the place of the first version that can be read on the way here. That one is its own parent.
	parent, root int
}

func (q *request) timelineOf(v *version) (*timeline, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	return q.timelines.get(fmt.Sprintf("%p %s", h, v.commit), func() (*timeline, error) {
		t, places := &timeline{history: h, changes: map[string]map[int]entityChange{}}, map[store.ID]int{}
		for _, e := range slices.Backward(h.entries) {
			if !isNoise(e) || h.leadsTo(e, v.commit) {
				places[e.Commit] = len(t.versions)
				q.extend(t, e, places)
			}
		}
		own, known := places[v.commit]
		t.own, t.places = own, places
		for _, n := range fold(h.entries) {
			e := n.LogEntry
			if slices.Contains(n.grid, h.byCommit[v.commit]) {
				e = h.byCommit[v.commit]
			}
			if place, ok := places[e.Commit]; ok && known && t.versions[place].root == t.versions[own].root {
				t.shown = append(t.shown, place)
			}
		}
		return t, q.ctx.Err()
	})
}

func (b *browser) extend(t *timeline, e *repo.LogEntry, places map[store.ID]int) {
	place := len(t.versions)
	t.versions = append(t.versions, timelineVersion{e, place, place})
	parent, ok := places[firstParent(e)]
	if !ok {
		return
	}
	changes, err := b.entityChanges(e)
	if err != nil { // the tree says why a version cannot be read
		return
	}
	t.versions[place].parent, t.versions[place].root = parent, t.versions[parent].root
	for key, change := range changes {
		if t.changes[key] == nil {
			t.changes[key] = map[int]entityChange{}
		}
		t.changes[key][place] = change
	}
}

// gained returns, for each version, the mentions that an entity has gained since its root.
func (t *timeline) gained(key string) []int {
	since := make([]int, len(t.versions))
	for place, change := range t.changes[key] {
		since[place] = change.Gained - change.Lost
	}
	for place, v := range t.versions {
		if v.parent != place {
			since[place] += since[v.parent]
		}
	}
	return since
}

// ownChange returns what a version did to an entity. What a merge brings in has rows of its own, and is left out.
func (q *request) ownChange(t *timeline, place int, changes map[int]entityChange) (entityChange, error) {
	e, change := t.versions[place].LogEntry, changes[place]
	if len(e.Parents) < 2 || change == (entityChange{}) {
		return change, nil
	}
	before, err := q.repo.History.Ancestors(e.Parents[0])
	if err != nil {
		return change, err
	}
	byCommit := t.history.byCommit
	for at := byCommit[e.Parents[1]]; at != nil && before[at.Commit] == nil; at = byCommit[firstParent(at)] {
		if merged, ok := t.places[at.Commit]; ok {
			change = change.less(changes[merged])
		}
	}
	return change, nil
}

package merge

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Order merges the orders of a split's ids, and has all of either side's. It
// follows the side that reordered, and puts each other id after the one that it followed.
func Order(ancestor, our, their []string) []string {
	lists := trio[[]string]{ancestor, our, their}
	count := map[string]int{}
	for _, id := range slices.Concat(ancestor, our, their) {
		count[id]++
	}
	shared := each(lists, func(ids []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(ids),
			func(id string) bool { return count[id] < len(lists) }), "\n")
	})
	leader := least(shared)
	if shared[ours] == shared[theirs] && slices.CompareFunc(their, our, corpus.CompareIDs) > 0 {
		leader = theirs
	}
	return interleave(lists[leader], lists[other(leader)], false)
}

// interleave returns the leader's items in their order, and each other of the follower's after
// the one that it followed. With late, it comes after what the leader alone has there too.
func interleave[T comparable](leader, follower []T, late bool) []T {
	position := make(map[T]int, len(leader))
	for i, item := range leader {
		position[item] = i + 1
	}
	following, inBoth, last := map[int][]T{}, map[int]bool{}, 0
	for _, item := range follower {
		if at, led := position[item]; led {
			last, inBoth[at] = at, true
		} else {
			following[last] = append(following[last], item)
		}
	}
	var merged []T
	waiting := following[0]
	for i, item := range leader {
		if !late || inBoth[i+1] {
			merged, waiting = append(merged, waiting...), nil
		}
		merged, waiting = append(merged, item), append(waiting, following[i+1]...)
	}
	return append(merged, waiting...)
}

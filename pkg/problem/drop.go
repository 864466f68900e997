package problem

import (
	"maps"
	"strings"
)

// Drop forgets the warnings whose kinds start with one of these, for a caller that reports the same faults in another way.
func (w *Warnings) Drop(kinds ...string) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, kind := range kinds {
		maps.DeleteFunc(w.groups, func(have string, _ *Group) bool { return strings.HasPrefix(have, kind) })
	}
}

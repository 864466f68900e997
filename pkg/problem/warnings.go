package problem

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Warning is an oddity that did not stop the work.
type Warning struct {
	Place   Place  `json:"place"`
	Message string `json:"message"`
}

// Group holds the warnings of one kind: how many, and the earliest ones.
type Group struct {
	Kind     string    `json:"kind"`
	Count    int       `json:"count"`
	Examples []Warning `json:"examples"`
}

// maxExamples bounds the memory that a file with one fault on every line takes.
const maxExamples = 1000

// Warnings collects warnings by kind. It is safe for concurrent use, and a nil
// *Warnings discards what it is given.
type Warnings struct {
	mu     sync.Mutex
	groups map[string]*Group
}

// Add records a warning. The kind is a short phrase that heads its group, such
// as "undeclared prefix".
func (w *Warnings) Add(kind string, place Place, format string, args ...any) {
	if w == nil {
		return
	}
	warning := Warning{place, fmt.Sprintf(format, args...)}
	w.mu.Lock()
	defer w.mu.Unlock()
	g := w.groups[kind]
	if g == nil {
		if w.groups == nil {
			w.groups = map[string]*Group{}
		}
		g = &Group{Kind: kind}
		w.groups[kind] = g
	}
	g.Count++
	g.Examples = append(g.Examples, warning)
	if len(g.Examples) == 2*maxExamples {
		g.trim()
	}
}

func (g *Group) trim() {
	slices.SortFunc(g.Examples, func(a, b Warning) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), cmp.Compare(a.Place.Line, b.Place.Line),
			cmp.Compare(a.Place.Column, b.Place.Column), cmp.Compare(a.Message, b.Message))
	})
	g.Examples = g.Examples[:min(len(g.Examples), maxExamples)]
}

// Groups returns the warnings so far, ordered by kind and place.
func (w *Warnings) Groups() []Group {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	groups := make([]Group, 0, len(w.groups))
	for _, g := range w.groups {
		g.trim()
		groups = append(groups, Group{g.Kind, g.Count, slices.Clone(g.Examples)})
	}
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Compare(a.Kind, b.Kind) })
	return groups
}

// Refusal returns the error that --strict makes of the warnings, or nil if
// there are none.
func (w *Warnings) Refusal() error {
	groups := w.Groups()
	if len(groups) == 0 {
		return nil
	}
	first := groups[0].Examples[0]
	return At(first.Place, "%s: %s", groups[0].Kind, first.Message).
		Hint("--strict refuses what would otherwise be a warning; mend the cause, or leave out --strict")
}

// Take returns the Groups, and forgets them.
func (w *Warnings) Take() []Group {
	groups := w.Groups()
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.groups = nil
	}
	return groups
}

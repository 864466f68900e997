package web

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// nodeKind says how a version came about. Each kind has a shape of its own.
type nodeKind string

const (
	startNode   nodeKind = "start"
	fixNode     nodeKind = "fix"
	forkNode    nodeKind = "fork"
	mergeNode   nodeKind = "merge"
	lensNode    nodeKind = "lens"
	noiseNode   nodeKind = "noise"
	releaseNode nodeKind = "release"
)

var nodeKinds = []nodeKind{startNode, fixNode, forkNode, mergeNode, lensNode, noiseNode, releaseNode}

// node is one row of the tree: a version, or a grid of noise.
type node struct {
	*repo.LogEntry
	kind nodeKind
	// grid holds all the versions of a noiseNode, in natural order.
	grid   []*repo.LogEntry
	column int
	// through pass the row, in come from above to the node, and out leave it downwards.
	through, in, out []edge
}

// edge is a line in a column. One that only derived versions hang from is dashed.
type edge struct {
	column int
	dashed bool
}

// isDerived needs no Describe: a derived version's message is its step, and its tag ends in that.
func isDerived(e *repo.LogEntry) bool {
	return e.Lens != "" || slices.ContainsFunc(e.Tags, func(tag string) bool {
		return strings.HasSuffix(tag, "+"+e.Message)
	})
}

func isNoise(e *repo.LogEntry) bool { return isDerived(e) && isNoiseStep(e.Message) }

// noiseSettings cuts noise-l40-i3-s7 into "40" and "i3-s7".
func noiseSettings(e *repo.LogEntry) (level, instance string) {
	level, instance, _ = strings.Cut(strings.TrimPrefix(e.Message, "noise-l"), "-")
	return level, instance
}

// layOut turns a log into rows, each above its parents, and returns the number of columns too.
func layOut(entries []*repo.LogEntry) (nodes []*node, columns int) {
	nodes = fold(entries)
	shown := map[store.ID]bool{}
	for _, n := range nodes {
		shown[n.Commit] = true
	}
	l := lanes{trunk: trunkOf(entries)}
	if len(l.trunk) > 0 {
		l.open = []lane{{}} // the trunk's
	}
	for _, n := range nodes {
		n.kind = kindOf(n, l.trunk[n.Commit])
		l.place(n, slices.DeleteFunc(slices.Clone(n.Parents), func(id store.ID) bool { return !shown[id] }))
		columns = max(columns, len(l.open))
	}
	return nodes, columns
}

// fold makes one node of the noise that has one parent and no children, and
// puts each derived version straight above its parent.
func fold(entries []*repo.LogEntry) []*node {
	present, isParent := map[store.ID]bool{}, map[store.ID]bool{}
	for _, e := range entries {
		present[e.Commit] = true
		for _, parent := range e.Parents {
			isParent[parent] = true
		}
	}
	var spine []*node
	hanging, grids := map[store.ID][]*node{}, map[store.ID]*node{}
	for _, e := range entries {
		n := &node{LogEntry: e}
		if !isDerived(e) || len(e.Parents) != 1 || !present[e.Parents[0]] {
			spine = append(spine, n)
			continue
		}
		parent := e.Parents[0]
		if isNoise(e) && !isParent[e.Commit] {
			if grid := grids[parent]; grid != nil {
				grid.grid = append(grid.grid, e)
				continue
			}
			n.grid, grids[parent] = []*repo.LogEntry{e}, n
		}
		hanging[parent] = append(hanging[parent], n)
	}
	var nodes []*node
	var add func(*node)
	add = func(n *node) {
		slices.SortFunc(n.grid, func(a, b *repo.LogEntry) int { return corpus.CompareIDs(a.Message, b.Message) })
		for _, child := range hanging[n.Commit] {
			add(child)
		}
		nodes = append(nodes, n)
	}
	for _, n := range spine {
		add(n)
	}
	return nodes
}

// trunkOf returns the first parents of the main branch; without one, of what is checked out or else newest.
func trunkOf(entries []*repo.LogEntry) map[store.ID]bool {
	var tip store.ID
	for _, isTip := range []func(*repo.LogEntry) bool{
		func(e *repo.LogEntry) bool { return slices.Contains(e.Branches, store.DefaultBranch) },
		func(e *repo.LogEntry) bool { return e.Head && !isDerived(e) },
		func(e *repo.LogEntry) bool { return !isDerived(e) },
	} {
		if i := slices.IndexFunc(entries, isTip); i >= 0 && tip.IsZero() {
			tip = entries[i].Commit
		}
	}
	trunk := map[store.ID]bool{}
	for _, e := range entries {
		if e.Commit == tip {
			trunk[tip] = true
			if len(e.Parents) > 0 {
				tip = e.Parents[0]
			}
		}
	}
	return trunk
}

func kindOf(n *node, onTrunk bool) nodeKind {
	switch {
	case len(n.grid) > 1:
		return noiseNode
	case isDerived(n.LogEntry):
		return lensNode
	case len(n.Tags) > 0:
		return releaseNode
	case len(n.Parents) > 1:
		return mergeNode
	case len(n.Parents) == 0:
		return startNode
	case !onTrunk:
		return forkNode
	}
	return fixNode
}

// lane is a column of the drawing, with the commit that its line leads down to.
type lane struct {
	to     store.ID
	dashed bool
}

// lanes holds the columns while rows are placed. The first is kept for the trunk.
type lanes struct {
	open  []lane
	trunk map[store.ID]bool
}

func (l *lanes) place(n *node, parents []store.ID) {
	for column, lane := range l.open {
		if lane.to == n.Commit {
			n.in, l.open[column].to = append(n.in, edge{column, lane.dashed}), store.ID{}
		} else if !lane.to.IsZero() {
			n.through = append(n.through, edge{column, lane.dashed})
		}
	}
	switch {
	case l.trunk[n.Commit]:
		n.column = 0
	case len(n.in) > 0:
		n.column = n.in[0].column
	default:
		n.column = l.free()
	}
	dashed := isDerived(n.LogEntry)
	for i, parent := range parents {
		column := slices.IndexFunc(l.open, func(lane lane) bool { return lane.to == parent })
		switch {
		case column >= 0 && (dashed || i > 0): // joins the line that is there
		case i == 0:
			column = n.column
		default:
			column = l.free()
		}
		l.open[column] = lane{parent, dashed && (l.open[column].to != parent || l.open[column].dashed)}
		n.out = append(n.out, edge{column, dashed})
	}
}

// free returns the first column beside the trunk's that holds no line.
func (l *lanes) free() int {
	for column, lane := range l.open {
		if lane.to.IsZero() && (column > 0 || len(l.trunk) == 0) {
			return column
		}
	}
	l.open = append(l.open, lane{})
	return len(l.open) - 1
}

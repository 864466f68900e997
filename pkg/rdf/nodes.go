package rdf

import "slices"

// SortProps puts props into canonical order, in place, and drops repeats.
func SortProps(props []Prop) []Prop {
	if propsSorted(props) {
		return props
	}
	slices.SortFunc(props, compareProps)
	return slices.Compact(props)
}

func propsSorted(props []Prop) bool {
	last := -1
	for i := range props {
		rank := predicateRank(props[i].Predicate)
		if rank < last || rank == last && compareProps(props[i-1], props[i]) >= 0 {
			return false
		}
		last = rank
	}
	return true
}

// Merge joins the nodes that have one subject, in the place of the first, and
// sorts every node's props. It reuses the slice, and may sort props in place.
func Merge(nodes []Node) []Node {
	seen := make(map[Term]int, len(nodes))
	merged := nodes[:0]
	for _, n := range nodes {
		if i, ok := seen[n.Subject]; ok {
			merged[i].Props = append(merged[i].Props, n.Props...)
			continue
		}
		seen[n.Subject] = len(merged)
		n.Props = slices.Clip(n.Props)
		merged = append(merged, n)
	}
	for i := range merged {
		merged[i].Props = SortProps(merged[i].Props)
	}
	return merged
}

// SortNodes orders nodes by subject.
func SortNodes(nodes []Node) {
	slices.SortFunc(nodes, func(a, b Node) int { return a.Subject.Compare(b.Subject) })
}

// Rename returns nodes with each term in names replaced, as a subject and as an object.
func Rename(nodes []Node, names map[Term]Term) []Node {
	renamed := make([]Node, len(nodes))
	for i, n := range nodes {
		if to, ok := names[n.Subject]; ok {
			n.Subject = to
		}
		renamed[i] = n.Repoint(names)
	}
	return renamed
}

// Repoint returns n with each object in names replaced.
func (n Node) Repoint(names map[Term]Term) Node {
	copied := false
	for i, p := range n.Props {
		if to, ok := names[p.Object]; ok {
			if !copied {
				n.Props, copied = slices.Clone(n.Props), true
			}
			n.Props[i].Object = to
		}
	}
	if copied {
		n.Props = SortProps(n.Props)
	}
	return n
}

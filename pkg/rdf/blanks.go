package rdf

import (
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/blake3"
)

// HasBlanks reports whether a blank node occurs in nodes.
func HasBlanks(nodes []Node) bool {
	for i := range nodes {
		if nodes[i].Subject.IsBlank() {
			return true
		}
		for j := range nodes[i].Props {
			if nodes[i].Props[j].Object.IsBlank() {
				return true
			}
		}
	}
	return false
}

// Canonical returns nodes with each blank node labelled by its content and
// surroundings, so that equal graphs get equal labels.
//
// Labels come from colour refinement. Nodes that it cannot tell apart are
// separated one at a time, which is exact whenever they are interchangeable:
// always in trees and rings, but not in some regular graphs of blank nodes only.
func Canonical(nodes []Node) []Node {
	if !HasBlanks(nodes) {
		return nodes
	}
	names, _ := labels(nodes, math.MaxInt)
	return Rename(nodes, names)
}

// spareSteps is a second or two of work, or a list of 1,400 equal items.
const spareSteps = 3_000_000

// CanLabel reports whether Canonical takes time in proportion to the nodes. It does not
// where thousands of blank nodes hang together and look alike.
func CanLabel(nodes []Node) bool {
	ends := 0
	for i := range nodes {
		for j := range nodes[i].Props {
			if nodes[i].Subject.IsBlank() || nodes[i].Props[j].Object.IsBlank() {
				ends += 2
			}
		}
	}
	if 2*int64(ends)*int64(ends) <= spareSteps { // even with two rounds for each node
		return true
	}
	_, done := labels(nodes, spareSteps+16*ends)
	return done
}

// labels gives up when it has looked at more edges than it has steps.
func labels(nodes []Node, steps int) (names map[Term]Term, done bool) {
	edges := map[Term][]edge{}
	for _, n := range nodes {
		for _, p := range n.Props {
			if n.Subject.IsBlank() {
				edges[n.Subject] = append(edges[n.Subject], edge{">" + p.Predicate, p.Object})
			}
			if p.Object.IsBlank() {
				edges[p.Object] = append(edges[p.Object], edge{"<" + p.Predicate, n.Subject})
			}
		}
	}
	names, copies := map[Term]Term{}, map[string]int{}
	for _, start := range slices.SortedFunc(maps.Keys(edges), Term.Compare) {
		if _, done := names[start]; done {
			continue
		}
		colours := colour(component(start, edges), edges, &steps)
		if colours == nil {
			return nil, false
		}
		whole := digest(slices.Collect(maps.Values(colours)))
		copies[whole]++
		for node, c := range colours {
			names[node] = Blank("b" + digest([]string{"1" + whole, "2" + c, "3" + strconv.Itoa(copies[whole])})[:16])
		}
	}
	return names, true
}

// edge is a triple as one of its ends sees it.
type edge struct {
	label string
	other Term
}

// component returns the blank nodes that blank nodes connect with start.
func component(start Term, edges map[Term][]edge) []Term {
	members, seen := []Term{start}, map[Term]bool{start: true}
	for i := 0; i < len(members); i++ {
		for _, e := range edges[members[i]] {
			if e.other.IsBlank() && !seen[e.other] {
				seen[e.other] = true
				members = append(members, e.other)
			}
		}
	}
	return members
}

// colour gives each member a colour of its own, or returns nil when the steps are used up.
func colour(members []Term, edges map[Term][]edge, steps *int) map[Term]string {
	colours, classes := map[Term]string{}, 0
	for {
		next, count := make(map[Term]string, len(members)), map[string]int{}
		for _, m := range members {
			*steps -= len(edges[m])
			if *steps < 0 {
				return nil
			}
			parts := []string{"=" + colours[m]}
			for _, e := range edges[m] {
				if e.other.IsBlank() {
					parts = append(parts, e.label+" _"+colours[e.other])
				} else {
					parts = append(parts, e.label+" "+e.other.String())
				}
			}
			next[m] = digest(parts)
			count[next[m]]++
		}
		colours = next
		if len(count) == len(members) {
			return colours
		}
		if len(count) == classes {
			maps.DeleteFunc(count, func(_ string, n int) bool { return n == 1 })
			tied := slices.Min(slices.Collect(maps.Keys(count)))
			colours[members[slices.IndexFunc(members, func(m Term) bool { return colours[m] == tied })]] += "!"
			classes++
		} else {
			classes = len(count)
		}
	}
}

// digest hashes a multiset of strings.
func digest(parts []string) string {
	slices.Sort(parts)
	sum := blake3.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:16])
}

// Package align says what corresponds to what in two corpora: which document is which, which
// words are which, and which annotation is which. Diff, merge, import, score, agree and lint
// all ask here, so that they cannot disagree.
package align

import "sort"

// none is the partner of an item that has none.
const none = -1

// Symbols stand for words, sentences or documents: equal things have equal symbols. A negative
// symbol, such as that of a comma, may be matched, but is too common to anchor a match.
type symbol = int32

// matcher pairs equal symbols of two lists, keeping their order.
type matcher struct {
	a, b []symbol
	// partner holds, for each index of a, one of b or none.
	partner []int
}

// matchInOrder anchors on the rarest symbols that both lists have, and then does the same
// between each two anchors. That is patience diff, whose cost is near linear.
func matchInOrder(a, b []symbol) []int {
	m := matcher{a, b, make([]int, len(a))}
	for i := range m.partner {
		m.partner[i] = none
	}
	m.match(0, len(a), 0, len(b), 0)
	return m.partner
}

const (
	// maxDepth bounds how often a symbol is looked at.
	maxDepth = 24
	// maxTable is the size of the largest table of common subsequences that is filled in.
	maxTable = 1 << 14
)

func (m *matcher) match(i, iEnd, j, jEnd, depth int) {
	for ; i < iEnd && j < jEnd && m.a[i] == m.b[j]; i, j = i+1, j+1 {
		m.partner[i] = j
	}
	for ; i < iEnd && j < jEnd && m.a[iEnd-1] == m.b[jEnd-1]; iEnd, jEnd = iEnd-1, jEnd-1 {
		m.partner[iEnd-1] = jEnd - 1
	}
	if i == iEnd || j == jEnd || depth == maxDepth {
		return
	}
	anchors, unique := rarest(m.a[i:iEnd], m.b[j:jEnd])
	if !unique && (iEnd-i)*(jEnd-j) <= maxTable {
		for _, p := range commonSubsequence(iEnd-i, jEnd-j, func(x, y int) bool { return m.a[i+x] == m.b[j+y] }) {
			m.partner[i+p.a] = j + p.b
		}
		return
	}
	if len(anchors) == 0 {
		return
	}
	nextA, nextB := i, j
	for _, p := range increasing(anchors) {
		m.match(nextA, i+p.a, nextB, j+p.b, depth+1)
		m.partner[i+p.a] = j + p.b
		nextA, nextB = i+p.a+1, j+p.b+1
	}
	m.match(nextA, iEnd, nextB, jEnd, depth+1)
}

// link is an index of each of two lists.
type link struct{ a, b int }

// rarest links the occurrences of the symbols that are rarest in both lists, in the order of a.
// A symbol that is as frequent in one as in the other comes before one that is not.
func rarest(a, b []symbol) (anchors []link, unique bool) {
	type count struct{ a, b, next int }
	counts := make(map[symbol]count, len(a)/2)
	for _, s := range a {
		if s >= 0 {
			counts[s] = count{a: counts[s].a + 1}
		}
	}
	following := make([]int, len(b)) // the next index of b with the same symbol
	for j := len(b) - 1; j >= 0; j-- {
		if c, inA := counts[b[j]]; inA {
			following[j] = c.next
			counts[b[j]] = count{c.a, c.b + 1, j}
		}
	}
	rank := func(c count) int {
		if c.a == c.b {
			return c.a
		}
		return len(a) + c.a + c.b
	}
	best := 0
	for _, c := range counts {
		if c.b > 0 && (best == 0 || rank(c) < best) {
			best = rank(c)
		}
	}
	used := map[symbol]int{}
	for i, s := range a {
		c := counts[s]
		if c.b == 0 || rank(c) != best || used[s] == c.b {
			continue
		}
		anchors = append(anchors, link{i, c.next})
		if best > 1 {
			used[s]++
			counts[s] = count{c.a, c.b, following[c.next]}
		}
	}
	return anchors, best == 1
}

// increasing returns the longest run of links, which are in the order of a, that is in the order of b too.
func increasing(links []link) []link {
	var tails []int
	previous := make([]int, len(links))
	for i, l := range links {
		n := sort.Search(len(tails), func(k int) bool { return links[tails[k]].b >= l.b })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	run := make([]link, len(tails))
	for n, i := len(run)-1, tails[len(tails)-1]; n >= 0; n, i = n-1, previous[i] {
		run[n] = links[i]
	}
	return run
}

// commonSubsequence links as many items of two short lists as it can, in order.
func commonSubsequence(n, m int, same func(i, j int) bool) []link {
	width := m + 1
	longest := make([]int32, (n+1)*width)
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1])
			if same(i, j) {
				longest[i*width+j] = longest[(i+1)*width+j+1] + 1
			}
		}
	}
	var links []link
	for i, j := 0, 0; i < n && j < m; {
		switch {
		case same(i, j):
			links = append(links, link{i, j})
			i, j = i+1, j+1
		case longest[(i+1)*width+j] >= longest[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	return links
}

// symbols gives each distinct value a symbol, from 1 up.
type symbols[T comparable] map[T]symbol

func (s symbols[T]) of(value T) symbol {
	known, ok := s[value]
	if !ok {
		known = symbol(len(s) + 1)
		s[value] = known
	}
	return known
}

package lens

import (
	"slices"
	"sort"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// tokenCache remembers the tokens of the last few documents, since a grid runs
// all its variants on one document before it takes the next.
type tokenCache struct {
	mu     sync.Mutex
	tokens map[*corpus.Document][]corpus.Span
}

const maxCachedDocuments = 64

func (c *tokenCache) of(d *corpus.Document, mode text.Tokenization) []corpus.Span {
	c.mu.Lock()
	tokens, ok := c.tokens[d]
	c.mu.Unlock()
	if ok {
		return tokens
	}
	tokens = d.Tokens(mode)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokens == nil || len(c.tokens) == maxCachedDocuments {
		c.tokens = map[*corpus.Document][]corpus.Span{}
	}
	c.tokens[d] = tokens
	return tokens
}

// disturb moves the picked mentions' edges, and merges those that come to overlap.
func disturb(d *corpus.Document, picks []pick, tokens []corpus.Span,
	move func(corpus.Span, pick, []corpus.Span) corpus.Span, report *Report) *corpus.Document {
	var movable []int
	spans, changed := make([]corpus.Span, len(d.Mentions)), false
	for i, m := range d.Mentions {
		spans[i] = m.Span
		if d.KindOf(m) == corpus.NonEntity {
			continue
		}
		movable = append(movable, i)
		if picks[i] != (pick{}) {
			spans[i] = move(m.Span, picks[i], tokens)
			changed = changed || spans[i] != m.Span
			report.Note(Picked, d, m, "")
			if spans[i] == m.Span {
				report.Note(unmoved, d, m, "")
			}
		}
	}
	report.Count(Eligible, len(movable))
	if !changed {
		return d
	}
	result := d.Clone()
	for _, g := range mergeGroups(d, movable, spans) {
		kept := g.members[max(0, slices.IndexFunc(g.members, func(i int) bool {
			return d.KindOf(d.Mentions[i]) == corpus.Linked
		}))]
		result.Mentions[kept].Span = g.Span
		for _, i := range g.members {
			if i != kept {
				result.Mentions[i].Annotations = nil
				report.Note(Merged, d, d.Mentions[i], "")
			}
		}
	}
	result.Settle()
	return result
}

func grown(s corpus.Span, p pick, tokens []corpus.Span) corpus.Span {
	if i := sort.Search(len(tokens), func(i int) bool { return tokens[i].Begin >= s.Begin }); p.left > 0 && i > 0 {
		s.Begin = tokens[max(0, i-p.left)].Begin
	}
	if i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > s.End }); p.right > 0 && i < len(tokens) {
		s.End = tokens[min(len(tokens), i+p.right)-1].End
	}
	return s
}

// shrunk takes tokens off the left and then off the right, as long as one is left.
func shrunk(s corpus.Span, p pick, tokens []corpus.Span) corpus.Span {
	first := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > s.Begin })
	last := sort.Search(len(tokens), func(i int) bool { return tokens[i].Begin >= s.End }) - 1
	if p.left > 0 && first < last {
		first = min(first+p.left, last)
		s.Begin = tokens[first].Begin
	}
	if p.right > 0 && first < last {
		s.End = tokens[max(last-p.right, first)].End
	}
	return s
}

// group is mentions that become one, in the order that they had, with the span that covers them.
type group struct {
	corpus.Span
	members []int
}

// mergeGroups joins mentions that overlap now and did not before, and then groups whose spans are equal.
func mergeGroups(d *corpus.Document, mentions []int, spans []corpus.Span) []group {
	leader := make([]int, len(spans))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	byBegin := slices.Clone(mentions)
	slices.SortStableFunc(byBegin, func(a, b int) int { return spans[a].Compare(spans[b]) })
	for n, a := range byBegin {
		for _, b := range byBegin[n+1:] {
			if spans[b].Begin >= spans[a].End {
				break
			}
			if spans[a] == spans[b] || spans[a].Overlaps(spans[b]) && !d.Mentions[a].Overlaps(d.Mentions[b].Span) {
				x, y := find(a), find(b)
				leader[max(x, y)] = min(x, y)
			}
		}
	}
	groups := make([]group, len(spans))
	for n, i := range mentions {
		if g := &groups[find(i)]; g.members == nil {
			*g = group{spans[i], mentions[n : n+1 : n+1]}
		} else {
			*g = group{corpus.Span{Begin: min(g.Begin, spans[i].Begin), End: max(g.End, spans[i].End)},
				append(g.members, i)}
		}
	}
	groups = slices.DeleteFunc(groups, func(g group) bool { return g.members == nil })
	slices.SortStableFunc(groups, func(a, b group) int { return a.Compare(b.Span) })
	distinct := groups[:0]
	for _, g := range groups {
		if last := len(distinct) - 1; last >= 0 && distinct[last].Span == g.Span {
			distinct[last].members = slices.Sorted(slices.Values(slices.Concat(distinct[last].members, g.members)))
		} else {
			distinct = append(distinct, g)
		}
	}
	return distinct
}

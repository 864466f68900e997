package score

import (
	"slices"
	"sort"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// nilEntity stands among a label's entities for any NIL.
var nilEntity = corpus.Entity{KB: "NIL"}

// label is an annotation, or all those of one span, as scoring needs it.
type label struct {
	corpus.Span
	kind corpus.Kind
	// entities are equal for all spellings, and links are the spellings.
	entities     []corpus.Entity
	links, types []string
	// stated is the entity as an ELEVANT benchmark has it, and rank that of a candidate which was not chosen.
	stated string
	rank   int
	// note is what an ELEVANT benchmark says of an alternative.
	note string
	// optional is set where a miss costs nothing.
	optional bool
	// alternative is set for a label that has a parent or children, which id and parentID tie it to.
	alternative  bool
	id, parentID int
	parent       *label
	children     []*label
	// index is the label's place in its list.
	index int
}

// page is one document, as the gold and one system have it.
type page struct {
	// goldDoc or systemDoc is nil where that side lacks the document.
	goldDoc, systemDoc *corpus.Document
	// gold and system hold one label for each annotation, in span order.
	gold, system []label
	// candidates are the system's further guesses, and converted is the unit that its offsets proved to count.
	candidates []label
	converted  text.Unit
	// scored is the part of the text that the gold annotates, if it says so.
	scored    corpus.Span
	hasScored bool

	goldMentions, systemMentions []label
	byPlace                      []place
	room                         [2]room
}

func newPage(gold, system *corpus.Document) *page { return new(page).reuse(gold, system) }

// reuse makes p the page of other documents, in the memory of the last.
func (p *page) reuse(gold, system *corpus.Document) *page {
	*p = page{goldDoc: gold, systemDoc: system, byPlace: p.byPlace[:0], room: p.room}
	p.gold, p.system = p.room[0].labelsOf(gold), p.room[1].labelsOf(system)
	readTitles(p.system, p.gold)
	readTitles(p.gold, p.system)
	if gold != nil {
		p.scored, p.hasScored = gold.EvaluationSpan()
	}
	return p
}

// text returns the gold's text, or if it has none the system's.
func (p *page) text() text.Text {
	if p.systemDoc != nil && (p.goldDoc == nil || p.goldDoc.NoText) {
		return p.systemDoc.Text
	}
	if p.goldDoc == nil {
		return text.Text{}
	}
	return p.goldDoc.Text
}

// setCandidatesAside leaves among the system's labels only those that it chose.
func (p *page) setCandidatesAside() {
	for _, l := range p.system {
		if l.rank > 0 {
			p.candidates = append(p.candidates, l)
		}
	}
	p.system = slices.DeleteFunc(p.system, func(l label) bool { return l.rank > 0 })
}

// withCandidates returns the page on which the system has chosen its first k candidates.
func (p *page) withCandidates(k int) *page {
	system := slices.DeleteFunc(slices.Concat(p.system, p.candidates), func(l label) bool { return l.rank > k })
	slices.SortStableFunc(system, func(a, b label) int { return a.Compare(b.Span) })
	return &page{goldDoc: p.goldDoc, systemDoc: p.systemDoc, gold: p.gold, system: system, scored: p.scored,
		hasScored: p.hasScored}
}

// room is the memory of one side's labels.
type room struct {
	labels   []label
	entities []corpus.Entity
	links    []string
	set      entitySet
}

func (p *page) isScored(s corpus.Span) bool { return !p.hasScored || p.scored.Contains(s) }

func (r *room) labelsOf(d *corpus.Document) []label {
	if d == nil {
		return nil
	}
	labels, entities, links := r.labels[:0], r.entities[:0], r.links[:0]
	i := -1
	for stated := range d.Labels() {
		i++
		a, known := &stated.Annotation, len(links)
		links = d.AppendLinks(links, *a)
		l := label{Span: stated.Span, links: slices.Clip(links[known:]), types: d.Types(*a), id: i,
			parentID: stated.Parent, alternative: stated.Parent >= 0 || len(stated.Children) > 0, stated: stated.Entity}
		if l.alternative {
			l.note = a.Note(corpus.LabelNote)
		}
		if rank := a.Note(RankNote); rank != "" {
			l.rank, _ = strconv.Atoi(rank) // a reader wrote it
		}
		if len(l.links) == 0 {
			l.kind = d.Kind(*a)
		}
		first := len(entities)
		switch l.kind {
		case corpus.NonEntity:
			continue
		case corpus.NIL:
			entities = append(entities, nilEntity)
		case corpus.Unlinked:
			l.optional = stated.Entity == datetime || stated.Entity == quantity
		}
		for _, link := range l.links {
			entities = append(entities, entityOf(link))
		}
		if !slices.IsSorted(l.types) {
			l.types = slices.Sorted(slices.Values(l.types))
		}
		l.entities, l.optional = slices.Clip(entities[first:]), l.optional || stated.Optional || stated.Descriptive
		labels = append(labels, l)
	}
	r.labels, r.entities, r.links = labels, entities, links
	return labels
}

// mentions returns one label for each span of either side. In the gold, an
// annotation that has a parent or children stays apart, and is tied to them.
func (p *page) mentions() (gold, system []label) {
	if p.goldMentions == nil {
		p.goldMentions = joined(p.gold, func(l *label) bool { return l.alternative })
		p.systemMentions = joined(p.system, func(*label) bool { return false })
		tie(p.goldMentions)
	}
	return p.goldMentions, p.systemMentions
}

func joined(labels []label, apart func(*label) bool) []label {
	mentions, open := make([]label, 0, len(labels)), -1
	for _, l := range labels {
		l.index = len(mentions)
		if apart(&l) {
			mentions = append(mentions, l)
		} else if open < 0 || mentions[open].Span != l.Span {
			open, mentions = l.index, append(mentions, l)
		} else {
			m := &mentions[open]
			m.kind, m.optional = min(m.kind, l.kind), m.optional && l.optional
			m.entities, m.links, m.types = slices.Concat(m.entities, l.entities), union(m.links, l.links),
				union(m.types, l.types)
		}
	}
	return mentions
}

// tie gives each alternative its parent. One whose parent is gone stands alone.
func tie(labels []label) {
	byID := map[int]*label{}
	for i := range labels {
		if labels[i].alternative {
			byID[labels[i].id] = &labels[i]
		}
	}
	for i := range labels {
		if l, parent := &labels[i], byID[labels[i].parentID]; parent != nil {
			l.parent, parent.children = parent, append(parent.children, l)
		}
	}
}

func (l *label) depth() int {
	n := 0
	for ; l.parent != nil; l = l.parent {
		n++
	}
	return n
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func share(a, b []corpus.Entity) bool {
	return slices.ContainsFunc(a, func(e corpus.Entity) bool { return slices.Contains(b, e) })
}

// at returns the labels with a span, from a list in span order.
func at(labels []label, s corpus.Span) []label {
	i := sort.Search(len(labels), func(i int) bool { return labels[i].Compare(s) >= 0 })
	j := i
	for j < len(labels) && labels[j].Span == s {
		j++
	}
	return labels[i:j]
}

// neighbours finds the labels that touch a span, without a pass over all of them.
type neighbours struct {
	labels []label
	// reach holds the furthest end up to each label.
	reach []int
}

func neighboursOf(labels []label) neighbours {
	n, furthest := neighbours{labels, make([]int, len(labels))}, 0
	for i, l := range labels {
		furthest = max(furthest, l.End)
		n.reach[i] = furthest
	}
	return n
}

// of returns the labels that overlap s, or have exactly that span, in span order.
func (n neighbours) of(s corpus.Span) []*label {
	var found []*label
	i, _ := slices.BinarySearch(n.reach, min(s.Begin, s.End))
	for ; i < len(n.labels) && n.labels[i].Begin <= max(s.Begin, s.End); i++ {
		if l := &n.labels[i]; l.Span == s || l.Overlaps(s) {
			found = append(found, l)
		}
	}
	return found
}

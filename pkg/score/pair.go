package score

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/text"
)

// pairing says which of a system's documents belongs to each of the gold's.
type pairing struct {
	// of is in the gold's order, with nil where the system has no such document.
	of []*corpus.Entry
	// extra are the system's documents that the gold lacks.
	extra []corpus.Entry
	// extraCount is set for a gold without text. Such a list of mentions omits the
	// documents that have none, so what a system finds in others is wrong.
	extraCount bool
}

// pairUp pairs documents by text where both sides have it, since tools number documents as they like, and else by id.
func pairUp(ctx context.Context, gold, system *corpus.Corpus) (*pairing, error) {
	goldText, err := hasText(gold)
	if err != nil {
		return nil, err
	}
	systemText, err := hasText(system)
	if err != nil {
		return nil, err
	}
	p := &pairing{of: make([]*corpus.Entry, len(gold.Entries)), extra: system.Entries, extraCount: !goldText}
	if goldText && systemText {
		if err := p.pairBy(ctx, gold, nameByText); err != nil {
			return nil, err
		}
	}
	return p, p.pairBy(ctx, gold, func(e corpus.Entry) (corpus.Name, error) { return e.Name, nil })
}

func hasText(c *corpus.Corpus) (bool, error) {
	if len(c.Entries) == 0 {
		return false, nil
	}
	d, err := c.Entries[0].Load()
	return err == nil && !d.NoText, err
}

// nameByText makes the text a document's id. Its own id only tells equal texts apart.
func nameByText(e corpus.Entry) (corpus.Name, error) {
	d, err := e.Load()
	if err != nil || d.NoText {
		return e.Name, err
	}
	content := withoutSpace(d.Text)
	return corpus.Name{Split: e.ID, ID: corpus.ShortHash(content) + corpus.ShortHash(" "+content)}, nil
}

func withoutSpace(t text.Text) string {
	return strings.Join(strings.FieldsFunc(t.String(), text.IsSpace), "")
}

// pairBy pairs the documents that are still alone by their whole names, and then by their ids.
func (p *pairing) pairBy(ctx context.Context, gold *corpus.Corpus, nameOf func(corpus.Entry) (corpus.Name, error)) error {
	var open []int
	var lone []corpus.Entry
	for i, e := range p.of {
		if e == nil {
			open, lone = append(open, i), append(lone, gold.Entries[i])
		}
	}
	var names []corpus.Name
	err := corpus.Map(ctx, slices.Concat(lone, p.extra), nameOf, func(name corpus.Name) error {
		names = append(names, name)
		return nil
	})
	if err != nil {
		return err
	}
	taken := make([]bool, len(p.extra))
	for _, key := range []func(corpus.Name) corpus.Name{
		func(n corpus.Name) corpus.Name { return n },
		func(n corpus.Name) corpus.Name { return corpus.Name{ID: n.ID} },
	} {
		waiting := map[corpus.Name][]int{}
		for j, name := range names[len(open):] {
			if !taken[j] {
				waiting[key(name)] = append(waiting[key(name)], j)
			}
		}
		for n := range open {
			if n = len(open) - 1 - n; p.of[open[n]] == nil && len(waiting[key(names[n])]) > 0 { // the test split, which is last, has first pick
				queue := waiting[key(names[n])]
				j := queue[len(queue)-1]
				p.of[open[n]], taken[j], waiting[key(names[n])] = &p.extra[j], true, queue[:len(queue)-1]
			}
		}
	}
	var rest []corpus.Entry
	for j, e := range p.extra {
		if !taken[j] {
			rest = append(rest, e)
		}
	}
	p.extra = rest
	return nil
}

func load(e *corpus.Entry) (*corpus.Document, error) {
	if e == nil {
		return nil, nil
	}
	return e.Load()
}

// How a system's text stands to the gold's.
type likeness int

const (
	sameText likeness = iota
	otherSpacing
	edited
	otherText
)

// align carries the system's spans over to the gold's text, if the two differ only a little.
func (p *page) align() likeness {
	gold, system := p.goldDoc, p.systemDoc
	if gold == nil || system == nil || gold.NoText || system.NoText || gold.Text.String() == system.Text.String() {
		return sameText
	}
	like, carry := otherSpacing, respace(system.Text, gold.Text)
	if withoutSpace(gold.Text) != withoutSpace(system.Text) {
		edits, changed := diff.Texts(system.Text.String(), gold.Text.String()), 0
		for _, e := range edits {
			changed += e.Len()
		}
		if changed > system.Text.Len()/2 {
			return otherText
		}
		like, carry = edited, func(s corpus.Span) corpus.Span { return corpus.Shift(s, edits) }
	}
	for i := range p.system {
		p.system[i].Span = carry(p.system[i].Span)
	}
	slices.SortStableFunc(p.system, func(a, b label) int { return a.Compare(b.Span) })
	return like
}

// respace maps spans between two texts that differ in white space alone.
func respace(from, to text.Text) func(corpus.Span) corpus.Span {
	letters := func(t text.Text) (offsets []int) {
		for i, r := range []rune(t.String()) {
			if !text.IsSpace(r) {
				offsets = append(offsets, i)
			}
		}
		return offsets
	}
	before, after := letters(from), letters(to)
	return func(s corpus.Span) corpus.Span {
		first, _ := slices.BinarySearch(before, s.Begin)
		end, _ := slices.BinarySearch(before, s.End)
		if first >= end {
			return s
		}
		return corpus.Span{Begin: after[first], End: after[end-1] + 1}
	}
}

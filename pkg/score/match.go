package score

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// matching pairs the mentions of one document, one to one.
type matching struct {
	Measure
	gold, system []label
	// options holds, for each gold mention, the system's that it may pair with, the closest first.
	options [][]*label
	// systemOf and goldOf hold the pairs, by index.
	systemOf, goldOf []*label
	visited          []int
	round            int
	// idle marks the gold alternatives that the system did not choose.
	idle []bool
}

// counts reports whether a mention of either side is among those that m is about.
func (m Measure) counts(l *label) bool {
	return l.kind == corpus.Linked || l.kind == corpus.NIL && m.NIL || l.kind == corpus.Unlinked && !m.links
}

func (m Measure) requires(gold *label) bool { return !gold.optional && m.counts(gold) }

// accepts reports whether two mentions may pair up.
func (m Measure) accepts(gold, system *label) bool {
	exact := gold.Span == system.Span
	switch {
	case !exact && !m.fits(gold.Span, system.Span):
		return false
	case gold.optional && gold.kind == corpus.Unlinked: // a date or quantity, which any entity may stand for
		return exact || !m.links && m.counts(system)
	case !m.counts(gold):
		return exact && system.kind != corpus.Linked
	}
	return m.counts(system) && (!m.links || slices.ContainsFunc(gold.entities, func(entity corpus.Entity) bool {
		return (m.NIL || entity != nilEntity) && slices.Contains(system.entities, entity)
	}))
}

// match finds a largest pairing. A gold mention that has been paired stays so,
// which lets those that are required go before alternatives and optional ones.
func (m Measure) match(p *page) *matching {
	gold, system := p.mentions()
	x := &matching{
		Measure: m, gold: gold, system: system, options: make([][]*label, len(gold)), idle: make([]bool, len(gold)),
		systemOf: make([]*label, len(gold)), goldOf: make([]*label, len(system)), visited: make([]int, len(system)),
	}
	near, order := neighboursOf(system), make([]*label, len(gold))
	for i := range gold {
		g := &gold[i]
		order[i], x.options[i] = g, slices.DeleteFunc(near.of(g.Span), func(s *label) bool { return !m.accepts(g, s) })
		slices.SortStableFunc(x.options[i], func(a, b *label) int {
			return distance(g.Span, a.Span) - distance(g.Span, b.Span)
		})
	}
	rank := func(g *label) int {
		if m.requires(g) {
			return g.depth()
		}
		return len(gold) + g.depth()
	}
	inexact := func(g *label) int { return 1 - min(len(at(system, g.Span)), 1) }
	slices.SortStableFunc(order, func(a, b *label) int { return cmp.Or(rank(a)-rank(b), inexact(a)-inexact(b)) })
	for _, g := range order {
		x.round++
		x.augment(g)
	}
	return x
}

func distance(a, b corpus.Span) int {
	return max(a.Begin-b.Begin, b.Begin-a.Begin) + max(a.End-b.End, b.End-a.End)
}

// augment finds a partner for g, if need be by giving others another one.
func (x *matching) augment(g *label) bool {
	for _, mustBeFree := range []bool{true, false} {
		for _, s := range x.options[g.index] {
			rival := x.goldOf[s.index]
			if x.visited[s.index] == x.round || mustBeFree && rival != nil {
				continue
			}
			x.visited[s.index] = x.round
			if rival == nil || x.augment(rival) {
				x.systemOf[g.index], x.goldOf[s.index] = s, g
				return true
			}
		}
	}
	return false
}

// judgeMentions counts as ELEVANT does: a mention with alternatives counts once,
// and is right if it or all the alternatives below it are.
func (m Measure) judgeMentions(p *page, verdicts []verdict) []verdict {
	x := m.match(p)
	for i := range x.gold {
		if g := &x.gold[i]; g.parent == nil {
			if hit, missed := x.resolve(g); missed {
				verdicts = append(verdicts, verdict{falseNegative, g, nil})
			} else if hit != nil && !slices.ContainsFunc(g.children, x.spoils) {
				verdicts = append(verdicts, verdict{truePositive, g, hit})
			}
		}
	}
	for i := range x.system {
		if s := &x.system[i]; x.goldOf[i] == nil && m.counts(s) && p.isScored(s.Span) && !x.onlyIdleAt(s.Span) {
			verdicts = append(verdicts, verdict{falsePositive, nil, s})
		}
	}
	return verdicts
}

// resolve chooses between g and the alternatives below it. It returns a system's
// mention that earns credit there, if any does, and whether something was missed.
func (x *matching) resolve(g *label) (hit *label, missed bool) {
	partner := x.systemOf[g.index]
	if partner != nil || !slices.ContainsFunc(g.children, x.touched) {
		x.setIdle(g.children)
		switch {
		case partner == nil:
			untouched := g.optional && x.counts(g) && len(at(x.system, g.Span)) == 0
			return nil, x.requires(g) || untouched && slices.ContainsFunc(g.children, x.holdsRequired)
		case x.requires(g):
			return partner, false
		}
		return nil, false
	}
	x.idle[g.index] = true
	for _, child := range g.children {
		childHit, childMissed := x.resolve(child)
		hit, missed = cmp.Or(hit, childHit), missed || childMissed
	}
	return hit, missed
}

// touched reports whether the system has anything for the alternative g, or for one
// below it. A wrong answer on a span that g shares with its parent is the parent's.
func (x *matching) touched(g *label) bool {
	return x.systemOf[g.index] != nil || g.Span != g.parent.Span && len(at(x.system, g.Span)) > 0 ||
		slices.ContainsFunc(g.children, x.touched)
}

// spoils reports whether the system is wrong on a chosen alternative that it could have left alone, such as a NIL.
func (x *matching) spoils(g *label) bool {
	if x.idle[g.index] {
		return slices.ContainsFunc(g.children, x.spoils)
	}
	return x.systemOf[g.index] == nil && slices.ContainsFunc(at(x.system, g.Span), func(s label) bool {
		return x.goldOf[s.index] == nil && x.counts(&s)
	})
}

func (x *matching) holdsRequired(g *label) bool {
	return !g.optional || slices.ContainsFunc(g.children, x.holdsRequired)
}

func (x *matching) setIdle(labels []*label) {
	for _, l := range labels {
		x.idle[l.index] = true
		x.setIdle(l.children)
	}
}

func (x *matching) onlyIdleAt(s corpus.Span) bool {
	here := at(x.gold, s)
	return len(here) > 0 && !slices.ContainsFunc(here, func(g label) bool { return !x.idle[g.index] })
}

// judgeBoundaries follows section 3.3 of Andrade et al. A gold mention is missing
// only if no part of it was detected, and a system's is invalid only if it overlaps
// no gold mention, so that one wide span can exceed two mentions.
func (m Measure) judgeBoundaries(p *page, verdicts []verdict) []verdict {
	strict := m.judgeMentions(p, nil)
	var spare []label
	for _, v := range strict {
		if v.outcome == falsePositive {
			spare = append(spare, *v.system)
		}
	}
	gold, _ := p.mentions()
	nearGold, nearSpare := neighboursOf(gold), neighboursOf(spare)
	for _, v := range strict {
		switch v.outcome {
		case falsePositive:
			if slices.ContainsFunc(nearGold.of(v.system.Span), m.counts) {
				continue
			}
		case falseNegative:
			if found := nearSpare.of(v.gold.Span); len(found) > 0 {
				v.outcome, v.system = truePositive, slices.MinFunc(found, func(a, b *label) int {
					return cmp.Or(cmp.Compare(boundaryOf(v.gold, a), boundaryOf(v.gold, b)),
						distance(v.gold.Span, a.Span)-distance(v.gold.Span, b.Span))
				})
			}
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// The match types, in the order of the paper's Table 9.
const (
	exact = iota
	exceeding
	partial
	invalid
	missing
)

var boundaryNames = [...]string{"exact", "exceeding", "partial", "invalid", "missing"}

func boundaryOf(gold, system *label) int {
	switch {
	case gold == nil:
		return invalid
	case system == nil:
		return missing
	case gold.find(system.Span) != nil:
		return exact
	case system.Contains(gold.Span):
		return exceeding
	}
	return partial
}

// find returns l, or an alternative below it, if that has a span.
func (l *label) find(s corpus.Span) *label {
	if l.Span == s {
		return l
	}
	for _, child := range l.children {
		if found := child.find(s); found != nil {
			return found
		}
	}
	return nil
}

// means reports whether l, or an alternative below it, is one of these entities.
func (l *label) means(entities []corpus.Entity) bool {
	return l.kind == corpus.Linked && share(l.entities, entities) ||
		slices.ContainsFunc(l.children, func(child *label) bool { return child.means(entities) })
}

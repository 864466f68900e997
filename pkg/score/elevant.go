package score

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// The types that ELEVANT gives to labels which are values, and no entities.
const (
	datetime = "DATETIME"
	quantity = "QUANTITY"
)

// valueType returns datetime or quantity for such a label, and else "".
func (l *label) valueType() string {
	for _, name := range []string{quantity, datetime} {
		if l.stated == name || slices.Contains(l.types, name) {
			return name
		}
	}
	return ""
}

func (l *label) isSpared() bool { return l.optional || l.valueType() != "" }

func (l *label) hasUnspared() bool {
	return slices.ContainsFunc(l.children, func(child *label) bool { return !child.isSpared() || child.hasUnspared() })
}

// widened takes a span out to ELEVANT's word boundaries, which never take in the text's last character.
func widened(t text.Text, s corpus.Span) corpus.Span {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(`'"_`, r) }
	for s.Begin > 0 && inWord(t.At(s.Begin-1)) {
		s.Begin--
	}
	for s.End < t.Len()-1 && inWord(t.At(s.End)) {
		s.End++
	}
	if words := t.Slice(s); strings.Count(words, `"`) == 1 {
		if strings.HasPrefix(words, `"`) {
			s.Begin++
		} else if strings.HasSuffix(words, `"`) {
			s.End--
		}
	}
	return s
}

// elevantPage is one document as ELEVANT's evaluation sees it.
type elevantPage struct {
	Measure
	text text.Text
	// predicted holds each prediction under its span, and under its widened span.
	predicted map[corpus.Span]*label
}

// judgeAsElevant follows ELEVANT's mode IGNORED, or with NIL counted its mode REQUIRED.
// Unlike in the other measures, one prediction may answer several labels.
func (m Measure) judgeAsElevant(p *page, verdicts []verdict) []verdict {
	e := elevantPage{m, p.text(), map[corpus.Span]*label{}}
	_, system := p.mentions()
	for i := range system {
		e.predicted[system[i].Span] = &system[i]
	}
	for i := range system {
		e.predicted[widened(e.text, system[i].Span)] = &system[i]
	}
	gold, labelled := joined(p.gold, func(*label) bool { return true }), map[corpus.Span]bool{}
	tie(gold)
	adoptListedChildren(gold)
	for i := range gold {
		g := &gold[i]
		labelled[g.Span], labelled[widened(e.text, g.Span)] = true, true
		if g.parent == nil {
			verdicts = e.judgeRoot(g, verdicts)
		}
	}
	for i := range system {
		s := &system[i]
		if !labelled[s.Span] && !labelled[widened(e.text, s.Span)] && p.isScored(s.Span) &&
			(m.NIL || s.kind == corpus.Linked) {
			verdicts = append(verdicts, verdict{falsePositive, nil, s})
		}
	}
	return verdicts
}

// adoptListedChildren also gives a label the children that it lists although they name another
// parent. Wiki-Fair has such labels, and ELEVANT goes by the lists.
func adoptListedChildren(gold []label) {
	byID, listed := map[int]*label{}, make([][]int, len(gold))
	for i := range gold {
		var stated struct {
			ID       int
			Children []int
		}
		if json.Unmarshal([]byte(gold[i].note), &stated) == nil {
			byID[stated.ID], listed[i] = &gold[i], stated.Children
		}
	}
	for i, ids := range listed {
		for _, id := range ids {
			if g, child := &gold[i], byID[id]; child != nil && child.parent != g && child.depth() > g.depth() {
				g.children = append(g.children, child)
			}
		}
	}
}

// judgeRoot counts a label with its alternatives as one hit or miss at most, and each wrong link among them.
func (e elevantPage) judgeRoot(root *label, verdicts []verdict) []verdict {
	chosen := e.chosenBelow(root)
	if e.isAnswered(root) || len(chosen) == 0 {
		chosen = []*label{root}
	}
	var hit *label
	missed, spoilt := false, false
	slices.SortFunc(chosen, func(a, b *label) int { return a.index - b.index })
	for _, g := range slices.Compact(chosen) {
		right, wrong, lacking := e.outcomes(g)
		if right {
			hit = e.answerTo(g)
		}
		if wrong {
			verdicts = append(verdicts, verdict{falsePositive, nil, e.answerTo(g)})
		}
		missed, spoilt = missed || lacking, spoilt || wrong
	}
	switch {
	case missed:
		return append(verdicts, verdict{falseNegative, root, nil})
	case hit != nil && !spoilt:
		return append(verdicts, verdict{truePositive, root, hit})
	}
	return verdicts
}

func (e elevantPage) answerTo(g *label) *label {
	if s := e.predicted[g.Span]; s != nil {
		return s
	}
	return e.predicted[widened(e.text, g.Span)]
}

// isAnswered reports whether the system has g's entity at g, or no entity where g has none.
func (e elevantPage) isAnswered(g *label) bool {
	s := e.answerTo(g)
	return s != nil && (share(g.entities, s.entities) || g.kind == corpus.NIL && s.kind != corpus.Linked)
}

// chosenBelow returns the alternatives that stand for g: those that the system went for, with their siblings.
func (e elevantPage) chosenBelow(g *label) []*label {
	var chosen, silent []*label
	for _, child := range g.children {
		if e.isAnswered(child) {
			chosen = append(chosen, child)
			continue
		}
		below := e.chosenBelow(child)
		switch {
		case len(below) > 0:
			chosen = append(chosen, below...)
		case e.answerTo(child) == nil:
			silent = append(silent, child)
		case widened(e.text, child.Span) != widened(e.text, child.parent.Span):
			chosen = append(chosen, child)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	return append(chosen, silent...)
}

// outcomes says whether a label makes a true positive, a false positive and a false negative.
func (e elevantPage) outcomes(g *label) (right, wrong, lacking bool) {
	s, value := e.answerTo(g), g.valueType()
	known := g.kind == corpus.Linked && value == ""
	required := known || e.NIL
	switch {
	case s == nil:
		return false, false, required && (!g.isSpared() || g.parent == nil && g.hasUnspared())
	case s.kind != corpus.Linked && g.isSpared():
		return false, e.NIL && (known || value != ""), false
	case s.kind != corpus.Linked:
		return e.NIL && !known, e.NIL && known, known
	case value != "":
		return false, !e.EntityTypes.allows(s.entities, value), false
	case known && share(g.entities, s.entities):
		return !g.isSpared(), false, false
	}
	return false, true, required && !g.isSpared()
}

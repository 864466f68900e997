package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// unitsOf returns the wrong ways to count that make a difference in t.
func unitsOf(t text.Text) []text.Ruler {
	rulers := []text.Ruler{}
	for _, u := range []text.Unit{text.Bytes, text.UTF16, text.EscapedQuotes, text.WideLineEnds, text.Escapes,
		text.NarrowCRLF} {
		if r := u.Ruler(t); r.Len() != t.Len() {
			rulers = append(rulers, r)
		}
	}
	return rulers
}

func causeOf(r *text.Ruler) string { return "the offsets count " + r.Unit.String() }

// mismatch is a stated span whose anchor is not there, with where it belongs.
type mismatch struct {
	stated corpus.Span
	anchor string
	// to is where the anchor is, if found.
	to          corpus.Span
	found, safe bool
	cause       string
}

func (s *mismatch) shift() corpus.Span {
	return corpus.Span{Begin: s.to.Begin - s.stated.Begin, End: s.to.End - s.stated.End}
}

// offsets is the diagnosis of one document's offsets.
type offsets struct {
	text  text.Text
	units []text.Ruler
	// unit is the wrong way to count that explains all wrong anchors, if there is one.
	unit *text.Ruler
	// mentions and nodes hold the mismatches, by their index in the document.
	mentions, nodes map[int]*mismatch
}

func (p *pass) diagnosis() *offsets {
	if p.offsets != nil {
		return p.offsets
	}
	o := &offsets{text: p.Text, mentions: map[int]*mismatch{}, nodes: map[int]*mismatch{}}
	p.offsets = o
	var mentions, nodes []*mismatch
	for i := range p.mentions {
		for _, a := range p.mentions[i].Annotations {
			if !p.mentions[i].misplaced || o.mentions[i] != nil {
				break
			}
			if anchor, wrong := wrongAnchor(a.Node, p.mentions[i].words); wrong {
				o.mentions[i] = &mismatch{stated: p.mentions[i].Span, anchor: anchor}
				mentions = append(mentions, o.mentions[i])
			}
		}
	}
	for i, n := range p.Nodes {
		if s, ok := p.structureSpan(n); ok {
			if anchor, wrong := wrongAnchor(n, p.Words(s)); wrong {
				o.nodes[i] = &mismatch{stated: s, anchor: anchor}
				nodes = append(nodes, o.nodes[i])
			}
		}
	}
	slices.SortFunc(nodes, func(a, b *mismatch) int { return a.stated.Compare(b.stated) })
	if all := slices.Concat(mentions, nodes); len(all) > 0 {
		o.chooseUnit(all)
		o.place(mentions)
		o.place(nodes)
	}
	return o
}

func (o *offsets) wrongUnits() []text.Ruler {
	if o.units == nil {
		o.units = unitsOf(o.text)
	}
	return o.units
}

func (o *offsets) explains(u *text.Ruler, s *mismatch) bool {
	to, ok := u.Exactly(s.stated)
	return ok && o.text.Slice(to) == s.anchor
}

// chooseUnit looks for one wrong way to count behind all the mismatches.
func (o *offsets) chooseUnit(mismatches []*mismatch) {
	for i := range o.wrongUnits() {
		if u := &o.units[i]; !slices.ContainsFunc(mismatches, func(s *mismatch) bool { return !o.explains(u, s) }) {
			o.unit = u
			return
		}
	}
}

// place finds where each mismatch belongs. They are in the order of the text.
func (o *offsets) place(mismatches []*mismatch) {
	var last *mismatch
	for _, s := range mismatches {
		if o.byUnit(s) || o.bySpace(s) {
			continue
		}
		if last != nil && o.byShift(s, last.shift()) {
			s.safe, last.safe = true, true
		} else {
			o.bySearch(s)
		}
		if s.found {
			last = s
		}
	}
}

func (o *offsets) byUnit(s *mismatch) bool {
	u := o.unit
	for i := 0; u == nil && i < len(o.units); i++ {
		if o.explains(&o.units[i], s) {
			u = &o.units[i]
		}
	}
	if u != nil {
		s.to, _ = u.Exactly(s.stated)
		s.found, s.safe, s.cause = true, true, causeOf(u)
	}
	return u != nil
}

// bySpace accepts the stated span if its anchor differs from it in white space only.
func (o *offsets) bySpace(s *mismatch) bool {
	fields := func(words string) []string { return strings.FieldsFunc(words, text.IsSpace) }
	if ragged(o.text, s.stated) || !slices.Equal(fields(s.anchor), fields(o.text.Slice(s.stated))) {
		return false
	}
	s.to, s.found, s.safe, s.cause = s.stated, true, true, "they differ in white space only"
	return true
}

// byShift tries the shift that the mismatch before needed. Two that share one are no accident.
func (o *offsets) byShift(s *mismatch, shift corpus.Span) bool {
	to := corpus.Span{Begin: s.stated.Begin + shift.Begin, End: s.stated.End + shift.End}
	if to.Begin < 0 || to.End > o.text.Len() || s.anchor == "" || o.text.Slice(to) != s.anchor {
		return false
	}
	s.to, s.found = to, true
	s.cause = describeShift(s.shift())
	return true
}

// searchWidth bounds how far from its offsets an anchor is looked for, so that a long text with many mismatches takes linear time.
const searchWidth = 20_000

// nearShift is the largest shift that is taken for a miscount without a second witness.
const nearShift = 10

// bySearch takes the nearest place that has the anchor, as whole words if it can.
// That is safe if the stated span is plainly broken and one place is close.
func (o *offsets) bySearch(s *mismatch) {
	anchor := strings.TrimFunc(s.anchor, text.IsSpace)
	if anchor == "" {
		return
	}
	length, centre := utf8.RuneCountInString(anchor), min(s.stated.Begin, o.text.Len())
	content, near, best := o.text.String()[:o.text.Byte(centre+length+searchWidth)], 0, 0
	for at := o.text.Byte(centre - searchWidth); at < len(content); at++ {
		i := strings.Index(content[at:], anchor)
		if i < 0 {
			break
		}
		at += i
		to := corpus.Span{Begin: o.text.Offset(at), End: o.text.Offset(at) + length}
		distance := max(to.Begin-s.stated.Begin, s.stated.Begin-to.Begin)
		if ragged(o.text, to) {
			distance += 2 * searchWidth
		} else if distance <= nearShift {
			near++
		}
		if !s.found || distance < best {
			s.to, s.found, best = to, true, distance
		}
	}
	if s.found {
		s.safe, s.cause = near == 1 && ragged(o.text, s.stated), describeShift(s.shift())
	}
}

func describeShift(shift corpus.Span) string {
	switch {
	case shift.Begin == shift.End:
		return fmt.Sprintf("the offsets need a shift of %+d", shift.Begin)
	case shift == corpus.Span{End: 1}:
		return "the end is one short, as if it were inclusive"
	}
	return fmt.Sprintf("the begin needs a shift of %+d and the end of %+d", shift.Begin, shift.End)
}

// unanchored returns what a span that ends after the text means, if a wrong way to count explains it.
func (o *offsets) unanchored(s corpus.Span) (to corpus.Span, cause string, ok bool) {
	for i := range o.wrongUnits() {
		if to, ok := o.units[i].Exactly(s); ok && !ragged(o.text, to) && (o.unit == nil || o.unit == &o.units[i]) {
			return to, "it seems that " + causeOf(&o.units[i]), true
		}
	}
	return s, "", false
}

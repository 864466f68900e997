package lint

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// unit is a wrong way to count: each character weighs what weight says.
type unit struct {
	cause  string
	weight func(r, before rune) int
	// counts holds the count before each character and after the last.
	counts []int32
}

func weighing(chars string) func(r, _ rune) int {
	return func(r, _ rune) int {
		if strings.ContainsRune(chars, r) {
			return 2
		}
		return 1
	}
}

// unitsOf returns the wrong ways to count that make a difference in t.
func unitsOf(t text.Text) []unit {
	units := []unit{
		{cause: "the offsets count UTF-8 bytes", weight: func(r, _ rune) int { return utf8.RuneLen(r) }},
		{cause: "the offsets count UTF-16 units", weight: func(r, _ rune) int { return utf16.RuneLen(r) }},
		{cause: "the offsets count an escaped quote as two characters", weight: weighing(`"\`)},
		{cause: "the offsets count a line end as two characters", weight: weighing("\n")},
		{cause: "the offsets count each escape as two characters", weight: weighing("\"\\\n\r\t")},
		{cause: "the offsets count CR LF as one character", weight: func(r, before rune) int {
			if r == '\n' && before == '\r' {
				return 0
			}
			return 1
		}},
	}
	runes := []rune(t.String())
	for i := range units {
		u := &units[i]
		u.counts = make([]int32, len(runes)+1)
		before := rune(0)
		for at, r := range runes {
			u.counts[at+1], before = u.counts[at]+int32(u.weight(r, before)), r
		}
	}
	return slices.DeleteFunc(units, func(u unit) bool { return u.total() == len(runes) })
}

func (u *unit) total() int { return int(u.counts[len(u.counts)-1]) }

// convert returns the span that s means if it is counted in u.
func (u *unit) convert(s corpus.Span) (corpus.Span, bool) {
	at := func(count int) (int, bool) {
		i := sort.Search(len(u.counts), func(i int) bool { return int(u.counts[i]) > count }) - 1
		return i, i >= 0 && int(u.counts[i]) == count
	}
	begin, beginOK := at(s.Begin)
	end, endOK := at(s.End)
	return corpus.Span{Begin: begin, End: end}, beginOK && endOK
}

// stray is a stated span whose anchor is not there, with where it belongs.
type stray struct {
	stated corpus.Span
	anchor string
	// to is where the anchor is, if found.
	to          corpus.Span
	found, safe bool
	cause       string
}

func (s *stray) shift() corpus.Span {
	return corpus.Span{Begin: s.to.Begin - s.stated.Begin, End: s.to.End - s.stated.End}
}

// offsets is the diagnosis of one document's offsets.
type offsets struct {
	text  text.Text
	units []unit
	// unit is the wrong way to count that explains all wrong anchors, if there is one.
	unit *unit
	// mentions and nodes hold the strays, by their index in the document.
	mentions, nodes map[int]*stray
}

func (p *pass) diagnosis() *offsets {
	if p.offsets != nil {
		return p.offsets
	}
	o := &offsets{text: p.Text, mentions: map[int]*stray{}, nodes: map[int]*stray{}}
	p.offsets = o
	var mentions, nodes []*stray
	for i := range p.mentions {
		for _, a := range p.mentions[i].Annotations {
			if !p.mentions[i].misplaced || o.mentions[i] != nil {
				break
			}
			if anchor, wrong := wrongAnchor(a.Node, p.mentions[i].words); wrong {
				o.mentions[i] = &stray{stated: p.mentions[i].Span, anchor: anchor}
				mentions = append(mentions, o.mentions[i])
			}
		}
	}
	for i, n := range p.Nodes {
		if s, ok := p.structureSpan(n); ok {
			if anchor, wrong := wrongAnchor(n, p.Words(s)); wrong {
				o.nodes[i] = &stray{stated: s, anchor: anchor}
				nodes = append(nodes, o.nodes[i])
			}
		}
	}
	slices.SortFunc(nodes, func(a, b *stray) int { return a.stated.Compare(b.stated) })
	if all := slices.Concat(mentions, nodes); len(all) > 0 {
		o.chooseUnit(all)
		o.place(mentions)
		o.place(nodes)
	}
	return o
}

func (o *offsets) wrongUnits() []unit {
	if o.units == nil {
		o.units = unitsOf(o.text)
	}
	return o.units
}

func (o *offsets) explains(u *unit, s *stray) bool {
	to, ok := u.convert(s.stated)
	return ok && o.text.Slice(to) == s.anchor
}

// chooseUnit looks for one wrong way to count behind all the strays.
func (o *offsets) chooseUnit(strays []*stray) {
	for i := range o.wrongUnits() {
		if u := &o.units[i]; !slices.ContainsFunc(strays, func(s *stray) bool { return !o.explains(u, s) }) {
			o.unit = u
			return
		}
	}
}

// place finds where each stray belongs. They are in the order of the text.
func (o *offsets) place(strays []*stray) {
	var last *stray
	for _, s := range strays {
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

func (o *offsets) byUnit(s *stray) bool {
	u := o.unit
	for i := 0; u == nil && i < len(o.units); i++ {
		if o.explains(&o.units[i], s) {
			u = &o.units[i]
		}
	}
	if u != nil {
		s.to, _ = u.convert(s.stated)
		s.found, s.safe, s.cause = true, true, u.cause
	}
	return u != nil
}

// bySpace accepts the stated span if its anchor differs from it in white space only.
func (o *offsets) bySpace(s *stray) bool {
	fields := func(words string) []string { return strings.FieldsFunc(words, text.IsSpace) }
	if ragged(o.text, s.stated) || !slices.Equal(fields(s.anchor), fields(o.text.Slice(s.stated))) {
		return false
	}
	s.to, s.found, s.safe, s.cause = s.stated, true, true, "they differ in white space only"
	return true
}

// byShift tries the shift that the stray before needed. Two that share one are no accident.
func (o *offsets) byShift(s *stray, shift corpus.Span) bool {
	to := corpus.Span{Begin: s.stated.Begin + shift.Begin, End: s.stated.End + shift.End}
	if to.Begin < 0 || to.End > o.text.Len() || s.anchor == "" || o.text.Slice(to) != s.anchor {
		return false
	}
	s.to, s.found = to, true
	s.cause = describeShift(s.shift())
	return true
}

// searchWidth bounds how far from its offsets an anchor is looked for, so that a long text with many strays takes linear time.
const searchWidth = 20_000

// nearShift is the largest shift that is taken for a miscount without a second witness.
const nearShift = 10

// bySearch takes the nearest place that has the anchor, as whole words if it can.
// That is safe if the stated span is plainly broken and one place is close.
func (o *offsets) bySearch(s *stray) {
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
		if to, ok := o.units[i].convert(s); ok && !ragged(o.text, to) && (o.unit == nil || o.unit == &o.units[i]) {
			return to, "it seems that " + o.units[i].cause, true
		}
	}
	return s, "", false
}

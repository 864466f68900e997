package text

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Edit replaces a span of a text.
type Edit struct {
	Span
	With string `json:"with"`
	// Kind and Moves are what a comparison of two texts found out. An edit that a user makes has neither.
	Kind  EditKind `json:"-"`
	Moves []Move   `json:"-"`
}

// EditKind says how an edit's new words stand to the old ones.
type EditKind int

// The kinds of edit.
const (
	// Correction gives the old words another form, so what was said of them still holds.
	Correction EditKind = iota
	// Unrelated puts other words in their place.
	Unrelated
	// Masking hides or reveals characters one for one, and so moves no offset.
	Masking
)

// Move is a part of an edit's new words that another edit deletes.
type Move struct {
	// From is where the words stand in the old text, and At where they begin in the edit's With.
	From Span
	At   int
}

// Shift carries spans from a text into the one that some edits make of it.
type Shift struct {
	Old, New Text
	Edits    []Edit
	// placed holds each edit's span in the new text.
	placed []Span
	// moves are in the order of the old text, and their At counts in the new one.
	moves []Move
}

// Edited applies edits, which are in order and do not overlap.
func (t Text) Edited(edits []Edit) *Shift {
	h := &Shift{Old: t, New: t, Edits: edits, placed: make([]Span, len(edits))}
	if len(edits) == 0 {
		return h
	}
	var content strings.Builder
	at, growth := 0, 0
	for i, e := range edits {
		content.WriteString(t.Slice(Span{at, e.Begin}))
		content.WriteString(e.With)
		begin := e.Begin + growth
		h.placed[i] = Span{begin, begin + utf8.RuneCountInString(e.With)}
		at, growth = e.End, h.placed[i].End-e.End
		for _, m := range e.Moves {
			h.moves = append(h.moves, Move{m.From, begin + m.At})
		}
	}
	content.WriteString(t.Slice(Span{at, t.Len()}))
	h.New = New(content.String())
	slices.SortFunc(h.moves, func(a, b Move) int { return a.From.Compare(b.From) })
	return h
}

// Placed returns where the new words of the edit with an index stand.
func (h *Shift) Placed(i int) Span { return h.placed[i] }

// Touches reports whether an edit overlaps a span of the old text, or lies at its edge.
func (h *Shift) Touches(s Span) bool {
	i := sort.Search(len(h.Edits), func(i int) bool { return h.Edits[i].End >= s.Begin })
	return i < len(h.Edits) && h.Edits[i].Begin <= s.End
}

// Words returns where a name or a token stands in the new text. It survives if its words do,
// in place or moved, or if the edits lie within it; it never lands on other words. Text that
// is inserted at its edge stays outside it. One that does not survive is the zero span.
func (h *Shift) Words(s Span) (Span, bool) {
	if s.Len() <= 0 || s.Begin < 0 || s.End > h.Old.Len() { // a published span may be no place in its text
		return h.stretch(s), true
	}
	if shifted, ok := h.inPlace(s); ok {
		return shifted, true
	}
	return h.moved(s)
}

// Range returns where a stretch of text, such as a sentence, stands in the new text. Unlike
// Words it takes in whatever replaces a part of it. It is empty if all of it is deleted.
func (h *Shift) Range(s Span) Span {
	if shifted, ok := h.Words(s); ok {
		return shifted
	}
	return h.stretch(s)
}

// within returns the indexes, from first up to but not including last, of the edits that reach into a span.
func (h *Shift) within(s Span) (first, last int) {
	first = sort.Search(len(h.Edits), func(i int) bool { return h.Edits[i].End > s.Begin })
	last = sort.Search(len(h.Edits), func(i int) bool { return h.Edits[i].Begin >= s.End })
	return first, max(first, last)
}

// growth is how much longer the edits before an index make the text.
func (h *Shift) growth(i int) int {
	if i == 0 {
		return 0
	}
	return h.placed[i-1].End - h.Edits[i-1].End
}

func (h *Shift) stretch(s Span) Span {
	first, last := h.within(s)
	shifted := Span{s.Begin + h.growth(first), s.End + h.growth(last)}
	if first == last {
		return shifted
	}
	if e := h.Edits[first]; e.Begin < s.Begin && e.Kind != Masking {
		shifted.Begin = h.placed[first].Begin
	}
	if e := h.Edits[last-1]; e.End > s.End && e.Kind != Masking {
		shifted.End = h.placed[last-1].End
	}
	return shifted
}

func (h *Shift) inPlace(s Span) (Span, bool) {
	first, last := h.within(s)
	shifted := h.stretch(s)
	if first == last {
		return shifted, true
	}
	kept, foreign := letters(h.Old.Slice(s)), 0
	for i := first; i < last; i++ {
		e := h.Edits[i]
		words := h.Old.Trim(e.Span)
		switch inside := words.Overlaps(s); {
		case e.Kind == Masking:
		case inside && !s.Contains(words):
			return Span{}, false
		case !inside && e.Begin < s.Begin:
			shifted.Begin = h.placed[i].End
		case !inside && e.End > s.End:
			shifted.End = h.placed[i].Begin
		case inside && e.Kind == Unrelated && letters(e.With) > 0:
			replaced := letters(h.Old.Slice(words))
			kept -= replaced
			foreign += max(replaced, letters(e.With))
		}
	}
	trimmed := h.New.Trim(shifted)
	if !IsSpace(h.Old.At(s.Begin)) {
		shifted.Begin = trimmed.Begin
	}
	if !IsSpace(h.Old.At(s.End - 1)) {
		shifted.End = trimmed.End
	}
	return shifted, shifted.Len() > 0 && (foreign == 0 || kept > foreign)
}

func (h *Shift) moved(s Span) (Span, bool) {
	place := func(offset int) (int, bool) {
		i := sort.Search(len(h.moves), func(i int) bool { return h.moves[i].From.End > offset })
		if i == len(h.moves) || h.moves[i].From.Begin > offset {
			return 0, false
		}
		return h.moves[i].At + offset - h.moves[i].From.Begin, true
	}
	s = h.Old.Trim(s)
	begin, beginMoved := place(s.Begin)
	last, lastMoved := place(s.End - 1)
	shifted := Span{begin, last + 1}
	if !beginMoved || !lastMoved || s.Len() <= 0 {
		return Span{}, false
	}
	if WithoutSpace(h.New.Slice(shifted)) != WithoutSpace(h.Old.Slice(s)) {
		return Span{}, false
	}
	return shifted, true
}

// Trim returns s without the white space at its edges.
func (t Text) Trim(s Span) Span {
	for s.Begin < s.End && IsSpace(t.At(s.Begin)) {
		s.Begin++
	}
	for s.Begin < s.End && IsSpace(t.At(s.End-1)) {
		s.End--
	}
	return s
}

// WithoutSpace returns s with no white space, which is the same however a text is tokenised or wrapped.
func WithoutSpace(s string) string {
	return strings.Map(func(r rune) rune {
		if IsSpace(r) {
			return -1
		}
		return r
	}, s)
}

// letters counts the characters that are not white space.
func letters(s string) (n int) {
	for _, r := range s {
		if !IsSpace(r) {
			n++
		}
	}
	return n
}

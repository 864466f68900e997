package corpus

import (
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// Layout is the tokens that a token format gave a document, sentence by sentence.
type Layout [][]Span

const layoutNote = "tokens"

// SetLayout stores a layout as the lengths of its tokens, with "/" between
// sentences. A token is taken to start one code point after the last, else its
// distance comes first: "5 0+1 / 3".
func (d *Document) SetLayout(layout Layout) {
	var parts []string
	end := -1
	for i, sentence := range layout {
		if i > 0 {
			parts = append(parts, "/")
		}
		for _, token := range sentence {
			part := strconv.Itoa(token.Len())
			if gap := token.Begin - end; gap != 1 {
				part = strconv.Itoa(gap) + "+" + part
			}
			parts, end = append(parts, part), token.End
		}
	}
	d.SetNote(layoutNote, strings.Join(parts, " "))
}

// Layout returns what SetLayout stored, if anything readable was.
func (d *Document) Layout() (Layout, bool) {
	stored := d.Note(layoutNote)
	if stored == "" {
		return nil, false
	}
	layout, end := Layout{nil}, -1
	for part := range strings.FieldsSeq(stored) {
		if part == "/" {
			layout = append(layout, nil)
			continue
		}
		gapPart, lengthPart, explicit := strings.Cut(part, "+")
		if !explicit {
			gapPart, lengthPart = "1", part
		}
		gap, gapOK := parseIndex(gapPart)
		length, lengthOK := parseIndex(lengthPart)
		if !gapOK || !lengthOK || gap < 0 || length < 0 {
			return nil, false
		}
		end += gap + length
		layout[len(layout)-1] = append(layout[len(layout)-1], Span{Begin: end - length, End: end})
	}
	return layout, true
}

// Tokens returns the tokens that d came with, or else those that mode finds.
func (d *Document) Tokens(mode text.Tokenization) []Span {
	layout, ok := d.Layout()
	if !ok {
		return d.Text.Tokens(mode)
	}
	var tokens []Span
	for _, sentence := range layout {
		tokens = append(tokens, sentence...)
	}
	return tokens
}

// shift carries a layout through text edits. Around an edit the new text is cut
// into tokens at white space; all other tokens keep their edges.
func (l Layout) shift(edits []TextEdit, t text.Text) Layout {
	shifted := make(Layout, 0, len(l))
	end := 0
	fill := func(sentence []Span, until int) []Span {
		for _, token := range text.New(t.Slice(Span{Begin: end, End: until})).Tokens(text.Whitespace) {
			sentence = append(sentence, Span{Begin: end + token.Begin, End: end + token.End})
		}
		return sentence
	}
	for i, old := range l {
		var sentence []Span
		for _, token := range old {
			s, touched := Shift(token, edits), false
			for _, e := range edits {
				touched = touched || e.Begin < token.End && token.Begin < e.End
			}
			if !touched {
				sentence, end = append(fill(sentence, s.Begin), s), s.End
			} else if s.End > end {
				sentence, end = fill(sentence, s.End), s.End
			}
		}
		if i == len(l)-1 {
			sentence = fill(sentence, t.Len())
		}
		if len(sentence) > 0 {
			shifted = append(shifted, sentence)
		}
	}
	return shifted
}

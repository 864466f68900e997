package corpus

import (
	"slices"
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

// shiftedToken is a token in an edited text, with the sentence and the span that it had. A new one has no sentence.
type shiftedToken struct {
	Span
	was      Span
	sentence int
}

const noSentence = -1

// shifted carries a layout through text edits. New words are cut into tokens at white space, and
// all other tokens keep their edges.
func (l Layout) shifted(shift *text.Shift) Layout {
	tokens := l.shiftedTokens(shift)
	byLines := l.isByLines(shift.Old)
	for i := len(tokens) - 2; i >= 0; i-- { // new words join the sentence that follows, unless they cling to the last
		clings := i > 0 && tokens[i-1].End == tokens[i].Begin && tokens[i-1].sentence != noSentence
		if tokens[i].sentence == noSentence && !clings {
			tokens[i].sentence = tokens[i+1].sentence
		}
	}
	var layout Layout
	sentence := noSentence
	for i, token := range tokens {
		opens := token.sentence != noSentence && token.sentence != sentence
		if byLines && i > 0 {
			gap := Span{Begin: tokens[i-1].End, End: token.Begin}
			opens = strings.Contains(shift.New.Slice(gap), "\n")
		}
		if opens || i == 0 {
			layout = append(layout, nil)
		}
		if token.sentence != noSentence {
			sentence = token.sentence
		}
		layout[len(layout)-1] = append(layout[len(layout)-1], token.Span)
	}
	return layout
}

// shiftedTokens returns the tokens of the new text, in order.
func (l Layout) shiftedTokens(shift *text.Shift) []shiftedToken {
	var survivors []shiftedToken
	for n, sentence := range l {
		for _, token := range sentence {
			if s, survives := shift.Words(token); survives {
				survivors = append(survivors, shiftedToken{s, token, n})
			}
		}
	}
	slices.SortStableFunc(survivors, func(a, b shiftedToken) int { return a.Compare(b.Span) })
	tokens, end := make([]shiftedToken, 0, len(survivors)), 0
	cut := func(until, sentence int) {
		for _, s := range text.New(shift.New.Slice(Span{Begin: end, End: until})).Tokens(text.Whitespace) {
			tokens = append(tokens, shiftedToken{Span: Span{Begin: end + s.Begin, End: end + s.End}, sentence: sentence})
		}
		end = max(end, until)
	}
	for _, token := range survivors {
		cut(token.Begin, noSentence)
		if token.Begin < end || shift.New.Slice(token.Span) != shift.Old.Slice(token.was) {
			cut(token.End, token.sentence)
			continue
		}
		tokens, end = append(tokens, token), token.End
	}
	cut(shift.New.Len(), noSentence)
	return tokens
}

// isByLines reports whether each sentence is one line of the text, as in a text that was made from tokens.
func (l Layout) isByLines(t text.Text) bool {
	end := -1
	for _, sentence := range l {
		for i, token := range sentence {
			newLine := strings.Contains(t.Slice(Span{Begin: end, End: token.Begin}), "\n")
			if end >= 0 && newLine != (i == 0) {
				return false
			}
			end = token.End
		}
	}
	return true
}

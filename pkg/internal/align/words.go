package align

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/text"
)

// isMask reports whether a character is one with which a licensed text is hidden.
func isMask(r rune) bool { return r == '*' || r == '_' || r == '#' || r == '█' }

// eachPiece calls use with each word, and each other character that is not white space.
// Scripts that put no spaces between words are cut into characters.
func eachPiece(s string, use func(piece string, at text.Span)) {
	start, begin, at := none, 0, 0
	for i, r := range s {
		inWord := text.IsWordCharacter(r)
		if start != none && !inWord {
			use(s[start:i], text.Span{Begin: begin, End: at})
			start = none
		}
		switch {
		case inWord && start == none:
			start, begin = i, at
		case !inWord && !text.IsSpace(r):
			_, size := utf8.DecodeRuneInString(s[i:])
			use(s[i:i+size], text.Span{Begin: at, End: at + 1})
		}
		at++
	}
	if start != none {
		use(s[start:], text.Span{Begin: begin, End: at})
	}
}

// isWord tells a word from punctuation and masks, which prove nothing about a text.
func isWord(piece string) bool {
	r, _ := utf8.DecodeRuneInString(piece)
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// wording is a text cut into pieces.
type wording struct {
	text    text.Text
	spans   []text.Span
	symbols []symbol
	// partner holds the index of each piece in the other text, or none.
	partner []int
	// moved marks the pieces whose partners are out of order.
	moved []bool
}

func wordingOf(t text.Text, known symbols[string]) *wording {
	w := &wording{text: t}
	eachPiece(t.String(), func(piece string, at text.Span) {
		s := known.of(piece)
		if !isWord(piece) {
			s = -s
		}
		w.spans = append(w.spans, at)
		w.symbols = append(w.symbols, s)
		w.partner = append(w.partner, none)
	})
	w.moved = make([]bool, len(w.spans))
	return w
}

func (w *wording) piece(i int) string { return w.text.Slice(w.spans[i]) }

// gap returns the span between the pieces before and after a range of them.
func (w *wording) gap(first, last int) text.Span {
	s := text.Span{End: w.text.Len()}
	if first > 0 {
		s.Begin = w.spans[first-1].End
	}
	if last < len(w.spans) {
		s.End = w.spans[last].Begin
	}
	return s
}

// unmatched lists the pieces in a range that have no partner.
func (w *wording) unmatched(first, last int) []int {
	var indexes []int
	for i := first; i < last; i++ {
		if w.partner[i] == none {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// sentences cuts the pieces after each full stop and line, and returns where each sentence starts,
// and then the number of pieces. A cut in the wrong place does no harm, since words are matched too.
func (w *wording) sentences(known symbols[string]) (starts []int, sentences []symbol) {
	starts = []int{0}
	hasWord := false
	for i, s := range w.symbols {
		hasWord = hasWord || s > 0
		endsLine := strings.Contains(w.text.Slice(w.gap(i+1, i+1)), "\n")
		if i+1 < len(w.symbols) && !endsLine && (s > 0 || !strings.ContainsAny(w.piece(i), ".!?。！？")) {
			continue
		}
		whole := text.Span{Begin: w.spans[starts[len(starts)-1]].Begin, End: w.spans[i].End}
		sentence := known.of(strings.Join(piecesOf(w.text.Slice(whole)), " "))
		if !hasWord {
			sentence = -sentence
		}
		starts, sentences, hasWord = append(starts, i+1), append(sentences, sentence), false
	}
	return starts, sentences
}

func piecesOf(s string) []string {
	var pieces []string
	eachPiece(s, func(piece string, _ text.Span) { pieces = append(pieces, piece) })
	return pieces
}

// wordMatcher finds the partners of the pieces of two texts.
type wordMatcher struct{ old, new *wording }

// matchWords matches whole sentences first, so that a word which two sentences share stays with its own.
func matchWords(before, after text.Text) wordMatcher {
	known := symbols[string]{}
	m := wordMatcher{wordingOf(before, known), wordingOf(after, known)}
	m.matchSentences()
	m.eachGap(func(oldFirst, oldLast, newFirst, newLast int) {
		m.matchGap(m.old.unmatched(oldFirst, oldLast), m.new.unmatched(newFirst, newLast))
	})
	m.matchMovedPhrases()
	return m
}

func (m wordMatcher) join(i, j int, moved bool) {
	m.old.partner[i], m.old.moved[i] = j, moved
	m.new.partner[j], m.new.moved[j] = i, moved
}

// eachGap calls use with the ranges of pieces between each two partners that are in order, empty ones too.
func (m wordMatcher) eachGap(use func(oldFirst, oldLast, newFirst, newLast int)) {
	oldFirst, newFirst := 0, 0
	for i := range m.old.partner {
		if j := m.old.partner[i]; j != none && !m.old.moved[i] {
			use(oldFirst, i, newFirst, j)
			oldFirst, newFirst = i+1, j+1
		}
	}
	use(oldFirst, len(m.old.spans), newFirst, len(m.new.spans))
}

func (m wordMatcher) matchSentences() {
	known := symbols[string]{}
	oldStarts, olds := m.old.sentences(known)
	newStarts, news := m.new.sentences(known)
	join := func(a, b int, moved bool) {
		for k := range oldStarts[a+1] - oldStarts[a] {
			m.join(oldStarts[a]+k, newStarts[b]+k, moved)
		}
	}
	left := map[symbol][]int{}
	for a, b := range matchInOrder(olds, news) {
		switch {
		case olds[a] < 0:
		case b == none:
			left[olds[a]] = append(left[olds[a]], a)
		default:
			join(a, b, false)
		}
	}
	for b, sentence := range news {
		if queue := left[sentence]; len(queue) > 0 && m.new.partner[newStarts[b]] == none {
			join(queue[0], b, true)
			left[sentence] = queue[1:]
		}
	}
}

func (m wordMatcher) matchGap(olds, news []int) {
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	pick := func(w *wording, indexes []int) []symbol {
		picked := make([]symbol, len(indexes))
		for k, i := range indexes {
			picked[k] = w.symbols[i]
		}
		return picked
	}
	for a, b := range matchInOrder(pick(m.old, olds), pick(m.new, news)) {
		if b != none {
			m.join(olds[a], news[b], false)
		}
	}
}

// matchMovedPhrases finds what is left of a sentence that was both moved and edited: two or more
// words in a row, of which one is left over just once in each text.
func (m wordMatcher) matchMovedPhrases() {
	leftOnce := func(w *wording) map[symbol]int {
		found := map[symbol]int{}
		for _, i := range w.unmatched(0, len(w.spans)) {
			if _, repeated := found[w.symbols[i]]; repeated {
				found[w.symbols[i]] = none
			} else {
				found[w.symbols[i]] = i
			}
		}
		return found
	}
	fits := func(i, j int) bool {
		inRange := min(i, j) >= 0 && i < len(m.old.spans) && j < len(m.new.spans)
		return inRange && m.old.partner[i] == none && m.new.partner[j] == none && m.old.symbols[i] == m.new.symbols[j]
	}
	olds, news := leftOnce(m.old), leftOnce(m.new)
	for i, s := range m.old.symbols {
		j, inNew := news[s]
		if s < 0 || !inNew || olds[s] != i || !fits(i, j) {
			continue
		}
		first, last, words := 0, 0, 0
		for fits(i+first-1, j+first-1) {
			first--
		}
		for last = first; fits(i+last, j+last); last++ {
			if m.old.symbols[i+last] > 0 {
				words++
			}
		}
		for k := first; k < last && words > 1; k++ {
			m.join(i+k, j+k, true)
		}
	}
}

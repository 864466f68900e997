package align

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrash/smetrics"

	"github.com/gild-corpus/gild/pkg/text"
)

// Texts returns the edits that make one text the other; text.Text.Edited carries spans through them.
//
// Texts are compared by words, anchored on those that are rare. A moved sentence is known as
// such. A word that is spelt a little differently is a text.Correction of the characters that
// differ, and any other replacement is text.Unrelated.
func Texts(before, after string) []text.Edit {
	if before == after {
		return nil
	}
	a, b := []rune(before), []rune(after)
	if edits, ok := masked(a, b); ok {
		return edits
	}
	if edits, ok := respaced(0, a, b); ok {
		return edits
	}
	e := editor{wordMatcher: matchWords(text.New(before), text.New(after)), a: a, b: b}
	e.eachGap(e.editGap)
	e.noteMoves()
	return e.edits
}

// Shift returns what carries spans from one text to the other.
func Shift(before, after text.Text) *text.Shift {
	return before.Edited(Texts(before.String(), after.String()))
}

// masked compares texts of one length that differ only where one of them is hidden.
func masked(a, b []rune) (edits []text.Edit, ok bool) {
	if len(a) != len(b) {
		return nil, false
	}
	for i := 0; i < len(a); i++ {
		begin := i
		for ; i < len(a) && a[i] != b[i]; i++ {
			if !isMask(a[i]) && !isMask(b[i]) {
				return nil, false
			}
		}
		if i > begin {
			edits = append(edits, text.Edit{Span: text.Span{Begin: begin, End: i}, With: string(b[begin:i]),
				Kind: text.Masking})
		}
	}
	return edits, true
}

// respaced compares texts that have the same characters, white space and masks aside. a starts at an offset.
func respaced(offset int, a, b []rune) (edits []text.Edit, ok bool) {
	skip := func(runes []rune, i int) int {
		for i < len(runes) && text.IsSpace(runes[i]) {
			i++
		}
		return i
	}
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		nextA, nextB := skip(a, i), skip(b, j)
		if !slices.Equal(a[i:nextA], b[j:nextB]) {
			edits = append(edits, trimmed(offset+i, a[i:nextA], b[j:nextB], text.Correction))
		}
		i, j = nextA, nextB
		switch {
		case i == len(a) || j == len(b):
			return edits, i == len(a) && j == len(b)
		case a[i] == b[j]:
		case !isMask(a[i]) && !isMask(b[j]):
			return nil, false
		default:
			edits = appendMask(edits, offset+i, b[j])
		}
	}
}

func appendMask(edits []text.Edit, at int, with rune) []text.Edit {
	last := len(edits) - 1
	if last < 0 || edits[last].Kind != text.Masking || edits[last].End != at {
		return append(edits, text.Edit{Span: text.Span{Begin: at, End: at + 1}, With: string(with), Kind: text.Masking})
	}
	edits[last].End++
	edits[last].With += string(with)
	return edits
}

// trimmed returns the edit that replaces a, which starts at an offset, with b, less the white space that both have at an edge.
func trimmed(offset int, a, b []rune, kind text.EditKind) text.Edit {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] && text.IsSpace(a[0]) {
		offset, a, b = offset+1, a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] && text.IsSpace(a[len(a)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return text.Edit{Span: text.Span{Begin: offset, End: offset + len(a)}, With: string(b), Kind: kind}
}

// corrected returns the edit that respells a word. It replaces one character at least, so that it lies within the word.
func corrected(offset int, a, b []rune) text.Edit {
	for len(b) > 0 && a[0] == b[0] && len(a) > 1 {
		offset, a, b = offset+1, a[1:], b[1:]
	}
	for len(b) > 0 && a[len(a)-1] == b[len(b)-1] && len(a) > 1 {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return text.Edit{Span: text.Span{Begin: offset, End: offset + len(a)}, With: string(b)}
}

// editor turns the gaps between matched words into edits.
type editor struct {
	wordMatcher
	a, b  []rune
	edits []text.Edit
}

// maxCorrected bounds the pairs of words in one gap that are compared letter by letter.
const maxCorrected = 400

func (e *editor) editGap(oldFirst, oldLast, newFirst, newLast int) {
	from, to := e.old.gap(oldFirst, oldLast), e.new.gap(newFirst, newLast)
	if edits, ok := respaced(from.Begin, e.a[from.Begin:from.End], e.b[to.Begin:to.End]); ok {
		e.edits = append(e.edits, edits...)
		return
	}
	olds, news := e.old.unmatched(oldFirst, oldLast), e.new.unmatched(newFirst, newLast)
	var corrections []link
	if len(olds)*len(news) <= maxCorrected {
		corrections = commonSubsequence(len(olds), len(news), func(i, j int) bool {
			return isRespelling(e.old.piece(olds[i]), e.new.piece(news[j]))
		})
	}
	for _, c := range corrections {
		was, is := e.old.spans[olds[c.a]], e.new.spans[news[c.b]]
		e.replace(text.Span{Begin: from.Begin, End: was.Begin}, text.Span{Begin: to.Begin, End: is.Begin})
		if a, b := e.a[was.Begin:was.End], e.b[is.Begin:is.End]; !slices.Equal(a, b) {
			e.edits = append(e.edits, corrected(was.Begin, a, b))
		}
		from.Begin, to.Begin = was.End, is.End
	}
	e.replace(from, to)
}

func (e *editor) replace(from, to text.Span) {
	if a, b := e.a[from.Begin:from.End], e.b[to.Begin:to.End]; !slices.Equal(a, b) {
		e.edits = append(e.edits, trimmed(from.Begin, a, b, text.Unrelated))
	}
}

// maxWord is the length in bytes of the longest word that is compared letter by letter.
const maxWord = 100

// isRespelling reports whether two pieces are one word, with a slip or an accent mended, or are both punctuation.
func isRespelling(a, b string) bool {
	if !isWord(a) || !isWord(b) {
		return isWord(a) == isWord(b)
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	digitsA, digitsB := digitsOf(a), digitsOf(b)
	if digitsA != digitsB && digitsA != "" && digitsB != "" || max(len(a), len(b)) > maxWord {
		return false
	}
	length := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	alphabet := symbols[rune]{}
	compact := func(word string) string { // smetrics counts bytes
		var bytes []byte
		for _, r := range word {
			bytes = append(bytes, byte(alphabet.of(r)))
		}
		return string(bytes)
	}
	return smetrics.WagnerFischer(compact(a), compact(b), 1, 1, 1) <= length/3
}

func digitsOf(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, word)
}

// noteMoves tells each edit which of its new words another one deletes.
func (e *editor) noteMoves() {
	shift := e.old.text.Edited(e.edits)
	for j, at := range e.new.spans {
		n := sort.Search(len(e.edits), func(n int) bool { return shift.Placed(n).End >= at.End })
		if !e.new.moved[j] || n == len(e.edits) || !shift.Placed(n).Contains(at) {
			continue
		}
		edit := &e.edits[n]
		move := text.Move{From: e.old.spans[e.new.partner[j]], At: at.Begin - shift.Placed(n).Begin}
		if k := len(edit.Moves) - 1; k >= 0 && e.new.moved[j-1] && e.new.partner[j-1]+1 == e.new.partner[j] {
			if last := &edit.Moves[k]; move.From.Begin-last.From.Begin == move.At-last.At {
				last.From.End = move.From.End
				continue
			}
		}
		edit.Moves = append(edit.Moves, move)
	}
}

// Lines returns the edits that make one text the other, in whole lines.
func Lines(before, after string) []text.Edit {
	known := symbols[string]{}
	cut := func(s string) (lines []string, ids []symbol) {
		for line := range strings.Lines(s) {
			lines, ids = append(lines, line), append(ids, known.of(line))
		}
		return lines, ids
	}
	olds, oldIDs := cut(before)
	news, newIDs := cut(after)
	var edits []text.Edit
	gap, next := text.Span{}, 0
	closeGap := func(until int) {
		if gap.Len() > 0 || until > next {
			edits = append(edits, text.Edit{Span: gap, With: strings.Join(news[next:until], "")})
		}
	}
	for i, j := range matchInOrder(oldIDs, newIDs) {
		end := gap.End + utf8.RuneCountInString(olds[i])
		if j != none {
			closeGap(j)
			gap.Begin, next = end, j+1
		}
		gap.End = end
	}
	closeGap(len(news))
	return edits
}

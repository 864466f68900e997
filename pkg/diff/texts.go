package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// Texts returns the edits that make one text the other. Words are aligned
// first, and each edit is then narrowed to the characters that differ.
func Texts(before, after string) []corpus.TextEdit {
	if before == after {
		return nil
	}
	oldWords, newWords, numbers := pieces(before), pieces(after), map[string]rune{}
	matcher := diffmatchpatch.New()
	matcher.DiffTimeout = 0 // a deadline would make the result depend on the machine
	var edits []corpus.TextEdit
	var removed, inserted string
	at := 0
	flush := func() {
		if removed != inserted {
			edits = append(edits, narrowed(at, []rune(removed), []rune(inserted)))
		}
		at, removed, inserted = at+utf8.RuneCountInString(removed), "", ""
	}
	for _, part := range matcher.DiffMainRunes(numbered(oldWords, numbers), numbered(newWords, numbers), false) {
		n := utf8.RuneCountInString(part.Text)
		if part.Type == diffmatchpatch.DiffEqual {
			flush()
		}
		if part.Type != diffmatchpatch.DiffInsert {
			removed, oldWords = removed+strings.Join(oldWords[:n], ""), oldWords[n:]
		}
		if part.Type != diffmatchpatch.DiffDelete {
			inserted, newWords = inserted+strings.Join(newWords[:n], ""), newWords[n:]
		}
		if part.Type == diffmatchpatch.DiffEqual {
			flush()
		}
	}
	flush()
	return edits
}

// pieces cuts s into words and single other characters. Scripts that have no
// spaces, from U+2E80 on, are cut into characters.
func pieces(s string) []string {
	var list []string
	start, inWord := 0, false
	for i, r := range s {
		wordy := text.IsWordCharacter(r)
		if i > 0 && (!wordy || !inWord) {
			list, start = append(list, s[start:i]), i
		}
		inWord = wordy
	}
	return append(list, s[start:])
}

// numbered stands a character in for each distinct piece, as the matcher wants.
func numbered(pieces []string, numbers map[string]rune) []rune {
	const first, available = 0x10000, 0x100000
	runes := make([]rune, len(pieces))
	for i, piece := range pieces {
		if numbers[piece] == 0 {
			numbers[piece] = rune(first + len(numbers)%available) // pieces that share a number are compared again by flush
		}
		runes[i] = numbers[piece]
	}
	return runes
}

func narrowed(at int, removed, inserted []rune) corpus.TextEdit {
	for len(removed) > 0 && len(inserted) > 0 && removed[0] == inserted[0] && (len(removed) > 1 || len(inserted) == 1) {
		at, removed, inserted = at+1, removed[1:], inserted[1:]
	}
	for len(removed) > 1 && len(inserted) > 0 && removed[len(removed)-1] == inserted[len(inserted)-1] {
		removed, inserted = removed[:len(removed)-1], inserted[:len(inserted)-1]
	}
	return corpus.TextEdit{Span: corpus.Span{Begin: at, End: at + len(removed)}, With: string(inserted)}
}

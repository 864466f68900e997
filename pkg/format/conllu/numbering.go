package conllu

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

// numbering turns the numbers by which a parse names words into anchors, and back, so that a
// head stays on its word when another is put in before it.
type numbering struct {
	sheet tokens.Sheet
	// first holds the first word of each word's sentence.
	first []int
	// unsound marks, by their first words, the sentences whose stored numbers cannot be trusted.
	unsound map[int]bool
}

func numberingOf(s tokens.Sheet) numbering {
	n := numbering{s, make([]int, len(s.Rows)), map[int]bool{}}
	for i, row := range s.Rows {
		n.first[i] = i
		if !row.Opens && i > 0 {
			n.first[i] = n.first[i-1]
		} else if !intact(s, i) {
			n.unsound[i] = true
		}
	}
	return n
}

// anchor gives a fact about a word a slot for each word that it names. It reports false for
// the parse of a sentence whose tokens were changed under it.
func (n numbering) anchor(f corpus.Fact) (corpus.Fact, bool) {
	if len(f.On) != 1 || f.On[0].Kind != corpus.OnToken {
		return f, true
	}
	row, _ := n.sheet.RowAt(f.On[0])
	first := n.first[row]
	isOfSentence := func(word int) bool { return word < len(n.first) && n.first[word] == first }
	slot := func(spelt string) string { // "4" in "4", "4:nsubj" and "4.1"
		rest := strings.TrimLeft(spelt, "0123456789")
		number, _ := lines.Number(spelt[:len(spelt)-len(rest)])
		word := first + number - 1
		if number == 0 || spelt[0] == '0' || !isOfSentence(word) || delimited.At(n.sheet.Rows[word].Cells, id) != "" {
			return spelt
		}
		f.To = append(f.To, n.sheet.Token(word))
		return corpus.Slot + rest
	}
	slots := func(cell, separator string) string {
		parts := strings.Split(cell, separator)
		for i, part := range parts {
			parts[i] = slot(part)
		}
		return strings.Join(parts, separator)
	}
	switch cells := strings.Split(f.Value, "\t"); {
	case n.unsound[first]:
		return f, f.Key != headKey && f.Key != depsKey
	case f.Key == headKey || f.Key == depsKey:
		f.Value = slots(f.Value, "|")
	case tokens.IsLine(f) && fits(cells): // a multiword token or an empty node
		cells[id] = slots(cells[id], "-")
		cells[deps] = slots(cells[deps], "|")
		f.Value = strings.Join(cells, "\t")
	}
	return f, true
}

// countsWithin reports whether a field of a bracket numbers words from the mention's first.
func countsWithin(f corpus.Fact) bool {
	return len(f.On) == 1 && f.On[0].Kind == corpus.OnMention && (f.Key == "head" || f.Key == "minspan")
}

// anchorWithin is anchor for a field of a bracket.
func (n numbering) anchorWithin(f corpus.Fact) corpus.Fact {
	if !countsWithin(f) {
		return f
	}
	first, _ := n.sheet.RowAt(f.On[0])
	var words []corpus.Anchor
	for spelt := range strings.SplitSeq(f.Value, ",") {
		number, _ := lines.Number(spelt)
		word := first + number - 1
		if number == 0 || strconv.Itoa(number) != spelt || word >= len(n.first) ||
			!f.On[0].Contains(n.sheet.Rows[word].Span) {
			return f
		}
		words = append(words, n.sheet.Token(word))
	}
	f.Value, f.To = strings.Join(slices.Repeat([]string{corpus.Slot}, len(words)), ","), words
	return f
}

// spell writes the numbers anew. A fact that names a word of another sentence is dropped, and a
// head that its mention no longer has becomes the mention's first word.
func (n numbering) spell(facts []corpus.Fact) []corpus.Fact {
	spelt := facts[:0]
	for _, f := range facts {
		if len(f.To) == 0 {
			spelt = append(spelt, f)
			continue
		}
		row, stands := n.sheet.RowAt(f.On[0])
		if countsWithin(f) && slices.ContainsFunc(f.To, func(a corpus.Anchor) bool { return !f.On[0].Contains(a.Span) }) {
			f.Value, f.To = "1", nil
		}
		f.Value = f.Filled(func(a corpus.Anchor) string {
			word, found := n.sheet.RowAt(a)
			if countsWithin(f) {
				return strconv.Itoa(word - row + 1)
			}
			stands = stands && found && n.first[word] == n.first[row]
			if !stands {
				return ""
			}
			return strconv.Itoa(word - n.first[word] + 1)
		})
		if stands {
			spelt = append(spelt, f)
		}
	}
	return spelt
}

// inMultiword reports whether a word is part of a multiword token, whose own line says what follows it.
func (n numbering) inMultiword(s tokens.Sheet, word int) bool {
	const longest = 8
	for i := word; i >= max(n.first[word], word-longest); i-- {
		for _, line := range s.Rows[i].Before {
			_, last, isRange := strings.Cut(delimited.At(strings.Split(line, "\t"), id), "-")
			if until, ok := lines.Number(last); isRange && ok && line[0] != '#' {
				return word-n.first[word] < until
			}
		}
	}
	return false
}

package lint

import (
	"slices"
	"sort"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// The heads of a word that has none in the text.
const (
	rootHead = -1
	noHead   = -2
)

// word is a word with its tags and its place in a dependency tree.
type word struct {
	corpus.Span
	// class is the universal part of speech, and penn the tag of the treebank.
	class, penn string
	finite      bool
	// head is an index into the same list of words.
	head int
}

// sentence is a parsed sentence, known by its characters without white space. Its words' spans count bytes of that key.
type sentence struct {
	key   string
	words []word
}

// Parses holds parsed sentences. They are found in a text by their characters, so
// neither their order, nor document ids, nor white space has to match the corpus.
type Parses struct {
	sentences []sentence
	// sorted holds the indexes of the sentences, by key.
	sorted []int
}

// plainQuote makes the quotes that tokenizers put in equal to those of the text.
func plainQuote(r rune) rune {
	switch r {
	case '“', '”', '„':
		return '"'
	case '‘', '’':
		return '\''
	}
	return r
}

func squeeze(form string) string {
	return strings.Map(func(r rune) rune {
		if text.IsSpace(r) {
			return -1
		}
		return plainQuote(r)
	}, form)
}

func (ps *Parses) sort() {
	ps.sorted = make([]int, len(ps.sentences))
	for i := range ps.sorted {
		ps.sorted[i] = i
	}
	slices.SortStableFunc(ps.sorted, func(a, b int) int {
		return strings.Compare(ps.sentences[a].key, ps.sentences[b].key)
	})
}

// longest returns the index of the longest sentence that s starts with, or -1.
func (ps *Parses) longest(s string) int {
	for s != "" {
		i := sort.Search(len(ps.sorted), func(i int) bool { return ps.sentences[ps.sorted[i]].key > s }) - 1
		if i < 0 {
			break
		}
		key, shared := ps.sentences[ps.sorted[i]].key, 0
		for shared < min(len(key), len(s)) && key[shared] == s[shared] {
			shared++
		}
		if shared == len(key) {
			return ps.sorted[i]
		}
		s = s[:shared]
	}
	return -1
}

// align returns the words of all sentences that are found in a text, in order.
func (ps *Parses) align(t text.Text) []word {
	var squeezed strings.Builder
	var offsets []int // of each byte of squeezed
	for at, r := range []rune(t.String()) {
		if !text.IsSpace(r) {
			for n, _ := squeezed.WriteRune(plainQuote(r)); n > 0; n-- {
				offsets = append(offsets, at)
			}
		}
	}
	words, rest, last := []word{}, squeezed.String(), -1
	for at := 0; at < len(rest); {
		next := -1
		if last >= 0 && last+1 < len(ps.sentences) && strings.HasPrefix(rest[at:], ps.sentences[last+1].key) {
			next = last + 1
		} else if last >= 0 || !t.CutsWord(offsets[at]) {
			next = ps.longest(rest[at:])
		}
		last = next
		if next < 0 {
			at++
			continue
		}
		first := len(words)
		for _, w := range ps.sentences[next].words {
			if w.Len() > 0 {
				w.Span = corpus.Span{Begin: offsets[at+w.Begin], End: offsets[at+w.End-1] + 1}
			} else { // a word of white space, as spaCy has them
				end := offsets[max(at+w.End, 1)-1] + min(at+w.End, 1)
				w.Span, w.class = corpus.Span{Begin: end, End: end}, "PUNCT"
			}
			if w.head >= 0 {
				w.head += first
			}
			words = append(words, w)
		}
		at += len(ps.sentences[next].key)
	}
	return words
}

// hasParse reports whether any of the document is parsed: by the given parses, or else by one that it was imported with.
func (p *pass) hasParse() bool {
	if p.parse == nil && p.Parses != nil {
		p.parse = p.Parses.align(p.Text)
	} else if p.parse == nil {
		p.parse = ownParse(p.Document)
	}
	return len(p.parse) > 0
}

// parsed returns the range of the document's parsed words that overlap a span. It is empty unless they cover the span's edges.
func (p *pass) parsed(s corpus.Span) (from, to int) {
	if !p.hasParse() {
		return 0, 0
	}
	s = trimmed(p.Text, s, text.IsSpace)
	from = sort.Search(len(p.parse), func(i int) bool { return p.parse[i].End > s.Begin })
	to = sort.Search(len(p.parse), func(i int) bool { return p.parse[i].Begin >= s.End })
	if from >= to || p.parse[from].Begin > s.Begin || p.parse[to-1].End < s.End {
		return 0, 0
	}
	return from, to
}

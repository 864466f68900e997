package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

func grammarRules() []Rule {
	return inGroup(Grammar,
		Rule{Name: "no-noun", Severity: Warning, Summary: "a mention has no noun", check: noNoun, readsText: true},
		Rule{Name: "pronoun", Severity: Warning,
			Summary: "a pronoun is not marked as a coreference, in a corpus that marks others", check: pronoun,
			needs: needsCoreferences, compares: true},
		Rule{Name: "not-a-phrase", Severity: Warning, Summary: "a mention is not one phrase of the parse",
			check: notAPhrase, needs: needsParses, readsText: true, compares: true},
		Rule{Name: "clause", Severity: Warning, Summary: "a mention is a clause, or holds one", check: clause,
			readsText: true},
		Rule{Name: "unmarked-proper-noun", Severity: Off, Summary: "a proper noun that the corpus marks nowhere",
			check: unmarkedProperNoun, readsText: true, compares: true},
	)
}

func needsParses(r *run) string {
	if r.Parses == nil && !r.index.parsed {
		return "no dependency parse is given (--parse)"
	}
	return ""
}

func needsCoreferences(r *run) string {
	if r.index.corefs == 0 {
		return "the corpus marks no coreference"
	}
	return ""
}

// canTag reports whether the document has tags, and notes a skip if not.
func (p *pass) canTag() bool {
	p.english = p.isEnglish()
	if !p.english && p.Parses == nil && !p.hasParse() {
		p.skip("the text does not look English, and no tags are given (--parse, or declare the language)")
	} else if !p.english && len(p.mentions) > 0 {
		p.noteUnparsed()
	}
	return p.english || p.hasParse()
}

func (p *pass) noteUnparsed() {
	for m := range p.sound() {
		if from, to := p.parsed(m.Span); from == to {
			p.skip("the parse lacks a sentence that has mentions")
			return
		}
	}
}

// tags returns a span's words from the parse, or else from the English tagger. It is nil where neither has them.
func (p *pass) tags(s corpus.Span) []word {
	if from, to := p.parsed(s); from < to && p.parse[from].class != "" {
		return p.parse[from:to]
	}
	if p.english {
		return p.tagged(s)
	}
	return nil
}

// writtenAsName reports whether a mention has a capital that the start of a sentence does not explain. Taggers
// take many such names for verbs or adjectives, and corpora mark adjectives such as Dutch on purpose.
func (p *pass) writtenAsName(m *mention) bool {
	words := m.words
	if opensSentence(p.Text, m.Begin) {
		words = strings.TrimPrefix(words, string(firstRune(words)))
	}
	return strings.ContainsFunc(words, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) })
}

func noNoun(p *pass) {
	if !p.canTag() {
		return
	}
	for m := range p.sound() {
		if !m.isName() || p.writtenAsName(m) {
			continue
		}
		words := p.tags(m.Span)
		classes := make([]string, len(words))
		for i, w := range words {
			classes[i] = w.class
		}
		nominal := []string{"NOUN", "PROPN", "NUM", "PRON", "SYM", "X"}
		if unicode.IsUpper(firstRune(m.words)) { // at the start of a sentence, only a function word is surely no name
			nominal = append(nominal, "ADJ", "VERB", "ADV", "INTJ", "AUX")
		}
		if len(words) == 0 || slices.ContainsFunc(classes, func(class string) bool {
			return slices.Contains(nominal, class)
		}) {
			continue
		}
		if !p.english || !canBeNoun(p.Words(words[len(words)-1].Span)) && !p.standsAsNoun(m) {
			p.report(m, nil, "it has no noun: its words are tagged %s", strings.Join(classes, " "))
		}
	}
}

// standsAsNoun reports whether a mention has an article before it and a verb after it, as in "the poor were".
func (p *pass) standsAsNoun(m *mention) bool {
	around := p.tags(trimmed(p.Text, corpus.Span{Begin: max(0, m.Begin-2), End: min(m.End+2, p.Text.Len())}, text.IsSpace))
	if len(around) < 3 {
		return false
	}
	first, last := around[0], around[len(around)-1]
	return first.End <= m.Begin && first.class == "DET" && last.Begin >= m.End &&
		(last.class == "VERB" || last.class == "AUX")
}

func pronoun(p *pass) {
	for m := range p.sound() {
		if !m.coref && text.IsPronoun(m.words) {
			fix := newFix(false, "mark it as a coreference",
				changed(m.Mention, m.Span, diff.CorefChanged, func(a *corpus.Annotation) { a.Coref = true }))
			p.report(m, fix, "it is a pronoun, but is not marked as a coreference")
		}
	}
}

func notAPhrase(p *pass) {
	p.noteUnparsed()
	for m := range p.sound() {
		from, to := p.parsed(m.Span)
		if from < to && p.parse[from].head == noHead {
			p.skip("the CoNLL-U has tags, but no heads")
			return
		}
		var tops []word // those that depend on something outside
		for _, w := range p.parse[from:to] {
			if (w.head < from || w.head >= to) && w.class != "PUNCT" && w.class != "PART" && w.class != "DET" {
				tops = append(tops, w)
			}
		}
		// Parsers do not bracket the words within a compound name, so nouns side by side are one phrase.
		// Nor can they tell where "at Cortland" belongs in "State University of New York at Cortland".
		if len(tops) > 1 && !shapedLikeName(m.words) &&
			slices.ContainsFunc(tops, func(w word) bool { return !p.isNamePart(w) }) {
			p.report(m, nil, "it is not one phrase: %q and %q each depend on something outside it",
				p.Words(tops[0].Span), p.Words(tops[len(tops)-1].Span))
		}
	}
}

func (p *pass) isNamePart(w word) bool {
	return slices.Contains([]string{"PROPN", "NOUN", "NUM", "ADJ", "X"}, w.class) || unicode.IsUpper(p.Text.At(w.Begin))
}

// isParticle knows the words in lower case that are usual within names.
func isParticle(word string) bool {
	return slices.Contains([]string{"of", "the", "and", "for", "at", "on", "in", "upon", "de", "du", "des", "la", "le",
		"da", "do", "dos", "del", "di", "van", "von", "der", "den", "al", "bin"}, word)
}

// shapedLikeName reports whether words begin and end with a capitalised one, and have only particles in lower case.
func shapedLikeName(words string) bool {
	return unicode.IsUpper(firstRune(words)) &&
		unicode.IsUpper(firstRune(words[strings.LastIndexByte(words, ' ')+1:])) && !hasPlainWord(words)
}

// hasPlainWord reports whether a mention of several words has one in lower case that is not usual in names.
func hasPlainWord(words string) bool {
	if !strings.Contains(words, " ") {
		return false
	}
	for word := range strings.FieldsSeq(words) {
		if unicode.IsLower(firstRune(word)) && !isParticle(word) {
			return true
		}
	}
	return false
}

func clause(p *pass) {
	if !p.canTag() {
		return
	}
	for m := range p.sound() {
		if !hasPlainWord(m.words) {
			continue
		}
		words := p.tags(m.Span)
		for i, w := range words {
			if !unicode.IsLower(p.Text.At(w.Begin)) || isParticle(p.Words(w.Span)) { // a title may well be a sentence
				continue
			}
			what := ""
			switch {
			case w.penn == "WDT" || w.penn == "WP" || w.penn == "WP$":
				what = "the relative word"
			case w.penn == "MD":
				what = "the modal verb"
			case (w.finite || w.penn == "VBD" || w.penn == "VBZ" || w.penn == "VBP") && i > 0 &&
				(i < len(words)-1 || w.head != noHead):
				what = "the finite verb"
			default:
				continue
			}
			p.report(m, nil, "it is a clause, or holds one: it has %s %q", what, p.Words(w.Span))
			break
		}
	}
}

func isCalendarWord(word string) bool {
	return slices.Contains([]string{
		"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
		"December",
		"Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec",
		"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
	}, word)
}

// capitalisedRun returns the length in bytes of the capitalised words at the start of s.
func capitalisedRun(s string) (length int) {
	for at := 0; ; {
		word := firstWord(s[at:])
		if !unicode.IsUpper(firstRune(word)) || isCalendarWord(word) {
			return length
		}
		length = at + len(word)
		at = length
		for _, joint := range []string{" of ", " & ", " ", "-", ". ", "."} {
			if strings.HasPrefix(s[length:], joint) && (joint[0] != '.' || len(word) == 1) {
				at += len(joint)
				break
			}
		}
	}
}

func unmarkedProperNoun(p *pass) {
	if !p.canTag() {
		return
	}
	known := p.unmarked()
	p.scan(false, func(at int, _, rest string) int {
		n := capitalisedRun(rest)
		s := p.spanOfBytes(at, at+n)
		for len(known) > 0 && known[0].End <= s.Begin {
			known = known[1:]
		}
		if s.Len() < 2 || len(known) > 0 && known[0].Span == s || inLongerName(p.Text, s) ||
			opensSentence(p.Text, s.Begin) && !strings.Contains(rest[:n], " ") {
			return n
		}
		words := p.tags(s)
		for len(words) > 0 && words[0].class != "PROPN" && opensSentence(p.Text, words[0].Begin) {
			words = words[1:]
		}
		if len(words) > 0 && words[len(words)-1].class == "PROPN" {
			s.Begin = max(s.Begin, words[0].Begin)
			p.reportSpan(s, problem.Place{}, adding(s, nil, nil), "it looks like a name, and is not marked")
		}
		return n
	})
}

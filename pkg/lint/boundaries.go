package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

func boundaryRules() []Rule {
	return inGroup(Boundaries,
		Rule{Name: "inside-word", Severity: Warning, Summary: "a mention begins or ends inside a word",
			check: insideWord, readsText: true},
		Rule{Name: "edge-space", Severity: Warning, Summary: "a mention begins or ends with white space",
			check: edgeSpace, readsText: true},
		Rule{Name: "edge-punctuation", Severity: Warning, Summary: "a mention begins or ends with stray punctuation",
			check: edgePunctuation, readsText: true},
		Rule{Name: "unbalanced-bracket", Severity: Warning,
			Summary: "a mention holds one half of a pair of brackets or quotes", check: unbalancedBracket, readsText: true},
	)
}

func insideWord(p *pass) {
	var edges map[int]bool // of the tokens that the corpus came with
	cuts := func(at int) bool {
		if !p.Text.CutsWord(at) {
			return false
		}
		if edges == nil {
			edges = map[int]bool{}
			layout, _ := p.Layout()
			for _, token := range slices.Concat(layout...) {
				edges[token.Begin], edges[token.End] = true, true
			}
		}
		return !edges[at]
	}
	for m := range p.sound() {
		whole := m.Span
		for cuts(whole.Begin) {
			whole.Begin--
		}
		for cuts(whole.End) {
			whole.End++
		}
		switch {
		case whole.Begin != m.Begin:
			p.report(m, p.moveTo(m, whole, false), "it begins inside a word")
		case whole.End != m.End:
			p.report(m, p.moveTo(m, whole, false), "it ends inside a word")
		}
	}
}

func edgeSpace(p *pass) {
	for m := range p.sound() {
		if !text.IsSpace(firstRune(m.words)) && !text.IsSpace(lastRune(m.words)) {
			continue
		}
		// With no anchor to vouch for it, a span that also cuts a word is more likely shifted than too long.
		to := trimmed(p.Text, m.Span, text.IsSpace)
		safe := !ragged(p.Text, to) &&
			!slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool { return doubled(a.Node) != "" })
		if to.Begin != m.Begin {
			p.report(m, p.moveTo(m, to, safe), "it begins with white space")
		} else {
			p.report(m, p.moveTo(m, to, safe), "it ends with white space")
		}
	}
}

const separators = ",;:/–—-、，；："

func edgePunctuation(p *pass) {
	for m := range p.sound() {
		if text.IsWordCharacter(firstRune(m.words)) && text.IsWordCharacter(lastRune(m.words)) {
			continue
		}
		to := trimmed(p.Text, m.Span, text.IsSpace)
		words := p.Words(to)
		first, last := firstRune(words), lastRune(words)
		stray := last
		second := p.Text.At(to.Begin + 1)
		meant := to.Len() > 1 && (first == '.' && text.IsWordCharacter(second) || first == '-' && unicode.IsDigit(second)) // .NET, -5
		switch {
		case strings.ContainsRune(separators+".!?", first) && !meant:
			to.Begin, stray = to.Begin+1, first
		case strings.ContainsRune(separators+"。", last), last == '.' && p.endsSentence(to):
			to.End--
		default:
			continue
		}
		p.report(m, p.moveTo(m, trimmed(p.Text, to, text.IsSpace), false), "it has a stray %q at its edge",
			string(stray))
	}
}

// endsSentence reports whether the full stop that ends a span is the sentence's, and not an abbreviation's.
func (p *pass) endsSentence(s corpus.Span) bool {
	words := strings.TrimSuffix(p.Words(s), ".")
	word := words[strings.LastIndexFunc(words, text.IsSpace)+1:]
	const longestAbbreviation = 4 // Corp., Dept., Univ.
	if strings.Contains(word, ".") || len([]rune(word)) <= longestAbbreviation ||
		slices.Contains([]string{"Calif", "Assoc"}, word) {
		return false
	}
	next := trimmed(p.Text, corpus.Span{Begin: s.End, End: min(s.End+3, p.Text.Len())}, text.IsSpace)
	return next.Len() == 0 || next.Begin > s.End && unicode.IsUpper(p.Text.At(next.Begin))
}

func unbalancedBracket(p *pass) {
	for m := range p.sound() {
		if !strings.ContainsAny(m.words, "()[]{}\"“”«»（）「」《》") {
			continue
		}
		for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"{", "}"}, {"«", "»"}, {"（", "）"}, {"「", "」"},
			{"《", "》"}, {`"`, `"`}, {"“", "”"}} {
			open := strings.Count(m.words, pair[0]) - strings.Count(m.words, pair[1])
			if pair[0] == `"` {
				open = strings.Count(m.words, `"`) % 2
			} else if pair[0] == "“" && strings.Contains(m.words, "„") { // German closes with the English opening mark
				open = 0
			}
			if open != 0 {
				half := pair[0]
				if open < 0 {
					half = pair[1]
				}
				p.report(m, p.moveTo(m, p.balanced(m, half, pair), false), "it holds a %q without its other half", half)
				break
			}
		}
	}
}

// balanced returns a mention's span with the other half of a pair taken in, or the lone half left out. It is empty if neither is at an edge.
func (p *pass) balanced(m *mention, half string, pair [2]string) corpus.Span {
	s := m.Span
	switch {
	case strings.HasPrefix(m.words, half):
		s.Begin++
	case strings.HasSuffix(m.words, half):
		s.End--
	case half == pair[0] && p.Text.At(s.End) == firstRune(pair[1]):
		s.End++
	case half == pair[1] && p.Text.At(s.Begin-1) == firstRune(pair[0]):
		s.Begin--
	default:
		return corpus.Span{}
	}
	return trimmed(p.Text, s, text.IsSpace)
}

package lint

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// firstWord returns the word that s starts with, or "". In a script without spaces each letter is one.
func firstWord(s string) string {
	for i, r := range s {
		if text.IsWordCharacter(r) {
			continue
		}
		if i == 0 && text.IsUnspaced(r) {
			return s[:utf8.RuneLen(r)]
		}
		return s[:i]
	}
	return s
}

// gaps yields, in bytes, the stretches of the text that no mention covers or should cover.
func (p *pass) gaps() iter.Seq2[int, int] {
	return func(yield func(begin, end int) bool) {
		if p.index != nil && p.index.wholes[p.IRI()] { // its mentions are in its parts
			return
		}
		covered := make([]corpus.Span, len(p.mentions), len(p.mentions)+3)
		for i := range p.mentions {
			covered[i] = p.mentions[i].Span
			if p.mentions[i].misplaced {
				if s := p.diagnosis().mentions[i]; s != nil && s.found {
					covered[i] = s.to
				}
			}
		}
		if s, ok := p.EvaluationSpan(); ok { // nobody annotated the rest
			covered = append(covered, corpus.Span{End: s.Begin}, corpus.Span{Begin: s.End, End: p.Text.Len()})
		}
		slices.SortFunc(covered, corpus.Span.Compare)
		at := 0
		for _, s := range append(covered, corpus.Span{Begin: p.Text.Len(), End: p.Text.Len()}) {
			if s.Begin > at && !yield(p.Text.Byte(at), p.Text.Byte(s.Begin)) {
				return
			}
			at = max(at, s.End)
		}
	}
}

// scan calls match with each unmarked word and the rest of its gap. match returns
// how many bytes of that it takes, or 0, and is not asked about those again.
// Unless all is set, it passes quickly over the words that are plainly in lower case.
func (p *pass) scan(all bool, match func(at int, word, rest string) int) {
	content := p.Text.String()
	for begin, end := range p.gaps() {
		if text.IsWordCharacter(firstRune(content[begin:end])) && text.IsWordCharacter(lastRune(content[:begin])) {
			begin += len(firstWord(content[begin:end]))
		}
		for at := begin; at < end; {
			if !all {
				at += lowerCasePrefix(content[at:end])
				if at == end {
					break
				}
			}
			if c := content[at]; c < utf8.RuneSelf && !text.IsWordCharacter(rune(c)) {
				at++
			} else if word := firstWord(content[at:end]); word == "" {
				_, size := utf8.DecodeRuneInString(content[at:])
				at += size
			} else {
				at += max(len(word), match(at, word, content[at:end]))
			}
		}
	}
}

// lowerCasePrefix returns the length of the start of s that has only whole words from a to z, and spaces.
func lowerCasePrefix(s string) int {
	i := 0
	for i < len(s) && (s[i]-'a' <= 'z'-'a' || s[i] == ' ') {
		i++
	}
	if i == len(s) {
		return i
	}
	return strings.LastIndexByte(s[:i], ' ') + 1
}

func (p *pass) spanOfBytes(begin, end int) corpus.Span {
	return corpus.Span{Begin: p.Text.Offset(begin), End: p.Text.Offset(end)}
}

// occurrence is a place that has a marked name's words, and no mention.
type occurrence struct {
	corpus.Span
	use *nameUse
	// model is the first mention of these words in the same document, or nil.
	model *mention
}

// unmarked finds the longest known name at each unmarked word.
func (p *pass) unmarked() []occurrence {
	if p.occurrences != nil {
		return p.occurrences
	}
	found, content := []occurrence{}, p.Text.String()
	p.scan(false, func(at int, word, rest string) int {
		n, use := p.index.longest(word, rest, len(rest)+1)
		if use == nil || text.IsWordCharacter(lastRune(rest[:n])) && text.IsWordCharacter(firstRune(content[at+n:])) {
			return 0
		}
		found = append(found, occurrence{Span: p.spanOfBytes(at, at+n), use: use})
		return n
	})
	if len(found) > 0 {
		models := map[string]*mention{}
		for m := range p.sound() {
			if models[m.words] == nil && m.isName() {
				models[m.words] = m
			}
		}
		for i := range found {
			found[i].model = models[p.Words(found[i].Span)]
		}
	}
	p.occurrences = found
	return found
}

// opensSentence reports whether a word at an offset would have a capital whatever it is.
func opensSentence(t text.Text, at int) bool {
	for at > 0 && (t.At(at-1) == ' ' || strings.ContainsRune(`"'“‘(`, t.At(at-1))) {
		at--
	}
	return at == 0 || strings.ContainsRune(".!?:\n", t.At(at-1))
}

// inLongerName reports whether a capitalised word stands right beside a span, as York stands in New York Times.
func inLongerName(t text.Text, s corpus.Span) bool {
	if strings.ContainsRune(" -", t.At(s.End)) && unicode.IsUpper(t.At(s.End+1)) {
		return true
	}
	if !strings.ContainsRune(" -", t.At(s.Begin-1)) {
		return false
	}
	at := s.Begin - 1
	for text.IsWordCharacter(t.At(at - 1)) {
		at--
	}
	return unicode.IsUpper(t.At(at)) && !opensSentence(t, at)
}

func unmarkedRepeat(p *pass) {
	for _, o := range p.unmarked() {
		if m := o.model; m != nil && !inLongerName(p.Text, o.Span) {
			p.reportSpan(o.Span, problem.Place{}, adding(o.Span, m.refs(), m.types), "it is marked at %s, but not here",
				m.Span)
		}
	}
}

func unmarkedName(p *pass) {
	for _, o := range p.unmarked() {
		oneWord := firstWord(p.Words(o.Span)) == p.Words(o.Span)
		if o.model != nil || inLongerName(p.Text, o.Span) || oneWord && opensSentence(p.Text, o.Begin) {
			continue
		}
		refs := o.use.refs
		if len(o.use.links) > 0 {
			refs = []string{o.use.links[0].value}
		}
		p.reportSpan(o.Span, problem.Place{}, adding(o.Span, refs, o.use.types), "it is marked in %s, but not here",
			o.use.first)
	}
}

// lemma takes off what case and the regular English plural add to a word.
func lemma(word string) string {
	word = strings.ToLower(word)
	if stem, ok := strings.CutSuffix(word, "ies"); ok && len(stem) > 1 {
		return stem + "y"
	}
	for _, ending := range []string{"sses", "shes", "ches", "xes"} {
		if strings.HasSuffix(word, ending) {
			return word[:len(word)-len("es")]
		}
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// maxFormWords is the length of the longest mention whose other forms are looked for.
const maxFormWords = 6

// startOf hashes the first three letters of s, whatever their case, to 12 bits. It spares most words a look-up.
func startOf(s string) (hash int) {
	for range 3 {
		r, size := utf8.DecodeRuneInString(s)
		hash, s = hash*31+int(unicode.ToLower(r)), s[size:]
	}
	return hash & (1<<12 - 1)
}

func (p *pass) byLemma() map[string]*mention {
	models := make(map[string]*mention, len(p.mentions))
	for m := range p.sound() {
		if key := lemma(m.words); m.isName() && m.Len() > 2 && models[key] == nil {
			models[key] = m
		}
	}
	return models
}

func unmarkedForm(p *pass) {
	var starts [1 << 12]bool
	common := false
	for m := range p.sound() {
		starts[startOf(m.words)], common = true, common || !looksProper(m.words) && m.isName()
	}
	var models map[string]*mention
	p.scan(common, func(at int, word, rest string) int {
		if !starts[startOf(rest)] {
			return 0
		}
		if models == nil {
			models = p.byLemma()
		}
		var model *mention
		length := 0
		for n, words := len(word), 1; words <= maxFormWords; words++ {
			if m := models[lemma(rest[:n])]; m != nil {
				model, length = m, n
			}
			if n+1 >= len(rest) || rest[n] != ' ' && rest[n] != '-' || firstWord(rest[n+1:]) == "" {
				break
			}
			n += 1 + len(firstWord(rest[n+1:]))
		}
		// The exact repeat of a name has a rule of its own, and in lower case a name is another word: Apple, apple.
		if model == nil || looksProper(model.words) && (rest[:length] == model.words || !looksProper(rest[:length])) {
			return length
		}
		if s := p.spanOfBytes(at, at+length); !p.Text.CutsWord(s.End) &&
			(!looksProper(rest[:length]) || !inLongerName(p.Text, s)) {
			p.reportSpan(s, problem.Place{}, adding(s, model.refs(), model.types),
				"%q is marked at %s, but this is not", model.words, model.Span)
		}
		return length
	})
}

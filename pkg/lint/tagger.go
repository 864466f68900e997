package lint

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/jdkato/prose/tag"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// tagger takes a few tenths of a second to load, so it waits for the first mention that needs it.
var tagger = sync.OnceValue(tag.NewPerceptronTagger)

// tagWindow is how many characters on each side of a span are tagged with it.
const tagWindow = 40

// isEnglish goes by the declared language. With none or several, a text is English if it has the commonest
// English words, or is too short to tell and has no sign of another language.
func (p *pass) isEnglish() bool {
	if language := strings.ToLower(p.Meta.Text(metadata.Language)); language != "" && !strings.Contains(language, ",") {
		code, _, _ := strings.Cut(strings.ReplaceAll(language, "_", "-"), "-")
		return code == "en" || code == "eng" || code == "english"
	}
	english, foreign, all := 0, 0, 0
	for word := range strings.FieldsSeq(p.Words(corpus.Span{End: 2000})) {
		all++
		switch strings.ToLower(word) {
		case "the", "of", "and", "to", "is", "for", "with", "that", "at", "by", "from", "his", "her", "he", "she", "it",
			"are", "has", "were", "said", "this", "their":
			english++
		case "der", "die", "das", "und", "ist", "ein", "eine", "nach", "le", "la", "les", "et", "est", "un", "une",
			"de", "el", "los", "y", "en", "es", "il", "di", "che", "het", "een", "och", "ja":
			foreign++
		default:
			if first := firstRune(word); !unicode.IsUpper(first) && strings.ContainsFunc(word, func(r rune) bool {
				return r > unicode.MaxASCII && unicode.IsLetter(r)
			}) {
				foreign++
			}
		}
	}
	const short = 40
	return english > foreign && 25*english >= all || foreign == 0 && all < short
}

// tagged returns the words that overlap a span, with their Penn Treebank tags.
func (p *pass) tagged(s corpus.Span) []word {
	window := corpus.Span{Begin: max(0, s.Begin-tagWindow), End: s.End + tagWindow}
	var words []word
	var forms []string
	for _, token := range text.New(p.Words(window)).Tokens(text.Unicode) {
		token = corpus.Span{Begin: window.Begin + token.Begin, End: window.Begin + token.End}
		pieces := []corpus.Span{token}
		if form := p.Words(token); token.Len() > 2 && (strings.HasSuffix(form, "'s") || strings.HasSuffix(form, "’s")) {
			pieces = []corpus.Span{{Begin: token.Begin, End: token.End - 2}, {Begin: token.End - 2, End: token.End}}
		}
		for _, piece := range pieces {
			words, forms = append(words, word{Span: piece, head: noHead}),
				append(forms, strings.ReplaceAll(p.Words(piece), "’", "'"))
		}
	}
	for i, token := range tagger().Tag(forms) {
		words[i].penn, words[i].class = token.Tag, classOf(token.Tag)
	}
	return slices.DeleteFunc(words, func(w word) bool { return !w.Overlaps(s) })
}

// canBeNoun asks the tagger again, in a sentence that wants a noun. It often mistakes nouns that have no article, such as "He was father to".
func canBeNoun(form string) bool {
	return strings.HasPrefix(tagger().Tag([]string{"We", "saw", "the", form, "."})[3].Tag, "NN")
}

// classOf gives the universal part of speech of a Penn Treebank tag, as far as the rules tell them apart.
func classOf(penn string) string {
	for _, class := range [...][2]string{
		{"NNP", "PROPN"}, {"NN", "NOUN"}, {"CD", "NUM"}, {"FW", "X"}, {"SYM", "SYM"}, {"VB", "VERB"}, {"MD", "AUX"},
		{"JJ", "ADJ"}, {"RB", "ADV"}, {"WRB", "ADV"},
		{"PRP", "PRON"}, {"WP", "PRON"}, {"DT", "DET"}, {"WDT", "DET"}, {"IN", "ADP"}, {"TO", "ADP"}, {"CC", "CCONJ"},
		{"POS", "PART"}, {"RP", "PART"},
	} {
		if strings.HasPrefix(penn, class[0]) {
			return class[1]
		}
	}
	if penn != "" && !text.IsWordCharacter(firstRune(penn)) {
		return "PUNCT"
	}
	return "X"
}

package lens

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// The pronouns that are built in. They belong to algorithm 1, and never change.
const (
	englishPronouns = `i me my mine myself we us our ours ourselves you your yours yourself yourselves
		he him his himself she her hers herself it its itself they them their theirs themselves themself
		this that these those who whom whose which both`
	germanPronouns = `ich mich mir mein meine meinem meinen meiner meines du dich dir dein deine deinem deinen deiner deines
		er ihn ihm sein seine seinem seinen seiner seines sie ihr ihre ihrem ihren ihrer ihres ihnen es sich
		wir uns unser unsere unserem unseren unserer unseres euch euer eure eurem euren eurer eures
		der die das dem den dessen deren denen dies diese diesem diesen dieser dieses jene jenem jenen jener jenes
		welche welchem welchen welcher welches beide beiden beider`
	// pointers open a phrase that points back at several antecedents: "These cities".
	pointers = "these those both diese diesen dieser jene jenen jener beide beiden beider"
)

func pronounsOf(language string) (string, bool) {
	code, _, _ := strings.Cut(strings.ReplaceAll(text.Fold(language), "_", "-"), "-")
	switch code {
	case "en", "eng", "english":
		return englishPronouns, true
	case "de", "deu", "ger", "german", "deutsch":
		return germanPronouns, true
	}
	return "", false
}

func prepareNoCoref(_ context.Context, s setting) (*Lens, error) {
	languages := strings.FieldsFunc(s.Meta.Text(metadata.Language), separatesItems)
	if len(languages) == 0 {
		languages = []string{"en"}
	}
	var pronouns []string
	for _, language := range languages {
		list, known := pronounsOf(language)
		pronouns = append(pronouns, strings.Fields(list)...)
		if !known {
			s.Warnings.Add("language without pronouns", problem.Place{File: metadata.Name},
				"no-coref knows none for %q, and goes by the source's marks; `gild lens add NAME --kind no-coref --pronouns LIST` takes a list", language)
		}
	}
	l := corefLens(pronouns)
	l.Settings = metadata.Map{{Key: "language", Value: strings.Join(languages, ", ")}}
	return l, nil
}

func separatesItems(r rune) bool { return r == ',' || text.IsSpace(r) }

// pronounSet holds words in lower case.
type pronounSet map[string]bool

func corefLens(pronouns []string) *Lens {
	set := pronounSet{}
	for _, word := range pronouns {
		set[text.Fold(word)] = true
	}
	return &Lens{Kind: KindNoCoref, Algorithm: 1, Apply: set.apply, System: set.apply}
}

// isMarked reports whether the source calls an annotation a coreference: by gild's
// flag, or by a class of the fine-grained scheme of Rosales-Méndez et al. (2019).
func isMarked(a corpus.Annotation) bool {
	return !a.NonEntity && (a.Coref || slices.ContainsFunc(a.Classes, func(class string) bool {
		return strings.HasSuffix(class, "Mnt-ProForm") || strings.HasSuffix(class, "Ref-Anaphoric")
	}))
}

// apply makes a non-entity of each coreference (Weichselbraun et al. 2019, Table 5).
func (p pronounSet) apply(d *corpus.Document, report *Report) *corpus.Document {
	r := revision{original: d}
	for i, m := range d.Mentions {
		if d.KindOf(m) == corpus.NonEntity {
			continue
		}
		what, marked := "single_coreference", slices.ContainsFunc(m.Annotations, isMarked)
		links := linksOf(d, m)
		if slices.ContainsFunc(links, func(link string) bool { return kb.Key(link) != kb.Key(links[0]) }) {
			what = "split_antecedents"
		}
		isPronoun, doubtful := p.judge(d.Surface(m), links, what == "split_antecedents")
		switch {
		case isPronoun || marked &&
			!slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool { return !isMarked(a) }):
			changed := r.mention(i)
			a := &changed.Annotations[0]
			a.SetRefs()
			a.Classes, a.Coref, a.NonEntity, changed.Annotations = nil, false, true, changed.Annotations[:1]
			report.Note(what, d, m, corpus.DisplayList(links))
		case marked:
			r.mention(i).Annotations = slices.DeleteFunc(r.mention(i).Annotations, isMarked)
			report.Note("coreferent_alternative_removed", d, m, "")
		case doubtful:
			report.doubt("pronoun_kept_as_name", d, m, corpus.DisplayList(links))
		}
	}
	return r.result()
}

// judge says whether words are a pronoun. "US" and "WHO" are none, and "It" is in doubt if that is its entity's name.
func (p pronounSet) judge(words string, links []string, several bool) (isPronoun, doubtful bool) {
	words = strings.TrimFunc(words, text.IsSpace)
	if first, _, _ := strings.Cut(text.Fold(words), " "); several && p[first] &&
		slices.Contains(strings.Fields(pointers), first) {
		return true, false
	}
	_, initial := utf8.DecodeRuneInString(words)
	if !p[text.Fold(words)] || text.Fold(words[initial:]) != strings.ReplaceAll(words[initial:], "ς", "σ") {
		return false, false
	}
	named := slices.ContainsFunc(links, func(link string) bool { return titleOf(link) == words })
	return !named, named
}

package lens

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/text"
)

// Suggestion is a row for a person to keep or delete.
type Suggestion struct {
	kb.Row
	// Mentions is the number of mentions that it would change.
	Mentions int `json:"mentions"`
	// Evidence says why it is suggested.
	Evidence string `json:"evidence"`
}

// DropText leaves the entities and the count.
func (s *Suggestion) DropText() {
	s.Name, s.Words, s.Evidence = "", "", ""
	if corpus.IsNILRef(s.From) {
		s.From = corpus.NILRef("")
	}
}

// usage is an entity under one name.
type usage struct {
	entity, words, class string
	count                int
	person               bool
}

// usages returns how a corpus names its entities, the most frequent first.
func usages(ctx context.Context, c *corpus.Corpus) ([]*usage, error) {
	found := map[[2]string]*usage{}
	err := c.Each(ctx, func(d *corpus.Document) error {
		for _, m := range d.Mentions {
			entities, words := entitiesOf(d, m), text.OneLine(d.Surface(m))
			if len(entities) == 0 || words == "" || len(m.Annotations) > 1 || m.Annotations[0].Coref {
				continue
			}
			u := found[[2]string{kb.Key(entities[0]), words}]
			if u == nil {
				u = &usage{entity: strings.Clone(entities[0]), words: strings.Clone(words)}
				if types := d.Types(m.Annotations[0]); len(types) > 0 {
					u.class, u.person = strings.Clone(types[0]), namesAny([]string{"PER"}, types)
				}
				found[[2]string{kb.Key(u.entity), u.words}] = u
			}
			u.count++
		}
		return nil
	})
	return slices.SortedFunc(maps.Values(found), func(a, b *usage) int {
		return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.words, b.words), cmp.Compare(a.entity, b.entity))
	}), err
}

// SuggestParts drafts a table of parts: the names within each mention that the corpus links elsewhere.
func SuggestParts(ctx context.Context, c *corpus.Corpus) ([]Suggestion, error) {
	all, err := usages(ctx, c)
	if err != nil {
		return nil, err
	}
	byName, byTitle := map[string]*usage{}, map[string]*usage{}
	for _, u := range slices.Backward(all) { // the most frequent wins
		if !kb.IsNIL(u.entity) {
			byName[nameKey(wordsOf(u.words))], byTitle[nameKey(wordsOf(titleOf(u.entity)))] = u, u
		}
	}
	var suggestions []Suggestion
	for _, whole := range all {
		if !whole.person { // "Paris Hilton" holds no city
			suggestions = append(suggestions, whole.parts(byName, byTitle)...)
		}
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.From, b.From))
	})
	return suggestions, nil
}

func nameKey(words []string) string { return strings.Join(words, " ") }

// maxPartWords is the most words that a suggested part has.
const maxPartWords = 10

func (whole *usage) parts(byName, byTitle map[string]*usage) []Suggestion {
	var parts []Suggestion
	suggest := func(part *usage, words, evidence string) {
		row := kb.Row{From: whole.entity, Relation: kb.Part, To: part.entity, Words: words, Type: part.class,
			Name: whole.words}
		if kb.Key(part.entity) != kb.Key(whole.entity) && !slices.ContainsFunc(parts, func(s Suggestion) bool {
			return nameKey(wordsOf(s.Words)) == nameKey(wordsOf(words))
		}) {
			parts = append(parts, Suggestion{row, whole.count, evidence})
		}
	}
	place, rest, hasComma := strings.Cut(whole.words, ",")
	if _, region, ok := strings.Cut(titleOf(whole.entity), ", "); ok && hasComma && len(wordsOf(rest)) > 0 {
		if part := byTitle[nameKey(wordsOf(region))]; part != nil {
			suggest(part, strings.TrimSpace(rest), "the whole's title ends in the part's")
		}
	}
	name := text.New(whole.words)
	words, spans := cutWords(whole.words, 0)
	for i := range words {
		for j := i + 1; j <= min(len(words), i+maxPartWords) && j-i < len(words); j++ {
			inner := name.Slice(corpus.Span{Begin: spans[i].Begin, End: spans[j-1].End})
			// What stands before the comma of "Vienna, VA" is the whole's own name, and not the Vienna of elsewhere.
			if part := byName[nameKey(words[i:j])]; part != nil && inner != strings.TrimSpace(place) {
				if strings.Contains(whole.words, part.words) {
					inner = part.words
				}
				evidence := "weak: these words stand for it elsewhere"
				if nameKey(wordsOf(titleOf(part.entity))) == nameKey(words[i:j]) {
					evidence = "its own name, linked elsewhere"
				}
				suggest(part, inner, evidence)
			}
		}
	}
	return parts
}

// SuggestLinks drafts the rows that ground a corpus's NILs: one for each entity
// that label finds for their words.
func SuggestLinks(ctx context.Context, c *corpus.Corpus,
	label func(context.Context, []string) (map[string][]string, error)) ([]Suggestion, error) {
	type nilName struct{ entity, words string }
	counts, labels := map[nilName]int{}, map[string]bool{}
	err := c.Each(ctx, func(d *corpus.Document) error {
		for _, m := range d.Mentions {
			words := strings.Join(strings.FieldsFunc(d.Surface(m), text.IsSpace), " ")
			for _, a := range m.Annotations {
				if d.Kind(a) == corpus.NIL && !a.Coref && words != "" {
					words = strings.Clone(words)
					counts[nilName{strings.Clone(nilNames(d, m, a)[0]), words}]++
					labels[words] = true
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found, err := label(ctx, slices.Sorted(maps.Keys(labels)))
	var suggestions []Suggestion
	for name, count := range counts {
		evidence := "the only entity with this label"
		if len(found[name.words]) > 1 {
			evidence = "one of several with this label: keep one"
		}
		for _, entity := range found[name.words] {
			suggestions = append(suggestions,
				Suggestion{kb.Row{From: name.entity, Relation: kb.Redirect, To: entity, Name: name.words}, count, evidence})
		}
	}
	slices.SortFunc(suggestions, func(a, b Suggestion) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return suggestions, err
}

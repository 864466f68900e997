package stats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// Names says how ambiguous the linked names of a split are, within that split. Coreferences and pronouns are no names.
type Names struct {
	// Split is "" for the whole corpus.
	Split    string `json:"split"`
	Names    int    `json:"names"`
	Entities int    `json:"entities"`
	// Ambiguous counts the names that stand for more than one entity.
	Ambiguous int `json:"ambiguous"`
	// Confusability is the mean number of entities that a name stands for.
	Confusability float64 `json:"confusability"`
	// Dominance is the mean share of a name's mentions that its commonest entity has.
	Dominance float64 `json:"dominance"`
	// MostConfusable lists a few of the names with the most entities.
	MostConfusable []Name `json:"most_confusable"`
}

// Name is some words with the number of entities that they stand for.
type Name struct {
	Words    string `json:"words"`
	Entities int    `json:"entities"`
}

// DropText takes out the words.
func (n *Name) DropText() { n.Words = "" }

// Overlap says how much of one split's entities an earlier split has too.
type Overlap struct {
	Split string `json:"split"`
	With  string `json:"with"`
	// Shared counts entities, and EntityShare is their share of Split's.
	Shared      int     `json:"shared"`
	EntityShare float64 `json:"entity_share"`
	// MentionShare is the share of Split's links that lead to one of them.
	MentionShare float64 `json:"mention_share"`
}

// splitUsage counts the links to each entity, and to each by name.
type splitUsage struct {
	entities map[string]int
	names    map[[2]string]int
}

// usage is by split, with "" for the whole corpus.
type usage map[string]splitUsage

func (u usage) add(split string, v corpus.View) {
	keys := make([]string, len(v.Links))
	for i, link := range v.Links {
		keys[i] = strings.Clone(corpus.EntityKey(link))
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	name := [2]string{strings.Clone(v.Text), strings.Join(keys, "\n")}
	for _, split := range [...]string{"", split} {
		if u[split].entities == nil {
			u[split] = splitUsage{map[string]int{}, map[[2]string]int{}}
		}
		for _, key := range keys {
			u[split].entities[key]++
		}
		if len(keys) > 0 && !v.Coref && v.Text != "" && !text.IsPronoun(v.Text) {
			u[split].names[name]++
		}
	}
}

const shownNames = 5

func (u usage) names(splits []string) (all []Names) {
	for _, split := range append([]string{""}, splits...) {
		type meanings struct{ entities, mentions, commonest int }
		byName := map[string]meanings{}
		for name, n := range u[split].names {
			m := byName[name[0]]
			byName[name[0]] = meanings{m.entities + 1, m.mentions + n, max(m.commonest, n)}
		}
		names := Names{Split: split, Names: len(byName), Entities: len(u[split].entities), MostConfusable: []Name{}}
		for _, words := range slices.Sorted(maps.Keys(byName)) {
			m := byName[words]
			names.Confusability += float64(m.entities)
			names.Dominance += float64(m.commonest) / float64(m.mentions)
			if m.entities > 1 {
				names.MostConfusable = append(names.MostConfusable, Name{words, m.entities})
			}
		}
		names.Confusability, names.Dominance = names.Confusability/float64(max(1, len(byName))),
			names.Dominance/float64(max(1, len(byName)))
		names.Ambiguous = len(names.MostConfusable)
		slices.SortStableFunc(names.MostConfusable, func(a, b Name) int { return cmp.Compare(b.Entities, a.Entities) })
		names.MostConfusable = names.MostConfusable[:min(names.Ambiguous, shownNames)]
		all = append(all, names)
	}
	return all
}

func (u usage) overlap(splits []string) []Overlap {
	all := []Overlap{}
	for i, split := range splits {
		for _, earlier := range splits[:i] {
			o, links, seen := Overlap{Split: split, With: earlier}, 0, 0
			for entity, n := range u[split].entities {
				links += n
				if u[earlier].entities[entity] > 0 {
					o.Shared, seen = o.Shared+1, seen+n
				}
			}
			if links > 0 {
				o.EntityShare, o.MentionShare = float64(o.Shared)/float64(len(u[split].entities)),
					float64(seen)/float64(links)
			}
			all = append(all, o)
		}
	}
	return all
}

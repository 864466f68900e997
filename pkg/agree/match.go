package agree

import (
	"context"
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

// copyOf is one annotator's copy of a document.
type copyOf struct {
	annotator int
	corpus.Entry
}

// group is the copies of one document, in the order of the annotators.
type group []copyOf

// match groups the documents by name. Files without ids name their documents after
// themselves, so a document that is then alone goes with those that have its text.
func match(ctx context.Context, annotators []Annotator) ([]group, error) {
	bySplit := slices.ContainsFunc(annotators, func(a Annotator) bool { return repeatsAnID(a.Corpus) })
	var groups []group
	at := map[corpus.Name]int{}
	for i, a := range annotators {
		for _, e := range a.Corpus.Entries {
			name := e.Name
			if !bySplit {
				name.Split = ""
			}
			if _, known := at[name]; !known {
				at[name], groups = len(groups), append(groups, nil)
			}
			groups[at[name]] = append(groups[at[name]], copyOf{i, e})
		}
	}
	if !slices.ContainsFunc(groups, func(g group) bool { return len(g) == 1 }) {
		return groups, nil
	}
	return matchByText(ctx, groups)
}

func repeatsAnID(c *corpus.Corpus) bool {
	seen := make(map[string]bool, len(c.Entries))
	for _, e := range c.Entries {
		if seen[e.ID] {
			return true
		}
		seen[e.ID] = true
	}
	return false
}

// matchByText joins each lone document to the first group with its text that lacks its annotator.
func matchByText(ctx context.Context, groups []group) ([]group, error) {
	var joined []group
	byText, next := map[string][]int{}, map[string]int{}
	i := 0
	err := corpus.Map(ctx, groups, func(g group) (string, error) {
		d, err := g[0].Load()
		if err != nil || d.NoText {
			return "", err
		}
		return corpus.ShortHash(d.Text.String()), nil
	}, func(hash string) error {
		g := groups[i]
		i++
		own := hash + strconv.Itoa(g[0].annotator)
		for ; len(g) == 1 && hash != "" && next[own] < len(byText[hash]); next[own]++ {
			if other := &joined[byText[hash][next[own]]]; !slices.ContainsFunc(*other, func(c copyOf) bool { return c.annotator == g[0].annotator }) {
				*other = append(*other, g[0])
				slices.SortFunc(*other, func(a, b copyOf) int { return a.annotator - b.annotator })
				return nil
			}
		}
		byText[hash], joined = append(byText[hash], len(joined)), append(joined, g)
		return nil
	})
	return joined, err
}

// load returns a group's documents and the first of them that has a text. If the texts differ, it warns and returns nil.
func (g group) load(names []string, warnings *problem.Warnings) (documents []*corpus.Document, model *corpus.Document, err error) {
	owner := 0
	for _, c := range g {
		d, err := c.Load()
		switch {
		case err != nil:
			return nil, nil, err
		case model == nil || model.NoText && !d.NoText:
			model, owner = d, c.annotator
		case !d.NoText && d.Text.String() != model.Text.String():
			warnings.Add("texts differ", problem.Place{}, "document %s is left out: %s and %s have different texts, so their offsets cannot be compared", g[0].Name, names[owner], names[c.annotator])
			return nil, nil, nil
		}
		documents = append(documents, d)
	}
	return documents, model, nil
}

// Annotated returns the documents of c that have a mention. It suits branches that all start with every text.
func Annotated(ctx context.Context, c *corpus.Corpus) (*corpus.Corpus, error) {
	annotated, i := &corpus.Corpus{}, 0
	return annotated, c.Each(ctx, func(d *corpus.Document) error {
		if len(d.Mentions) > 0 {
			annotated.Entries = append(annotated.Entries, c.Entries[i])
		}
		i++
		return nil
	})
}

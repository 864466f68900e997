package agree

import (
	"context"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
)

// copyOf is one annotator's copy of a document.
type copyOf struct {
	annotator int
	corpus.Entry
}

// group is the copies of one document, in the order of the annotators.
type group []copyOf

// match groups the copies of each document, by pairing each annotator's with the first copies so far.
func match(ctx context.Context, annotators []Annotator) ([]group, error) {
	var groups []group
	firsts, established := &corpus.Corpus{}, establishedIDs(annotators)
	for i, a := range annotators {
		pairs, err := align.Documents(ctx, firsts, a.Corpus, align.Options{Recut: true, Established: established})
		if err != nil {
			return nil, err
		}
		groupOf := make(map[*corpus.Entry]int, len(groups))
		for n := range firsts.Entries {
			groupOf[&firsts.Entries[n]] = n
		}
		for _, p := range pairs {
			switch {
			case p.New == nil:
			case p.Old != nil:
				groups[groupOf[p.Old]] = append(groups[groupOf[p.Old]], copyOf{i, *p.New})
			default:
				groups = append(groups, group{{i, *p.New}})
				firsts.Entries = append(firsts.Entries, *p.New)
			}
		}
	}
	return groups, nil
}

// establishedIDs returns the ids that several annotators use.
func establishedIDs(annotators []Annotator) map[string]bool {
	firstUser, established := map[string]int{}, map[string]bool{}
	for i, a := range annotators {
		for _, e := range a.Corpus.Entries {
			if first, used := firstUser[e.ID]; !used {
				firstUser[e.ID] = i
			} else if first != i {
				established[e.ID] = true
			}
		}
	}
	return established
}

// load returns a group's documents, and the first of them that has a text. The others are carried onto that text.
func (g group) load(names []string,
	warnings *problem.Warnings) (documents []*corpus.Document, model *corpus.Document, err error) {
	owner := 0
	for _, c := range g {
		d, err := c.Load()
		if err != nil {
			return nil, nil, err
		}
		if model == nil || model.NoText && !d.NoText {
			model, owner = d, c.annotator
		}
		shift, err := align.Onto(d, model)
		if err != nil {
			return nil, nil, problem.New("%s and %s: %w", names[owner], names[c.annotator], err)
		}
		if shift != nil {
			warnings.Add("texts differ", problem.Place{},
				"document %s: the spans of %s were carried over to the text of %s",
				model.Name, names[c.annotator], names[owner])
			if d, err = diff.ApplyWithText(d, nil, shift.Edits, nil); err != nil {
				return nil, nil, err
			}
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

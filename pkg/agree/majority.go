package agree

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Verdict is one document as most annotators have it.
type Verdict struct {
	// Ours and Theirs differ only where there is a tie: Ours follows the annotator
	// who was named first, and Theirs the next who differs. With no tie, Theirs is nil.
	Ours, Theirs *corpus.Document
}

// Majority calls use with the verdict on each document.
// At each span the largest camp wins, on the link and then on the types.
func Majority(ctx context.Context, annotators []Annotator, warnings *problem.Warnings, use func(Verdict) error) error {
	groups, err := match(ctx, annotators)
	if err != nil {
		return err
	}
	names := make([]string, len(annotators))
	for i, a := range annotators {
		names[i] = a.Name
	}
	return corpus.Map(ctx, groups, func(g group) (Verdict, error) {
		documents, model, err := g.load(names, warnings)
		if err != nil {
			return Verdict{}, err
		}
		return decide(documents, model)
	}, use)
}

// nobody is the choice to leave a span unmarked.
const nobody = -1

// choice says whose mention each side has at a span.
type choice struct {
	corpus.Span
	ours, theirs int
}

func decide(documents []*corpus.Document, model *corpus.Document) (v Verdict, err error) {
	var choices []choice
	for _, s := range markedSpans(documents) {
		choices = append(choices, vote(documents, s))
	}
	for from := 0; from < len(choices); {
		to, reach := from+1, choices[from].End
		for ; to < len(choices) && choices[to].Begin < reach; to++ {
			reach = max(reach, choices[to].End)
		}
		rescue(documents, choices[from:to])
		from = to
	}
	v.Ours, err = assemble(documents, model, choices, func(c choice) int { return c.ours })
	if err == nil && slices.ContainsFunc(choices, func(c choice) bool { return c.ours != c.theirs }) {
		v.Theirs, err = assemble(documents, model, choices, func(c choice) int { return c.theirs })
	}
	return v, err
}

// leaders returns the largest camps of a row.
func leaders(row []category) [][]int {
	all := camps(row)
	return slices.DeleteFunc(slices.Clone(all), func(camp []int) bool { return len(camp) < len(all[0]) })
}

func vote(documents []*corpus.Document, s corpus.Span) choice {
	links := spanRow(documents, s, Links)
	best := leaders(links)
	if len(best) > 2 { // a conflict has two sides, and removing the mention is always possible
		best = slices.DeleteFunc(best, func(camp []int) bool { return links[camp[0]].key == "" })
	}
	whose := func(j int) int {
		if links[j].key == "" {
			return nobody
		}
		return j
	}
	if len(best) > 1 || whose(best[0][0]) == nobody {
		return choice{s, whose(best[0][0]), whose(best[min(1, len(best)-1)][0])}
	}
	winners := make([]*corpus.Document, len(best[0]))
	for i, j := range best[0] {
		winners[i] = documents[j]
	}
	types := leaders(spanRow(winners, s, Types))
	return choice{s, best[0][types[0][0]], best[0][types[min(1, len(types)-1)][0]]}
}

// rescue makes a tie of overlapping spans that were each outvoted, although most annotators marked one of them.
func rescue(documents []*corpus.Document, overlapping []choice) {
	if slices.ContainsFunc(overlapping, func(c choice) bool { return c.ours != nobody || c.theirs != nobody }) {
		return
	}
	var markers []int
	has := func(j int) func(choice) bool {
		return func(c choice) bool { return spanRow(documents[j:j+1], c.Span, Spans)[0].key != "" }
	}
	for j := range documents {
		if slices.ContainsFunc(overlapping, has(j)) {
			markers = append(markers, j)
		}
	}
	if 2*len(markers) <= len(documents) {
		return
	}
	first := markers[0]
	second := slices.IndexFunc(markers, func(j int) bool {
		return slices.ContainsFunc(overlapping, func(c choice) bool {
			row := spanRow([]*corpus.Document{documents[first], documents[j]}, c.Span, Links)
			return row[0].key != row[1].key
		})
	})
	for i, c := range overlapping {
		if has(first)(c) {
			overlapping[i].ours = first
		}
		if second >= 0 && has(markers[second])(c) {
			overlapping[i].theirs = markers[second]
		}
	}
}

// assemble returns the model's text with the chosen mentions. Its spans that were judged to be no entity stay unless they are outvoted.
func assemble(documents []*corpus.Document, model *corpus.Document, choices []choice,
	side func(choice) int) (*corpus.Document, error) {
	changes := make([][]diff.Change, len(documents))
	own := slices.Index(documents, model)
	for _, c := range choices {
		j, change := side(c), diff.Change{}
		if i, ok := model.Find(c.Span); ok && (j != nobody || model.KindOf(model.Mentions[i]) != corpus.NonEntity) {
			change.Old = &model.Mentions[i]
		}
		switch j {
		case own:
			continue
		case nobody:
			j = own
		default:
			i, _ := documents[j].Find(c.Span)
			change.New = &documents[j].Mentions[i]
		}
		changes[j] = append(changes[j], change)
	}
	d := model
	for j, part := range changes {
		if len(part) > 0 {
			var err error
			if d, err = diff.Apply(d, documents[j], part); err != nil {
				return nil, err
			}
		}
	}
	return d, nil
}

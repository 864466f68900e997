package review

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Other is someone else's annotation of the same texts: a linker's, a tagger's or a person's.
type Other struct {
	Name   string
	Corpus *corpus.Corpus
}

// Options say what evidence there is beside the corpus.
type Options struct {
	Lint         lint.Options
	Systems      []Other
	Tokenization text.Tokenization
	Seed         uint64
	Warnings     *problem.Warnings
}

// page is a document with what its mentions mean.
type page struct {
	*corpus.Document
	views []corpus.View
	// annotated is the part of the text in which a missing mention is a fault.
	annotated corpus.Span
	clues     []clue
}

// clue is one reason for a change.
type clue struct {
	steps        []edit.Step
	kind, reason string
	weight       float64
}

func newPage(d *corpus.Document) *page {
	p := &page{Document: d, annotated: corpus.Span{End: math.MaxInt32}}
	if s, stated := d.EvaluationSpan(); stated {
		p.annotated = s
	}
	for _, m := range d.Mentions {
		p.views = append(p.views, d.View(m))
	}
	return p
}

func pagesOf(ctx context.Context, c *corpus.Corpus) (pages []*page, err error) {
	err = c.Each(ctx, func(d *corpus.Document) error {
		pages = append(pages, newPage(d))
		return nil
	})
	return pages, err
}

func byName(pages []*page) map[corpus.Name]*page {
	index := make(map[corpus.Name]*page, len(pages))
	for _, p := range pages {
		index[p.Name] = p
	}
	return index
}

func (p *page) suspect(steps []edit.Step, kind string, weight float64, format string, args ...any) {
	const negligible = 0.02
	if weight > negligible && len(steps) > 0 && hull(steps).Overlaps(p.annotated) {
		p.clues = append(p.clues, clue{steps, kind, fmt.Sprintf(format, args...), weight})
	}
}

func overlapping(views []corpus.View, s corpus.Span) (found []corpus.View) {
	for i := range views {
		if views[i].Overlaps(s) {
			found = append(found, views[i])
		}
	}
	return found
}

// Suspects returns the likely errors of a corpus, the likeliest first. It holds the corpus in memory.
func Suspects(ctx context.Context, c *corpus.Corpus, opts Options) ([]Item, error) {
	pages, err := pagesOf(ctx, c)
	if err != nil {
		return nil, err
	}
	known := namesOf(pages)
	compareLabels(pages)
	compareSpans(pages, known)
	if err := askSystems(ctx, pages, known, opts); err != nil {
		return nil, err
	}
	if err := askLint(ctx, pages, c, opts.Lint); err != nil {
		return nil, err
	}
	if err := askTagger(ctx, pages, known, opts); err != nil {
		return nil, err
	}
	items := []Item{}
	for _, p := range pages {
		items = append(items, p.bestItems()...)
	}
	return ranked(items), nil
}

func ranked(items []Item) []Item {
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.Score, a.Score) })
	return items
}

// claim is equal for clues that find the same fault. Those about spans need not agree on what the new ones mean.
func (c clue) claim() string {
	s := c.steps[0]
	return shapeOf(c.steps, 0, len(c.steps) == 1 && s.Old != nil && s.New != nil && s.Old.Span == s.New.Span)
}

func (c clue) links() bool {
	return slices.ContainsFunc(c.steps, func(s edit.Step) bool { return s.New != nil && len(s.New.Links) > 0 })
}

// bestItems joins the clues for one fault as independent witnesses, one of each kind.
// Of items that touch the same words it keeps the best, so that any choice of them can be accepted together.
func (p *page) bestItems() (kept []Item) {
	slices.SortStableFunc(p.clues, func(a, b clue) int { return cmp.Compare(b.weight, a.weight) })
	var items []Item
	for _, clues := range groups(p.clues, clue.claim) {
		steps := clues[max(0, slices.IndexFunc(clues, clue.links))].steps
		if edit.CheckSteps(p.Document, steps) != nil {
			continue
		}
		item, doubt := newItem(p.Document, steps), 1.0
		var reasons []string
		for _, c := range clues {
			if !slices.Contains(item.Evidence, c.kind) {
				item.Evidence, reasons = append(item.Evidence, c.kind), append(reasons, c.reason)
				doubt *= 1 - c.weight
			}
		}
		item.Reason, item.Score = strings.Join(reasons, "; "), math.Round(1e4*(1-doubt))/1e4
		items = append(items, item)
	}
	const leastScore = 0.1
	var taken []corpus.Span
	for _, item := range ranked(items) {
		if s := hull(item.Proposal.Steps); item.Score >= leastScore && !slices.ContainsFunc(taken, s.Overlaps) {
			kept, taken = append(kept, item), append(taken, s)
		}
	}
	return kept
}

// groups sorts things by a key, in the order in which the keys first come. It leaves out those whose key is "".
func groups[T any](things []T, keyOf func(T) string) (all [][]T) {
	index := map[string]int{}
	for _, thing := range things {
		key := keyOf(thing)
		if key == "" {
			continue
		}
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, nil)
		}
		all[index[key]] = append(all[index[key]], thing)
	}
	return all
}

func largest[T any](all [][]T) []T {
	return slices.MaxFunc(all, func(a, b []T) int { return len(a) - len(b) })
}

// replacing returns the steps that put some mentions in the place of others.
func replacing(old, now []corpus.View) []edit.Step {
	steps := make([]edit.Step, max(len(old), len(now)))
	for i := range old {
		steps[i].Old = &old[i]
	}
	for i := range now {
		steps[i].New = &now[i]
	}
	return steps
}

func askLint(ctx context.Context, pages []*page, c *corpus.Corpus, opts lint.Options) (err error) {
	opts.Config, err = opts.Config.Switch(lint.Off, string(lint.Grammar)) // slow, and its tagger knows only English
	if err != nil {
		return err
	}
	report, err := lint.Run(ctx, c, opts)
	if err != nil {
		return err
	}
	index := byName(pages)
	for _, f := range report.Findings {
		p := index[f.Name()]
		if p == nil || f.Fix == nil {
			continue
		}
		steps := make([]edit.Step, len(f.Fix.Changes))
		for i, change := range f.Fix.Changes {
			if change.Old != nil {
				steps[i].Old = new(p.View(*change.Old))
			}
			if change.New != nil {
				steps[i].New = new(p.View(*change.New))
			}
		}
		weight := lint.Precision(f.Rule)
		if strings.HasPrefix(f.Rule, "unmarked-") {
			weight *= 0.4 // compareSpans counts the same evidence again
		} else if f.Severity != lint.Error {
			weight *= 0.65 // the rules were made on the corpora that they were measured on
		}
		p.suspect(steps, "lint", weight, "%s (%s)", f.Message, f.Rule)
	}
	return nil
}

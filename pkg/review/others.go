package review

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
)

// dispute is a stretch of text in which two sides have different spans.
type dispute struct {
	span         corpus.Span
	ours, theirs []corpus.View
}

func disputes(ours, theirs []corpus.View) (all []dispute) {
	ours, theirs = lacking(ours, theirs), lacking(theirs, ours)
	either := slices.Concat(ours, theirs)
	slices.SortFunc(either, func(a, b corpus.View) int { return a.Compare(b.Span) })
	for _, v := range either {
		if n := len(all); n > 0 && v.Begin < all[n-1].span.End {
			all[n-1].span.End = max(all[n-1].span.End, v.End)
		} else {
			all = append(all, dispute{span: v.Span})
		}
	}
	for i, d := range all {
		all[i].ours, all[i].theirs = overlapping(ours, d.span), overlapping(theirs, d.span)
	}
	return all
}

// differences returns each change that brings the page nearer to their mentions.
func (p *page) differences(theirs []corpus.View) (all [][]edit.Step) {
	for _, v := range theirs {
		if i, ok := p.Find(v.Span); ok && !edit.SameMeaning(p.views[i], v) {
			all = append(all, []edit.Step{{Old: &p.views[i], New: &v}})
		}
	}
	for _, d := range disputes(p.views, theirs) {
		if len(d.ours)+len(d.theirs) > 0 {
			all = append(all, replacing(d.ours, d.theirs))
		}
	}
	return all
}

// viewsOnto returns another's mentions at their places in our texts, for each document that both have.
func viewsOnto(ctx context.Context, pages []*page, other Other, w *problem.Warnings) (map[*page][]corpus.View, error) {
	documents := make([]*corpus.Document, len(pages))
	for i, p := range pages {
		documents[i] = p.Document
	}
	pairs, err := align.Documents(ctx, corpus.Of(documents...), other.Corpus, align.Options{Recut: true})
	if err != nil {
		return nil, err
	}
	index, views := byName(pages), map[*page][]corpus.View{}
	for _, pair := range pairs {
		if pair.Old == nil || pair.New == nil {
			continue
		}
		p := index[pair.Old.Name]
		theirs, err := pair.New.Load()
		if err != nil {
			return nil, err
		}
		shift, err := align.Onto(theirs, p.Document)
		if err != nil {
			w.Add("left out of the review", problem.Place{}, "%s: %v", other.Name, err)
			continue
		}
		views[p] = []corpus.View{}
		for _, m := range theirs.Mentions {
			v := theirs.View(m)
			if shift != nil {
				v.Span, _ = shift.Words(v.Span)
			}
			v.Text = p.Words(v.Span)
			if v.Len() > 0 {
				views[p] = append(views[p], v)
			}
		}
	}
	if len(views) == 0 {
		return nil, problem.New("%s has none of this corpus's documents", other.Name).
			Hint("it needs the same ids or the same texts")
	}
	return views, nil
}

// vote is a change that someone would make.
type vote struct {
	clue
	voter string
}

func voters(votes []vote) string {
	var all []string
	for _, v := range votes {
		all = append(all, v.voter)
	}
	return strings.Join(all, ", ")
}

// vocabulary holds the knowledge bases and types that a corpus uses. A system's others say nothing about it.
type vocabulary map[string]bool

func vocabularyOf(pages []*page) vocabulary {
	words := vocabulary{}
	for _, u := range usesOf(pages) {
		words["types "+typesOf(u.view)] = true
		for _, link := range u.view.Links {
			words["kb "+corpus.ParseEntity(link).KB] = true
		}
	}
	return words
}

// translate returns our mention with as much of a system's as the corpus has words for.
func (words vocabulary) translate(ours, theirs corpus.View) corpus.View {
	if len(theirs.Links) > 0 && words["kb "+corpus.ParseEntity(theirs.Links[0]).KB] &&
		!slices.ContainsFunc(ours.Links, func(link string) bool {
			return corpus.EntityKey(link) == corpus.EntityKey(theirs.Links[0])
		}) {
		ours.Links, ours.NIL, ours.NILs, ours.NonEntity = theirs.Links, false, nil, false
	}
	if len(theirs.Types) > 0 && words["types "+typesOf(theirs)] {
		ours.Types = theirs.Types
	}
	return ours
}

func askSystems(ctx context.Context, pages []*page, known names, opts Options) error {
	words, votes, present := vocabularyOf(pages), map[*page][]vote{}, map[*page]int{}
	for _, system := range opts.Systems {
		outputs, err := viewsOnto(ctx, pages, system, opts.Warnings)
		if err != nil {
			return err
		}
		for p, views := range outputs {
			present[p]++
			for i, v := range views {
				views[i] = words.translate(known.at(p, v.Span, overlapping(p.views, v.Span)), v)
				if j, ok := p.Find(v.Span); ok {
					views[i] = words.translate(p.views[j], v)
				}
			}
			for _, steps := range p.differences(views) {
				votes[p] = append(votes[p], vote{clue{steps: steps}, system.Name})
			}
		}
	}
	for _, p := range pages {
		for _, same := range groups(votes[p], vote.claim) {
			steps, n := same[0].steps, float64(len(same))
			weight := math.Pow(n/float64(present[p]), 2) * n / (n + 1.5)
			if steps[0].New == nil { // linkers pass over much on purpose
				weight *= 0.05
			} else if steps[0].Old == nil && len(overlapping(p.views, hull(steps))) > 0 {
				continue
			}
			p.suspect(steps, "systems", weight, "%d of %d systems differ so: %s", len(same), present[p], voters(same))
		}
	}
	return nil
}

// Disagreements returns what annotators have otherwise than the corpus, with the most votes first.
func Disagreements(ctx context.Context, c *corpus.Corpus, annotators []Other, w *problem.Warnings) ([]Item, error) {
	pages, err := pagesOf(ctx, c)
	if err != nil {
		return nil, err
	}
	votes, present := map[*page][]vote{}, map[*page]int{}
	for _, annotator := range annotators {
		work, err := viewsOnto(ctx, pages, annotator, w)
		if err != nil {
			return nil, err
		}
		for p, views := range work {
			present[p]++
			for _, steps := range p.differences(views) {
				votes[p] = append(votes[p], vote{clue{steps: steps}, annotator.Name})
			}
		}
	}
	items := []Item{}
	for _, p := range pages {
		for _, same := range groups(votes[p], func(v vote) string { return shapeOf(v.steps, 0, true) }) {
			item := newItem(p.Document, same[0].steps)
			item.Score, item.Evidence = float64(len(same))/float64(present[p]), []string{"annotators"}
			item.Reason = fmt.Sprintf("%d of %d annotators have that: %s", len(same), present[p], voters(same))
			items = append(items, item)
		}
	}
	return ranked(items), nil
}

// Changes returns what another version has done to mentions since a base, and the corpus lacks.
func Changes(ctx context.Context, c, base *corpus.Corpus, from Other, w *problem.Warnings) ([]Item, error) {
	pages, err := pagesOf(ctx, c)
	if err != nil {
		return nil, err
	}
	theirs, err := viewsOnto(ctx, pages, from, w)
	if err != nil {
		return nil, err
	}
	before, err := viewsOnto(ctx, pages, Other{"the base of " + from.Name, base}, w)
	if err != nil {
		return nil, err
	}
	items := []Item{}
	for _, p := range pages {
		if theirs[p] == nil {
			continue
		}
		for _, steps := range p.differences(theirs[p]) {
			if slices.ContainsFunc(viewsOf(steps), func(v *corpus.View) bool { return differAt(v.Span, before[p], theirs[p]) }) {
				item := newItem(p.Document, keepingOurs(steps, before[p]))
				item.Score, item.Evidence, item.Reason = 1, []string{"version"}, from.Name+" has this change"
				if s := item.Proposal.Steps[0]; len(steps) > 1 || s.Old == nil || s.New == nil ||
					s.Old.Span != s.New.Span || !edit.SameMeaning(*s.Old, *s.New) {
					items = append(items, item)
				}
			}
		}
	}
	return items, nil
}

func viewAt(views []corpus.View, s corpus.Span) *corpus.View {
	if i := slices.IndexFunc(views, func(v corpus.View) bool { return v.Span == s }); i >= 0 {
		return &views[i]
	}
	return nil
}

func differAt(s corpus.Span, some, others []corpus.View) bool {
	a, b := viewAt(some, s), viewAt(others, s)
	return (a == nil) != (b == nil) || a != nil && !edit.SameMeaning(*a, *b)
}

// keepingOurs leaves our link or type on a mention of which they changed something else.
func keepingOurs(steps []edit.Step, base []corpus.View) []edit.Step {
	for i, s := range steps {
		if s.Old == nil || s.New == nil {
			continue
		}
		was, now := viewAt(base, s.Old.Span), *s.New
		if was != nil && was.Entities() == now.Entities() {
			now.Links, now.NIL, now.NILs, now.NonEntity = s.Old.Links, s.Old.NIL, s.Old.NILs, s.Old.NonEntity
		}
		if was != nil && typesOf(*was) == typesOf(now) {
			now.Types = s.Old.Types
		}
		steps[i].New = &now
	}
	return steps
}

package review

import (
	"context"
	"math"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/study/baseline"
)

// folds is the number of parts. Each is judged by a tagger that learns from the others.
const folds = 5

// mostTypes bounds the types that the tagger tells apart. It takes the commonest.
const mostTypes = 40

// lesson is the annotated part of a document, as the tagger sees it.
type lesson struct {
	*page
	part *corpus.Document
	// offset is where that part starts.
	offset int
}

func shifted(s corpus.Span, by int) corpus.Span {
	return corpus.Span{Begin: s.Begin + by, End: s.End + by}
}

func lessonOf(p *page) lesson {
	if _, partial := p.EvaluationSpan(); !partial {
		return lesson{p, p.Document, 0}
	}
	l := lesson{p, corpus.New(p.Name, p.Words(p.annotated)), p.annotated.Begin}
	for _, v := range overlapping(p.views, p.annotated) {
		l.part.Add(shifted(v.Span, -l.offset), corpus.Annotation{NonEntity: v.NonEntity})
	}
	return l
}

// examiner judges the documents of one fold.
type examiner struct {
	known  names
	tagger *baseline.Tagger
	typer  *baseline.Typer
	types  [][]string
}

func askTagger(ctx context.Context, pages []*page, known names, opts Options) error {
	var lessons []lesson
	var parts []*corpus.Document
	for _, p := range pages {
		if !p.NoText {
			lessons = append(lessons, lessonOf(p))
			parts = append(parts, lessons[len(lessons)-1].part)
		}
	}
	if len(lessons) < 2 {
		return nil
	}
	texts, done := baseline.Prepare(parts, opts.Tokenization), 0
	types, numbers := commonTypes(pages)
	all := make([]int, min(folds, len(lessons)))
	for i := range all {
		all[i] = i
	}
	return corpus.Map(ctx, all, func(fold int) (_ struct{}, err error) {
		var training []*corpus.Document
		var typed []baseline.Typed
		for i, l := range lessons {
			if i%folds == fold {
				continue
			}
			training = append(training, l.part)
			for _, v := range l.views {
				if number, ok := numbers[typesOf(v)]; ok {
					typed = append(typed, baseline.Typed{Document: l.Name, Span: shifted(v.Span, -l.offset), Type: number})
				}
			}
		}
		e := examiner{known: known, types: types, typer: baseline.TrainTyper(texts, typed, len(types), opts.Seed)}
		e.tagger, err = baseline.TrainTagger(ctx, texts, training, opts.Seed)
		for i := fold; err == nil && i < len(lessons); i += folds {
			e.judgeSpans(lessons[i])
			e.judgeTypes(lessons[i], numbers)
		}
		return struct{}{}, err
	}, func(struct{}) error {
		done++
		if opts.Lint.Progress != nil {
			opts.Lint.Progress("training the tagger", done, len(all))
		}
		return nil
	})
}

func commonTypes(pages []*page) (types [][]string, numbers map[string]int) {
	all := groups(usesOf(pages), func(u use) string { return typesOf(u.view) })
	slices.SortStableFunc(all, func(a, b []use) int { return len(b) - len(a) })
	numbers = map[string]int{}
	for i, same := range all[:min(len(all), mostTypes)] {
		types, numbers[typesOf(same[0].view)] = append(types, same[0].view.Types), i
	}
	return types, numbers
}

// sureness stretches the probabilities near 1, among which the real errors are. It is 1 at odds of 1000 to 1.
func sureness(proposed, present float64) float64 {
	const floor = 1e-4
	return min(1, max(0, math.Log((proposed+floor)/(1-proposed+present+floor))/math.Log(1000)))
}

func (e examiner) judgeTypes(l lesson, numbers map[string]int) {
	for _, v := range l.views {
		number, ok := numbers[typesOf(v)]
		if !ok {
			continue
		}
		p := e.typer.Types(l.Name, shifted(v.Span, -l.offset))
		if best := slices.Index(p, slices.Max(p)); best != number {
			now := v
			now.Types = e.types[best]
			l.suspect([]edit.Step{{Old: &v, New: &now}}, "tagger", 0.95*sureness(p[best], p[number]),
				"the tagger gives %s %.0f%%", typesOf(now), 100*p[best])
		}
	}
}

func (e examiner) judgeSpans(l lesson) {
	belief := e.tagger.Believe(l.Name)
	var found []corpus.View
	for _, s := range e.tagger.Find(l.Name) {
		found = append(found, corpus.View{Span: shifted(s, l.offset)})
	}
	for _, d := range disputes(l.views, found) {
		proposed, present, weight := 1.0, 1.0, 0.9
		var spans []corpus.Span
		for _, v := range d.theirs {
			proposed, spans = min(proposed, belief.Mention(shifted(v.Span, -l.offset))), append(spans, v.Span)
		}
		for _, v := range d.ours {
			present = min(present, belief.Mention(shifted(v.Span, -l.offset)))
		}
		switch {
		case len(spans) == 0: // a tagger often overlooks a name that it has never seen
			proposed, weight = belief.Nothing(shifted(d.ours[0].Span, -l.offset)), 0.15
		case len(d.ours) == 0:
			present = belief.Nothing(shifted(spans[0], -l.offset))
		}
		if len(overlapping(l.views, d.span)) > len(d.ours) { // it cannot nest mentions
			continue
		}
		now := e.known.parts(l.page, spans, d.ours)
		for i := range now {
			if len(now[i].Types) == 0 && len(e.types) > 0 {
				p := e.typer.Types(l.Name, shifted(now[i].Span, -l.offset))
				now[i].Types = e.types[slices.Index(p, slices.Max(p))]
			}
		}
		l.suspect(replacing(d.ours, now), "tagger", weight*sureness(proposed, present),
			"the tagger gives that %.0f%%", 100*proposed)
	}
}

package lint

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
)

const systemRule = "system-only"

// systemOutput holds a linker's mentions in each document that it has answered, with spans in the corpus's text.
type systemOutput map[corpus.Name][]corpus.View

func readSystem(ctx context.Context, c, system *corpus.Corpus) (systemOutput, error) {
	if system == nil {
		return nil, nil
	}
	pairs, err := align.Documents(ctx, c, system, align.Options{Recut: true})
	if err != nil {
		return nil, err
	}
	pairs = slices.DeleteFunc(pairs, func(p align.Pair) bool { return p.Old == nil || p.New == nil })
	output, next := systemOutput{}, 0
	return output, corpus.Map(ctx, pairs, answersIn, func(views []corpus.View) error {
		output[pairs[next].Old.Name] = views
		next++
		return nil
	})
}

func answersIn(p align.Pair) ([]corpus.View, error) {
	d, answered, err := p.Load()
	if err != nil {
		return nil, err
	}
	shift, err := align.Onto(answered, d)
	if err != nil {
		return nil, problem.New("the linker's output: %w", err)
	}
	var views []corpus.View
	for _, m := range answered.Mentions {
		v, survives := answered.View(m), true
		if shift != nil {
			v.Span, survives = shift.Words(m.Span)
		}
		if survives {
			views = append(views, corpus.View{Span: v.Span, Links: cloneAll(v.Links), Types: cloneAll(v.Types),
				NonEntity: v.NonEntity})
		}
	}
	slices.SortStableFunc(views, func(a, b corpus.View) int { return a.Compare(b.Span) })
	return views, nil
}

func needsSystem(r *run) string {
	if r.system == nil {
		return "no linker's output is given (--system)"
	}
	return ""
}

func systemOnly(p *pass) {
	views, answered := p.system[p.Name]
	if !answered {
		p.skip("the linker's output lacks the document")
	}
	next, reach := 0, 0
	for _, v := range views {
		for ; next < len(p.Mentions) && p.Mentions[next].Begin <= v.Begin; next++ {
			reach = max(reach, p.Mentions[next].End)
		}
		if reach <= v.Begin && (next == len(p.Mentions) || p.Mentions[next].Begin >= v.End) && p.inText(v.Span) &&
			!v.NonEntity {
			p.reportSpan(v.Span, problem.Place{}, adding(v.Span, v.Links, v.Types),
				"the linker finds a mention here, and the corpus has none")
		}
	}
}

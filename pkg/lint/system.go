package lint

import (
	"context"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

// systemOutput holds a linker's mentions, by the hash of each text, and by id where it has no text.
type systemOutput map[string][]corpus.View

func readSystem(ctx context.Context, c *corpus.Corpus) (systemOutput, error) {
	if c == nil {
		return nil, nil
	}
	output := systemOutput{}
	return output, c.Each(ctx, func(d *corpus.Document) error {
		key := "id " + d.ID
		if !d.NoText {
			key = corpus.ShortHash(d.Text.String())
		}
		views := make([]corpus.View, len(d.Mentions))
		for i, m := range d.Mentions {
			v := d.View(m)
			views[i] = corpus.View{Span: v.Span, Links: cloneAll(v.Links), Types: cloneAll(v.Types), NonEntity: v.NonEntity}
		}
		output[key] = views
		return nil
	})
}

func needsSystem(r *run) string {
	if r.system == nil {
		return "no linker's output is given (--system)"
	}
	return ""
}

func systemOnly(p *pass) {
	views, ok := p.system[corpus.ShortHash(p.Text.String())]
	if !ok {
		if views, ok = p.system["id "+p.ID]; !ok {
			p.skip("the linker's output lacks the document")
		}
	}
	next, reach := 0, 0
	for _, v := range views {
		for ; next < len(p.Mentions) && p.Mentions[next].Begin <= v.Begin; next++ {
			reach = max(reach, p.Mentions[next].End)
		}
		if reach <= v.Begin && (next == len(p.Mentions) || p.Mentions[next].Begin >= v.End) && p.inText(v.Span) && !v.NonEntity {
			p.reportSpan(v.Span, problem.Place{}, adding(v.Span, v.Links, v.Types), "the linker finds a mention here, and the corpus has none")
		}
	}
}

package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// rolesOf returns the roles in a study, which has one test split. Of several, that is the one called test.
func rolesOf(name string, parent *lens.Parent) (metadata.Roles, error) {
	splits := parent.Corpus.Splits()
	roles := parent.Meta.Roles(splits)
	if err := roles.Check(); err != nil {
		return nil, err
	}
	tests := roles.With(metadata.Test)
	if len(tests) == 0 || len(roles.With(metadata.Train)) == 0 {
		return nil, problem.New("a study needs a train and a test split, and %s has %s", name,
			cmp.Or(strings.Join(splits, ", "), "no documents")).
			Hint("`gild split` makes them; or import each part with --split train, dev and test")
	}
	if len(tests) == 1 {
		return roles, nil
	}
	if !slices.Contains(tests, "test") {
		return nil, problem.New("a study scores on one test split, and %s has %s", name, strings.Join(tests, ", ")).
			Hint("set the others aside, as in `gild meta %s '{%s: unused}'`", metadata.SplitRoles, tests[0])
	}
	for i, r := range roles {
		if r.Role == metadata.Test && r.Split != "test" {
			roles[i].Role = metadata.Unused
		}
	}
	return roles, nil
}

// annotatedPart cuts a document down to its evaluation span. The rest holds names that nobody
// marked, from which a system would learn to miss them.
func annotatedPart(d *corpus.Document) *corpus.Document {
	kept, stated := d.EvaluationSpan()
	if !stated {
		return d
	}
	part := corpus.New(d.Name, d.Words(kept))
	within := func(s corpus.Span) corpus.Span {
		return corpus.Span{Begin: max(s.Begin, kept.Begin) - kept.Begin, End: min(s.End, kept.End) - kept.Begin}
	}
	for _, m := range d.Mentions {
		for _, a := range m.Annotations {
			if kept.Overlaps(m.Span) {
				part.Add(within(m.Span), d.Meaning(a))
			}
		}
	}
	layout, _ := d.Layout()
	var sentences corpus.Layout
	for _, sentence := range layout {
		var tokens []corpus.Span
		for _, token := range sentence {
			if kept.Overlaps(token) {
				tokens = append(tokens, within(token))
			}
		}
		if len(tokens) > 0 {
			sentences = append(sentences, tokens)
		}
	}
	if len(sentences) > 0 {
		part.SetLayout(sentences)
	}
	part.Settle()
	return part
}

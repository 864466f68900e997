// Package judge connects scoring, lint and agreement, which know only documents, to versions and the working tree.
package judge

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
)

// Gold returns s as systems are scored on it. Each of its lenses, recorded or not, that
// changes the knowledge base or filters mentions is applied to their output too.
func Gold(ctx context.Context, s *source.Source) (score.Gold, error) {
	gold, err := unnamedGold(ctx, s)
	if err != nil || s.Tree.IsZero() { // a tree's fingerprint is cached; any other comes with the pass that scores
		return gold, err
	}
	summary, err := s.Summary(ctx)
	gold.Fingerprint = summary.Fingerprint
	return gold, err
}

// beforeNoNIL returns the gold of which s is the part without NIL mentions, or nil.
func beforeNoNIL(ctx context.Context, s *source.Source, splits []string) (*score.Gold, error) {
	const noNIL = "no-nil"
	if s.Lens != nil && s.Lens.Name != noNIL || s.Lens == nil && lens.RecordedStep(s.Meta) != noNIL {
		return nil, nil
	}
	replayed, err := s.Replayed(ctx)
	if err != nil || replayed.Parent == nil {
		return nil, err
	}
	gold, err := unnamedGold(ctx, replayed.Parent)
	if err == nil && len(splits) == 1 && slices.Contains(gold.Corpus.Splits(), splits[0]) {
		gold.Corpus = gold.Corpus.Only(splits[0])
	}
	return &gold, err
}

// unnamedGold is Gold without the fingerprint.
func unnamedGold(ctx context.Context, s *source.Source) (score.Gold, error) {
	c, err := s.Corpus()
	if err != nil {
		return score.Gold{}, err
	}
	gold := score.Gold{Name: s.Name, Corpus: c}
	gold.WithNIL, err = beforeNoNIL(ctx, s, c.Splits())
	if err != nil {
		return gold, err
	}
	lenses, err := s.SystemLenses(ctx)
	if len(lenses) > 0 {
		gold.Adapt = func(output *corpus.Corpus) *corpus.Corpus {
			return output.Transform(func(d *corpus.Document) (*corpus.Document, error) {
				for _, l := range lenses {
					d = l.System(d, nil)
				}
				return d, nil
			})
		}
	}
	return gold, err
}

func isNoise(step string) bool { return strings.HasPrefix(step, "noise-") }

// AllGolds lists each tagged version as it is, under each built-in and named lens, and under
// the chains of lenses that are recorded for it. Noise is left out, since it is made for training.
func AllGolds(ctx context.Context, r *repo.Repo) ([]string, error) {
	tags, err := r.TagNames()
	if err != nil {
		return nil, err
	}
	var specs []string
	for _, tag := range tags {
		if strings.Contains(tag, "+") {
			continue
		}
		steps, err := lensNames(ctx, source.Options{Store: r.Options().Store}, tag, "")
		if err != nil {
			return nil, err
		}
		for _, recorded := range tags {
			if chain, ok := strings.CutPrefix(recorded, tag+"+"); ok && !slices.Contains(steps, chain) {
				steps = append(steps, chain)
			}
		}
		specs = append(specs, tag)
		for _, chain := range steps {
			if !slices.ContainsFunc(strings.Split(chain, "+"), isNoise) {
				specs = append(specs, tag+"+"+chain)
			}
		}
	}
	if len(specs) == 0 {
		return nil, problem.New("no version has a tag").Hint("name one with `gild tag NAME`, or give the gold with --gold")
	}
	return specs, nil
}

// lensNames returns the built-in lenses, and then those that some versions name.
func lensNames(ctx context.Context, opts source.Options, specs ...string) ([]string, error) {
	var builtIn []string
	for _, b := range lens.BuiltIns() {
		builtIn = append(builtIn, b.Usage)
	}
	named := map[string]bool{}
	for _, spec := range specs {
		s, err := source.Open(ctx, spec, opts)
		if err != nil {
			return nil, err
		}
		files, err := s.UserFiles()
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if name, ok := lens.NameOf(f.Path); ok {
				named[name] = true
			}
		}
	}
	return append(builtIn, slices.Sorted(maps.Keys(named))...), nil
}

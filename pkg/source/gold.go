package source

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/score"
)

// Gold returns s as systems are scored on it.
func (s *Source) Gold(ctx context.Context) (score.Gold, error) {
	c, err := s.Corpus()
	if err != nil {
		return score.Gold{}, err
	}
	gold := score.Gold{Name: s.Name, Corpus: c}
	if s.store != nil { // a tree's fingerprint is cached; any other comes with the pass that scores
		summary, err := s.Summary(ctx)
		if gold.Fingerprint = summary.Fingerprint; err != nil {
			return gold, err
		}
	}
	return gold, nil
}

// AllGolds lists the tagged versions. Noise is left out, since it is made for training.
func AllGolds(_ context.Context, opts Options) ([]string, error) {
	tags, err := Expand("*", opts)
	return slices.DeleteFunc(tags, func(tag string) bool { return strings.Contains(tag, "+noise-") }), err
}

package lens

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Noise is the settings of boundary noise (Andrade et al. 2023, section 3.1).
type Noise struct {
	// Level is the percentage of mentions that grow.
	Level int
	// Instance numbers the variants of one level, from 1.
	Instance int
	Seed     int
}

// The counts that noise reports.
const (
	// Eligible is the mentions in the splits that get noise.
	Eligible = "eligible"
	// Picked is those that were chosen to grow.
	Picked = "picked"
	// Merged is the mentions that were lost to merging.
	Merged = "merged"
)

// Name returns the step's canonical name.
func (n Noise) Name() string {
	name := fmt.Sprintf("noise-l%d-i%d", n.Level, n.Instance)
	if n.Seed != 0 {
		name += "-s" + strconv.Itoa(n.Seed)
	}
	return name
}

var noise = family{
	usage:   "noise-lLEVEL-iINSTANCE",
	summary: "grows LEVEL% of the mentions by a token, outside the test split",
	parse: func(name string) (*step, error) {
		settings, ok := strings.CutPrefix(name+"-", "noise-")
		if !ok {
			return nil, nil
		}
		n := Noise{Instance: 1}
		fields := map[string]*int{"l": &n.Level, "i": &n.Instance, "s": &n.Seed}
		for setting := range strings.SplitSeq(strings.TrimSuffix(settings, "-"), "-") {
			letters := strings.TrimRight(setting, "0123456789")
			value, err := strconv.ParseInt(setting[len(letters):], 10, 32)
			if ok = ok && err == nil && fields[letters] != nil; ok {
				*fields[letters], fields[letters] = int(value), nil
			}
		}
		if !ok || n.Level < 1 || n.Level > 100 || n.Instance < 1 {
			return nil, problem.New("%q is no noise lens", name).Hint("write noise-l40-i3 for level 40 (1 to 100) and instance 3 (from 1); -s7 after it sets the seed")
		}
		return &step{n.Name(), n.prepare}, nil
	},
}

func (n Noise) prepare(ctx context.Context, parent *Parent) (*Lens, error) {
	picks, err := newPicker(ctx, n, parent)
	if err != nil {
		return nil, err
	}
	tokenization := parent.Meta.Tokenization()
	return &Lens{
		Kind: "noise", Algorithm: 1,
		Settings: metadata.Map{
			{Key: "level", Value: n.Level}, {Key: "instance", Value: n.Instance}, {Key: "seed", Value: n.Seed},
			{Key: "tokenization", Value: string(tokenization)},
		},
		Skips: corpus.IsTestSplit,
		Apply: func(d *corpus.Document, report *Report) *corpus.Document {
			return grow(d, picks.of(d), parent.tokens.of(d, tokenization), report)
		},
	}, nil
}

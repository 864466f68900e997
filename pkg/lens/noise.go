package lens

import (
	"context"
	"fmt"
	"slices"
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
	// Tokens is the most tokens by which an edge moves; 0 means 1.
	Tokens int
	// Shrink moves the edges in, and not out.
	Shrink bool
	// Splits names the splits that get noise, with commas between. "" is all but the test split.
	Splits string
}

// MaxNoiseTokens is the highest Noise.Tokens.
const MaxNoiseTokens = 100

// The counts that noise reports.
const (
	// Eligible is the mentions in the splits that get noise.
	Eligible = "eligible"
	// Picked is those that were chosen to grow.
	Picked = "picked"
	// Merged is the mentions that were lost to merging.
	Merged = "merged"
	// unmoved is those that were picked, and had no token to gain or to spare.
	unmoved = "unmoved"
)

// Name returns the step's canonical name.
func (n Noise) Name() string {
	name := fmt.Sprintf("noise-l%d-i%d", n.Level, n.Instance)
	if n.Seed != 0 {
		name += "-s" + strconv.Itoa(n.Seed)
	}
	if n.Tokens > 1 {
		name += "-k" + strconv.Itoa(n.Tokens)
	}
	if n.Shrink {
		name += "-shrink"
	}
	if n.Splits != "" {
		name += "-in-" + strings.Join(n.splits(), ",")
	}
	return name
}

func (n Noise) splits() []string {
	return slices.Compact(slices.Sorted(strings.SplitSeq(n.Splits, ",")))
}

func (n Noise) skips(split string) bool {
	if n.Splits == "" {
		return corpus.IsTestSplit(split)
	}
	return !strings.Contains(","+n.Splits+",", ","+split+",")
}

// Fitted returns n with its splits named, if a name without them would not put noise into just those for
// training and validation.
func (n Noise) Fitted(roles metadata.Roles) (Noise, error) {
	if n.Splits != "" {
		return n, nil
	}
	if err := roles.Check(); err != nil {
		return n, err
	}
	noisy := roles.With(metadata.Train, metadata.Dev)
	if !slices.ContainsFunc(roles, func(r metadata.SplitRole) bool {
		return n.skips(r.Split) == slices.Contains(noisy, r.Split)
	}) {
		return n, nil
	}
	if len(noisy) == 0 {
		return n, problem.New("no split is for training or validation (%s)", roles).
			Hint("name the splits that get noise, with --splits or as in %s-in-%s", n.Name(), roles[0].Split)
	}
	n.Splits = strings.Join(noisy, ",")
	return n, nil
}

// checkTestSplits refuses a name without splits under which algorithm 1 would change a test split.
func (n Noise) checkTestSplits(parent *Parent) error {
	if n.Splits != "" || parent.Replay {
		return nil
	}
	roles := parent.Meta.Roles(parent.Corpus.Splits())
	harmed := slices.DeleteFunc(roles.With(metadata.Test, metadata.Unused, metadata.Unclear), n.skips)
	if len(harmed) == 0 {
		return nil
	}
	fitted, err := n.Fitted(roles)
	if err != nil {
		return err
	}
	return problem.New("%s would put noise into %s, which is not for training", n.Name(), strings.Join(harmed, ", ")).
		Hint("use %s", fitted.Name())
}

func parseNoise(name string) (*step, error) {
	if !strings.HasPrefix(name+"-", "noise-") {
		return nil, nil
	}
	n := Noise{Instance: 1, Tokens: 1}
	settings, splits, chosen := strings.Cut(name, "-in-")
	n.Splits = splits
	ok := !chosen || !slices.Contains(n.splits(), "") && !strings.ContainsAny(splits, "~^")
	fields := map[string]*int{"l": &n.Level, "i": &n.Instance, "s": &n.Seed, "k": &n.Tokens}
	for _, setting := range strings.Split(settings, "-")[1:] {
		if setting == "shrink" && !n.Shrink {
			n.Shrink = true
			continue
		}
		letters := strings.TrimRight(setting, "0123456789")
		value, err := strconv.ParseInt(setting[len(letters):], 10, 32)
		if ok = ok && err == nil && fields[letters] != nil; ok {
			*fields[letters], fields[letters] = int(value), nil
		}
	}
	if !ok || n.Level < 1 || n.Level > 100 || n.Instance < 1 || n.Tokens < 1 || n.Tokens > MaxNoiseTokens {
		return nil, problem.New("%q is no noise lens", name).
			Hint("write noise-l40-i3 for level 40 (1 to 100) and instance 3 (from 1); "+
				"then -s7 for a seed, -k3 for up to 3 tokens (at most %d), -shrink, and last -in-train,dev for the splits",
				MaxNoiseTokens)
	}
	return &step{n.Name(), n.prepare}, nil
}

func (n Noise) prepare(ctx context.Context, s setting) (*Lens, error) {
	if err := n.checkTestSplits(s.Parent); err != nil {
		return nil, err
	}
	tokenization := s.Meta.Tokenization()
	settings := metadata.Map{
		{Key: "level", Value: n.Level}, {Key: "instance", Value: n.Instance}, {Key: "seed", Value: n.Seed},
		{Key: "tokenization", Value: string(tokenization)},
	}
	if n.Tokens > 1 {
		settings = append(settings, metadata.Field{Key: "tokens", Value: n.Tokens})
	}
	if n.Shrink {
		settings = append(settings, metadata.Field{Key: "shrink", Value: true})
	}
	if n.Splits != "" {
		settings = append(settings, metadata.Field{Key: "splits", Value: strings.Join(n.splits(), ",")})
		for _, split := range n.splits() {
			if splits := s.Corpus.Splits(); !slices.Contains(splits, split) && len(splits) > 0 {
				return nil, problem.New("%s names the split %q, which the corpus lacks", s.name, split).
					Hint("it has %s", strings.Join(splits, ", "))
			}
		}
	}
	picks, err := newPicker(ctx, n, s.Parent)
	if err != nil {
		return nil, err
	}
	move := grown
	if n.Shrink {
		move = shrunk
	}
	return &Lens{
		Kind: "noise", Algorithm: 1, Settings: settings, Skips: n.skips,
		Apply: func(d *corpus.Document, report *Report) *corpus.Document {
			return disturb(d, picks.of(d), s.tokens.of(d, tokenization), move, report)
		},
	}, nil
}

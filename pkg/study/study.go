// Package study is the experiment of Andrade et al. (2023): train a system on
// variants of a corpus with noisy boundaries, and score it on the untouched test split.
package study

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// Study is the outcome of all runs. Its JSON can be read back.
type Study struct {
	Version     string `json:"version"`
	Fingerprint string `json:"fingerprint"`
	// TestFingerprint is that of the split that every run is scored on.
	TestFingerprint string `json:"test_fingerprint"`
	// Roles says what each split was used for.
	Roles metadata.Roles `json:"roles,omitempty"`
	Runs  []Run          `json:"runs"`
}

// Run is one system trained on one variant.
type Run struct {
	System string `json:"system"`
	// Variant is "original", at level 0, or the name of a noise lens.
	Variant  string `json:"variant"`
	Level    int    `json:"level"`
	Instance int    `json:"instance"`
	// Merged is the share of the training and validation mentions that the noise lost to merging.
	Merged  score.Ratio    `json:"merged"`
	Results []score.Result `json:"results"`
	// Error says why a run has no results.
	Error    string          `json:"error,omitempty"`
	Warnings []problem.Group `json:"warnings,omitempty"`
	// Resumed is set if the run was found in the folder, and not made again.
	Resumed bool `json:"-"`
}

// Options say what to study.
type Options struct {
	// Grid lists the noisy variants. The original is always studied.
	Grid    []lens.Noise
	Systems []System
	// Dir gets each run as it ends, and then the tables and figures.
	Dir string
	// Jobs is how many runs go side by side; zero is one for each core.
	Jobs int
	// Progress is told how many runs have ended, by one goroutine at a time. It may be nil.
	Progress func(done, total int)
}

// Conduct makes the runs that the folder does not hold yet. A run that fails has
// an Error, and is left out of the tables; the next call tries it again.
func Conduct(ctx context.Context, version *source.Source, opts Options) (*Study, error) {
	x, err := prepare(ctx, version)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(opts.Dir, 0o777); err != nil {
		return nil, problem.New("cannot make the study's folder: %w", err).Hint("name another with -o")
	}
	variants := []lens.Noise{{}}
	for _, noise := range opts.Grid {
		fitted, err := noise.Fitted(x.roles)
		if err != nil {
			return nil, err
		}
		variants = append(variants, fitted)
	}
	s := &Study{version.Name, x.fingerprint, x.gold.Fingerprint, x.roles,
		make([]Run, len(variants)*len(opts.Systems))}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(max(opts.Jobs, 0), runtime.GOMAXPROCS(0)))
	var mu sync.Mutex
	done := 0
	for i := range s.Runs {
		group.Go(func() (err error) {
			if s.Runs[i], err = x.resume(running, opts.Systems[i/len(variants)], variants[i%len(variants)],
				opts.Dir); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			if opts.Progress != nil {
				opts.Progress(done, len(s.Runs))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return s, s.save(opts.Dir)
}

// experiment is what all runs share.
type experiment struct {
	fingerprint string
	parent      *lens.Parent
	roles       metadata.Roles
	// training is the splits for training and validation, and test is the test split without its labels.
	training, test []*corpus.Document
	gold           score.Gold
}

func prepare(ctx context.Context, version *source.Source) (*experiment, error) {
	parent, err := version.LensParent()
	if err != nil {
		return nil, err
	}
	roles, err := rolesOf(version.Name, parent)
	if err != nil {
		return nil, err
	}
	test, training := roles.With(metadata.Test)[0], roles.With(metadata.Train, metadata.Dev)
	summary, err := version.Summary(ctx)
	if err != nil {
		return nil, err
	}
	var gold []*corpus.Document
	x := &experiment{fingerprint: summary.Fingerprint, parent: parent, roles: roles}
	err = parent.Corpus.Each(ctx, func(d *corpus.Document) error {
		switch {
		case d.NoText:
			return problem.New("document %s has no text to train on or to tag", d.Name).
				Hint("`gild hydrate` puts the text back")
		case d.Split == test:
			gold, x.test = append(gold, d), append(x.test, withoutLabels(d))
		case slices.Contains(training, d.Split):
			x.training = append(x.training, d)
		}
		return nil
	})
	x.gold = score.Gold{Name: version.Name, Fingerprint: summary.Splits[test].Fingerprint,
		Corpus: corpus.Of(gold...)}
	return x, err
}

// resume returns a run from the folder, or makes and saves it. The folder's name
// depends on the corpus and the system, so that no other study's run is taken or lost.
func (x *experiment) resume(ctx context.Context, system System, noise lens.Noise, dir string) (Run, error) {
	run := Run{System: system.Name, Variant: "original", Level: noise.Level, Instance: noise.Instance,
		Results: []score.Result{}}
	if noise.Level > 0 {
		run.Variant = noise.Name()
	}
	key := strings.Join([]string{x.fingerprint, string(x.parent.Meta.Tokenization()), x.roles.String(),
		system.Name, system.Key}, "\n")
	dir = filepath.Join(dir, "runs", fileName(system.Name)+"-"+corpus.ShortHash(key), run.Variant)
	var saved Run
	if data, err := os.ReadFile(dir + ".json"); err == nil && json.Unmarshal(data, &saved) == nil &&
		len(saved.Results) > 0 {
		for i := range saved.Results {
			saved.Results[i].Gold = x.gold.Name
		}
		saved.Resumed = true
		return saved, nil
	}
	warnings := new(problem.Warnings)
	err := x.make(ctx, &run, system, Task{Noise: noise, Test: x.test, Meta: x.parent.Meta, Dir: dir, Warnings: warnings})
	run.Warnings = warnings.Groups()
	if err != nil {
		run.Error = err.Error()
		return run, ctx.Err()
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return run, err
	}
	return run, writeJSON(dir+".json", run)
}

func (x *experiment) make(ctx context.Context, run *Run, system System, task Task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	report, vary := lens.Report{CountOnly: true}, func(d *corpus.Document, _ *lens.Report) *corpus.Document { return d }
	if task.Noise.Level > 0 {
		noise, err := lens.Prepare(ctx, task.Noise.Name(), x.parent)
		if err != nil {
			return err
		}
		vary = noise.Run
	}
	dev := x.roles.With(metadata.Dev)
	for _, d := range x.training {
		variant := annotatedPart(vary(d, &report))
		if slices.Contains(dev, d.Split) {
			task.Dev = append(task.Dev, variant)
		} else {
			task.Train = append(task.Train, variant)
		}
	}
	run.Merged = score.Ratio(report.Counts[lens.Merged]) / score.Ratio(max(report.Counts[lens.Eligible], 1))
	outputs, err := system.Run(ctx, task)
	if err != nil {
		return err
	}
	measures, err := score.ParseMeasures("andrade")
	if err != nil {
		return err
	}
	scored, err := score.Run(ctx, outputs, []score.Gold{x.gold}, score.Options{Measures: measures, Warnings: task.Warnings})
	if err == nil {
		run.Results = scored.Results
	}
	return err
}

func fileName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name[:min(len(name), 40)]))
}

func writeJSON(path string, value any) error {
	return archive.WriteFile(path, func(w io.Writer) error {
		return text.WriteJSON(w, value)
	})
}

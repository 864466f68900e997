package main

import (
	"cmp"
	"crypto/rand"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/predict"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
	"github.com/gild-corpus/gild/pkg/web"
)

func init() { register(reviewCommand) }

func reviewCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "review", Category: fixCategory, ArgsUsage: "[SOURCE]",
		Usage: "find the likely errors, and accept or reject each",
		Description: examples("Opens the working tree's queue in a browser.\n"+
			"With a SOURCE or --list it prints the queue, and with -o it writes a sheet for `gild apply`.\n"+
			"While a merge has conflicts, they are the queue.",
			"gild review", "gild review --split test --system rel.tsv --system refined.tsv -o sheet.xlsx",
			"gild review --from origin/pr/7", "gild review corpus.conll --json"),
		Flags: readFlags(
			&cli.StringSliceFlag{Name: "system",
				Usage: "also weigh a linker's or tagger's output, as a `SOURCE`; may be repeated"},
			&cli.StringFlag{Name: "from", Usage: "review the changes of `VERSION`, and not suspects"},
			&cli.StringSliceFlag{Name: "against",
				Usage: "review where the annotator `SOURCE` disagrees, and not suspects; may be repeated"},
			&cli.BoolFlag{Name: "list", Usage: "print the queue"},
			outputFlag("write the queue to `FILE`, which ends in .xlsx or .csv"),
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "train the tagger with the seed `N`"},
			portFlag(), allowTextFlag()),
		Action: arguments(0, 1, e.review),
	}
}

// systems reads outputs as `gild score` does.
func (e *env) systems(s *source.Source) (systems []review.Other, err error) {
	how := e.outputOptions(e.cli, score.Options{})
	how.Options = how.AsFound()
	how.Split = ""
	for _, spec := range e.cli.StringSlice("system") {
		system, err := predict.Open(e.cli.Context, spec, how)
		if err == nil && system.On != nil {
			var gold score.Gold
			if gold, err = judge.Gold(e.cli.Context, s); err == nil {
				system.Corpus, err = system.On(e.cli.Context, gold)
			}
		}
		if err != nil {
			return nil, err
		}
		systems = append(systems, review.Other{Name: system.Name, Corpus: system.Corpus})
	}
	return systems, nil
}

// otherVersions opens whole sources, whatever --split says. The flags for reading are about SOURCE alone.
func (e *env) otherVersions(flag string) (others []review.Other, err error) {
	how := e.sourceOptions().AsFound()
	how.Split = ""
	for _, spec := range e.cli.StringSlice(flag) {
		s, err := source.Open(e.cli.Context, spec, how)
		if err != nil {
			return nil, err
		}
		c, err := s.Corpus()
		if err != nil {
			return nil, err
		}
		others = append(others, review.Other{Name: s.Name, Corpus: c})
	}
	return others, nil
}

func (e *env) queueOptions(s *source.Source, r *repo.Repo) (opts judge.QueueOptions, err error) {
	c := e.cli
	opts.Split, opts.Seed, opts.Warnings, opts.Lint.Progress = c.String("split"), c.Uint64("seed"), e.warnings, e.Progress
	if opts.Systems, err = e.systems(s); err != nil {
		return opts, err
	}
	if opts.Annotators, err = e.otherVersions("against"); err != nil || !c.IsSet("from") {
		return opts, err
	}
	how := e.sourceOptions()
	how.Split = ""
	opts.From, err = source.Open(c.Context, c.String("from"), how)
	if err != nil || r == nil || opts.From.Base().Commit.IsZero() {
		return opts, err
	}
	base, err := r.MergeBase(c.Context, "HEAD", c.String("from"))
	if err == nil {
		opts.Base, err = source.Open(c.Context, base, how)
	}
	return opts, err
}

// reviewed opens all splits of the source. Only a file that has none takes its name from --split.
func (e *env) reviewed() (s *source.Source, r *repo.Repo, err error) {
	how := e.sourceOptions()
	how.Split = ""
	if s, err = source.Open(e.cli.Context, e.cli.Args().First(), how); err != nil {
		return nil, nil, err
	}
	if !e.cli.Args().Present() {
		r, err = e.repo()
		return s, r, err
	}
	all, err := s.Corpus()
	if err == nil && e.cli.IsSet("split") && slices.Equal(all.Splits(), []string{corpus.DefaultSplit}) {
		s, err = e.open(e.cli.Args().First())
	}
	return s, nil, err
}

func (e *env) review(c *cli.Context) error {
	output := c.String("output")
	ending := strings.ToLower(filepath.Ext(output))
	if len(slices.DeleteFunc([]string{"system", "from", "against"}, func(f string) bool { return !c.IsSet(f) })) > 1 {
		return wrongUsage(c, "--system, --from and --against exclude each other")
	}
	if output != "" && ending != ".xlsx" && ending != ".csv" {
		return wrongUsage(c, "-o takes a file that ends in .xlsx or .csv")
	}
	if _, err := os.Lstat(output); err == nil {
		return problem.New("%s exists, and may hold decisions", output).Hint("apply and delete it, or name another file")
	}
	s, r, err := e.reviewed()
	if err != nil {
		return err
	}
	opts, err := e.queueOptions(s, r)
	if err != nil {
		return err
	}
	items, err := judge.Queue(c.Context, r, s, opts)
	switch err := cmp.Or(err, e.refusal()); {
	case err != nil:
		return err
	case output != "":
		return e.writeSheet(output, items, ending == ".xlsx")
	case r == nil || c.Bool("list") || c.Bool("json"):
		return e.report(&struct {
			Items []review.Item `json:"items"`
		}{items}, func() { e.PrintItems(items) })
	}
	secret := rand.Text()
	return e.listenAndServe(secret, func(listener net.Listener) error {
		return web.ServeReview(c.Context, listener, r, items, secret)
	})
}

func (e *env) writeSheet(path string, items []review.Item, workbook bool) error {
	if e.withholds() {
		items = source.Pass(e.gate, items)
	}
	err := archive.WriteFile(path, func(w io.Writer) error { return review.WriteSheet(w, items, workbook) })
	if err != nil {
		return err
	}
	return e.report(map[string]any{"file": path, "rows": len(items)}, func() {
		e.Printf("Wrote %s to %s. Put yes or no under accept?, and run `gild apply` on it.",
			text.Count(len(items), "item"), path)
	})
}

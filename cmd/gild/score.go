package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/predict"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(scoreCommand) }

// scoreFormats lists what --format takes, the default first.
func scoreFormats() []outputFormat[*score.Report] {
	data := func(write func(io.Writer, *score.Report) error) func(*env, io.Writer, *score.Report) error {
		return func(_ *env, w io.Writer, r *score.Report) error { return write(w, r) }
	}
	return []outputFormat[*score.Report]{
		{"table", ".txt", onScreen((*env).PrintScores)},
		{"csv", ".csv", (*env).writeScoresCSV},
		{"json", ".json", data(score.WriteJSON)},
		{"markdown", ".md", data(score.WriteMarkdown)},
		{"latex", ".tex", data(score.WriteLaTeX)},
		{"html", ".html", (*env).writeScoresHTML},
	}
}

func scoreCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "score", Category: judgeCategory, ArgsUsage: "SYSTEM...",
		Usage: "score the output of systems on one gold standard, or on many",
		Description: examples("A SYSTEM is a file or folder, with or without text, or the URL of a NIF linker;\n"+
			"NAME=SYSTEM names it. Of a folder, the file that is named after the gold is taken, if there is one.\n"+
			"--input-format, --offsets and --tag-column are about the systems' files.\n\n"+describeMeasures(),
			"gild score rel.tsv --gold v1.1 --split test",
			"gild score rel.tsv refined.jsonl --gold gold.ttl --measure neleval --intervals --significance",
			"gild score rel.tsv --gold v1.1 --errors",
			"gild score rel.tsv refined.jsonl --all --format latex",
			"gild score rel.tsv refined.jsonl --all --pack results.zip",
			"gild score rel.tsv --explain v1.0 v1.1"),
		Flags: readFlags(
			&cli.StringSliceFlag{Name: "gold", Aliases: []string{"g"},
				Usage: "score on `SOURCE`, or on each tag that a pattern matches; may be repeated (default: the working tree)"},
			&cli.BoolFlag{Name: "all", Usage: "score on every tagged version, under every lens, by every rule"},
			&cli.StringFlag{Name: "gold-format", Usage: "read the gold's files as `FORMAT`"},
			&cli.StringSliceFlag{Name: "measure", Aliases: []string{"m"},
				Usage: "the `MEASURES`, with commas between (default: perfect)"},
			&cli.BoolFlag{Name: "nil", Usage: "count NIL mentions in every measure but neleval's"},
			&cli.BoolFlag{Name: "no-nil", Usage: "leave NIL mentions out of every measure but neleval's"},
			&cli.StringSliceFlag{Name: "by", Usage: "break the scores down by `WHAT`: type, split or both"},
			&cli.StringFlag{Name: "layer", Usage: "score one `COLUMN` of HIPE's files, such as NE-COARSE-LIT"},
			&cli.StringFlag{Name: "entity-types", Usage: "for elevant, `FILE` lists the DATETIME and QUANTITY entities"},
			&cli.StringFlag{Name: "labels", Usage: "the `TAGS` that a system's numbers stand for, such as O,B-PER,I-PER"},
			&cli.DurationFlag{Name: "timeout", Value: time.Minute, Usage: "give a linker `TIME` for each document"},
			&cli.BoolFlag{Name: "reuse", Usage: "take the answers that a linker gave before, and ask only for the others"},
			&cli.BoolFlag{Name: "errors", Usage: "list each mistake in its sentence"},
			&cli.BoolFlag{Name: "intervals", Usage: "give 95% bootstrap intervals"},
			&cli.BoolFlag{Name: "significance", Usage: "test each two systems by paired permutation"},
			&cli.IntFlag{Name: "trials", Value: score.DefaultTrials, Usage: "resample `N` times"},
			&cli.Uint64Flag{Name: "seed", Usage: "another `N` gives other samples"},
			&cli.StringFlag{Name: "explain",
				Usage: "say which edits and commits move the score from version `OLD` to the last argument"},
			formatFlag(scoreFormats()), outputFlag("write to `FILE`, whose extension chooses the format"),
			&cli.StringFlag{Name: "pack",
				Usage: "also write the results in every format to `PATH`: a folder, .zip or .tar.gz"},
			allowTextFlag(),
		),
		Action: arguments(1, many, e.score),
	}
}

func describeMeasures() string {
	lines := []string{"Measures (rules, andrade, neleval and all name groups of them):"}
	for _, m := range score.Measures() {
		lines = append(lines, "  "+m.Name+strings.Repeat(" ", 29-len(m.Name))+m.Summary)
	}
	return strings.Join(lines, "\n")
}

const maxTrials = 1_000_000

func (e *env) scoreOptions(c *cli.Context) (opts score.Options, err error) {
	opts = score.Options{
		Errors: c.Bool("errors"), Intervals: c.Bool("intervals"), Significance: c.Bool("significance"),
		Resampling: score.Resampling{Trials: c.Int("trials"), Seed: c.Uint64("seed")},
		Warnings:   e.warnings, Progress: func(done, total int) { e.Progress("scoring", done, total) },
	}
	switch {
	case c.Bool("nil") && c.Bool("no-nil"):
		return opts, wrongUsage(c, "give --nil or --no-nil, and not both")
	case opts.Trials < 1 || opts.Trials > maxTrials:
		return opts, wrongUsage(c, "--trials is from 1 to %s", text.Number(maxTrials))
	case opts.Significance && c.NArg() < 2:
		return opts, wrongUsage(c, "--significance compares systems, and needs two at least")
	}
	for _, by := range strings.FieldsFunc(strings.Join(c.StringSlice("by"), ","),
		func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains([]string{"type", "split", "both"}, by) {
			return opts, wrongUsage(c, "--by takes type, split or both, and not %q", by)
		}
		opts.ByType, opts.BySplit = opts.ByType || by != "split", opts.BySplit || by != "type"
	}
	usual := score.Perfect
	if c.Bool("all") {
		usual = "rules"
	}
	opts.Measures, err = score.ParseMeasures(cmp.Or(strings.Join(c.StringSlice("measure"), ","), usual))
	for i := 0; i < len(opts.Measures) && (c.IsSet("nil") || c.Bool("no-nil")); i++ {
		opts.Measures[i] = opts.Measures[i].WithNIL(c.Bool("nil"))
	}
	if name := c.String("entity-types"); name != "" && err == nil {
		var types score.EntityTypes
		types, err = score.ReadEntityTypes(c.Context, format.OnDisk(name, filepath.Base(name)), e.warnings)
		for i := range opts.Measures {
			opts.Measures[i].EntityTypes = types
		}
	}
	return opts, err
}

func (e *env) score(c *cli.Context) error {
	opts, err := e.scoreOptions(c)
	if err != nil {
		return err
	}
	if c.IsSet("explain") {
		return e.explain(c, opts)
	}
	target, err := chooseFormat(c, scoreFormats())
	if err != nil {
		return err
	}
	layer, err := judge.ParseLayer(c.String("layer"))
	if err != nil {
		return err
	}
	systems, golds, err := e.openSides(c, &opts)
	for i := 0; i < len(golds) && err == nil; i++ {
		golds[i], err = layer.Of(c.Context, golds[i])
	}
	if err != nil {
		return err
	}
	report, err := score.Run(c.Context, systems, golds, opts)
	if err = cmp.Or(err, e.refusal()); err != nil {
		return err
	}
	report.Layer = string(layer)
	mayQuote := opts.Errors || len(report.Warnings) > 0
	if forSending := c.IsSet("pack") || !target.isPrinted(c); forSending && mayQuote && e.withholds() {
		report = source.Pass(e.gate, report)
	}
	if err := e.packScores(c, report); err != nil {
		return err
	}
	if c.Bool("json") {
		return e.report(report, nil)
	}
	return target.output(e, report)
}

func isNoFile(name string) bool {
	_, err := os.Stat(name)
	return err != nil
}

func (e *env) packScores(c *cli.Context, report *score.Report) error {
	if !c.IsSet("pack") {
		return nil
	}
	files, err := report.Files()
	if err != nil {
		return err
	}
	if err = archive.Write(c.Context, c.String("pack"), files); err == nil {
		e.Notef("Packed %s into %s.", text.Count(len(report.Results), "result"), c.String("pack"))
	}
	return err
}

func (e *env) writeScoresCSV(w io.Writer, r *score.Report) error {
	if e.cli.Bool("errors") {
		return score.WriteErrorsCSV(w, r)
	}
	return score.WriteCSV(w, r)
}

func (e *env) goldOptions() source.Options {
	opts := e.sourceOptions().AsFound()
	opts.Format = e.cli.String("gold-format")
	return opts
}

// ofGold replaces a hint to give a flag that would not reach the gold.
func ofGold(err error) error {
	for _, flag := range []string{"--columns", "--tag-column", "--annotator"} {
		if hint := problem.HintOf(err); strings.Contains(hint, flag) {
			return problem.New("%w", err).Hint("here %s is about the outputs, so `gild import` the gold first: %s", flag, hint)
		}
	}
	return err
}

func (e *env) openGolds(c *cli.Context) (golds []score.Gold, err error) {
	var specs, all []string
	for _, given := range c.StringSlice("gold") {
		matches, err := source.Expand(given, e.goldOptions())
		specs = append(specs, matches...)
		if err != nil {
			return nil, err
		}
	}
	if c.Bool("all") {
		r, err := e.repo()
		if err != nil {
			return nil, err
		}
		if all, err = judge.AllGolds(c.Context, r); err != nil {
			return nil, err
		}
	} else if len(specs) == 0 {
		if _, err := e.repo(); err != nil {
			return nil, wrongUsage(c, "say what to score on, with --gold SOURCE")
		}
		specs = []string{""}
	}
	var firstErr error
	for i, spec := range append(specs, all...) {
		var gold score.Gold
		s, err := source.Open(c.Context, spec, e.goldOptions())
		if err == nil {
			gold, err = judge.Gold(c.Context, s)
			gold.Spare = i >= len(specs)
		}
		firstErr = cmp.Or(firstErr, err)
		switch {
		case err != nil && (i < len(specs) || c.Err() != nil):
			return nil, ofGold(err)
		case err != nil:
			e.warnings.Add("version left out", problem.Place{File: spec}, "%v", err)
		case !slices.ContainsFunc(golds, func(g score.Gold) bool { return g.Name == gold.Name }):
			golds = append(golds, gold)
		}
		e.Progress("opening", i+1, len(specs)+len(all))
	}
	if len(golds) == 0 {
		return nil, firstErr
	}
	return golds, nil
}

func (e *env) outputOptions(c *cli.Context, scoring score.Options) predict.Options {
	return predict.Options{
		Options: e.sourceOptions(), Labels: commaList(c.String("labels")), Measures: scoring.Measures,
		Timeout: c.Duration("timeout"), Reuse: c.Bool("reuse"), Version: buildVersion(),
		Progress: func(done, total int) { e.Progress("linking", done, total) },
	}
}

func (e *env) openSystems(c *cli.Context, args []string, scoring score.Options) ([]score.System, error) {
	var systems []score.System
	for _, arg := range args {
		system, err := predict.Open(c.Context, arg, e.outputOptions(c, scoring))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(systems, func(s score.System) bool { return s.Name == system.Name }) {
			return nil, problem.New("two systems are called %s", system.Name).
				Hint("give each once, or name them as NAME=FILE")
		}
		systems = append(systems, system)
	}
	return systems, nil
}

// openSides opens the systems and the golds. A lone file with gold and predicted tags is both, where no other
// gold is at hand or --gold names that file.
func (e *env) openSides(c *cli.Context, opts *score.Options) ([]score.System, []score.Gold, error) {
	args, named := c.Args().Slice(), c.StringSlice("gold")
	_, noRepository := e.repo()
	if len(args) == 1 && (slices.Equal(named, args) || len(named) == 0 && noRepository != nil) {
		system, gold, err := predict.SideBySide(c.Context, args[0], e.outputOptions(c, *opts))
		if err != nil {
			return nil, nil, err
		}
		if gold != nil && !c.IsSet("measure") { // tags hold no links
			opts.Measures, err = score.ParseMeasures("strong_typed_mention_match")
		}
		if gold != nil {
			return []score.System{system}, []score.Gold{*gold}, err
		}
	}
	openSystems := sync.OnceValues(func() ([]score.System, error) { return e.openSystems(c, args, *opts) })
	if !slices.ContainsFunc(args, isNoFile) { // files are read meanwhile, since that prints nothing
		go openSystems() //nolint:errcheck // the next call returns the same
	}
	golds, goldErr := e.openGolds(c)
	systems, err := openSystems()
	return systems, golds, cmp.Or(goldErr, err)
}

package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/inplace"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(lintCommand) }

func lintCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "lint", Category: judgeCategory, ArgsUsage: "[SOURCE]",
		Usage: "find wrong offsets, broken style, ragged boundaries and inconsistent links",
		Description: examples("Ends with 1 if there are errors. "+lint.ConfigName+
			" in the tree switches rules and holds the findings that were silenced.",
			"gild lint", "gild lint corpus.ttl --no-grammar", "gild lint --fix && gild diff",
			"gild lint --since v1.0 --format sarif > lint.sarif",
			"gild lint --format csv > fixes.csv", `gild lint --silence 3fa2c1d09b7e --reason "a title"`),
		Flags: readFlags(
			&cli.StringFlag{Name: "format",
				Usage: "print `FORMAT`: text, json, sarif or csv (the doubtful fixes, as a table for gild apply)"},
			&cli.BoolFlag{Name: "fix",
				Usage: "make the safe repairs in the working tree, or in the file that SOURCE names"},
			&cli.StringFlag{Name: "since", Usage: "show only the findings that `VERSION` does not have"},
			&cli.StringSliceFlag{Name: "only", Usage: "run only these `RULES` or groups, separated by commas"},
			&cli.StringSliceFlag{Name: "enable", Usage: "also run these `RULES` or groups; all names every one"},
			&cli.StringSliceFlag{Name: "disable", Usage: "do not run these `RULES` or groups"},
			&cli.BoolFlag{Name: "no-grammar", Usage: "leave out the grammar rules, which take the longest"},
			&cli.StringFlag{Name: "style", Usage: "check against `STYLE`, such as NOMIN, instead of the declared one"},
			&cli.StringSliceFlag{Name: "kb", Usage: "a mapping or dump `FILE` of the knowledge base; may be repeated"},
			&cli.StringSliceFlag{Name: "parse",
				Usage: "tags and dependency parses of the texts, as a CoNLL-U `FILE`; may be repeated"},
			&cli.StringFlag{Name: "system",
				Usage: "a linker's output, as a `SOURCE`, to find mentions that the corpus lacks"},
			&cli.StringSliceFlag{Name: "silence",
				Usage: "silence the findings with these `IDS` for good, in " + lint.ConfigName},
			&cli.StringFlag{Name: "reason", Usage: "with --silence, record `WHY`"},
			allowTextFlag(),
			&cli.BoolFlag{Name: "list", Usage: "list the rules, and check nothing"},
		),
		Action: arguments(0, 1, e.lint),
	}
}

// listed returns the values of a flag that may be repeated, or have commas between them.
func listed(c *cli.Context, flag string) []string {
	return strings.FieldsFunc(strings.Join(c.StringSlice(flag), ","), func(r rune) bool { return r == ',' || r == ' ' })
}

// lintOutput returns the format of the output, and refuses flags that do not go together.
func lintOutput(c *cli.Context) (output string, err error) {
	output = cmp.Or(strings.ToLower(c.String("format")), "text")
	switch {
	case !slices.Contains([]string{"text", "json", "sarif", "csv"}, output):
		err = problem.New("--format cannot be %q", output).
			Hint("it is text, json, sarif or csv; --input-format names the format of SOURCE")
	case c.Bool("json") && c.IsSet("format") && output != "json":
		err = wrongUsage(c, "--json and --format %s exclude each other", output)
	case c.IsSet("silence") && c.NArg() > 0:
		err = problem.New("--silence changes the working tree, and takes no SOURCE").
			Hint("check the version out, or bring the file in with `gild init` and `gild import`, and run it there")
	case c.IsSet("reason") && !c.IsSet("silence"):
		err = wrongUsage(c, "--reason goes with --silence")
	case output == "json" || output == "sarif":
		err = c.Set("json", "true")
	}
	return output, err
}

func (e *env) lint(c *cli.Context) error {
	output, err := lintOutput(c)
	if err != nil {
		return err
	}
	if c.Bool("list") {
		return e.listRules()
	}
	inputs, err := e.lintInputs()
	if err != nil {
		return err
	}
	s, opts, report, err := e.lintSource(c.Args().First(), inputs)
	if err != nil {
		return err
	}
	if c.IsSet("silence") {
		return e.silence(report)
	}
	result := lintResult{Report: report}
	if c.Bool("fix") {
		if result.Fixed, err = e.repair(report, opts); err == nil && len(result.Fixed) > 0 {
			s, opts, result.Report, err = e.lintSource(c.Args().First(), inputs)
		}
	}
	if err == nil && c.IsSet("since") {
		err = e.lintSince(result.Report, opts)
	}
	if err == nil {
		err = e.printLint(output, s, result)
	}
	if err == nil && result.Errors > 0 {
		return errNo
	}
	return err
}

type lintResult struct {
	*lint.Report
	Fixed []lint.Finding `json:"fixed,omitempty"`
}

// lintInputs returns the options that come from flags, but for the switching of rules.
func (e *env) lintInputs() (opts lint.Options, err error) {
	c := e.cli
	opts.Progress = e.Progress
	if c.IsSet("style") {
		value, err := metadata.ParseValue(metadata.AnnotationStyle, c.String("style"))
		if err != nil {
			return opts, err
		}
		opts.Styles, _ = metadata.ParseStyles(value)
	}
	for _, path := range c.StringSlice("kb") {
		opts.KB = append(opts.KB, &kb.File{File: format.OnDisk(path, path), Warnings: e.warnings})
	}
	if c.IsSet("parse") {
		var files []format.File
		for _, path := range c.StringSlice("parse") {
			files = append(files, format.OnDisk(path, path))
		}
		if opts.Parses, err = lint.ReadParses(c.Context, files, e.warnings); err != nil {
			return opts, err
		}
	}
	if c.IsSet("system") {
		how := e.sourceOptions()
		how.Format, how.Split = "", ""
		system, err := source.Open(c.Context, c.String("system"), how)
		if err != nil {
			return opts, err
		}
		opts.System, err = system.Corpus()
		return opts, err
	}
	return opts, nil
}

func (e *env) switchRules(config lint.Config) (_ lint.Config, err error) {
	c, off := e.cli, listed(e.cli, "disable")
	if c.Bool("no-grammar") {
		off = append(off, string(lint.Grammar))
	}
	if c.IsSet("only") {
		config, err = config.Only(listed(c, "only")...)
	}
	if err == nil {
		config, err = config.Switch(lint.On, listed(c, "enable")...)
	}
	if err != nil {
		return config, err
	}
	return config.Switch(lint.Off, off...)
}

func (e *env) lintSource(spec string, opts lint.Options) (*source.Source, lint.Options, *lint.Report, error) {
	s, err := e.open(spec)
	if err == nil && s.IsPlain() {
		_, s, err = e.plainSides(s)
	}
	if err != nil {
		return nil, opts, nil, err
	}
	declared, err := lint.OptionsOf(s.Meta, s.File)
	if err != nil {
		return nil, opts, nil, err
	}
	opts.Meta = declared.Meta
	if opts.Config, err = e.switchRules(declared.Config); err != nil {
		return nil, opts, nil, err
	}
	report, err := e.runLint(s, opts)
	return s, opts, report, err
}

// reportedAsFindings are the readers' warnings that a rule has a finding for.
var reportedAsFindings = []string{
	"missing context", "two anchors on one mention", "offsets do not match their words", "span outside the text",
	"mention without offsets", "two texts for one document",
}

func (e *env) runLint(s *source.Source, opts lint.Options) (*lint.Report, error) {
	documents, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	defer e.warnings.Drop(reportedAsFindings...)
	return lint.Run(e.cli.Context, documents, opts)
}

// lintSince checks the older version by the newer one's rules, but against its own metadata, so that declaring a style shows what breaks it.
func (e *env) lintSince(report *lint.Report, opts lint.Options) error {
	old, err := e.openSince()
	if err == nil && old.IsPlain() {
		var now *source.Source
		if now, err = e.open(e.cli.Args().First()); err == nil {
			old, _, err = source.InChangedFiles(e.cli.Context, old, now)
		}
	}
	if err != nil {
		return err
	}
	opts.Meta = old.Meta
	before, err := e.runLint(old, opts)
	if err == nil {
		report.Since(before)
	}
	return err
}

// openSince opens the version that --since names, or returns nil.
func (e *env) openSince() (*source.Source, error) {
	if !e.cli.IsSet("since") {
		return nil, nil
	}
	how := e.sourceOptions()
	how.Strict, how.Warnings = false, nil
	return source.Open(e.cli.Context, e.cli.String("since"), how)
}

// plainSides returns the files of a plain repository that are to be checked: those changed --since, or else all.
func (e *env) plainSides(now *source.Source) (_, _ *source.Source, err error) {
	old, err := e.openSince()
	if err != nil {
		return nil, nil, err
	}
	return source.InChangedFiles(e.cli.Context, old, now)
}

func (e *env) repair(report *lint.Report, opts lint.Options) ([]lint.Finding, error) {
	if e.cli.Args().Present() {
		file, err := inplace.Open(e.cli.Context, e.cli.Args().First(), e.sourceOptions())
		if err != nil {
			return nil, err
		}
		defer e.warnings.Drop(reportedAsFindings...)
		return judge.RepairFile(e.cli.Context, file, report.Findings, opts)
	}
	r, err := e.repo()
	if err != nil {
		return nil, err
	}
	if work, err := r.Work(); err == nil && work.IsPlain() && len(report.Findings) > 0 {
		return nil, problem.New("this repository has no corpus/ of gild's").Hint("name the file: `gild lint FILE --fix`")
	}
	return judge.Repair(e.cli.Context, r, report.Findings, opts)
}

func (e *env) silence(report *lint.Report) error {
	var chosen []lint.Finding
	for _, id := range listed(e.cli, "silence") {
		const shortest = 6
		i := slices.IndexFunc(report.Findings, func(f lint.Finding) bool {
			return len(id) >= shortest && strings.HasPrefix(f.ID, id)
		})
		if i < 0 {
			return problem.New("no finding has the id %q", id).
				Hint("`gild lint` prints each finding's id; give the same flags here as there. It may be silenced already")
		}
		if slices.ContainsFunc(report.Findings, func(f lint.Finding) bool {
			return strings.HasPrefix(f.ID, id) && f.ID != report.Findings[i].ID
		}) {
			return problem.New("several findings have an id that starts with %s", id).Hint("give the whole id")
		}
		chosen = append(chosen, report.Findings[i])
	}
	r, err := e.repo()
	if err == nil {
		err = judge.Silence(e.cli.Context, r, chosen, e.cli.String("reason"))
	}
	if err != nil {
		return err
	}
	return e.report(map[string]any{"silenced": chosen}, func() {
		e.Printf("Silenced %s in %s. Commit it to keep that.", text.Count(len(chosen), "finding"), lint.ConfigName)
	})
}

// listRules shows the severities that the working tree sets, if there is one.
func (e *env) listRules() error {
	var opts lint.Options
	if _, outside := e.repo(); outside == nil || e.cli.NArg() > 0 {
		s, err := e.open(e.cli.Args().First())
		if err == nil {
			opts, err = lint.OptionsOf(s.Meta, s.File)
		}
		if err != nil {
			return err
		}
	}
	config, err := e.switchRules(opts.Config)
	if err != nil {
		return err
	}
	rules, rows := lint.Rules(),
		[][]string{{render.Bold("group"), render.Bold("rule"), render.Bold("severity"), render.Bold("finds")}}
	for i, rule := range rules {
		rules[i].Severity = config.Severity(rule)
		rows = append(rows, []string{string(rule.Group), rule.Name, string(rules[i].Severity), rule.Summary})
	}
	return e.report(map[string]any{"rules": rules}, func() { e.PrintTable("", rows) })
}

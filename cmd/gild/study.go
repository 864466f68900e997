package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/study"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(studyCommand) }

func studyCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "study", Category: judgeCategory, ArgsUsage: "[VERSION]",
		Usage: "measure what noisy boundaries in training do to a system",
		Description: examples("The experiment of Andrade et al. (2023): for the original and each noisy variant, trains on the train and\n"+
			"dev splits, predicts the untouched test split, and scores. Run it again to go on where it stopped.\n"+
			"A COMMAND is run by the shell. It may also hold {level}, {instance} and {seed}; its {test} has no labels.",
			"gild study v1.1 -o study", "gild study v1.1 -o study --levels 10,50,100 --instances 3",
			"gild study v1.1 -o study --jobs 1 --name bert --system 'python vanilla_ner.py {train} {dev} {test} {out}'"),
		Flags: append(gridFlags(),
			outputFlag("write the runs, tables and figures into `DIR`"),
			&cli.StringSliceFlag{Name: "system", Usage: "study `COMMAND`, or builtin; may be repeated (default: builtin)"},
			&cli.StringSliceFlag{Name: "name", Usage: "call each COMMAND, in order, by a `NAME`"},
			&cli.StringFlag{Name: "format", Aliases: []string{"system-format"}, Value: "jsonl",
				Usage: "give a COMMAND its files in `FORMAT`"},
			&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "make `N` runs side by side",
				DefaultText: "one for each core"},
			&cli.DurationFlag{Name: "timeout", Usage: "end a COMMAND after `TIME`, such as 90m", DefaultText: "never"},
			jsonFlag()),
		Action: arguments(0, 1, e.study),
	}
}

func studySystems(c *cli.Context) ([]study.System, error) {
	files, err := source.FormatNamed(c.String("format"))
	if err != nil {
		return nil, err
	}
	lines, names := c.StringSlice("system"), c.StringSlice("name")
	if len(lines) == 0 {
		lines = []string{"builtin"}
	}
	var systems []study.System
	for i, line := range lines {
		system := study.Builtin()
		if line != system.Name {
			command := study.Command{Name: "system-" + strconv.Itoa(i+1), Line: line, Format: files,
				Timeout: c.Duration("timeout")}
			if len(names) > 0 {
				command.Name, names = cmp.Or(names[0], command.Name), names[1:]
			}
			if system, err = command.System(); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(systems, func(s study.System) bool { return s.Name == system.Name }) {
			return nil, wrongUsage(c, "two systems are called %s", system.Name)
		}
		systems = append(systems, system)
	}
	if len(names) > 0 {
		return nil, wrongUsage(c, "--name %s has no --system COMMAND to go with", names[0])
	}
	return systems, nil
}

func (e *env) study(c *cli.Context) (err error) {
	opts := study.Options{Dir: c.String("output"), Jobs: c.Int("jobs")}
	if opts.Dir == "" || opts.Dir == "-" {
		return wrongUsage(c, "say where to write the study: -o DIR")
	}
	if opts.Grid, err = gridOf(c); err != nil {
		return err
	}
	if opts.Systems, err = studySystems(c); err != nil {
		return err
	}
	version, err := e.open(c.Args().First())
	if err != nil {
		return err
	}
	opts.Progress = func(done, total int) {
		e.Progress("training", done, total)
		if !e.Notes.Terminal && done*10/total > (done-1)*10/total && total > 10 {
			e.Notef("%d of %d runs", done, total)
		}
	}
	s, err := study.Conduct(c.Context, version, opts)
	if err == nil {
		err = writeStudyHTML(opts.Dir, s)
	}
	if err != nil {
		return err
	}
	failed, resumed := e.warnOfRuns(s)
	err = e.report(s, func() {
		e.Printf("Splits for %s.", s.Roles)
		e.printLevels(s)
		e.Printf("%s (%d from before) on %s, fingerprint %s. The tables and figures are in %s.",
			text.Count(len(s.Runs)-failed, "run"), resumed, s.Version, render.ShortFingerprint(s.Fingerprint), opts.Dir)
	})
	if failed > 0 && err == nil {
		err = answerNo(problem.New("%d of %s failed, and the tables leave them out", failed,
			text.Count(len(s.Runs), "run")).
			Hint("mend the cause and run the same command again; the others are kept"))
	}
	return err
}

// warnOfRuns passes on why runs failed, and each of their warnings once.
func (e *env) warnOfRuns(s *study.Study) (failed, resumed int) {
	told := map[string]bool{}
	for _, run := range s.Runs {
		place := problem.Place{File: run.System + ", " + run.Variant}
		if run.Error != "" {
			failed++
			e.warnings.Add("a run failed", place, "%s", run.Error)
		} else if run.Resumed {
			resumed++
		}
		for _, g := range run.Warnings {
			for _, w := range g.Examples {
				if !told[w.Message] {
					told[w.Message] = true
					e.warnings.Add(g.Kind, place, "%s", w.Message)
				}
			}
		}
	}
	return failed, resumed
}

func (e *env) printLevels(s *study.Study) {
	spread := func(s study.Spread) string {
		if !s.SD.Defined() {
			return render.OrDash(s.Mean)
		}
		return s.Mean.String() + " ± " + s.SD.String()
	}
	for _, levels := range s.Levels() {
		rows := [][]string{render.Headings("noise", "runs", "strict F1", "relaxed F1", "linking F1", "exact",
			"exceeding", "missing")}
		for _, l := range levels {
			shares := l.Shares()
			percent := func(i int) string {
				if !shares[i].Mean.Defined() {
					return "-"
				}
				return fmt.Sprintf("%.1f%%", 100*float64(shares[i].Mean))
			}
			rows = append(rows, []string{strconv.Itoa(l.Level) + "%", strconv.Itoa(l.Runs),
				spread(l.Scores(score.NERStrict)[2]),
				spread(l.Scores(score.NERRelaxed)[2]), spread(l.Scores(score.EDStrict)[2]), percent(0), percent(1),
				percent(4)})
		}
		e.Printf("%s", render.Bold(levels[0].System))
		e.PrintTable("  ", rows)
	}
}

package main

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(mergeCommand, pickCommand, revertCommand) }

// mergeFlags returns the flags of every command that merges, and then more.
func mergeFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		&cli.StringFlag{Name: "message", Aliases: []string{"m"}, Usage: "give the new version this `MESSAGE`"},
		&cli.StringFlag{Name: "prefer", Usage: "settle every conflict for one `SIDE`: ours or theirs"},
		authorFlag(), allowTextFlag())
}

func abortFlag() cli.Flag {
	return &cli.BoolFlag{Name: "abort", Usage: "drop what has conflicts, and go back to where it started"}
}

func mergeCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "merge", Category: fixCategory, ArgsUsage: "VERSION|ARCHIVE|DOI",
		Usage: "take another version's changes in, mention by mention",
		Description: examples("Changes to different mentions always merge. A clean merge is recorded at once;\n"+
			"one with conflicts waits for `gild resolve` and `gild commit`, and exits with 1.",
			"gild merge fix-links", "gild merge their-fork.zip --base v1.0", "gild merge --abort"),
		Flags: readFlags(mergeFlags(
			&cli.StringFlag{Name: "base", Usage: "the `SOURCE` that both started from, where they share no commit"},
			&cli.BoolFlag{Name: "no-ff", Usage: "record a merge even where the branch could simply move on"},
			textFlag(), doiAPIFlag(), abortFlag())...),
		Action: e.merging(func(c *cli.Context, r *repo.Repo, opts repo.MergeOptions) (repo.Merged, error) {
			theirs, err := e.openToMerge(c, r, &opts)
			if err != nil {
				return repo.Merged{}, err
			}
			if c.IsSet("split") && !theirs.Commit.IsZero() {
				return repo.Merged{}, wrongUsage(c, "a version is merged whole; --split names the split of a file")
			}
			return r.Merge(c.Context, theirs, opts)
		}),
	}
}

func pickCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "pick", Aliases: []string{"cherry-pick"}, Category: fixCategory, ArgsUsage: "VERSION",
		Usage: "repeat one version's changes here",
		Description: examples("Takes what VERSION changed against its first parent, and keeps its author.",
			"gild pick fork/main~2"),
		Flags:  mergeFlags(abortFlag(), jsonFlag()),
		Action: e.step((*repo.Repo).Pick),
	}
}

func revertCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "revert", Category: fixCategory, ArgsUsage: "VERSION",
		Usage:       "record a version that takes one version's changes back",
		Description: examples("Later changes stay, and so does the history.", "gild revert HEAD~2"),
		Flags:       mergeFlags(abortFlag(), jsonFlag()),
		Action:      e.step((*repo.Repo).Revert),
	}
}

func (e *env) step(action func(*repo.Repo, context.Context, string,
	repo.MergeOptions) (repo.Merged, error)) cli.ActionFunc {
	return e.merging(func(c *cli.Context, r *repo.Repo, opts repo.MergeOptions) (repo.Merged, error) {
		return action(r, c.Context, c.Args().First(), opts)
	})
}

// merging makes the action of a command that merges its one argument, or aborts.
func (e *env) merging(action func(*cli.Context, *repo.Repo, repo.MergeOptions) (repo.Merged, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Bool("abort") {
			return e.inRepo(0, 0, e.abort)(c)
		}
		return e.inRepo(1, 1, func(c *cli.Context, r *repo.Repo) error {
			opts, err := e.mergeOptions(c)
			if err != nil {
				return err
			}
			result, err := action(c, r, opts)
			if err != nil {
				return err
			}
			return e.reportMerge(result, result, func() {})
		})(c)
	}
}

func (e *env) mergeOptions(c *cli.Context) (opts repo.MergeOptions, err error) {
	opts = repo.MergeOptions{Message: c.String("message"), Author: c.String("author"), NoFastForward: c.Bool("no-ff"),
		Prefer: merge.Side(c.String("prefer"))}
	if opts.Prefer != "" && opts.Prefer != merge.Ours && opts.Prefer != merge.Theirs {
		return opts, wrongUsage(c, "--prefer takes ours or theirs, not %q", opts.Prefer)
	}
	if c.Args().Present() && c.Args().First() == "" {
		return opts, wrongUsage(c, "`%s` needs %s", c.Command.HelpName, c.Command.ArgsUsage)
	}
	if c.String("base") != "" {
		opts.Base, err = source.Open(c.Context, c.String("base"), e.sourceOptions())
	}
	return opts, err
}

func (e *env) abort(c *cli.Context, r *repo.Repo) error {
	description, err := r.Abort(c.Context)
	if err != nil {
		return err
	}
	return e.report(map[string]string{"aborted": description}, func() {
		e.Printf("Dropped `%s`: the working tree is as it was before.", description)
	})
}

// reportMerge prints a result that holds a merge, after what before prints. With conflicts the answer is no.
func (e *env) reportMerge(result any, m repo.Merged, before func()) error {
	err := e.report(result, func() {
		before()
		switch m.Outcome {
		case repo.UpToDate:
			e.Printf("Nothing to do: this version is up to date with that.")
		case repo.FastForwarded:
			e.Printf("Moved on to %s: %s.", render.Yellow(m.Commit.Short()), m.Summary)
		case repo.Recorded:
			e.Printf("Recorded %s: %s.", render.Yellow(m.Commit.Short()), m.Summary)
		case repo.Conflicted:
			e.Printf("Merged into the working tree: %s.", m.Summary)
			e.PrintConflicts(m.Conflicts, render.ListedConflicts)
		}
		if len(m.Kept) > 0 {
			e.Printf("Kept our %s: a fork's do not replace them.", strings.Join(m.Kept, " and "))
		}
	})
	if err == nil && len(m.Conflicts) > 0 {
		return errNo
	}
	return err
}

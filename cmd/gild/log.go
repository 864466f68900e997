package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

func init() { register(logCommand) }

func logCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "log", Category: lookCategory, ArgsUsage: "[VERSION]",
		Usage:       "draw the tree of versions",
		Description: examples("Shows each version's tags, lens and changes, newest first.", "gild log", "gild log --all", "gild log v1.0 --json"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "show every branch and every derived version"},
			&cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Usage: "show at most `N` versions", DefaultText: "all"},
			jsonFlag(),
		},
		Action: e.inRepo(0, 1, e.log),
	}
}

func (e *env) log(c *cli.Context, r *repo.Repo) error {
	var tips []store.ID
	if !c.Bool("all") {
		head, err := r.Store.Head()
		if c.Args().Present() {
			head.Commit, err = r.Stored(c.Context, c.Args().First())
		}
		if err != nil {
			return err
		}
		tips = append(tips, head.Commit)
	}
	entries, err := r.Log(tips...)
	if err != nil {
		return err
	}
	if limit := c.Int("limit"); limit > 0 {
		entries = entries[:min(limit, len(entries))]
	}
	for i, entry := range slices.Backward(entries) {
		if err := r.Describe(c.Context, entry); err != nil {
			return err
		}
		e.progress("reading versions", len(entries)-i, len(entries))
	}
	return e.report(entries, func() {
		if len(entries) == 0 {
			e.notef("There is no version yet; `gild commit -m MESSAGE` records the first.")
		}
		e.drawLog(entries)
	})
}

// logLines describes a version: a derived one on one line, any other on two.
func logLines(entry *repo.LogEntry) []string {
	title := []string{yellow(entry.Commit.Short())}
	for _, tag := range entry.Tags {
		title = append(title, bold(tag))
	}
	for _, branch := range entry.Branches {
		title = append(title, green(branch))
	}
	if entry.Head {
		title = append(title, cyan("(checked out)"))
	}
	subject, _, _ := strings.Cut(entry.Message, "\n")
	lines := []string{strings.Join(title, " ") + "  "}
	if entry.Lens != "" {
		lines[0] += dim("lens " + entry.Lens + ": " + describeLensCounts(entry.LensCounts))
	} else {
		name, _, _ := strings.Cut(entry.Author, " <")
		changes := "cannot be read: " + entry.Error
		if entry.Error == "" {
			changes = entry.Changes.String()
		}
		lines = []string{lines[0] + subject, dim(name + ", " + entry.Date.Format(time.DateOnly) + ": " + changes)}
	}
	for _, p := range entry.Publications {
		lines = append(lines, "published at "+p.URL)
	}
	return lines
}

func describeLensCounts(counts map[string]int) string {
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, number(counts[what])+" "+strings.ReplaceAll(what, "_", " "))
	}
	return cmp.Or(strings.Join(parts, ", "), "no changes")
}

package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

func init() { register(logCommand) }

func logCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "log", Category: lookCategory, ArgsUsage: "[VERSION]",
		Usage: "draw the tree of versions",
		Description: examples("Shows each version's tags, lens and changes, newest first.",
			"gild log", "gild log --all", "gild log v1.0 --json", "gild log --doc 14", "gild log --entity dbr:Reuters",
			"gild log --all -o tree.svg"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "show every branch and every derived version"},
			&cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Usage: "show at most `N` versions", DefaultText: "all"},
			&cli.StringFlag{Name: "doc",
				Usage: "show only the versions that changed the document `ID`, under any of its names"},
			&cli.StringFlag{Name: "entity", Usage: "show only the versions that changed a mention of `LINK`"},
			formatFlag(logFormats()), outputFlag("write to `FILE`, whose extension chooses the format"), jsonFlag(),
		},
		Action: e.inRepo(0, 1, e.log),
	}
}

// logFormats lists what --format takes, the default first. In the entries of a
// filtered log, Parents are the nearest ancestors that are shown.
func logFormats() []outputFormat[[]*repo.LogEntry] {
	return []outputFormat[[]*repo.LogEntry]{
		{"text", ".txt", onScreen((*env).printLog)},
		{"svg", ".svg", (*env).writeLogSVG},
		{"dot", ".dot", (*env).writeLogDOT},
	}
}

func (e *env) log(c *cli.Context, r *repo.Repo) error {
	format, err := chooseFormat(c, logFormats())
	if err != nil {
		return err
	}
	var tips []store.ID
	if !c.Bool("all") {
		head, err := r.History.Head()
		if c.Args().Present() {
			head.Commit, err = r.Stored(c.Context, c.Args().First())
		}
		if err != nil {
			return err
		}
		tips = append(tips, head.Commit)
	}
	all, err := r.Log(tips...)
	if err != nil {
		return err
	}
	entries, err := r.Filter(c.Context, all, repo.LogFilter{Document: c.String("doc"), Entity: c.String("entity")})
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
		e.Progress("reading versions", len(entries)-i, len(entries))
	}
	if len(all) == 0 {
		e.Notef("There is no version yet; `gild commit -m MESSAGE` records the first.")
	} else if len(entries) == 0 {
		e.Notef("No version changed that.")
	}
	if c.Bool("json") {
		return e.report(entries, nil)
	}
	return format.output(e, repo.Connect(all, entries))
}

func (e *env) printLog(entries []*repo.LogEntry) error {
	e.DrawLog(entries)
	return nil
}

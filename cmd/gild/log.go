package main

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

func init() { register(logCommand) }

func logCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "log", Category: lookCategory, ArgsUsage: "[VERSION|PATH]",
		Usage: "draw the tree of versions",
		Description: examples("Shows each version's tags, lens and changes, newest first.\n"+
			"With a PATH, shows the commits that changed the corpus in that file or folder.",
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
	whole := r
	if r, err = e.historyOf(r, c.Args().First()); err != nil {
		return err
	}
	var tips []store.ID
	if ofFile := r != whole; ofFile || !c.Bool("all") {
		head, err := r.History.Head()
		if c.Args().Present() && !ofFile {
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
	entries, err := r.Filter(c.Context, r.Touching(all),
		repo.LogFilter{Document: c.String("doc"), Entity: c.String("entity")})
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

// historyOf returns a view of a file's history, if a name is a path and no version. It refuses the history of a
// plain repository as a whole, whose commits are no corpora.
func (e *env) historyOf(r *repo.Repo, name string) (*repo.Repo, error) {
	_, missing := os.Stat(name)
	if _, unknown := r.Lookup(e.cli.Context, name); missing == nil && unknown != nil {
		return r.OfFile(e.cli.Context, name, e.sourceOptions())
	}
	if !repo.IsPlainRepository(r.Root()) {
		return r, nil
	}
	head, err := e.open("HEAD")
	if err == nil {
		_, err = head.Corpus()
	}
	if err != nil {
		return nil, problem.New("%v", err).
			Hint("name the file or folder that holds the corpus: `gild %s PATH`", e.cli.Command.Name)
	}
	return r, nil
}

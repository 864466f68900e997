package main

import (
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(verifyCommand) }

func verifyCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "verify", Category: deriveCategory, ArgsUsage: "[VERSION|ARCHIVE]",
		Usage: "check that derived versions, or a release, are what they say",
		Description: examples("Recomputes a derived version from its parent and the inputs stored with it, offline, and names\n"+
			"the documents that differ (exit 1). With no argument, every derived version is checked.",
			"gild verify --all", "gild verify v1.0+nomin+no-nil", "gild verify ../corpus-v1.0.zip"),
		Flags: []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "check every derived version"}, jsonFlag()},
		Action: arguments(0, 1, func(c *cli.Context) error {
			if c.Bool("all") && c.Args().Present() {
				return wrongUsage(c, "give --all or a version, and not both")
			}
			if e.isPath(c.Args().First()) || archive.Extension(c.Args().First()) != "" {
				return e.verifyArchive(c, c.Args().First())
			}
			r, err := e.repo()
			if err != nil {
				return err
			}
			return e.verifyVersions(c, r)
		}),
	}
}

// isPath reports whether a name is a file or folder, and no version.
func (e *env) isPath(name string) bool {
	if _, err := os.Stat(name); err != nil {
		return false
	}
	r, err := e.repo()
	if err == nil {
		_, err = r.Stored(e.cli.Context, name)
	}
	return err != nil
}

func (e *env) verifyVersions(c *cli.Context, r *repo.Repo) error {
	verdicts, err := r.Verify(c.Context, c.Args().Slice()...)
	if err != nil {
		return err
	}
	failed := 0
	for _, v := range verdicts {
		if !v.OK {
			failed++
		}
	}
	err = e.report(map[string]any{"ok": failed == 0, "versions": verdicts}, func() {
		for _, v := range verdicts {
			e.printReplay(v)
		}
		switch {
		case len(verdicts) == 0 && c.Args().Present():
			e.Printf("%s is not derived, so there is nothing to replay; `gild fsck` checks the stored bytes.",
				c.Args().First())
		case failed == 0:
			e.Printf("Verified %s.", text.Count(len(verdicts), "derived version"))
		}
	})
	if err != nil || failed == 0 {
		return err
	}
	return answerNo(problem.New("%d of %s failed", failed, text.Count(len(verdicts), "derived version")).
		Hint("a change by hand belongs in a version of its own; `gild tag --delete NAME` and `gild derive NAME` record the true one"))
}

// shownDifferences is how many of a version's differing documents are printed.
const shownDifferences = 10

func (e *env) printReplay(v repo.Verdict) {
	if v.OK {
		e.Printf("%s      %s", render.Green("ok"), v.Version)
		return
	}
	e.Printf("%s  %s", render.Red("FAILED"), render.Bold(v.Version))
	for _, name := range v.Documents[:min(len(v.Documents), shownDifferences)] {
		e.Printf("  document %s differs", name)
	}
	if more := len(v.Documents) - shownDifferences; more > 0 {
		e.Printf("  and %s more; --json lists all", text.Number(more))
	}
	if len(v.Files) > 0 {
		e.Printf("  other files that differ: %s", strings.Join(v.Files, ", "))
	}
	if v.Problem != "" {
		e.Printf("  %s", v.Problem)
	}
}

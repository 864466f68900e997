package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/format/archive"
)

func init() { register(checkoutCommand) }

func checkoutCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "checkout", Category: recordCategory, ArgsUsage: "VERSION",
		Usage: "make the working tree a version, or copy a version to a folder",
		Description: examples("Uncommitted work is never overwritten.",
			"gild checkout v1.0 --to ../old", "gild checkout v1.1+no-nil --to ../linked-only", "gild checkout main"),
		Flags: []cli.Flag{&cli.StringFlag{Name: "to",
			Usage: "write the version into the new folder `DIR`, and leave the working tree alone"},
			&cli.BoolFlag{Name: "new-branch", Aliases: []string{"b"},
				Usage: "start a branch of that name here, and make it the current one"}, jsonFlag()},
		Action: arguments(1, 1, func(c *cli.Context) error {
			if c.Bool("new-branch") {
				return e.newBranch(c, true)
			}
			if c.IsSet("to") {
				return e.checkoutTo(c, c.String("to"))
			}
			return e.checkout(c)
		}),
	}
}

func (e *env) checkout(c *cli.Context) error {
	r, err := e.repo()
	if err != nil {
		return err
	}
	version := c.Args().First()
	head, err := r.Checkout(c.Context, version)
	if err != nil {
		return err
	}
	return e.report(map[string]any{"version": version, "commit": head.Commit}, func() {
		if head.Branch != "" {
			e.Printf("On branch %s, at %s.", render.Bold(version), render.Yellow(head.Commit.Short()))
		} else {
			e.Printf("The working tree is %s (%s), on no branch.", render.Bold(version), render.Yellow(head.Commit.Short()))
		}
	})
}

func (e *env) checkoutTo(c *cli.Context, dir string) error {
	version, err := e.open(c.Args().First())
	if err != nil {
		return err
	}
	files, err := version.Files(c.Context)
	if err != nil {
		return err
	}
	summary, err := version.Summary(c.Context)
	if err != nil {
		return err
	}
	if err := archive.Write(c.Context, dir, files); err != nil {
		return err
	}
	return e.report(written{version.Name, dir, summary}, func() { e.printWritten(written{version.Name, dir, summary}) })
}

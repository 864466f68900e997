package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(branchCommand) }

func branchCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "branch", Category: fixCategory, ArgsUsage: "[NAME [VERSION]]",
		Usage: "start a line of work, or list them",
		Description: examples("A new branch starts at VERSION, or at the current one. `gild checkout NAME` goes to it.",
			"gild branch", "gild branch fix-links", "gild branch fix-links v1.0 --checkout",
			"gild branch --delete fix-links"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "checkout", Usage: "make the new branch the current one"},
			&cli.BoolFlag{Name: "delete", Aliases: []string{"d"}, Usage: "delete the branch NAME"},
			&cli.BoolFlag{Name: "force", Usage: "delete it even if it has versions that are on no other branch"},
			jsonFlag(),
		},
		Action: e.inRepo(0, 2, e.branch),
	}
}

func (e *env) branch(c *cli.Context, r *repo.Repo) error {
	name := c.Args().First()
	switch {
	case c.Bool("delete") && c.NArg() != 1:
		return wrongUsage(c, "--delete takes one NAME")
	case c.Bool("delete"):
		if err := r.DeleteBranch(c.Context, name, c.Bool("force")); err != nil {
			return err
		}
		return e.report(map[string]string{"deleted": name}, func() { e.Printf("Deleted the branch %s.", name) })
	case c.Args().Present():
		return e.newBranch(c, c.Bool("checkout"))
	}
	branches, err := r.Branches()
	if err != nil {
		return err
	}
	return e.report(branches, func() {
		var rows [][]string
		for _, b := range branches {
			label := "  " + b.Name
			if b.Current {
				label = "* " + render.Bold(b.Name)
			}
			rows = append(rows, []string{label, render.Yellow(b.Commit.Short()), b.Subject})
		}
		e.PrintTable("", rows)
	})
}

func (e *env) newBranch(c *cli.Context, checkout bool) error {
	r, err := e.repo()
	if err != nil {
		return err
	}
	name := c.Args().First()
	commit, err := r.NewBranch(c.Context, name, cmp.Or(c.Args().Get(1), "HEAD"), checkout)
	if err != nil {
		return err
	}
	return e.report(map[string]any{"branch": name, "commit": commit}, func() {
		if checkout {
			e.Printf("On the new branch %s, at %s.", render.Bold(name), render.Yellow(commit.Short()))
		} else {
			e.Printf("The branch %s starts at %s; `gild checkout %s` goes to it.", render.Bold(name),
				render.Yellow(commit.Short()), name)
		}
	})
}

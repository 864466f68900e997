package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(initCommand) }

func initCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "init", Category: recordCategory, ArgsUsage: "[DIR]",
		Usage:       "make a repository for a corpus",
		Description: examples("Makes a plain git repository with METADATA.yaml and README.md. Files that are in DIR stay.", "gild init reuters --name Reuters-128"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "name", Usage: "the corpus's `NAME` (default: the folder's)"}, jsonFlag()},
		Action: arguments(0, 1, func(c *cli.Context) error {
			dir := cmp.Or(c.Args().First(), ".")
			r, err := repo.Init(c.Context, dir, c.String("name"))
			if err != nil {
				return err
			}
			return e.report(map[string]string{"path": e.adopt(r).Store.Root()}, func() {
				e.printf("Made a repository in %s. Bring a corpus in with `gild import FILE`.", dir)
			})
		}),
	}
}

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
		Usage: "make a repository for a corpus",
		Description: examples("Makes a plain git repository with METADATA.yaml and README.md. Files that are in DIR stay.\nIn a git repository that has commits, --ci only adds the workflow.",
			"gild init reuters --name Reuters-128", "gild init --ci github"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "name", Usage: "the corpus's `NAME` (default: the folder's)"},
			&cli.StringFlag{Name: "ci",
				Usage: "write a workflow that lints and diffs each pull request on `HOST`: github or gitlab"},
			jsonFlag(),
		},
		Action: arguments(0, 1, e.init),
	}
}

func (e *env) init(c *cli.Context) (err error) {
	dir, result := cmp.Or(c.Args().First(), "."), map[string]string{}
	if c.IsSet("ci") {
		if result["workflow"], err = repo.WorkflowPath(c.String("ci")); err != nil {
			return err
		}
	}
	var r *repo.Repo
	exists := c.IsSet("ci") && !c.IsSet("name") && (repo.IsRepository(dir) || repo.IsPlainRepository(dir))
	if exists {
		r, err = repo.Open(dir)
	} else {
		r, err = repo.Init(c.Context, dir, c.String("name"))
	}
	if err != nil {
		return err
	}
	result["path"] = e.adopt(r).Root()
	if c.IsSet("ci") {
		if err := r.AddWorkflow(c.Context, c.String("ci")); err != nil {
			return err
		}
	}
	return e.report(result, func() {
		if !exists {
			e.Printf("Made a repository in %s. Bring a corpus in with `gild import FILE`.", result["path"])
		}
		if c.IsSet("ci") {
			e.Printf("Wrote %s. Commit it, and each pull request is linted and compared by mention.",
				result["workflow"])
		}
	})
}

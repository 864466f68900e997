package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(tagCommand) }

func tagCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "tag", Category: recordCategory, ArgsUsage: "[NAME [VERSION]]",
		Usage: "name a version, or list the names",
		Description: examples("A tag never moves. One that was never pushed or published can be deleted.",
			"gild tag", "gild tag v1.1", "gild tag v1.0 HEAD~1", "gild tag --delete 'v1.0+noise-*'"),
		Flags: []cli.Flag{&cli.BoolFlag{Name: "delete", Aliases: []string{"d"},
			Usage: "delete the tag NAME, or all that a pattern matches"}, jsonFlag()},
		Action: e.inRepo(0, 2, e.tag),
	}
}

func (e *env) tag(c *cli.Context, r *repo.Repo) error {
	name := c.Args().First()
	switch {
	case c.Bool("delete") && c.NArg() != 1:
		return wrongUsage(c, "--delete takes one NAME or pattern")
	case c.Bool("delete"):
		names, err := source.Expand(name, r.Options())
		if err == nil {
			err = r.DeleteTags(c.Context, names...)
		}
		if err != nil {
			return err
		}
		return e.report(map[string]any{"deleted": names}, func() {
			e.Printf("Deleted %s.", text.Count(len(names), "tag"))
		})
	case c.NArg() > 0:
		commit, err := r.Tag(c.Context, name, cmp.Or(c.Args().Get(1), "HEAD"))
		if err != nil {
			return err
		}
		return e.report(map[string]any{"tag": name, "commit": commit}, func() {
			e.Printf("%s is now %s.", render.Yellow(commit.Short()), name)
		})
	}
	tags, err := r.TagNames()
	if err != nil {
		return err
	}
	return e.report(append([]string{}, tags...), func() {
		for _, tag := range tags {
			e.Printf("%s", tag)
		}
	})
}

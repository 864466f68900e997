package main

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(remoteCommand, fetchCommand, pullCommand, pushCommand) }

func remoteCommand(e *env) *cli.Command {
	change := func(name, args, usage, example string, action func(*cli.Context, *repo.Repo) error) *cli.Command {
		n := len(strings.Fields(args))
		return &cli.Command{
			Name: name, ArgsUsage: args, Usage: usage,
			Description: examples("Afterwards it lists the remotes.", example), Flags: []cli.Flag{jsonFlag()},
			Action: e.inRepo(n, n, func(c *cli.Context, r *repo.Repo) error {
				if slices.Contains(c.Args().Slice(), "") {
					return wrongUsage(c, "`%s` needs %s", c.Command.HelpName, args)
				}
				if err := action(c, r); err != nil {
					return err
				}
				return e.listRemotes(c, r)
			}),
		}
	}
	add := func(c *cli.Context, r *repo.Repo) error {
		return r.AddRemote(c.Context, c.Args().First(), c.Args().Get(1))
	}
	set := func(c *cli.Context, r *repo.Repo) error {
		return r.SetRemote(c.Context, c.Args().First(), c.Args().Get(1))
	}
	return &cli.Command{
		Name: "remote", Category: fixCategory,
		Usage: "name the repositories that this one shares with",
		Description: examples("By itself, lists the remotes. They are git's too.", "gild remote",
			"gild remote add fork https://example.org/someone/reuters.git"),
		Flags:  []cli.Flag{jsonFlag(), &cli.BoolFlag{Name: "v", Hidden: true}}, // as git's users type it
		Action: e.inRepo(0, 0, e.listRemotes),
		Subcommands: []*cli.Command{
			change("add", "NAME URL", "give an address a name", "gild remote add origin ../reuters.git", add),
			change("set-url", "NAME URL", "give a remote another address",
				"gild remote set-url origin git@example.org:corpora/reuters.git", set),
			change("remove", "NAME", "forget a remote and its branches", "gild remote remove fork", set),
		},
	}
}

func (e *env) listRemotes(_ *cli.Context, r *repo.Repo) error {
	remotes, err := r.Remotes()
	if err != nil {
		return err
	}
	return e.report(remotes, func() {
		var rows [][]string
		for _, remote := range remotes {
			rows = append(rows, []string{render.Bold(remote.Name), remote.URL})
		}
		e.PrintTable("", rows)
	})
}

func fetchCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "fetch", Category: fixCategory, ArgsUsage: "[REMOTE]",
		Usage: "get another repository's versions, and change none of ours",
		Description: examples("Its branches become REMOTE/BRANCH. All its tags come; one that clashes with ours becomes REMOTE/TAG.",
			"gild fetch fork", "gild fetch --pr 7"),
		Flags: []cli.Flag{&cli.IntFlag{Name: "pr", Usage: "get the pull request `N` too, as REMOTE/pr/N",
			DefaultText: "none"}, jsonFlag()},
		Action: e.inRepo(0, 1, func(c *cli.Context, r *repo.Repo) error {
			if c.IsSet("pr") && c.Int("pr") < 1 {
				return wrongUsage(c, "pull requests are numbered from 1")
			}
			fetched, err := r.Fetch(c.Context, c.Args().First(), c.Int("pr"))
			if err != nil {
				return err
			}
			return e.report(fetched, func() {
				e.printFetched(fetched)
				if c.IsSet("pr") {
					e.Printf("`gild diff HEAD...%[1]s/pr/%[2]d` shows the pull request, and `gild merge %[1]s/pr/%[2]d` takes it.", fetched.Remote.Name, c.Int("pr"))
				}
			})
		}),
	}
}

func (e *env) printFetched(f repo.Fetched) {
	if len(f.Branches)+len(f.Tags) == 0 {
		e.Printf("Nothing is new on %s.", f.Remote.Name)
		return
	}
	e.Printf("Fetched from %s:", f.Remote.URL)
	e.printMoved(f.Branches, f.Tags)
	for _, tag := range slices.Sorted(maps.Keys(f.Renamed)) {
		if parent, _, derived := strings.Cut(tag, "+"); !derived || f.Renamed[parent] == "" {
			e.Printf("  Their %s is not ours, so it is kept as %s.", tag, render.Bold(f.Renamed[tag]))
		}
	}
}

// listedTags is how many tags fetch and push name.
const listedTags = 8

func (e *env) printMoved(branches []repo.Moved, tags []string) {
	for _, m := range branches {
		if m.Old.IsZero() {
			e.Printf("  %s is new, at %s", render.Bold(m.Name), render.Yellow(m.New.Short()))
		} else {
			e.Printf("  %s %s → %s", render.Bold(m.Name), m.Old.Short(), render.Yellow(m.New.Short()))
		}
	}
	if len(tags) > listedTags {
		e.Printf("  %s: %s, …", text.Count(len(tags), "tag"), strings.Join(tags[:listedTags], ", "))
	} else if len(tags) > 0 {
		e.Printf("  %s: %s", text.Count(len(tags), "tag"), strings.Join(tags, ", "))
	}
}

func pullCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "pull", Category: fixCategory, ArgsUsage: "[REMOTE [BRANCH]]",
		Usage:       "fetch, and merge by mention",
		Description: examples("Where both sides have new versions it merges as `gild merge` does, and exits with 1 on conflicts.", "gild pull", "gild pull fork main"),
		Flags: mergeFlags(&cli.StringFlag{Name: "base",
			Usage: "the `SOURCE` that both started from, where they share no commit"}, jsonFlag()),
		Action: e.inRepo(0, 2, func(c *cli.Context, r *repo.Repo) error {
			opts, err := e.mergeOptions(c)
			if err != nil {
				return err
			}
			pulled, err := r.Pull(c.Context, c.Args().First(), c.Args().Get(1), opts)
			if err != nil {
				return err
			}
			return e.reportMerge(pulled, pulled.Merged, func() { e.printFetched(pulled.Fetched) })
		}),
	}
}

func pushCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "push", Category: fixCategory, ArgsUsage: "[REMOTE [BRANCH...]]",
		Usage: "send the current branch and every tag",
		Description: examples("Never forces a branch or moves a tag; what is declined gives exit code 1.\n"+
			"A path that ends in .git and does not exist becomes a bare repository.",
			"gild push", "gild push origin fix-links", "gild push ../reuters.git"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "allow-text", Usage: "send a corpus whose METADATA.yaml has text_redistributable: false"},
			&cli.BoolFlag{Name: "tags", Hidden: true}, &cli.BoolFlag{Name: "u", Hidden: true}, // git's users type these, and both always hold
			jsonFlag(),
		},
		Action: e.inRepo(0, many, e.push),
	}
}

func (e *env) push(c *cli.Context, r *repo.Repo) error {
	pushed, err := r.Push(c.Context,
		repo.PushOptions{Remote: c.Args().First(), Branches: c.Args().Tail(), AllowText: c.Bool("allow-text")})
	if errors.Is(err, repo.ErrBehind) {
		return answerNo(err)
	} else if err != nil {
		return err
	}
	err = e.report(pushed, func() {
		if len(pushed.Branches)+len(pushed.Tags) > 0 {
			e.Printf("Pushed to %s:", pushed.Remote.URL)
		} else if len(pushed.Declined) == 0 {
			e.Printf("%s is up to date.", pushed.Remote.Name)
		}
		e.printMoved(pushed.Branches, pushed.Tags)
		for _, name := range slices.Sorted(maps.Keys(pushed.Declined)) {
			e.Printf("%s was %s: %s", render.Bold(name), render.Red("not pushed"), pushed.Declined[name])
		}
	})
	if len(pushed.Declined) > 0 {
		return errors.Join(err, errNo)
	}
	return err
}

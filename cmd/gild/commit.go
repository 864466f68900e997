package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(commitCommand) }

func commitCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "commit", Category: recordCategory,
		Usage: "record the working tree as a version",
		Description: examples("Records all changes; there is no staging area. Files that were edited by hand are put into canonical form.",
			`gild commit -m "Link Avondale Mills" --tag v1.1`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "message", Aliases: []string{"m"}, Usage: "say what changed, in a `MESSAGE`"},
			&cli.StringFlag{Name: "tag", Usage: "give the version a `NAME`"},
			authorFlag(), strictFlag(), jsonFlag(),
		},
		Action: e.inRepo(0, 0, e.commit),
	}
}

func (e *env) commit(c *cli.Context, r *repo.Repo) error {
	author, err := r.Author(c.String("author"))
	if err != nil {
		return err
	}
	result, err := r.Commit(c.Context, repo.CommitOptions{Message: c.String("message"), Tag: c.String("tag"),
		Author: author, Strict: c.Bool("strict")})
	if errors.Is(err, repo.ErrNothingToCommit) || errors.Is(err, repo.ErrConflicts) {
		return answerNo(err)
	} else if err != nil {
		return err
	}
	if result.Branch == "" && result.Tag == "" {
		e.Notef("%s this version is on no branch; name it with `gild tag NAME` before you check out another",
			render.Yellow("warning:"))
	}
	return e.report(result, func() {
		name := strings.TrimSpace(render.Yellow(result.Commit.Short()) + " " + result.Tag)
		if result.Fingerprint == "" {
			e.Printf("Recorded %s.", name)
		} else {
			e.Printf("Recorded %s: %s, fingerprint %s.", name, render.DescribeCounts(result.Counts),
				render.ShortFingerprint(result.Fingerprint))
		}
	})
}

package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(fsckCommand) }

func fsckCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "fsck", Category: careCategory,
		Usage:       "check every stored byte",
		Description: examples("Reads all objects, and names the versions and documents that any damage touches. Damage gives exit code 1.", "gild fsck"),
		Flags:       []cli.Flag{jsonFlag()},
		Action: e.inRepo(0, 0, func(c *cli.Context, r *repo.Repo) error {
			health, err := r.Fsck(c.Context)
			if err != nil {
				return err
			}
			if err := e.report(health, func() { e.printHealth(health) }); err != nil || health.Sound {
				return err
			}
			return answerNo(problem.New("the repository is damaged").
				Hint("keep a copy of this folder; then clone the corpus again, and import what only this working tree has"))
		}),
	}
}

// listedLosses is how many lost documents and files of one version are named.
const listedLosses = 10

func (e *env) printHealth(h repo.Health) {
	if h.Sound {
		e.Printf("All %s are sound.", text.Count(h.Objects, "object"))
	}
	for _, file := range slices.Sorted(maps.Keys(h.Files)) {
		e.Printf("%s .git/%s: %s", render.Red("damaged"), file, h.Files[file])
	}
	for _, v := range h.Versions {
		var lost []string
		for _, document := range v.Documents {
			lost = append(lost, "document "+document)
		}
		lost = append(lost, v.Files...)
		if len(lost) > listedLosses {
			lost = append(lost[:listedLosses], "and "+text.Number(len(lost)-listedLosses)+" more")
		}
		e.Printf("version %s has lost %s", render.Bold(v.Name), cmp.Or(strings.Join(lost, ", "), "all its files"))
	}
	if !h.Sound && len(h.Versions) == 0 {
		e.Printf("Every version can still be read.")
	}
}

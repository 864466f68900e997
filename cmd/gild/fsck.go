package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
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
			return answerNo(problem.New("the repository is damaged").Hint("keep a copy of this folder; then clone the corpus again, and import what only this working tree has"))
		}),
	}
}

// listedLosses is how many lost documents and files of one version are named.
const listedLosses = 10

func (e *env) printHealth(h repo.Health) {
	if h.Sound {
		e.printf("All %s are sound.", count(h.Objects, "object"))
	}
	for _, file := range slices.Sorted(maps.Keys(h.Files)) {
		e.printf("%s .git/%s: %s", red("damaged"), file, h.Files[file])
	}
	for _, v := range h.Versions {
		var lost []string
		for _, document := range v.Documents {
			lost = append(lost, "document "+document)
		}
		if lost = append(lost, v.Files...); len(lost) > listedLosses {
			lost = append(lost[:listedLosses], "and "+number(len(lost)-listedLosses)+" more")
		}
		e.printf("version %s has lost %s", bold(v.Name), cmp.Or(strings.Join(lost, ", "), "all its files"))
	}
	if !h.Sound && len(h.Versions) == 0 {
		e.printf("Every version can still be read.")
	}
}

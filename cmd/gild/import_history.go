package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
)

func (e *env) importHistory(c *cli.Context, r *repo.Repo) error {
	if c.NArg() != 2 {
		return wrongUsage(c, "--history takes a git repository and a path in it")
	}
	if c.IsSet("base") {
		return wrongUsage(c, "--base does not go with --history")
	}
	result, err := r.ImportHistory(c.Context, c.Args().First(), c.Args().Get(1), e.sourceOptions())
	if err != nil {
		return err
	}
	for _, kind := range slices.Sorted(maps.Keys(result.Oddities)) {
		e.notef("%s %s, in %s", yellow("warning:"), kind, count(result.Oddities[kind], "version"))
	}
	for _, skipped := range result.Skipped {
		e.notef("%s passed over %s %q\n  %s", yellow("warning:"), skipped.Commit.Short(), skipped.Subject, skipped.Error)
	}
	return e.report(result, func() {
		e.printf("Imported %s of %s as versions. The last has %s.",
			number(len(result.Versions)), count(len(result.Versions)+len(result.Skipped), "revision"), describeCounts(result.Counts))
		if len(result.Tags) > 0 {
			e.printf("Tags: %s.", strings.Join(result.Tags, ", "))
		}
	})
}

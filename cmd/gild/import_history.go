package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func (e *env) importHistory(c *cli.Context, r *repo.Repo) error {
	if c.NArg() < 2 {
		return wrongUsage(c, "--history takes a git repository and paths in it")
	}
	if c.IsSet("base") {
		return wrongUsage(c, "--base does not go with --history")
	}
	var paths []repo.HistoryPath
	for _, typed := range c.Args().Tail() {
		paths = append(paths, repo.ParseHistoryPath(typed))
	}
	result, err := r.ImportHistory(c.Context, c.Args().First(), paths, e.sourceOptions())
	if err != nil {
		return err
	}
	for _, kind := range slices.Sorted(maps.Keys(result.Oddities)) {
		e.Notef("%s %s, in %s", render.Yellow("warning:"), kind, text.Count(result.Oddities[kind], "version"))
	}
	for _, skipped := range result.Skipped {
		e.Notef("%s passed over %s %q\n  %s", render.Yellow("warning:"), skipped.Commit.Short(), skipped.Subject,
			skipped.Error)
	}
	imported := func() {
		e.Printf("Imported %s of %s as versions. The last has %s.",
			text.Number(len(result.Versions)), text.Count(len(result.Versions)+len(result.Skipped), "revision"),
			render.DescribeCounts(result.Counts))
		if len(result.Tags) > 0 {
			e.Printf("Tags: %s.", strings.Join(result.Tags, ", "))
		}
	}
	if result.Continued {
		return e.reportMerge(result, result.Merged, imported)
	}
	return e.report(result, imported)
}

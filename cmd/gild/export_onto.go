package main

import (
	"cmp"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/inplace"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/urfave/cli/v2"
)

// exportOnto makes a version's changes in a file that exists.
func (e *env) exportOnto(c *cli.Context) error {
	if !c.IsSet("onto") || c.IsSet("output") || c.IsSet("format") || c.IsSet("scheme") {
		return wrongUsage(c, "--base goes with --onto, and that keeps its file's format, so it takes no -o, --format or --scheme")
	}
	version, _, err := e.openForExport(c, c.Args().First())
	if err != nil {
		return err
	}
	file, err := inplace.Open(c.Context, c.String("onto"), e.sourceOptions())
	if err != nil {
		return err
	}
	var base *source.Source
	if c.IsSet("base") {
		base, err = e.open(c.String("base"))
	} else {
		base, err = file.Origin(c.Context, e.opened, version)
	}
	if err != nil {
		return err
	}
	result := &rewritten{Changes: []diff.Record{}, File: c.String("onto")}
	conflicts, err := file.Onto(c.Context, base, version, func(d *diff.Document) { result.add(d, c.Bool("json")) })
	if err != nil {
		return err
	}
	if len(conflicts) == 0 {
		result.Summary = result.tally.Summary
		return e.report(result, func() { e.printRewritten(result) })
	}
	err = e.report(map[string]any{"conflicts": conflicts}, func() {
		for _, conflict := range conflicts[:min(len(conflicts), render.ListedConflicts)] {
			e.Printf("%s in document %s: %s", render.Red("conflict"), conflict.Document,
				render.DescribeConflict(conflict.Conflict))
			e.PrintSides(conflict.Conflict)
		}
	})
	refusal := problem.New("since %s, %s (ours) and %s (theirs) have changed the same things", base.Name, result.File,
		version.Name).
		Hint("nothing was written; import the file first, or name the version that it was last at with --base")
	return cmp.Or(err, answerNo(refusal))
}

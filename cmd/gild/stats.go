package main

import (
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/stats"
)

func init() { register(statsCommand) }

func statsCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "stats", Category: lookCategory, ArgsUsage: "[SOURCE]",
		Usage: "count documents and mentions, and give the fingerprint",
		Description: examples("Each span counts once: as linked, else as NIL, else as unlinked. --full reads every document, and adds counts\n"+
			"by type, overlaps, likely missing mentions, the ambiguity of names and the entities that splits share.",
			"gild stats", "gild stats v1.0+no-nil", "gild stats corpus.ttl --full --json", "gild stats v1.0 --lens dbpedia-2019"),
		Flags: readFlags(
			allowTextFlag(),
			&cli.BoolFlag{Name: "full", Usage: "add what takes further passes over the documents"},
			&cli.StringFlag{Name: "lens", Usage: "as --full, and count the NILs that are left after `LENS`"},
		),
		Action: arguments(0, 1, func(c *cli.Context) error {
			s, err := e.open(c.Args().First())
			if err != nil {
				return err
			}
			summary, err := s.Summary(c.Context)
			if err != nil {
				return err
			}
			result := struct {
				corpus.Summary
				*stats.Profile
			}{Summary: summary}
			if c.Bool("full") || c.IsSet("lens") {
				if result.Profile, err = e.profile(s); err != nil {
					return err
				}
			}
			return e.report(result, func() {
				e.printSummary(summary)
				e.printProfile(result.Profile)
			})
		}),
	}
}

func (e *env) printSummary(s corpus.Summary) {
	rows := [][]string{{bold("split"), bold("documents"), bold("mentions"), bold("linked"), bold("NIL"), bold("unlinked"), bold("non-entity")}}
	row := func(name string, c corpus.Counts) {
		rows = append(rows, []string{name, number(c.Documents), number(c.Mentions), number(c.Linked), number(c.NIL), number(c.Unlinked), number(c.NonEntity)})
	}
	for _, split := range slices.SortedFunc(maps.Keys(s.Splits), corpus.CompareSplits) {
		row(split, s.Splits[split].Counts)
	}
	if len(s.Splits) != 1 {
		row("total", s.Counts)
	}
	e.printTable("", rows)
	e.printf("fingerprint %s", s.Fingerprint)
}

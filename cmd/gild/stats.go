package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/stats"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(statsCommand) }

func statsCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "stats", Category: lookCategory, ArgsUsage: "[SOURCE]",
		Usage: "count documents and mentions, and give the fingerprint",
		Description: examples("Each span counts once: as linked, else as NIL, else as unlinked. --full reads every document, and adds counts\n"+
			"by type, overlaps, likely missing mentions, the ambiguity of names and the entities that splits share.",
			"gild stats", "gild stats v1.0+no-nil", "gild stats corpus.ttl --full --json",
			"gild stats v1.0 --lens dbpedia-2019"),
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
				e.PrintProfile(result.Profile)
				e.printReadings(s.Reading())
			})
		}),
	}
}

func (e *env) printSummary(s corpus.Summary) {
	rows := [][]string{{render.Bold("split"), render.Bold("documents"), render.Bold("mentions"), render.Bold("linked"),
		render.Bold("NIL"), render.Bold("unlinked"), render.Bold("non-entity")}}
	row := func(name string, c corpus.Counts) {
		rows = append(rows, []string{name, text.Number(c.Documents), text.Number(c.Mentions),
			text.Number(c.Linked), text.Number(c.NIL), text.Number(c.Unlinked), text.Number(c.NonEntity)})
	}
	for _, split := range slices.SortedFunc(maps.Keys(s.Splits), corpus.CompareSplits) {
		row(split, s.Splits[split].Counts)
	}
	if len(s.Splits) != 1 {
		row("total", s.Counts)
	}
	e.PrintTable("", rows)
	e.Printf("fingerprint %s", s.Fingerprint)
}

func (e *env) profile(s *source.Source) (*stats.Profile, error) {
	judged, err := lint.OptionsOf(s.Meta, s.File)
	if err != nil {
		return nil, err
	}
	documents, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	var afterLens *corpus.Corpus
	for step := range strings.FieldsFuncSeq(e.cli.String("lens"), func(r rune) bool { return r == '+' }) {
		if s, err = s.Through(e.cli.Context, step); err == nil {
			afterLens, err = s.Corpus()
		}
		if err != nil {
			return nil, err
		}
	}
	judged.Progress = e.Progress
	return stats.Describe(e.cli.Context, documents, afterLens, judged)
}

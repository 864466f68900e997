package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(diffCommand) }

func diffCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "diff", Category: lookCategory, ArgsUsage: "[SOURCE [SOURCE]]",
		Usage: "compare two corpora, mention by mention",
		Description: examples("With one SOURCE, compares it with the working tree; with none, the last commit.",
			"gild diff", "gild diff v1.0 v1.1", "gild diff first.ttl second.ttl --json"),
		Flags:  readFlags(),
		Action: arguments(0, 2, e.diff),
	}
}

// diffSources opens the two sides of a comparison.
func (e *env) diffSources(c *cli.Context) (a, b *source.Source, err error) {
	if b, err = e.open(c.Args().Get(1)); err != nil {
		return nil, nil, err
	}
	if r, err := e.repo(); err == nil && !c.Args().Present() {
		if head, err := r.Store.Head(); err != nil || head.Commit.IsZero() {
			a, emptyErr := r.Version(head.Commit)
			return a, b, cmp.Or(err, emptyErr)
		}
	}
	a, err = e.open(cmp.Or(c.Args().First(), "HEAD"))
	return a, b, err
}

func (e *env) diff(c *cli.Context) error {
	a, b, err := e.diffSources(c)
	if err != nil {
		return err
	}
	records := []diff.Record{}
	result, err := source.Compare(c.Context, a, b, func(d *diff.Document) error {
		if c.Bool("json") {
			records = append(records, d.Records()...)
		} else {
			e.printDocumentDiff(d)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return e.report(struct {
		Summary  diff.Summary            `json:"summary"`
		Changes  []diff.Record           `json:"changes"`
		Metadata []diff.KeyChange        `json:"metadata"`
		Other    map[string]diff.Triples `json:"other_triples"`
	}{result.Summary, records, result.Metadata, result.Other}, func() { e.printComparison(result) })
}

package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(importCommand) }

func importCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "import", Category: recordCategory, ArgsUsage: "PATH...",
		Usage: "bring documents into the working tree",
		Description: examples("Adds the documents in files, folders or archives, or updates those with the same id. - is standard input.\n"+
			"What is odd in the input is stored as it is, with a warning.",
			"gild import Reuters-128.ttl", "gild import train.ttl.gz --split train --replace", "gild import --history ../oke-challenge data/task1.ttl"),
		Flags: readFlags(&cli.BoolFlag{Name: "replace", Usage: "make each split exactly what the input holds"},
			&cli.BoolFlag{Name: "history", Usage: "take a git repository and a path in it, and make each revision of that path a version"}),
		Action: e.inRepo(1, many, e.importPaths),
	}
}

func (e *env) importPaths(c *cli.Context, r *repo.Repo) error {
	if c.Bool("history") {
		return e.importHistory(c, r)
	}
	var inputs []*source.Source
	for _, path := range c.Args().Slice() {
		in, err := source.OpenPath(c.Context, path, e.sourceOptions())
		if err != nil {
			return err
		}
		inputs = append(inputs, in)
	}
	first := inputs[0].Name // so that the inputs, and their temporary files, can go before the working files are written
	result, err := r.Import(c.Context, inputs, c.Bool("replace"))
	if err != nil {
		return err
	}
	return e.report(result, func() {
		e.printf("Imported %s (%s NIL) into %s.", describeCounts(result.Counts), number(result.NIL), strings.Join(result.Splits, ", "))
		if result.Added != result.Documents || result.Removed > 0 {
			e.printf("Documents: %s new, %s updated, %s removed, %s as they were.",
				number(result.Added), number(result.Updated), number(result.Removed), number(result.Documents-result.Added-result.Updated))
		}
		if result.TookMetadata {
			e.printf("METADATA.yaml is now that of %s.", first)
		}
	})
}

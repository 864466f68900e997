package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(importCommand) }

func importCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "import", Category: recordCategory, ArgsUsage: "PATH...",
		Usage: "bring documents into the working tree",
		Description: examples("Adds the documents in files, folders or archives, and merges the edits in those that it has. - is standard input.\n"+
			"An export comes back as an edit of the version that PATH.gild.json or --base names, so later fixes stay;\n"+
			"where both changed one thing, that is a conflict, and the exit code is 1.\n"+
			"What is odd in the input is stored as it is, with a warning.",
			"gild import Reuters-128.ttl", "gild import train.ttl.gz --split train --replace",
			"gild import returned.conll --base v1.0",
			"gild import --history ../oke-challenge data/task1.ttl"),
		Flags: readFlags(&cli.BoolFlag{Name: "replace", Usage: "make each split exactly what the input holds"},
			&cli.StringFlag{Name: "base", Usage: "take the input for an edit of `VERSION`"},
			allowTextFlag(),
			&cli.BoolFlag{Name: "history",
				Usage: "take a git repository and paths in it, each as PATH or SPLIT=PATH, and make each new revision a version"}),
		Action: e.inRepo(1, many, e.importPaths),
	}
}

func (e *env) importPaths(c *cli.Context, r *repo.Repo) error {
	if c.Bool("history") {
		return e.importHistory(c, r)
	}
	var inputs []*source.Source
	var readings []*source.Reading
	reading := e.sourceOptions()
	reading.Inputs = c.NArg()
	for _, path := range c.Args().Slice() {
		in, err := r.OpenInput(c.Context, path, reading)
		if err != nil {
			return err
		}
		inputs, readings = append(inputs, in), append(readings, in.Reading())
	}
	opts := repo.ImportOptions{Replace: c.Bool("replace")}
	if c.IsSet("base") {
		var err error
		if opts.Base, err = e.openBase(c.String("base")); err != nil {
			return err
		}
	}
	first := inputs[0].Name // so that the inputs, and their temporary files, can go before the working files are written
	result, err := r.ImportWith(c.Context, inputs, opts)
	if err != nil {
		return err
	}
	show := func() {
		e.printImported(result, first)
		e.printReadings(readings...)
	}
	if err := e.report(result, show); err != nil || len(result.Conflicts) == 0 {
		return err
	}
	return errNo
}

// openBase opens a version whole, since --split names the split of the input. A file as a base has that split too.
func (e *env) openBase(spec string) (*source.Source, error) {
	opts := e.sourceOptions()
	if isNoFile(spec) {
		opts.Split = ""
	}
	return source.Open(e.cli.Context, cmp.Or(spec, "HEAD"), opts)
}

func (e *env) printImported(result repo.Imported, first string) {
	e.Printf("Imported %s (%s NIL) into %s.", render.DescribeCounts(result.Counts), text.Number(result.NIL),
		strings.Join(result.Splits, ", "))
	if result.Added != result.Documents || result.Removed > 0 {
		same := max(0, result.Documents-result.Added-result.Updated)
		e.Printf("Documents: %s new, %s updated, %s removed, %s as they were.",
			text.Number(result.Added), text.Number(result.Updated), text.Number(result.Removed), text.Number(same))
		if len(result.Bases) > 0 {
			e.Printf("Merged its edits of %s: %s.", strings.Join(result.Bases, " and "), result.Summary)
		} else {
			e.Printf("In all: %s.", result.Summary)
		}
	}
	if len(result.Unlinked) > 0 {
		e.Printf("These mentions are of other names now, and have no link; `gild edit relink` gives them one:")
	}
	for _, r := range result.Unlinked {
		name := corpus.Name{Split: r.Split, ID: r.Document}
		e.Printf("  document %s, %s: was %q, %s", name, render.SpanWithWords(r.New), r.Old.Text, r.Old.Target())
	}
	if result.TookMetadata {
		e.Printf("METADATA.yaml is now that of %s.", first)
	}
	if len(result.Conflicts) > 0 {
		e.PrintConflicts(result.Conflicts, render.ListedConflicts)
	}
}

func (e *env) printReadings(readings ...*source.Reading) {
	for _, reading := range readings {
		if reading != nil {
			e.Printf("%s", reading)
		}
	}
}

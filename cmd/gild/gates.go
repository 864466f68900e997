package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/source"
)

// allowTextFlag is for a command whose JSON or files may quote the text.
func allowTextFlag() cli.Flag {
	return &cli.BoolFlag{Name: "allow-text",
		Usage: "quote the text in JSON and files even under text_redistributable: false"}
}

// withholds reports whether the text must be left out of what is passed on, and says so once.
func (e *env) withholds() bool {
	if !e.gate.Withholds() {
		return false
	}
	if !e.saidWithheld && slices.ContainsFunc(e.cli.Command.Flags,
		func(f cli.Flag) bool { return f.Names()[0] == "allow-text" }) {
		e.Notef("The text is left out, since text_redistributable is false; --allow-text quotes it.")
	}
	e.saidWithheld = true
	return true
}

// outputFlags name what a command writes. The values of all other flags, and the arguments, may name what it reads.
var outputFlags = []string{"output", "pack"}

// checkOutputs refuses, before a command starts, to write over its input or over gild's own files.
func checkOutputs(c *cli.Context) error {
	var targets []string
	given := c.Args().Slice()
	for _, f := range c.Command.Flags {
		name := f.Names()[0]
		switch _, repeats := f.(*cli.StringSliceFlag); {
		case !c.IsSet(name):
		case slices.Contains(outputFlags, name):
			targets = append(targets, c.String(name))
		case repeats:
			given = append(given, c.StringSlice(name)...)
		case !slices.Contains([]string{"format", "input-format", "split"}, name):
			given = append(given, c.String(name))
		}
	}
	var inputs []string
	for _, spec := range given {
		_, named, _ := strings.Cut(spec, "=")
		if spec == "-" {
			spec = os.Stdin.Name()
		}
		inputs = slices.Concat(inputs, source.Inputs(spec), source.Inputs(named))
	}
	for _, target := range slices.DeleteFunc(targets, func(path string) bool { return path == "-" || path == "" }) {
		if err := archive.CheckTarget(target, inputs); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
)

// outputFormat is one way in which a command writes its result, of type T.
type outputFormat[T any] struct {
	name, extension string
	write           func(e *env, w io.Writer, result T) error
}

// onScreen makes a format of a function that prints with e.printf.
func onScreen[T any](show func(*env, T) error) func(*env, io.Writer, T) error {
	return func(e *env, w io.Writer, result T) error {
		return e.Redirect(w, func() error { return show(e, result) })
	}
}

func formatNames[T any](formats []outputFormat[T]) string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return strings.Join(names, ", ")
}

func formatFlag[T any](formats []outputFormat[T]) cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "write the result as `FORMAT`: " + formatNames(formats)}
}

// chooseFormat follows --format, else the extension of --output, and else takes the first.
func chooseFormat[T any](c *cli.Context, formats []outputFormat[T]) (outputFormat[T], error) {
	if c.Bool("json") && (c.IsSet("format") || c.IsSet("output")) {
		return formats[0], wrongUsage(c, "--json goes to standard output, and not with --format or --output")
	}
	name, extension := strings.ToLower(c.String("format")), strings.ToLower(filepath.Ext(c.String("output")))
	for _, f := range formats {
		if name == f.name || "."+name == f.extension || name == "" && extension == f.extension {
			return f, nil
		}
	}
	if name == "" && extension == "" {
		return formats[0], nil
	}
	return formats[0], problem.New("`%s` does not write %q", c.Command.HelpName, cmp.Or(name, extension)).
		Hint("--format takes %s", formatNames(formats))
}

// isPrinted reports whether a result is the plain text that a command prints, and so for the user's own eyes.
func (f outputFormat[T]) isPrinted(c *cli.Context) bool {
	return f.extension == ".txt" && cmp.Or(c.String("output"), "-") == "-"
}

// output writes a result to the file that --output names, or else to standard output.
func (f outputFormat[T]) output(e *env, result T) error {
	write := func(w io.Writer) error { return cmp.Or(f.write(e, w, result), e.refusal()) }
	if path := e.cli.String("output"); path != "" && path != "-" {
		return archive.WriteFile(path, write)
	}
	return write(e.Results.Raw)
}

package main

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format/archive"
)

func init() { register(docsCommand) }

func docsCommand(*env) *cli.Command {
	return &cli.Command{
		Name: "docs", Hidden: true, ArgsUsage: "DIR",
		Usage:       "write the reference, the man page and the completion scripts, for packaging",
		Description: examples("All of them are made from the commands' help.", "gild docs build"),
		Action:      arguments(1, 1, writeDocs),
	}
}

func writeDocs(c *cli.Context) error {
	page := reference(c.App)
	files := map[string]string{"commands.md": "# Commands\n\n" + page}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		script, err := completionScript(c, shell)
		if err != nil {
			return err
		}
		files["gild."+shell] = script
	}
	for name, content := range files {
		err := archive.WriteFile(filepath.Join(c.Args().First(), name), func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return archive.WriteFile(filepath.Join(c.Args().First(), "gild.1.gz"), func(w io.Writer) error {
		compressor := gzip.NewWriter(w)
		_, err := compressor.Write(md2man.Render([]byte("% GILD 1\n\n## NAME\n\ngild - " + c.App.Usage +
			"\n\n## DESCRIPTION\n\n" + page)))
		return cmp.Or(err, compressor.Close())
	})
}

const conventions = "Flags work before and after arguments, and `-C DIR` runs a command as if in DIR. " +
	"Results go to standard output; warnings and progress go to standard error. Colour is for terminals only, and `NO_COLOR` turns it off.\n\n" +
	"The exit code is 0 when the work is done, 1 when the answer is no (lint errors, conflicts, a failed verification, nothing to commit), " +
	"2 for wrong usage, bad input or a fault, and 130 after Ctrl-C.\n"

// reference gives the help of all commands as Markdown.
func reference(app *cli.App) string {
	var page strings.Builder
	fmt.Fprintf(&page, "%s\n\n%s", app.Description, conventions)
	commands := slices.DeleteFunc(app.VisibleCommands(), func(c *cli.Command) bool { return c.Category == "" })
	slices.SortStableFunc(commands, func(a, b *cli.Command) int { return cmp.Compare(a.Category, b.Category) })
	for i, c := range commands {
		if i == 0 || c.Category != commands[i-1].Category {
			fmt.Fprintf(&page, "\n## %s\n", strings.TrimLeft(c.Category, "0123456789. "))
		}
		describeCommand(&page, app.Name, c)
	}
	return page.String()
}

func describeCommand(page *strings.Builder, parent string, c *cli.Command) {
	name := parent + " " + c.Name
	description, lines, _ := strings.Cut(c.Description, "\n\nExamples:\n")
	fmt.Fprintf(page, "\n### %s\n\n`%s`: %s.\n\n%s\n\n", name, strings.TrimSpace(name+" "+c.ArgsUsage), c.Usage,
		description)
	for _, f := range c.VisibleFlags() {
		if names, usage, _ := strings.Cut(f.String(), "\t"); f != cli.HelpFlag {
			fmt.Fprintf(page, "- `%s`: %s\n", names, strings.TrimSuffix(usage, " (default: false)"))
		}
	}
	fmt.Fprintf(page, "\nExamples:\n\n```\n%s\n```\n", strings.ReplaceAll("\n"+lines, "\n  ", "\n")[1:])
	for _, sub := range c.VisibleCommands() {
		describeCommand(page, name, sub)
	}
}

package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/inplace"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(gitDriverCommand) }

func gitDriverCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "git-driver", Category: careCategory,
		Usage: "let plain git merge and compare by mention",
		Description: examples("`gild init` and `gild clone` set this up. After `git clone`, run install once.",
			"gild git-driver install"),
		Subcommands: []*cli.Command{{
			Name: "install", Usage: "name gild as this repository's merge and diff driver",
			Description: examples("Writes .git/config and .git/info/attributes.", "gild git-driver install",
				"gild git-driver install --files 'data/*.tsv'"),
			Flags: []cli.Flag{&cli.StringSliceFlag{Name: "files",
				Usage: "also for the corpus files that `PATTERN` matches; may be repeated"}},
			Action: e.inRepo(0, 0, func(c *cli.Context, r *repo.Repo) error {
				if !c.IsSet("files") && repo.IsPlainRepository(r.Root()) {
					return wrongUsage(c, "name the files that hold the corpus, as in --files 'data/*.tsv'")
				}
				if err := r.SetUpDrivers(c.Context, c.StringSlice("files")...); err != nil {
					return err
				}
				e.Printf("git now merges and compares this corpus by mention.")
				return nil
			}),
		}, {
			Name: "merge", ArgsUsage: "BASE OURS THEIRS PATH",
			Usage: "merge three states of the file at PATH into OURS, as git asks",
			Description: examples("Exits with 1 on conflicts, and leaves our side there.",
				"gild git-driver merge base.ttl ours.ttl theirs.ttl corpus/all/14.ttl"),
			Action: arguments(4, 4, e.mergeForGit),
		}, {
			Name: "text", ArgsUsage: "FILE", Usage: "print a document with one short line for each mention, as git asks",
			Description: examples("A file that is no document is printed as it is.",
				"gild git-driver text corpus/all/14.ttl"),
			Action: arguments(1, 1, e.textForGit),
		}},
	}
}

func (e *env) mergeForGit(c *cli.Context) error {
	var contents [3][]byte
	for i := range contents {
		data, err := os.ReadFile(c.Args().Get(i))
		if err != nil {
			return err
		}
		if len(data) > 0 { // git gives an empty file for none
			contents[i] = data
		}
	}
	opts, path := merge.Options{Warnings: e.warnings}, c.Args().Get(3)
	if r, err := e.repo(); err == nil {
		if opts, err = r.DriverOptions(); err != nil {
			return err
		}
	}
	merged, conflicts, err := inplace.Merge(c.Context, path, contents, opts)
	if err == nil {
		err = archive.WriteFile(c.Args().Get(1), func(w io.Writer) error {
			_, err := w.Write(merged)
			return err
		})
	}
	if err != nil || len(conflicts) == 0 {
		return err
	}
	for _, conflict := range conflicts {
		place := render.Bold(path)
		if conflict.Document != "" {
			place += ", document " + conflict.Document
		}
		e.Printf("%s in %s: %s", render.Red("conflict"), place, render.DescribeConflict(conflict.Conflict))
		e.PrintSides(conflict.Conflict)
	}
	e.Printf("The file has ours there, and no marker. Edit it, as with `gild edit`, and `git add` it.")
	return errNo
}

func (e *env) textForGit(c *cli.Context) error {
	data, err := os.ReadFile(c.Args().First())
	if err != nil {
		return err
	}
	lines, noCorpus := inplace.Outline(c.Context, c.Args().First(), data)
	if noCorpus != nil {
		_, err = e.Results.Write(data)
		return errors.Join(err, e.Results.Flush())
	}
	e.Printf("%s", strings.Join(lines, "\n"))
	return nil
}

package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(releaseCommand) }

func releaseCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "release", Category: publishCategory, ArgsUsage: "VERSION",
		Usage: "pack a version for publishing",
		Description: examples("Writes corpus/, METADATA.yaml and README.md. The same version gives the same bytes.",
			"gild release v1.1 -o ../reuters-v1.1.zip", "gild release 'v1.1+noise-*' -o ../variants"),
		Flags:  []cli.Flag{outputFlag("write to `PATH`: a new folder, a .zip or a .tar.gz"), jsonFlag()},
		Action: e.inRepo(1, 1, e.release),
	}
}

func (e *env) release(c *cli.Context, r *repo.Repo) error {
	output := c.String("output")
	if output == "" {
		return wrongUsage(c, "say where to write, as in -o corpus.zip")
	}
	specs, err := source.Expand(c.Args().First(), r.Options())
	if err != nil {
		return err
	}
	results := make([]written, len(specs))
	for i, spec := range specs {
		version, err := e.open(spec)
		if err != nil {
			return err
		}
		if version.Base().Commit.IsZero() {
			return problem.New("%s is no version of this repository", version.Name).Hint("import and commit it first")
		}
		built, err := release.Build(c.Context, r, version)
		if err != nil {
			return err
		}
		path := output
		if extension := archive.Extension(output); source.IsPattern(c.Args().First()) {
			path = pathFor(strings.TrimSuffix(output, extension), spec, extension)
		}
		if err := archive.Write(c.Context, path, built.Files); err != nil {
			return err
		}
		results[i] = written{built.Version, path, built.Summary}
	}
	return e.report(results, func() { e.printWritten(results...) })
}

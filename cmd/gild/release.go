package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(releaseCommand) }

func releaseCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "release", Category: publishCategory, ArgsUsage: "VERSION...",
		Usage: "pack a version for publishing",
		Description: examples("Writes corpus/, METADATA.yaml, README.md, CITATION.cff, .zenodo.json, CHANGES.md and B3SUMS.\n"+
			"The same version gives the same bytes. Several versions, or a pattern, get a folder each inside PATH.",
			"gild release v1.1 -o ../reuters-v1.1.zip --also nif,conll",
			"gild release v1.1 -o ../reuters-v1.1.zip --url https://example.org/reuters-v1.1.zip",
			"gild release v1.1 --no-text -o ../standoff.zip", "gild release 'v1.1+noise-*' -o ../noise-grid.tar.gz"),
		Flags: append([]cli.Flag{
			outputFlag("write to `PATH`: a new folder, a .zip or a .tar.gz"),
			&cli.StringFlag{Name: "url", Usage: "record the version as published at `URL`, where you will put the archive"},
		}, packingFlags()...),
		Action: e.inRepo(1, many, e.release),
	}
}

// packingFlags say what goes into an archive.
func packingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "final",
			Usage: "mark the version as usable for official evaluations; refused if lint finds errors"},
		&cli.BoolFlag{Name: "no-text", Usage: "ship offsets, links and a hash of each text, and no word of it"},
		&cli.BoolFlag{Name: "allow-text", Usage: "ship the text although text_redistributable is false"},
		&cli.StringSliceFlag{Name: "also", Usage: "add one file for each split in `FORMATS`, as in nif,conll,jsonl"},
		&cli.BoolFlag{Name: "with-history", Usage: "add the history as a git bundle"},
		strictFlag(), jsonFlag(),
	}
}

// plans checks the versions that the arguments name, under the packingFlags.
func (e *env) plans(c *cli.Context, r *repo.Repo, opts release.Options) ([]*release.Plan, error) {
	opts.Final, opts.NoText, opts.AllowText, opts.WithHistory = c.Bool("final"), c.Bool("no-text"),
		c.Bool("allow-text"), c.Bool("with-history")
	opts.Also = strings.FieldsFunc(strings.Join(c.StringSlice("also"), ","), func(r rune) bool { return r == ',' })
	var versions []*source.Source
	for _, arg := range c.Args().Slice() {
		specs, err := source.Expand(arg, r.Options())
		if err != nil {
			return nil, err
		}
		for _, spec := range specs {
			version, err := source.Open(c.Context, spec, r.Options())
			if err != nil {
				return nil, err
			}
			versions = append(versions, version)
		}
	}
	plans, err := release.Prepare(c.Context, r, opts, versions...)
	if errors.Is(err, release.ErrLint) {
		return nil, answerNo(err)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(plans, func(p *release.Plan) bool {
		repeated := seen[p.Name]
		seen[p.Name] = true
		return repeated
	}), err
}

func (e *env) release(c *cli.Context, r *repo.Repo) error {
	output, several := c.String("output"), c.NArg() > 1 || source.IsPattern(c.Args().First())
	if output == "" || output == "-" {
		return wrongUsage(c, "say where to write, as in -o corpus.zip")
	}
	plans, err := e.plans(c, r, release.Options{Rehearsal: release.HostOf(c.String("url")) == repo.SandboxHost})
	if err != nil {
		return err
	}
	releases, err := release.BuildAll(c.Context, plans, c.String("url"), several, func(releases []*release.Release) error {
		if err := e.refusal(); err != nil {
			return err
		}
		if several {
			return archive.Write(c.Context, output, release.Together(releases))
		}
		return archive.Write(c.Context, output, releases[0].Files)
	})
	if err != nil {
		return err
	}
	type released struct {
		written
		NoText bool   `json:"no_text"`
		URL    string `json:"url,omitempty"`
	}
	results := make([]released, len(releases))
	for i, built := range releases {
		results[i] = released{written{built.Version, output, built.Summary}, plans[i].NoText, built.Citation.URL}
	}
	return e.report(results, func() {
		for _, result := range results {
			e.printWritten(result.written)
		}
		if plans[0].NoText {
			e.Printf("The text is left out; `gild hydrate` restores it from a user's own copy.")
		}
		if c.String("url") != "" {
			e.Printf("Recorded as published at %s. Put the archive there; `gild push` shares the record.", c.String("url"))
		}
	})
}

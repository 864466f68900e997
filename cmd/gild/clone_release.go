package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/publish"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func doiAPIFlag() cli.Flag {
	return &cli.StringFlag{Name: "api", Usage: "look DOIs up in the InvenioRDM with this base `URL`"}
}

func cloneReleaseFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(), doiAPIFlag(),
		&cli.BoolFlag{Name: "ancestors", Usage: "also get the releases that this one descends from or takes in"},
		&cli.BoolFlag{Name: "archive", Usage: "the URL is that of an archive, although it does not end like one"},
		&cli.StringFlag{Name: "expect", Usage: "refuse a release unless its fingerprint starts with `FINGERPRINT`"},
	}
}

func clonesRelease(c *cli.Context) bool {
	return publish.IsRelease(c.Args().First()) || c.Bool("archive") || c.IsSet("expect") || c.IsSet("text")
}

func (e *env) fetcher(c *cli.Context) (*publish.Fetcher, error) {
	texts, err := e.texts(c)
	return &publish.Fetcher{Network: e.network(c), Texts: texts, Warnings: e.warnings, Notice: e.Notef,
		Getenv: os.Getenv}, err
}

func (e *env) cloneRelease(c *cli.Context) error {
	fetcher, err := e.fetcher(c)
	if err != nil {
		return err
	}
	cloned, err := fetcher.Clone(c.Context, c.Args().First(),
		publish.CloneOptions{Dir: c.Args().Get(1), Ancestors: c.Bool("ancestors"), Expect: c.String("expect")})
	if err != nil {
		return e.refuseRelease(err)
	}
	r, err := repo.Open(cloned.Dir)
	if err == nil {
		err = e.adopt(r).SetUpDrivers(c.Context)
	}
	if err != nil {
		return err
	}
	return e.report(cloned, func() {
		e.Printf("Cloned %s into %s: %s, fingerprint %s.", render.Bold(cloned.Tag), cloned.Dir,
			render.DescribeCounts(cloned.Counts), render.ShortFingerprint(cloned.Fingerprint))
		if others := len(cloned.Versions) - 1; others > 0 {
			e.Printf("%s came along; `gild log --all` draws the tree.", text.Count(others, "more version"))
		}
	})
}

// openToMerge opens a SOURCE. A release is downloaded if need be and verified, and opts then credits its makers.
func (e *env) openToMerge(c *cli.Context, r *repo.Repo, opts *repo.MergeOptions) (*source.Source, error) {
	name := c.Args().First()
	if _, _, _, err := r.Recorded(c.Context, name); err == nil || !publish.IsRelease(name) || c.IsSet("split") ||
		c.IsSet("input-format") {
		return e.open(name)
	}
	fetcher, err := e.fetcher(c)
	if err != nil {
		return nil, err
	}
	theirs, err := fetcher.ForMerge(c.Context, r, name, opts)
	if theirs == nil && err == nil {
		return e.open(name)
	}
	return theirs, e.refuseRelease(err)
}

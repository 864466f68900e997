package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/publish"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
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

// isRelease reports whether a name is a DOI, a URL or a path that stands for a release, and not for a repository.
func isRelease(name string) bool {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return publish.IsRemote(name) || publish.IsFolderOfArchive(name)
	case info.IsDir():
		_, noGit := os.Stat(filepath.Join(name, ".git"))
		_, noMeta := os.Stat(filepath.Join(name, metadata.Name))
		several, _ := filepath.Glob(filepath.Join(name, "*", "B3SUMS"))
		return noGit != nil && (noMeta == nil || len(several) > 0)
	case !info.Mode().IsRegular():
		return false
	}
	packed, _ := archive.Is(format.OnDisk(name, filepath.Base(name)))
	return packed || archive.Extension(name) != ""
}

func clonesRelease(c *cli.Context) bool {
	return isRelease(c.Args().First()) || c.Bool("archive") || c.IsSet("expect") || c.IsSet("text")
}

func (e *env) fetcher(c *cli.Context) (*publish.Fetcher, error) {
	texts, err := e.texts(c)
	return &publish.Fetcher{Network: e.network(c), Texts: texts, Warnings: e.warnings, Notice: e.notef}, err
}

func (e *env) cloneRelease(c *cli.Context) error {
	fetcher, err := e.fetcher(c)
	if err != nil {
		return err
	}
	cloned, err := fetcher.Clone(c.Context, c.Args().First(), publish.CloneOptions{Dir: c.Args().Get(1), Ancestors: c.Bool("ancestors"), Expect: c.String("expect")})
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
		e.printf("Cloned %s into %s: %s, fingerprint %s.", bold(cloned.Tag), cloned.Dir, describeCounts(cloned.Counts), shortFingerprint(cloned.Fingerprint))
		if others := len(cloned.Versions) - 1; others > 0 {
			e.printf("%s came along; `gild log --all` draws the tree.", count(others, "more version"))
		}
	})
}

// openToMerge opens a SOURCE. A release is downloaded if need be and verified, and opts then credits its makers.
func (e *env) openToMerge(c *cli.Context, r *repo.Repo, opts *repo.MergeOptions) (*source.Source, error) {
	name := c.Args().First()
	if _, _, _, err := source.Recorded(c.Context, r.Store, name); err == nil || !isRelease(name) || c.IsSet("split") || c.IsSet("input-format") {
		return e.open(name)
	}
	fetcher, err := e.fetcher(c)
	if err != nil {
		return nil, err
	}
	if fetcher.Texts == nil {
		fetcher.OwnTexts = func() (*release.Texts, error) { return release.TextsOf(c.Context, r) }
	}
	archives, err := fetcher.Fetch(c.Context, name)
	switch {
	case errors.Is(err, release.ErrNoRelease) && !publish.IsRemote(name):
		return e.open(name)
	case errors.Is(err, release.ErrDamaged) && !publish.IsRemote(name) && hasText(name):
		e.warnings.Add("edited release", problem.Place{File: name}, "it does not match its own checksums, and is merged as a plain corpus")
		return e.open(name)
	case err != nil:
		return nil, e.refuseRelease(err)
	case len(archives) > 1:
		return nil, problem.New("%s holds %d versions", name, len(archives)).Hint("name one, as in %s#%s", name, archives[0].Folder)
	}
	return archives[0].ForMerge(c.Context, r, opts)
}

func hasText(name string) bool {
	archives, err := release.Open(name, nil)
	return err == nil && len(archives) == 1 && !archives[0].NoText()
}

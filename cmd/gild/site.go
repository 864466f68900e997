package main

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
	"github.com/gild-corpus/gild/pkg/web"
)

func init() { register(siteCommand) }

func siteCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "site", Category: publishCategory, ArgsUsage: "[VERSION...] -o DIR",
		Usage: "write the pages of `gild serve` as static files",
		Description: examples("The site works from a disk or on any host, such as GitHub Pages. Without a VERSION it has all that are tagged.\n"+
			"Under text_redistributable: false it has no text.",
			"gild site -o ../site", "gild site v1.0 v1.1 'v1.1+*' -o ../site --no-text"),
		Flags:  pageFlags(outputFlag("write into `DIR`, which is new or empty")),
		Action: e.inRepo(0, many, e.site),
	}
}

func (e *env) site(c *cli.Context, r *repo.Repo) error {
	dir := c.String("output")
	if dir == "" {
		return wrongUsage(c, "`gild site` needs -o DIR")
	}
	opts, err := pageOptions(c)
	if err != nil {
		return err
	}
	var versions []string
	for _, pattern := range c.Args().Slice() {
		matches, err := source.Expand(pattern, r.Options())
		if err != nil {
			return err
		}
		versions = append(versions, matches...)
	}
	site, err := web.WriteSite(c.Context, r, dir, versions, opts)
	if err != nil {
		return err
	}
	if site.NoText && !opts.NoText {
		e.Notef("The text is left out, since text_redistributable is false.")
	}
	return e.report(site, func() {
		e.Printf("Wrote %s for %s. Open %s.", text.Count(site.Pages, "page"),
			text.Count(len(site.Versions), "version"), filepath.Join(dir, "index.html"))
	})
}

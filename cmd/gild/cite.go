package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/release"
)

func init() { register(citeCommand) }

func citeCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "cite", Category: publishCategory, ArgsUsage: "[VERSION|ARCHIVE]",
		Usage: "print a citation, with DOI and fingerprint",
		Description: examples("Without an argument it cites the version that is checked out.",
			"gild cite v1.1", "gild cite v1.1+no-nil --format text", "gild cite reuters-v1.1.zip --format cff"),
		Flags: []cli.Flag{&cli.StringFlag{Name: "format", Value: "bibtex",
			Usage: "print `FORMAT`: bibtex, cff or text"}, jsonFlag()},
		Action: arguments(0, 1, e.cite),
	}
}

func (e *env) cite(c *cli.Context) error {
	render := map[string]func(*cite.Citation) string{
		"bibtex": (*cite.Citation).BibTeX, "cff": (*cite.Citation).CFF,
		"text": (*cite.Citation).Sentence, "sentence": (*cite.Citation).Sentence,
	}[strings.ToLower(c.String("format"))]
	if render == nil {
		return wrongUsage(c, "a citation is bibtex, cff or text, not %q", c.String("format"))
	}
	version, err := e.open(cmp.Or(c.Args().First(), "HEAD"))
	if err != nil {
		return err
	}
	citation, err := release.Cite(c.Context, e.opened, version)
	if err != nil {
		return err
	}
	return e.report(citation, func() { e.Printf("%s", strings.TrimSuffix(render(citation), "\n")) })
}

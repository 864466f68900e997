package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(deriveCommand, rederiveCommand) }

func deriveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "derive", Category: deriveCategory, ArgsUsage: "VERSION+LENS...",
		Usage: "record a version seen through lenses",
		Description: examples("Makes one child commit for each lens, tagged with its name. Every clone gets the same commit.\n"+
			"Other commands compute such an expression on the fly, without recording it.",
			"gild derive v1.1+no-nil", "gild derive v1.1+nomin --list", "gild derive v1.0+no-nil+noise-l40-i3"),
		Flags: []cli.Flag{listFlag(), jsonFlag(), allowTextFlag()},
		Action: e.inRepo(1, many, func(c *cli.Context, r *repo.Repo) error {
			results, err := r.Derive(c.Context, c.Args().Slice(), false)
			if err != nil {
				return err
			}
			return e.reportDerived(results)
		}),
	}
}

func rederiveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "rederive", Category: deriveCategory, ArgsUsage: "OLD NEW",
		Usage: "repeat on a new version all that was derived from an old one",
		Description: examples("A link that a stored mapping does not cover stays as it is, and is listed. The old versions stay.",
			"gild rederive v1.0 v1.1"),
		Flags: []cli.Flag{listFlag(), jsonFlag(), allowTextFlag()},
		Action: e.inRepo(2, 2, func(c *cli.Context, r *repo.Repo) error {
			results, err := r.Rederive(c.Context, c.Args().First(), c.Args().Get(1))
			if err != nil {
				return err
			}
			return e.reportDerived(results)
		}),
	}
}

func (e *env) reportDerived(results []repo.Derived) error {
	return e.report(results, func() {
		for _, d := range results {
			verb := "Recorded"
			if d.Existed {
				verb = "Already recorded:"
			}
			e.Printf("%s %s %s: %s, fingerprint %s.", verb, render.Yellow(d.Commit.Short()), render.Bold(d.Name),
				render.DescribeCounts(d.Counts), render.ShortFingerprint(d.Fingerprint))
			e.printLensReport(d.Name, d.Origin, d.Report)
			if d.Report.Counts[lens.Uncovered] > 0 && !d.Existed {
				e.Printf("  To cover these links: `gild undo`, renew the mapping with `gild lens add NAME --replace ...`, and derive again.")
			}
		}
	})
}

package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(deriveCommand) }

func deriveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "derive", Category: deriveCategory, ArgsUsage: "VERSION+LENS...",
		Usage: "record a version seen through lenses",
		Description: examples("Makes one child commit for each lens, tagged with its name. Every clone gets the same commit.\n"+
			"Other commands compute such an expression on the fly, without recording it.",
			"gild derive v1.1+no-nil", "gild derive v1.0+no-nil+noise-l40-i3"),
		Flags: []cli.Flag{jsonFlag()},
		Action: e.inRepo(1, many, func(c *cli.Context, r *repo.Repo) error {
			results, err := r.Derive(c.Context, c.Args().Slice(), false)
			if err != nil {
				return err
			}
			return e.report(results, func() {
				for _, d := range results {
					e.printDerived(d)
				}
			})
		}),
	}
}

func (e *env) printDerived(d repo.Derived) {
	verb := "Recorded"
	if d.Existed {
		verb = "Already recorded:"
	}
	e.printf("%s %s %s: %s, fingerprint %s.", verb, yellow(d.Commit.Short()), bold(d.Name), describeCounts(d.Counts), shortFingerprint(d.Fingerprint))
	e.printf("  %s", describeLensCounts(d.Report.Counts))
}

package main

import (
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(gcCommand) }

func gcCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "gc", Category: careCategory,
		Usage: "pack the repository into one file",
		Description: examples("Checks all objects and puts them into one pack.\n"+
			"Without --forget it deletes none, so undo keeps working.", "gild gc", "gild gc --forget"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "forget",
				Usage: "also drop the journal and all that only it kept; nothing can then be undone"},
			jsonFlag(),
		},
		Action: e.inRepo(0, 0, func(c *cli.Context, r *repo.Repo) error {
			collect := r.GC
			if c.Bool("forget") {
				collect = r.Forget
			}
			packed, err := collect(c.Context)
			if err != nil {
				return err
			}
			return e.report(packed, func() {
				if packed.Forgotten != nil {
					printForgotten(e, packed.Forgotten)
				}
				if packed.Objects == 0 {
					e.Printf("The repository is packed already.")
					return
				}
				e.Printf("Packed %s and %s into one pack: %s, from %s.",
					text.Count(packed.Loose, "loose object"), text.Count(packed.Packs, "pack"),
					describeSize(packed.BytesAfter), describeSize(packed.BytesBefore))
			})
		}),
	}
}

// shownOperations is how many of the forgotten operations are named.
const shownOperations = 10

func printForgotten(e *env, forgotten *store.Forgotten) {
	operations := forgotten.Operations
	e.Printf("Dropped %s. %s can no longer be undone.", text.Count(forgotten.Objects, "object"),
		text.Count(len(operations), "operation"))
	for _, description := range operations[:min(len(operations), shownOperations)] {
		e.Printf("  %s", description)
	}
	if len(operations) > shownOperations {
		e.Printf("  and %d earlier", len(operations)-shownOperations)
	}
}

func describeSize(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.0f kB", math.Ceil(float64(bytes)/1e3))
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

package main

import (
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(gcCommand) }

func gcCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "gc", Category: careCategory,
		Usage: "pack the repository into one file",
		Description: examples("Checks all objects and puts them into one pack. It deletes none, so undo keeps working.",
			"gild gc"),
		Flags: []cli.Flag{jsonFlag()},
		Action: e.inRepo(0, 0, func(c *cli.Context, r *repo.Repo) error {
			packed, err := r.GC(c.Context)
			if err != nil {
				return err
			}
			return e.report(packed, func() {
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

func describeSize(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.0f kB", math.Ceil(float64(bytes)/1e3))
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

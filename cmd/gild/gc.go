package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(gcCommand) }

func gcCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "gc", Category: careCategory,
		Usage:       "pack the repository into one file",
		Description: examples("Checks all objects and puts them into one pack. It deletes none, so undo keeps working.", "gild gc"),
		Flags:       []cli.Flag{jsonFlag()},
		Action: e.inRepo(0, 0, func(c *cli.Context, r *repo.Repo) error {
			packed, err := r.Store.GC(c.Context)
			if err != nil {
				return err
			}
			return e.report(packed, func() {
				if packed.Objects == 0 {
					e.printf("The repository is packed already.")
					return
				}
				e.printf("Packed %s and %s into one pack: %.1f MB, from %.1f MB.",
					count(packed.Loose, "loose object"), count(packed.Packs, "pack"), float64(packed.BytesAfter)/1e6, float64(packed.BytesBefore)/1e6)
			})
		}),
	}
}

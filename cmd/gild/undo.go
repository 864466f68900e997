package main

import (
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(undoCommand) }

func undoCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "undo", Category: recordCategory, ArgsUsage: "[NUMBER]",
		Usage: "take back the last operation",
		Description: examples("Takes back whatever gild did last: an edit, an import, a commit, a merge, or an undo.\n"+
			"To go further back, name operations by their numbers, the newest first. A push or a publication stays.",
			"gild undo", "gild undo --list", "gild undo 12"),
		Flags: []cli.Flag{&cli.BoolFlag{Name: "list", Usage: "show the latest operations, and take none back"},
			jsonFlag()},
		Action: e.inRepo(0, 1, e.undo),
	}
}

// listedOperations is how far back undo --list goes.
const listedOperations = 30

func (e *env) undo(c *cli.Context, r *repo.Repo) error {
	if c.Bool("list") {
		return e.listOperations(r)
	}
	number, err := strconv.Atoi(c.Args().First())
	if c.Args().Present() && (err != nil || number < 1) {
		return wrongUsage(c, "%q is not the number of an operation", c.Args().First())
	}
	op, err := r.Undo(c.Context, number)
	if err != nil {
		return err
	}
	return e.report(map[string]any{"undone": op}, func() {
		e.Printf("Took back `%s`. Another `gild undo` takes this back in turn.", describeOperation(op))
	})
}

func describeOperation(op *store.Operation) string {
	if op.Undoes > 0 {
		return "undo " + strconv.Itoa(op.Undoes)
	}
	return text.OneLine(op.Description)
}

func (e *env) listOperations(r *repo.Repo) error {
	ops, err := r.History.Operations(listedOperations)
	if err != nil {
		return err
	}
	return e.report(append([]*store.Operation{}, ops...), func() {
		var rows [][]string
		for _, op := range ops {
			row := []string{render.Yellow(strconv.Itoa(op.Number)), op.Time.Local().Format(time.DateTime),
				describeOperation(op)}
			if op.Irreversible {
				row[2] += render.Dim(" (stays)")
			}
			rows = append(rows, row)
		}
		e.PrintTable("", rows)
	})
}

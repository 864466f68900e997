package main

import (
	"bufio"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(resolveCommand) }

func resolveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "resolve", Category: fixCategory, ArgsUsage: "[NUMBER|FILE...]",
		Usage: "list or settle the conflicts of a merge",
		Description: examples("With no side, lists the open conflicts. With a side, settles those that are named, or else all.\n"+
			"For a third answer, change the mention with `gild edit`, and settle it with --keep.",
			"gild resolve", "gild resolve -i", "gild resolve 2 --theirs", "gild resolve --doc 14 --both",
			"gild resolve --kind field --theirs", "gild resolve --all --ours"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "ours", Aliases: []string{"keep"},
				Usage: "keep what the working tree has: ours, with any edits since"},
			&cli.BoolFlag{Name: "theirs", Usage: "take their side"},
			&cli.BoolFlag{Name: "base", Usage: "go back to what both started from"},
			&cli.BoolFlag{Name: "both", Usage: "keep both: two links as alternatives, two spans as two mentions"},
			&cli.StringFlag{Name: "doc", Usage: "only the conflicts in the document `ID`"},
			&cli.StringFlag{Name: "kind",
				Usage: "only the conflicts of one `KIND`: " + strings.Join(conflictKinds(), ", ")},
			&cli.BoolFlag{Name: "all", Usage: "all conflicts, which is the default"},
			&cli.BoolFlag{Name: "interactive", Aliases: []string{"i"}, Usage: "show each conflict, and ask for its side"},
			jsonFlag(), allowTextFlag(),
		},
		Action: e.inRepo(0, many, e.resolve),
	}
}

func (e *env) resolve(c *cli.Context, r *repo.Repo) error {
	sides := slices.DeleteFunc([]merge.Side{merge.Ours, merge.Theirs, merge.Base, merge.Both},
		func(s merge.Side) bool { return !c.Bool(string(s)) })
	if len(sides) > 1 {
		return wrongUsage(c, "--%s and --%s exclude each other", sides[0], sides[1])
	}
	if c.Bool("all") && (c.Args().Present() || c.IsSet("doc")) {
		return wrongUsage(c, "give --all, or name some conflicts, but not both")
	}
	open, err := r.Conflicts()
	if err == nil {
		open, err = chosenConflicts(c, open)
	}
	if err != nil {
		return err
	}
	switch asking := c.Bool("interactive"); {
	case asking && (len(sides) > 0 || c.Bool("json")):
		return wrongUsage(c, "--interactive asks for each side, and prints no JSON")
	case asking && len(open) > 0:
		return e.askAbout(c, r, open)
	case len(sides) == 0:
		return e.listConflicts(open)
	}
	numbers := make([]int, len(open))
	for i, conflict := range open {
		numbers[i] = conflict.Number
	}
	if open, err = r.Resolve(c.Context, sides[0], numbers...); err != nil {
		return err
	}
	return e.report(map[string]any{"settled": numbers, "conflicts": open}, func() {
		e.Printf("Settled %s with %s.", text.Count(len(numbers), "conflict"), sides[0])
		e.PrintConflicts(open, 1)
	})
}

func (e *env) listConflicts(open []repo.Conflict) error {
	err := e.report(map[string]any{"conflicts": open}, func() {
		if len(open) == 0 {
			e.Printf("There are no open conflicts.")
		} else {
			e.PrintConflicts(open, many)
		}
	})
	if len(open) > 0 {
		return errors.Join(err, errNo)
	}
	return err
}

// askAbout settles conflicts one by one, so that each answer is kept whenever the user stops.
func (e *env) askAbout(c *cli.Context, r *repo.Repo, conflicts []repo.Conflict) (err error) {
	answers := bufio.NewScanner(e.input())
	open, err := r.Conflicts()
	for _, conflict := range conflicts {
		if err != nil || !slices.ContainsFunc(open, func(o repo.Conflict) bool { return o.Number == conflict.Number }) {
			continue
		}
		e.PrintConflict(conflict)
		side, quit := e.askSide(answers, conflict.Kind)
		if quit {
			break
		} else if side != "" {
			open, err = r.Resolve(c.Context, side, conflict.Number)
		}
	}
	if err = cmp.Or(err, c.Err()); err == nil {
		e.PrintConflicts(open, 0)
	}
	return err
}

// askSide returns "" for a conflict that is skipped.
func (e *env) askSide(answers *bufio.Scanner, kind merge.Kind) (side merge.Side, quit bool) {
	sides, question := map[string]merge.Side{"o": merge.Ours, "t": merge.Theirs, "b": merge.Base, "s": ""},
		"o ours, t theirs, b base, "
	if kind.AllowsBoth() {
		sides["2"], sides["both"], question = merge.Both, merge.Both, question+"2 both, "
	}
	sides["ours"], sides["theirs"], sides["base"] = merge.Ours, merge.Theirs, merge.Base
	for {
		e.Notef("%ss skip, q quit?", question)
		if !answers.Scan() {
			return "", true
		}
		answer := strings.ToLower(strings.TrimSpace(answers.Text()))
		if side, ok := sides[answer]; ok || answer == "q" {
			return side, !ok
		}
	}
}

func conflictKinds() (names []string) {
	for _, kind := range merge.Kinds() {
		names = append(names, string(kind))
	}
	return names
}

// chosenConflicts returns the conflicts that the arguments, --doc and --kind name; with none of these, all.
func chosenConflicts(c *cli.Context, open []repo.Conflict) ([]repo.Conflict, error) {
	inDocument := func(conflict repo.Conflict, name string) bool {
		return conflict.Document == name || conflict.Split+"/"+conflict.Document == name
	}
	if kind := strings.ToLower(c.String("kind")); c.IsSet("kind") {
		if !slices.Contains(conflictKinds(), kind) {
			return nil, problem.New("there is no kind of conflict %q", kind).
				Hint("the kinds are %s", strings.Join(conflictKinds(), ", "))
		}
		open = slices.DeleteFunc(open, func(conflict repo.Conflict) bool { return conflict.Kind != merge.Kind(kind) })
	}
	if name := c.String("doc"); name != "" {
		open = slices.DeleteFunc(open, func(conflict repo.Conflict) bool {
			return !inDocument(conflict, name) && !strings.HasSuffix(conflict.Document, "-"+name)
		})
		if len(open) == 0 {
			return nil, problem.New("document %s has no open conflict", name).Hint("`gild resolve` lists them")
		}
		if exact := slices.DeleteFunc(slices.Clone(open),
			func(conflict repo.Conflict) bool { return !inDocument(conflict, name) }); len(exact) > 0 {
			open = exact
		}
	}
	if !c.Args().Present() {
		return open, nil
	}
	var chosen []repo.Conflict
	for _, arg := range c.Args().Slice() {
		number, notNumber := strconv.Atoi(arg)
		named := slices.DeleteFunc(slices.Clone(open), func(conflict repo.Conflict) bool {
			return conflict.Number != number && (notNumber == nil || !inDocument(conflict, arg))
		})
		if len(named) == 0 {
			return nil, problem.New("there is no open conflict %s", arg).
				Hint("`gild resolve` lists them by number, and --doc ID names a document")
		}
		chosen = append(chosen, named...)
	}
	return chosen, nil
}

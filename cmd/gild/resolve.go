package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(resolveCommand) }

func resolveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "resolve", Category: fixCategory, ArgsUsage: "[NUMBER|FILE...]",
		Usage: "list or settle the conflicts of a merge",
		Description: examples("With no side, lists the open conflicts. With a side, settles those that are named, or else all.\n"+
			"For a third answer, change the mention with `gild edit`, and settle it with --keep.",
			"gild resolve", "gild resolve 2 --theirs", "gild resolve --doc 14 --both", "gild resolve --all --ours"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "ours", Aliases: []string{"keep"}, Usage: "keep what the working tree has: ours, with any edits since"},
			&cli.BoolFlag{Name: "theirs", Usage: "take their side"},
			&cli.BoolFlag{Name: "base", Usage: "go back to what both started from"},
			&cli.BoolFlag{Name: "both", Usage: "keep both: two links as alternatives, two spans as two mentions"},
			&cli.StringFlag{Name: "doc", Usage: "only the conflicts in the document `ID`"},
			&cli.BoolFlag{Name: "all", Usage: "all conflicts, which is the default"},
			jsonFlag(),
		},
		Action: e.inRepo(0, many, e.resolve),
	}
}

func (e *env) resolve(c *cli.Context, r *repo.Repo) error {
	sides := slices.DeleteFunc([]merge.Side{merge.Ours, merge.Theirs, merge.Base, merge.Both}, func(s merge.Side) bool { return !c.Bool(string(s)) })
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
	if len(sides) == 0 {
		err := e.report(map[string]any{"conflicts": open}, func() {
			if len(open) == 0 {
				e.printf("There are no open conflicts.")
			} else {
				e.printConflicts(open, many)
			}
		})
		if len(open) > 0 {
			return errors.Join(err, errNo)
		}
		return err
	}
	numbers := make([]int, len(open))
	for i, conflict := range open {
		numbers[i] = conflict.Number
	}
	if open, err = r.Resolve(c.Context, sides[0], numbers...); err != nil {
		return err
	}
	return e.report(map[string]any{"settled": numbers, "conflicts": open}, func() {
		e.printf("Settled %s with %s.", count(len(numbers), "conflict"), sides[0])
		e.printConflicts(open, 1)
	})
}

// chosenConflicts returns the conflicts that the arguments and --doc name; with neither, all.
func chosenConflicts(c *cli.Context, open []repo.Conflict) ([]repo.Conflict, error) {
	inDocument := func(conflict repo.Conflict, name string) bool {
		return conflict.Document == name || conflict.Split+"/"+conflict.Document == name
	}
	if name := c.String("doc"); name != "" {
		if open = slices.DeleteFunc(open, func(conflict repo.Conflict) bool {
			return !inDocument(conflict, name) && !strings.HasSuffix(conflict.Document, "-"+name)
		}); len(open) == 0 {
			return nil, problem.New("document %s has no open conflict", name).Hint("`gild resolve` lists them")
		}
		if exact := slices.DeleteFunc(slices.Clone(open), func(conflict repo.Conflict) bool { return !inDocument(conflict, name) }); len(exact) > 0 {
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
			return nil, problem.New("there is no open conflict %s", arg).Hint("`gild resolve` lists them by number, and --doc ID names a document")
		}
		chosen = append(chosen, named...)
	}
	return chosen, nil
}

// listedConflicts is how many conflicts merge and status show.
const listedConflicts = 20

// printConflicts shows at most limit conflicts, and says what to do next.
func (e *env) printConflicts(conflicts []repo.Conflict, limit int) {
	if len(conflicts) == 0 {
		e.printf("No conflict is open: `gild commit` records the result.")
		return
	}
	for _, c := range conflicts[:min(len(conflicts), limit)] {
		e.printf("\n%s in %s: %s", red("conflict "+strconv.Itoa(c.Number)), bold(c.Place()), describeConflict(c.Conflict))
		e.printSides(c.Conflict)
	}
	if e.printf(""); len(conflicts) > limit {
		e.printf("`gild resolve` lists all of them.")
	}
	e.printf("%s open. `gild resolve [NUMBER] --ours|--theirs|--base|--both` settles one or all, and `gild merge --abort` goes back.", count(len(conflicts), "conflict"))
}

func describeConflict(c merge.Conflict) string {
	switch {
	case c.About != "":
		return c.About
	case c.Kind == merge.RemovalConflict || (c.Kind == merge.DocumentConflict || c.Kind == merge.FileConflict) && (c.Ours == nil || c.Theirs == nil):
		return "changed on one side, removed on the other"
	}
	return map[merge.Kind]string{
		merge.LinkConflict:       "two links for one mention",
		merge.TypeConflict:       "two types for one mention",
		merge.SpanConflict:       "two spans for one mention",
		merge.AnnotationConflict: "two different statements about one mention",
		merge.OverlapConflict:    "new spans that cannot stand together",
		merge.PresenceConflict:   "a mention that only one side has",
		merge.TextConflict:       "a change to the text meets the other side's work there",
		merge.DocumentConflict:   "two texts under one name",
		merge.FileConflict:       "both changed a file that is not UTF-8 text",
	}[c.Kind]
}

func (e *env) printSides(c merge.Conflict) {
	for i, first := range []*merge.State{c.Base, c.Ours, c.Theirs} {
		label, style := []string{"base  ", "ours  ", "theirs"}[i], []func(string) string{dim, green, cyan}[i]
		if first == nil {
			e.printf("  %s  (nothing)", style(label))
			continue
		}
		for _, s := range append([]*merge.State{first}, first.More...) {
			for _, line := range describeState(c.Kind, s, style) {
				e.printf("  %s  %s", style(label), line)
				label = "      "
			}
		}
	}
}

// shownLines is how many lines of one side of a conflict are printed.
const shownLines = 10

func describeState(kind merge.Kind, s *merge.State, style func(string) string) []string {
	if s.View == nil {
		lines := strings.Split(strings.TrimRight(strings.ReplaceAll(s.Value, "\r\n", "\n"), "\n"), "\n")
		if len(lines) > shownLines {
			lines = append(lines[:shownLines], dim("and "+count(len(lines)-shownLines, "more line")))
		}
		return lines
	}
	head := s.String() + " " + strconv.Quote(s.Text)
	if kind != merge.TextConflict {
		head += ": " + s.Target()
	}
	if s.NIL && kind == merge.LinkConflict && len(s.NILs) > 0 {
		head += " " + corpus.DisplayList(s.NILs)
	}
	if len(s.Types) > 0 {
		head += " (" + corpus.DisplayList(s.Types) + ")"
	}
	if s.Sentence == nil {
		return []string{head}
	}
	return []string{head, s.Sentence.Before + style("["+s.Sentence.Words+"]") + s.Sentence.After}
}

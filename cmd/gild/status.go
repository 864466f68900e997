package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(statusCommand) }

func statusCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "status", Category: recordCategory,
		Usage:       "show what has changed since the last commit",
		Description: examples("Lists the documents and files that `gild commit` would record, and the open conflicts of a merge.", "gild status"),
		Flags:       []cli.Flag{jsonFlag(), allowTextFlag()},
		Action: e.inRepo(0, 0, func(c *cli.Context, r *repo.Repo) error {
			status, err := r.Status()
			if err == nil {
				err = r.DescribeFiles(c.Context, status)
			}
			if err != nil {
				return err
			}
			return e.report(status, func() { e.printStatus(status) })
		}),
	}
}

// listedDocuments is how many changed documents status names.
const listedDocuments = 20

func (e *env) printStatus(s *repo.Status) {
	switch {
	case s.Branch == "":
		e.Printf("At %s, on no branch.", render.Yellow(s.Commit.Short()))
	case s.Commit.IsZero():
		e.Printf("On branch %s, with no version yet.", render.Bold(s.Branch))
	default:
		e.Printf("On branch %s, at %s.", render.Bold(s.Branch), render.Yellow(s.Commit.Short()))
	}
	switch u := s.Upstream; {
	case u != nil && u.Behind > 0:
		e.Printf("%s has %s that this branch lacks; `gild pull` merges what is new there.", u.Name,
			text.Count(u.Behind, "version"))
	case u != nil && u.Ahead > 0:
		e.Printf("%s lacks %s; `gild push` sends what is new here.", u.Name, text.Count(u.Ahead, "version"))
	}
	if !s.Clean {
		e.printUncommitted(s)
	}
	switch {
	case s.Unfinished != "":
		e.Printf("`%s` is not finished.", s.Unfinished)
		e.PrintConflicts(s.Conflicts, render.ListedConflicts)
	case s.Clean:
		e.Printf("Nothing to commit: the working tree is clean.")
	case s.Plain:
		e.Printf("`gild diff` shows the changes by mention, and `git commit` records them.")
	default:
		e.Printf("`gild diff` shows the changes, and `gild commit -m MESSAGE` records them.")
	}
}

func (e *env) printUncommitted(s *repo.Status) {
	styles := map[string]func(string) string{"added": render.Green, "modified": render.Yellow, "removed": render.Red}
	var rows [][]string
	for _, f := range s.Files {
		row := []string{styles[f.State](f.State), f.Path}
		if f.Error != "" {
			row = append(row, render.Red("cannot be read: ")+f.Error)
		} else if f.Changes != nil {
			row = append(row, f.Changes.String())
		}
		rows = append(rows, row)
	}
	more := map[string]int{}
	for i, d := range s.Documents {
		row := []string{styles[d.State](d.State), d.Path}
		switch {
		case d.Error != "":
			row = append(row, render.Red("cannot be read: ")+d.Error)
		case i >= listedDocuments:
			more[d.State]++
			continue
		case d.Changes != nil:
			row = append(row, d.Changes.String())
		}
		rows = append(rows, row)
	}
	for _, state := range []string{"added", "modified", "removed"} {
		if more[state] > 0 {
			rows = append(rows, []string{styles[state](state), text.Count(more[state], "more document")})
		}
	}
	e.PrintTable("  ", rows)
}

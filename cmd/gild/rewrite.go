package main

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/inplace"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

// rewriteFlags returns more, and then the flags of a command that changes documents.
func rewriteFlags(more ...cli.Flag) []cli.Flag {
	return append(more, &cli.BoolFlag{Name: "dry-run", Aliases: []string{"n"},
		Usage: "show what would change, and change nothing"}, strictFlag(), jsonFlag(), allowTextFlag(),
		&cli.StringFlag{Name: "in", Usage: "change the corpus in `FILE`, in its own format, and not the working tree"},
		&cli.StringFlag{Name: "input-format", Usage: "read that file as `FORMAT`, whatever it looks like"})
}

// rewriting makes the action of a command that changes the working tree, or with --in a file. Its repository is then nil.
func (e *env) rewriting(least, most int, action func(*cli.Context, *repo.Repo) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if !c.IsSet("in") {
			return e.inRepo(least, most, action)(c)
		}
		if r, err := e.repo(); err == nil {
			r.ShowTo(e.gate)
		}
		return arguments(least, most, func(c *cli.Context) error { return action(c, nil) })(c)
	}
}

// rewritten is what a command did to the working tree or to a file.
type rewritten struct {
	Summary diff.Summary  `json:"summary"`
	Changes []diff.Record `json:"changes"`
	DryRun  bool          `json:"dry_run"`
	// File is set for a change in place.
	File string `json:"file,omitempty"`

	tally diff.Tally
	// shown holds the documents that are printed in full.
	shown []*diff.Document
	// listed counts the changes in them.
	listed int
}

// Past so many changed documents a summary is printed, or in a dry run past so many changes.
const (
	shownDocuments = 20
	shownChanges   = 10_000
)

// rewrite changes documents of the working tree, following the flags that rewriteFlags gives.
func (e *env) rewrite(r *repo.Repo, description string, change func(*corpus.Corpus, edit.Put) error) (*rewritten, error) {
	return e.rewriteWith(r, description, nil, change)
}

// rewriteWith also writes some files into the working tree.
func (e *env) rewriteWith(r *repo.Repo, description string, files map[string][]byte,
	change func(*corpus.Corpus, edit.Put) error) (*rewritten, error) {
	result := &rewritten{Changes: []diff.Record{}, DryRun: e.cli.Bool("dry-run"), File: e.cli.String("in")}
	err := e.runRewrite(r, repo.Rewrite{
		Description: description, DryRun: result.DryRun, Files: files,
		Change:  func(c *corpus.Corpus, put edit.Put) error { return cmp.Or(change(c, put), e.refusal()) },
		Changed: func(d *diff.Document) { result.add(d, e.cli.Bool("json")) },
	})
	if ambiguous, ok := errors.AsType[*edit.Ambiguous](err); ok {
		e.printPlaces(ambiguous)
	}
	result.Summary = result.tally.Summary
	return result, err
}

func (r *rewritten) add(d *diff.Document, asJSON bool) {
	r.tally.Add(d)
	if asJSON {
		r.Changes = append(r.Changes, d.Records()...)
	} else if len(r.shown) < shownDocuments || r.DryRun && r.listed < shownChanges {
		r.shown, r.listed = append(r.shown, d), r.listed+1+len(d.Mentions)
	}
}

func (e *env) runRewrite(r *repo.Repo, rewrite repo.Rewrite) error {
	if r != nil && !repo.IsRepository(r.Root()) {
		if work, err := e.open(""); err == nil && work.IsPlain() {
			return problem.New("this repository has no corpus/ of gild's").Hint("name the file to change with --in FILE")
		}
	}
	if r != nil {
		return r.Rewrite(e.cli.Context, rewrite)
	}
	file, err := inplace.Open(e.cli.Context, e.cli.String("in"), e.sourceOptions())
	if err != nil {
		return err
	}
	return file.Rewrite(e.cli.Context, rewrite)
}

func (e *env) printRewritten(result *rewritten) {
	if len(result.shown) < len(result.tally.Documents) {
		e.PrintStat(&result.tally)
	} else {
		e.PrintDocuments(result.shown)
	}
	switch {
	case len(result.tally.Documents) == 0:
		e.Printf("Nothing changed.")
	case result.DryRun:
		e.Printf("\n%s. This was a dry run: nothing was written.", result.Summary)
	case result.File != "":
		e.Printf("\n%s. Wrote %s.", result.Summary, result.File)
	default:
		e.Printf("\n%s. `gild commit -m MESSAGE` records this, and `gild undo` takes it back.", result.Summary)
	}
}

// printPlaces prints the list to choose from, to standard error.
func (e *env) printPlaces(a *edit.Ambiguous) {
	rows := [][]string{{render.Bold("--nth"), render.Bold("--doc"), render.Bold("--at"), render.Bold("link"),
		render.Bold("text")}}
	for i, p := range a.Places {
		rows = append(rows, []string{strconv.Itoa(i + 1), p.Document.String(), p.Span.String(),
			render.Cyan(cmp.Or(p.Target, "-")),
			p.Excerpt.Before + render.Yellow("["+p.Excerpt.Words+"]") + p.Excerpt.After})
	}
	results := e.Results
	e.Results = e.Notes
	e.PrintTable("", rows)
	e.Results = results
	if a.Count > len(a.Places) {
		e.Notef("and %s more", text.Number(a.Count-len(a.Places)))
	}
}

package main

import (
	"io"
	"path/filepath"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(applyCommand) }

func applyCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "apply", Category: fixCategory, ArgsUsage: "FIXES",
		Usage: "apply a table of fixes to the working tree",
		Description: examples("FIXES is a CSV, TSV or xlsx file, or - for standard input. Its columns are found by name:\n"+
			"  doc                           the document\n"+
			"  start, and end or length      the span, in characters from 0\n"+
			"  text                          its words, which are checked; alone, they must occur just once\n"+
			"  link, type                    what the mention gets: an IRI, dbr:Name, wd:Q64 or NIL; a type\n"+
			"  new_text, new_start, new_end  where it moves to\n"+
			"  action                        add, change, remove or text; with none, a row adds a mention or changes the one that is there\n"+
			"  accept                        if there is this column, only the rows that say yes count\n"+
			"A sheet of `gild review` is such a table, and its rejections are recorded.\n"+
			"One bad row stops all, unless --skip-bad is given. `gild diff --format csv` writes such a table.",
			"gild apply fixes.csv --dry-run", "gild apply fixes.xlsx --skip-bad"),
		Flags: rewriteFlags(&cli.BoolFlag{Name: "skip-bad", Usage: "apply the good rows, and list the bad ones"},
			&cli.StringFlag{Name: "base",
				Usage: "take the documents and offsets as those of `SOURCE`, another copy of the corpus"},
			editSplitFlag()),
		Action: e.rewriting(1, 1, e.apply),
	}
}

// inputFile returns the file that an argument names; - is standard input.
func (e *env) inputFile(name string) format.File {
	if name == "-" {
		return format.File{Name: "standard input",
			Open: func() (io.ReadCloser, error) { return io.NopCloser(e.input()), nil }}
	}
	return format.OnDisk(name, filepath.ToSlash(name))
}

func (e *env) apply(c *cli.Context, r *repo.Repo) error {
	fixes, err := edit.ReadFixes(e.inputFile(c.Args().First()), e.warnings)
	if err != nil {
		return err
	}
	var bad edit.BadRows
	decisions := &judge.Decisions{Verdicts: fixes.Verdicts, Repeats: true, Files: map[string][]byte{}}
	change := func(all *corpus.Corpus, put edit.Put) (err error) {
		if all, err = e.chosenSplit(all); err != nil {
			return err
		}
		if err := e.rebase(fixes, all); err != nil {
			return err
		}
		if bad, err = fixes.Apply(c.Context, all, put); err != nil {
			return err
		}
		stale, err := decisions.Change(r, all, put)
		bad = append(bad, stale...)
		if err != nil || len(bad) == 0 || c.Bool("skip-bad") {
			return err
		}
		lines := "these " + text.Count(len(bad), "line")
		if len(bad) == 1 {
			lines = "line " + strconv.Itoa(bad[0].Line)
		}
		if len(bad) == fixes.Len() {
			return problem.New("%w", bad).Hint("nothing was changed; mend %s, as `gild apply --help` describes", lines)
		}
		return problem.New("%w", bad).
			Hint("nothing was changed; mend %s, or apply the other %s with --skip-bad", lines,
				text.Count(fixes.Len()-len(bad), "row"))
	}
	result, err := e.rewriteWith(r, "apply "+c.Args().First(), decisions.Files, change)
	resolved := 0
	if err == nil && !c.Bool("dry-run") {
		resolved, err = decisions.Resolve(c.Context, r)
	}
	if err != nil {
		return err
	}
	for _, row := range bad {
		e.Notef("%s %s: %s", render.Yellow("skipped:"), row.Place, row.Reason)
	}
	return e.report(struct {
		*rewritten
		Rows     int          `json:"rows"`
		Skipped  edit.BadRows `json:"skipped"`
		Rejected int          `json:"rejected"`
		Resolved int          `json:"resolved"`
	}{result, fixes.Len(), bad, len(decisions.Files), resolved}, func() {
		e.printRewritten(result)
		if len(decisions.Files)+resolved > 0 {
			e.Printf("%s rejected, %s settled.", text.Count(len(decisions.Files), "item"), text.Count(resolved, "conflict"))
		}
	})
}

// rebase follows --base.
func (e *env) rebase(fixes *edit.Fixes, onto *corpus.Corpus) error {
	if !e.cli.IsSet("base") {
		return nil
	}
	opts := e.sourceOptions()
	opts.Format, opts.Split = "", ""
	base, err := source.Open(e.cli.Context, e.cli.String("base"), opts)
	if err != nil {
		return err
	}
	documents, err := base.Corpus()
	if err != nil {
		return err
	}
	return fixes.Rebase(e.cli.Context, documents, onto)
}

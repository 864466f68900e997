package main

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(diffCommand) }

// diffFormats lists what --format takes, the default first. All others are made for sending.
func diffFormats() []outputFormat[*render.Comparison] {
	return []outputFormat[*render.Comparison]{
		{"text", ".txt", onScreen((*env).PrintDiff)},
		{"csv", ".csv", (*env).writeFixes},
		{"markdown", ".md", onScreen((*env).PrintMarkdown)},
		{"html", ".html", (*env).writeDiffHTML},
	}
}

func diffCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "diff", Category: lookCategory, ArgsUsage: "[SOURCE [SOURCE] | A...B]",
		Usage: "compare two corpora, mention by mention",
		Description: examples("With one SOURCE, compares it with the working tree; with none, the last commit.\n"+
			"A...B shows what B has changed since it parted from A. In a git repository with no corpus/ of gild's,\n"+
			"the files that differ are compared, and REV:PATH names a file or folder in a commit.\n"+
			"csv is a table for `gild apply`, markdown a description for a pull request, and html one file for a reviewer.",
			"gild diff", "gild diff v1.0 v1.1 --stat", "gild diff main...fixes --format markdown",
			"gild diff v1.0 -o fixes.csv", "gild diff first.ttl second.ttl --json"),
		Flags: readFlags(
			&cli.BoolFlag{Name: "stat", Usage: "count the changes by document, and group their repeats"},
			&cli.BoolFlag{Name: "triples", Usage: "list every other triple that differs"},
			&cli.StringFlag{Name: "doc", Usage: "compare only the document `ID`"},
			formatFlag(diffFormats()), outputFlag("write to `FILE`, whose extension chooses the format"),
			allowTextFlag(),
		),
		Action: arguments(0, 2, e.diff),
	}
}

func (e *env) diff(c *cli.Context) error {
	format, err := chooseFormat(c, diffFormats())
	if err != nil {
		return err
	}
	compared := &render.Comparison{Ctx: c.Context, Stat: c.Bool("stat"), Triples: c.Bool("triples")}
	if compared.Before, compared.After, err = e.diffSources(c); err != nil {
		return err
	}
	if compared.Before, compared.After,
		err = source.InChangedFiles(c.Context, compared.Before, compared.After); err != nil {
		return err
	}
	if c.IsSet("doc") {
		if compared.Only, err = findIn(c.String("doc"), compared.After, compared.Before); err != nil {
			return err
		}
	}
	compared.NoText = (c.Bool("json") || !format.isPrinted(c)) && e.withholds()
	if c.Bool("json") {
		return e.diffJSON(compared)
	}
	return format.output(e, compared)
}

// diffSources opens the two sides of a comparison.
func (e *env) diffSources(c *cli.Context) (a, b *source.Source, err error) {
	first, second := c.Args().First(), c.Args().Get(1)
	if _, missing := os.Stat(first); c.NArg() == 1 && missing != nil && !strings.Contains(first, "../") &&
		!strings.Contains(first, ":") &&
		!strings.Contains(first, `..\`) {
		if left, right, isRange := strings.Cut(first, ".."); isRange {
			right, fromBase := strings.CutPrefix(right, ".")
			first, second = cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD")
			if fromBase {
				r, err := e.repo()
				if err != nil {
					return nil, nil, err
				}
				if first, err = r.MergeBase(c.Context, first, second); err != nil {
					return nil, nil, err
				}
			}
		}
	}
	if b, err = e.open(second); err != nil {
		return nil, nil, err
	}
	if r, err := e.repo(); err == nil && !c.Args().Present() {
		if head, err := r.History.Head(); err != nil || head.Commit.IsZero() {
			a, emptyErr := r.Version(head.Commit)
			return a, b, cmp.Or(err, emptyErr)
		}
	}
	a, err = e.open(cmp.Or(first, "HEAD"))
	return a, b, err
}

// findIn returns the name of a document in the first source that has it.
func findIn(document string, sources ...*source.Source) (corpus.Name, error) {
	var missing error
	for _, s := range sources {
		documents, err := s.Corpus()
		if err != nil {
			return corpus.Name{}, err
		}
		entry, err := documents.Find(document)
		if err == nil {
			return entry.Name, nil
		}
		missing = cmp.Or(missing, err)
	}
	return corpus.Name{}, missing
}

func (e *env) diffJSON(c *render.Comparison) error {
	records := []diff.Record{}
	result, err := c.Each(func(d *diff.Document) error {
		records = append(records, d.Records()...)
		return nil
	})
	if err != nil {
		return err
	}
	return e.report(struct {
		Summary  diff.Summary            `json:"summary"`
		Changes  []diff.Record           `json:"changes"`
		Groups   []diff.Group            `json:"groups"`
		Metadata []diff.KeyChange        `json:"metadata"`
		Other    map[string]diff.Triples `json:"other_triples"`
	}{result.Summary, records, c.Tally.Groups(), result.Metadata, result.Other}, nil)
}

// writeFixes writes the table that `gild apply` reads.
func (e *env) writeFixes(w io.Writer, c *render.Comparison) error {
	table := edit.NewFixWriter(w)
	table.Warnings = e.warnings
	result, err := c.Each(func(d *diff.Document) error {
		table.Document(d)
		return nil
	})
	if n := result.Summary.TriplesChanged; n > 0 {
		e.warnings.Add(edit.LeftOut, problem.Place{}, "%s, beside texts and mentions", text.Count(n, "other triple"))
	}
	if n := result.Summary.FieldsChanged; n > 0 {
		e.warnings.Add(edit.LeftOut, problem.Place{}, "%s, such as columns and relations", text.Count(n, "changed field"))
	}
	for _, key := range result.Metadata {
		e.warnings.Add(edit.LeftOut, problem.Place{}, "the metadata key %s", key.Key)
	}
	return cmp.Or(err, table.Flush())
}

package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(blameCommand) }

func blameCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "blame", Category: lookCategory, ArgsUsage: "[VERSION|PATH] DOC",
		Usage: "show who last changed each mention of a document",
		Description: examples("Gives each mention's last change, with its author and the first tagged version that has it.\n"+
			"Moved spans and renamed documents are followed, and a mention that only shifts with the text has not changed.\n"+
			"Columns, comments, attributes and relations that were changed come last.",
			"gild blame 14", "gild blame v1.1 test/14 --history", "gild blame data/dev.tsv 14"),
		Flags: []cli.Flag{&cli.BoolFlag{Name: "history", Usage: "show the earlier changes too"}, jsonFlag(),
			allowTextFlag()},
		Action: e.inRepo(1, 2, func(c *cli.Context, r *repo.Repo) error {
			args := append([]string{""}, c.Args().Slice()...)[c.NArg()-1:]
			version, err := e.open(args[0])
			if err != nil {
				return err
			}
			if r, err = e.historyOf(r, args[0]); err != nil {
				return err
			}
			blame, err := r.Blame(c.Context, version, args[1])
			if err != nil {
				return err
			}
			return e.report(blame, func() { e.printBlame(blame, c.Bool("history")) })
		}),
	}
}

func (e *env) printBlame(blame *repo.Blame, history bool) {
	if len(blame.Mentions)+len(blame.Fields) == 0 {
		e.Printf("Document %s has no mentions.", blame.ID)
		return
	}
	rows := [][]string{{render.Bold("span"), render.Bold("words"), render.Bold("link"), render.Bold("commit"),
		render.Bold("version"), render.Bold("author"), render.Bold("date"), render.Bold("change")}}
	for _, m := range blame.Mentions {
		rows = append(rows, append([]string{m.String(), text.OneLine(m.Text), render.Cyan(m.Target())},
			blameCells(m.MentionChange)...))
		for i := 0; history && i < len(m.Earlier); i++ {
			rows = append(rows, append([]string{"", "", ""}, blameCells(m.Earlier[i])...))
		}
	}
	type place struct {
		corpus.Span
		field string
	}
	seen := map[place]bool{}
	for _, c := range blame.Fields {
		words := cmp.Or(c.New, c.Old, &corpus.View{})
		if at := (place{words.Span, c.Field.About}); history || !seen[at] {
			seen[at] = true
			span := map[bool]string{true: words.String(), false: "-"}[words.Len() > 0]
			rows = append(rows, append([]string{span, text.OneLine(words.Text), "-"}, blameCells(c)...))
		}
	}
	e.PrintTable("", rows)
}

func blameCells(c repo.MentionChange) []string {
	var parts []string
	for _, kind := range c.Kinds {
		switch kind {
		case diff.Added:
			parts = append(parts, render.KindName(kind))
		case diff.FieldChanged:
			parts = append(parts, text.OneLine(c.Field.String()))
		case diff.Moved:
			parts = append(parts, render.KindName(kind)+", "+render.DescribeChange(kind, c.Old, c.New))
		default:
			parts = append(parts, render.KindName(kind)+", was "+diff.GroupOf(kind, c.Old, c.New).Old)
		}
	}
	change := strings.Join(parts, "; ")
	if c.Commit.IsZero() {
		return []string{"-", "-", render.Yellow("not committed"), "-", change}
	}
	return []string{render.Yellow(c.Commit.Short()), cmp.Or(c.Version, "-"), metadata.ParsePerson(c.Author).Name,
		c.Date.Format(time.DateOnly), change + render.Dim(" ("+c.Message+")")}
}

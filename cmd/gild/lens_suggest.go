package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

func lensSuggestCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "suggest", ArgsUsage: "[SOURCE]", Usage: "draft a table of parts, or of links for NIL mentions, for review",
		Description: examples("Finds the names within each mention that the corpus links elsewhere; nomax and omax read the table\n"+
			"from "+lens.PartsPath+". With --sparql, it asks for entities that have a NIL's words as their label; that\n"+
			"table is a mapping for a lens of the kind kb-evolution. Delete the rows that are wrong before you use either.",
			"gild lens suggest v1.0 -o "+lens.PartsPath,
			"gild lens suggest --sparql https://dbpedia.org/sparql -o new.tsv"),
		Flags: readFlags(outputFlag("write the table to a new `FILE`"),
			sparqlFlag("suggest links for NIL mentions from the endpoint at `URL`"),
			&cli.StringFlag{Name: "language",
				Usage: "the `CODE` of the labels' language (default: the corpus's, or en)"}, allowTextFlag()),
		Action: arguments(0, 1, func(c *cli.Context) error {
			target := strings.TrimPrefix(c.String("output"), "-")
			if _, err := os.Lstat(c.String("output")); err == nil {
				return problem.New("%s is there already, and may hold your review", c.String("output")).
					Hint("write the draft to another file, or delete this one")
			}
			suggestions, err := e.suggest(c)
			if err != nil {
				return err
			}
			table := suggestionTable(suggestions, c.IsSet("sparql"))
			if target == "" {
				return e.report(suggestions, func() { e.Printf("%s", strings.TrimSuffix(string(table), "\n")) })
			}
			if e.gate.Withholds() {
				return problem.New("the table is made of the mentions' words, and text_redistributable is false").
					Hint("give --allow-text to write it")
			}
			if err := archive.WriteFile(c.String("output"),
				func(w io.Writer) error { _, err := w.Write(table); return err }); err != nil {
				return err
			}
			return e.report(suggestions, func() {
				e.Printf("Drafted %s in %s. Delete those that are wrong, and add what is missing.",
					text.Count(len(suggestions), "row"), c.String("output"))
			})
		}),
	}
}

func (e *env) suggest(c *cli.Context) ([]lens.Suggestion, error) {
	s, err := e.open(c.Args().First())
	if err != nil {
		return nil, err
	}
	documents, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	var found []lens.Suggestion
	if c.IsSet("sparql") {
		language := cmp.Or(c.String("language"), append(commaList(s.Meta.Text(metadata.Language)), "en")[0])
		found, err = lens.SuggestLinks(c.Context, documents,
			func(ctx context.Context, labels []string) (map[string][]string, error) {
				return e.endpoint().Labelled(ctx, labels, strings.ToLower(language))
			})
	} else {
		found, err = lens.SuggestParts(c.Context, documents)
	}
	return append([]lens.Suggestion{}, found...), err
}

func suggestionTable(suggestions []lens.Suggestion, links bool) []byte {
	rows := [][]string{{"name", "words", "whole", "part", "type", "mentions", "evidence"}}
	if links {
		rows[0] = []string{"name", "from", "to", "mentions", "evidence"}
	}
	for _, s := range suggestions {
		row := []string{s.Name, s.Words, s.From, s.To, s.Type}
		if links {
			row = []string{s.Name, s.From, s.To}
		}
		rows = append(rows, append(row, strconv.Itoa(s.Mentions), s.Evidence))
	}
	return kb.Table(rows)
}

package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(showCommand) }

func showCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "show", Category: lookCategory, ArgsUsage: "[SOURCE]",
		Usage:       "show a version, or one of its documents",
		Description: examples("Shows a version's metadata and counts, its documents, or one document with its mentions.", "gild show v1.0", "gild show --list", "gild show v1.1 --doc 111"),
		Flags: readFlags(
			&cli.StringFlag{Name: "doc", Usage: "show the document `ID`, or SPLIT/ID"},
			&cli.BoolFlag{Name: "list", Usage: "list the documents"},
		),
		Action: arguments(0, 1, e.show),
	}
}

func (e *env) show(c *cli.Context) error {
	e.gate.Allow = true // it serves the user's own eyes and code
	s, err := e.open(c.Args().First())
	if err != nil {
		return err
	}
	if !c.IsSet("doc") && !c.Bool("list") {
		return e.showVersion(c, s)
	}
	documents, err := s.Corpus()
	if err != nil {
		return err
	}
	if !c.IsSet("doc") {
		return e.listDocuments(c, documents)
	}
	entry, err := documents.Find(c.String("doc"))
	if err != nil {
		return err
	}
	d, err := entry.Load()
	if err != nil {
		return err
	}
	return e.showDocument(d)
}

func (e *env) showVersion(c *cli.Context, s *source.Source) error {
	summary, err := s.Summary(c.Context)
	if err != nil {
		return err
	}
	meta, err := s.FullMeta(c.Context)
	if err != nil {
		return err
	}
	var commit *store.Commit
	if r, err := e.repo(); err == nil && !s.Commit.IsZero() {
		if commit, err = r.History.Commit(s.Commit); err != nil {
			return err
		}
	}
	return e.report(struct {
		Version  string       `json:"version"`
		Commit   store.ID     `json:"commit,omitzero"`
		Metadata metadata.Map `json:"metadata"`
		corpus.Summary
	}{s.Name, s.Commit, meta.Fields(), summary}, func() {
		e.Printf("%s", render.Bold(s.Name))
		if commit != nil {
			e.Printf("%s %s, %s\n%s", render.Yellow(commit.ID.Short()), commit.Author.Name,
				commit.Author.When.Format("2006-01-02 15:04"), strings.TrimSpace(commit.Message))
		}
		e.Printf("\n%s", meta.Bytes())
		e.printSummary(summary)
	})
}

func (e *env) listDocuments(c *cli.Context, documents *corpus.Corpus) error {
	type listed struct {
		ID       string `json:"id"`
		Split    string `json:"split"`
		Mentions int    `json:"mentions"`
	}
	list, rows := []listed{}, [][]string{{render.Bold("document"), render.Bold("mentions"), render.Bold("text")}}
	err := documents.Each(c.Context, func(d *corpus.Document) error {
		list = append(list, listed{d.ID, d.Split, d.Counts().Mentions})
		rows = append(rows, []string{d.String(), text.Number(d.Counts().Mentions),
			strings.Clone(text.OneLine(d.Words(corpus.Span{End: 60})))})
		return nil
	})
	if err != nil {
		return err
	}
	return e.report(list, func() { e.PrintTable("", rows) })
}

func (e *env) showDocument(d *corpus.Document) error {
	views := make([]corpus.View, len(d.Mentions))
	for i, m := range d.Mentions {
		views[i] = d.View(m)
	}
	return e.report(struct {
		ID       string        `json:"id"`
		Split    string        `json:"split"`
		IRI      string        `json:"iri"`
		Text     string        `json:"text"`
		Mentions []corpus.View `json:"mentions"`
	}{d.ID, d.Split, d.IRI(), d.Text.String(), views}, func() {
		e.Printf("%s  %s\n\n%s\n", render.Bold(d.String()), render.Dim(d.IRI()), bracketed(d))
		var rows [][]string
		for _, v := range views {
			rows = append(rows, []string{v.String(), text.OneLine(v.Text), render.Cyan(v.Target()),
				corpus.DisplayList(v.Types)})
		}
		e.PrintTable("", rows)
	})
}

// bracketed returns a document's text with each mention in brackets.
func bracketed(d *corpus.Document) string {
	opens, closes := map[int]int{}, map[int]int{}
	for _, m := range d.Mentions {
		if 0 <= m.Begin && m.Begin < min(m.End, d.Text.Len()) {
			opens[m.Begin]++
			closes[min(m.End, d.Text.Len())]++
		}
	}
	var b strings.Builder
	for i, r := range []rune(d.Text.String()) {
		b.WriteString(strings.Repeat(render.Cyan("["), opens[i]) + string(r) +
			strings.Repeat(render.Cyan("]"), closes[i+1]))
	}
	return b.String()
}

package main

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(lensCommand) }

func lensCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "lens", Category: deriveCategory,
		Usage: "list, define and try lenses",
		Description: examples("A lens turns a version into another: a style, a knowledge base, a filter. Write it after a SOURCE, with a +.",
			"gild lens list", "gild lens report v1.0+nomin",
			"gild lens add wikidata --kind kb-migration --map sameas.nt.gz --to wikidata"),
		Subcommands: []*cli.Command{lensListCommand(e), lensAddCommand(e), lensReportCommand(e), lensSuggestCommand(e)},
	}
}

// listedLens is a row of `lens list`.
type listedLens struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Summary string `json:"summary"`
	// From is where a named lens was found.
	From string `json:"from,omitempty"`
}

func lensListCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "list", ArgsUsage: "[VERSION]", Usage: "list the built-in lenses and the named ones",
		Description: examples("A named lens comes from the version's own tree, and else from the working tree.",
			"gild lens list", "gild lens list v1.0"),
		Flags: []cli.Flag{jsonFlag()},
		Action: arguments(0, 1, func(c *cli.Context) error {
			var list []listedLens
			for _, b := range lens.BuiltIns() {
				list = append(list, listedLens{Name: b.Usage, Kind: "built-in", Summary: b.Summary})
			}
			for _, spec := range append(c.Args().Slice(), "") {
				s, err := e.open(spec)
				if err == nil {
					list, err = appendNamedLenses(list, s)
				}
				if err != nil && (spec != "" || !errors.Is(err, store.ErrNoRepository)) {
					return err
				}
			}
			return e.report(list, func() {
				rows := [][]string{{render.Bold("lens"), render.Bold("kind"), render.Bold("what it does")}}
				for _, l := range list {
					if l.From != "" {
						l.Summary += render.Dim(" (from " + l.From + ")")
					}
					rows = append(rows, []string{l.Name, l.Kind, l.Summary})
				}
				e.PrintTable("", rows)
			})
		}),
	}
}

func appendNamedLenses(list []listedLens, s *source.Source) ([]listedLens, error) {
	files, err := s.UserFiles()
	for _, f := range files {
		name, ok := lens.NameOf(f.Path)
		if !ok || slices.ContainsFunc(list, func(l listedLens) bool { return l.Name == name }) {
			continue
		}
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		def, err := lens.ParseDefinition(f.Name, data)
		if err != nil {
			def = lens.Definition{Kind: "broken", Description: err.Error()}
		}
		list = append(list, listedLens{name, def.Kind, def.Summary(), s.Name})
	}
	return list, err
}

func listFlag() cli.Flag {
	return &cli.BoolFlag{Name: "list", Usage: "list every change, and not only the first that need a look"}
}

// stepReport is what one lens of an expression does.
type stepReport struct {
	Name   string      `json:"name"`
	Origin string      `json:"origin,omitempty"`
	Report lens.Report `json:"report"`
}

func lensReportCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "report", ArgsUsage: "SOURCE+LENS", Usage: "say what lenses change, drop and cannot decide",
		Description: examples("Gives the counts and the list for each step, recorded or not, and records nothing.",
			"gild lens report v1.0+nomax", "gild lens report corpus.ttl+nomin+no-nil --list",
			"gild lens report +no-coref --json"),
		Flags: readFlags(listFlag(), allowTextFlag()),
		Action: arguments(1, 1, func(c *cli.Context) error {
			opts := e.sourceOptions()
			opts.FoundLens = nil // each report says it
			s, err := source.Open(c.Context, c.Args().First(), opts)
			var steps []stepReport
			for err == nil {
				if s, err = s.Replayed(c.Context); err != nil || s.Lens == nil {
					break
				}
				step := stepReport{Name: s.Name, Origin: s.Lens.Origin}
				step.Report, err = s.Report(c.Context, false)
				steps, s = slices.Insert(steps, 0, step), s.Parent
			}
			if err != nil {
				return err
			}
			if len(steps) == 0 {
				return problem.New("%s has no lens", c.Args().First()).Hint("add one, as in %s+nomin", c.Args().First())
			}
			return e.report(steps, func() {
				for _, step := range steps {
					e.Printf("%s", render.Bold(step.Name))
					e.printLensReport(step.Name, step.Origin, step.Report)
				}
			})
		}),
	}
}

// shownItems is how many items that need a look are printed without --list.
const shownItems = 10

func (e *env) printLensReport(name, origin string, report lens.Report) {
	if origin != "" {
		e.Printf("  %s", render.Dim("by "+origin))
	}
	e.Printf("  %s", lens.DescribeCounts(report.Counts))
	items := report.Items
	if !e.cli.Bool("list") {
		items = slices.DeleteFunc(slices.Clone(items), func(item lens.Item) bool { return !item.Review })
		items = items[:min(len(items), shownItems)]
	}
	for _, item := range items {
		what := strings.ReplaceAll(item.What, "_", " ")
		if item.Review {
			what = render.Yellow(what)
		}
		e.Printf("  %s %s \"%s\": %s", item.Document, item.Span, text.OneLine(item.Text),
			strings.TrimSuffix(what+": "+item.Detail, ": "))
	}
	if e.cli.Bool("list") && len(items) == 0 && len(report.Counts) > 0 ||
		len(items) == shownItems && len(items) < len(report.Items) {
		e.Printf("  %s", render.Dim("`gild lens report "+name+" --list` lists all"))
	}
}

// saidOrigins keeps a command that opens many sources from saying one thing many times.
var saidOrigins = struct {
	sync.Mutex
	lines []string
}{}

// sayOrigin tells the user which file a lens was read from.
func (e *env) sayOrigin(l *lens.Lens) {
	saidOrigins.Lock()
	defer saidOrigins.Unlock()
	if line := "+" + l.Name + ": " + l.Origin; !slices.Contains(saidOrigins.lines, line) {
		saidOrigins.lines = append(saidOrigins.lines, line)
		e.Notef("%s", render.Dim(line))
	}
}

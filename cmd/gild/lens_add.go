package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func lensAddCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "add", ArgsUsage: "NAME", Usage: "define a named lens in the working tree",
		Description: examples("Writes lenses/NAME.yaml. A mapping is streamed or asked once, and the rows about the corpus's entities\n"+
			"are saved in lenses/NAME.tsv, so that the lens needs neither the dump nor the network again.",
			"gild lens add dbpedia-2016 --kind kb-evolution --map redirects.ttl.bz2",
			"gild lens add wikidata --kind kb-migration --to wikidata --sparql https://dbpedia.org/sparql",
			`gild lens add mixed --kind style --style "GEO: OMAX, default: NOMIN"`,
			"gild lens add people --kind types --keep PER", "gild lens add conll --kind types --map types.csv",
			"gild lens add no-coref-fr --kind no-coref --pronouns il,elle,ils,elles"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "kind", Usage: "the `KIND`: " + strings.Join(lens.Kinds(), ", ")},
			&cli.StringSliceFlag{Name: "map", Aliases: []string{"parts"},
				Usage: "a `FILE` that maps entities (SSSOM, a table, JSON or RDF) or types, or a table of parts"},
			&cli.StringFlag{Name: "columns", Usage: "the two columns `A,B` of a wider table, by heading or number"},
			sparqlFlag("ask the endpoint at `URL` for the mapping"),
			&cli.BoolFlag{Name: "absent-is-deleted",
				Usage: "take an entity of which the endpoint says nothing for deleted"},
			&cli.StringFlag{Name: "to",
				Usage: "migrate to the `NAMESPACE`: the start of an IRI, or wikidata, dbpedia or wikipedia"},
			&cli.StringFlag{Name: "kb", Usage: "the `NAME` of the resulting knowledge base, for METADATA.yaml"},
			&cli.StringSliceFlag{Name: "for",
				Usage: "also look up the entities of this `SOURCE`, such as a system's output"},
			&cli.StringFlag{Name: "style", Usage: "the `STYLE` of each type, as in METADATA.yaml"},
			&cli.StringFlag{Name: "keep", Usage: "keep only the mentions of the types `A,B`"},
			&cli.StringFlag{Name: "drop", Usage: "drop the mentions of the types `A,B`"},
			&cli.StringFlag{Name: "pronouns",
				Usage: "the `WORDS` that are coreferences, with commas between, or a file of them"},
			&cli.StringFlag{Name: "description", Usage: "a `TEXT` that says what the lens is for"},
			&cli.BoolFlag{Name: "replace", Usage: "renew a lens of this name"},
			strictFlag(), jsonFlag(),
		},
		Action: e.inRepo(1, 1, e.addLens),
	}
}

func sparqlFlag(usage string) cli.Flag { return &cli.StringFlag{Name: "sparql", Usage: usage} }

func (e *env) endpoint() *kb.Endpoint {
	return &kb.Endpoint{
		URL: e.cli.String("sparql"), Version: buildVersion(), AbsentIsDeleted: e.cli.Bool("absent-is-deleted"),
		Progress: func(done, total int) { e.Progress("asking", done, total) },
	}
}

// addedLens is the result of `lens add`.
type addedLens struct {
	Name  string   `json:"name"`
	Kind  string   `json:"kind"`
	Files []string `json:"files"`
	// Entities counts the linked entities that were looked up, by what becomes of them.
	Entities map[string]int `json:"entities,omitempty"`
}

func (e *env) addLens(c *cli.Context, r *repo.Repo) error {
	name := c.Args().First()
	if err := r.CheckNewLens(name, c.Bool("replace")); err != nil {
		return err
	}
	files, err := e.mappingFiles(c)
	if err != nil {
		return err
	}
	def, err := definitionOf(c, files)
	if err != nil {
		return err
	}
	added := addedLens{Name: name, Kind: def.Kind, Files: []string{lens.DefinitionPath(name)}}
	var table []byte
	if def.Kind == lens.KindEvolution || def.Kind == lens.KindMigration {
		table, added.Entities, err = e.gatherMapping(c, r, &def, files)
	} else {
		table, err = checkOtherLens(c, r, def, files)
	}
	if err = cmp.Or(err, e.refusal()); err == nil {
		err = r.AddLens(c.Context, name, def, table, c.Bool("replace"))
	}
	if err != nil {
		return err
	}
	if table != nil {
		added.Files = append(added.Files, lens.TablePath(name))
	}
	return e.report(added, func() {
		e.Printf("Wrote %s.", strings.Join(added.Files, " and "))
		if len(added.Entities) > 0 {
			outcomes := map[string]int{}
			for what, n := range added.Entities {
				if n == 1 {
					what = strings.Replace(what, "entities", "entity", 1)
				}
				outcomes[what] = n
			}
			e.Printf("  %s", lens.DescribeCounts(outcomes))
		}
		e.Printf("`gild lens report +%s` shows what it does; commit it to share it.", name)
	})
}

func (e *env) mappingFiles(c *cli.Context) ([]*kb.File, error) {
	columns := commaList(c.String("columns"))
	if c.IsSet("columns") && len(columns) != 2 {
		return nil, wrongUsage(c, "--columns takes two columns, such as 1,3")
	}
	var files []*kb.File
	for _, name := range c.StringSlice("map") {
		if info, err := os.Stat(name); err != nil {
			return nil, problem.New("cannot read the mapping: %w", err).Hint("check the path")
		} else if !info.Mode().IsRegular() {
			return nil, problem.New("%s is no plain file, and a mapping is read once for each step of its chains",
				name).Hint("name the file itself; it may be packed with gzip or bzip2")
		}
		files = append(files, &kb.File{File: format.OnDisk(name, filepath.Base(name)), Columns: columns,
			Warnings: e.warnings})
	}
	return files, nil
}

func definitionOf(c *cli.Context, files []*kb.File) (def lens.Definition, err error) {
	def = lens.Definition{
		Kind: c.String("kind"), Description: c.String("description"), KnowledgeBase: c.String("kb"),
		Keep: commaList(c.String("keep")), Drop: commaList(c.String("drop")), Pronouns: commaList(c.String("pronouns")),
	}
	if def.Kind == "" {
		return def, wrongUsage(c, "`gild lens add` needs --kind: %s", strings.Join(lens.Kinds(), ", "))
	}
	if data, err := os.ReadFile(c.String("pronouns")); err == nil {
		words, _, _ := text.Decode(data) // any bytes are text in one of the encodings
		def.Pronouns = commaList(strings.NewReplacer("\r", ",", "\n", ",").Replace(words))
	}
	ok := false
	if def.Style, ok = metadata.ParseStyles(c.String("style")); !ok && c.IsSet("style") {
		return def, wrongUsage(c,
			`--style takes NOMIN, NOMAX or OMAX, or one for each type, as in "GEO: OMAX, default: NOMIN"`)
	}
	if c.IsSet("to") {
		def.To, err = kb.ParseNamespace(c.String("to"))
	}
	if def.Kind == lens.KindTypes && err == nil {
		def.Rename, err = lens.ReadTypeMap(c.Context, files...)
	}
	if err != nil {
		return def, err
	}
	if fault := def.Check(); fault != nil {
		return def, fault
	}
	return def, nil
}

func (e *env) gatherMapping(c *cli.Context, r *repo.Repo, def *lens.Definition,
	files []*kb.File) ([]byte, map[string]int, error) {
	var sources []kb.Source
	for _, f := range files {
		sources, def.Sources = append(sources, f), append(def.Sources, f.Path)
	}
	if c.IsSet("sparql") {
		sources, def.Sources = append(sources, e.endpoint()), append(def.Sources, e.endpoint().Public())
	}
	if len(sources) == 0 {
		return nil, nil, wrongUsage(c, "a lens of the kind %s needs --map FILE or --sparql URL", def.Kind)
	}
	var others []*source.Source
	for _, spec := range c.StringSlice("for") {
		s, err := e.open(spec)
		if err != nil {
			return nil, nil, err
		}
		others = append(others, s)
	}
	return r.GatherMapping(c.Context, c.Args().First(), *def, sources, others)
}

func checkOtherLens(c *cli.Context, r *repo.Repo, def lens.Definition, files []*kb.File) ([]byte, error) {
	if c.IsSet("sparql") || len(files) > 0 && def.Kind == lens.KindNoCoref || len(files) > 1 && def.Kind == lens.KindStyle {
		return nil, wrongUsage(c, "a lens of the kind %s does not take this --map or --sparql", def.Kind)
	}
	if err := r.WarnOfUnusedTypes(c.Context, def); err != nil || def.Kind != lens.KindStyle || len(files) == 0 {
		return nil, err
	}
	return files[0].Parts(c.Context)
}

// commaList returns the items of a flag such as "PER, ORG".
func commaList(typed string) []string {
	var items []string
	for item := range strings.SplitSeq(typed, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

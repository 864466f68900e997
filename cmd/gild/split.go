package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(splitCommand) }

func splitCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "split", Category: deriveCategory, ArgsUsage: "[SOURCE -o PATH]",
		Usage: "give a corpus with no splits a seeded train, dev and test",
		Description: examples("Moves whole documents, in the working tree; commit to keep the result. The same ids, ratio and seed\n"+
			"give the same splits on every machine. With a SOURCE, writes a folder or archive instead.",
			"gild split", "gild split --ratio 70,10,20 --seed 7", "gild split wikigold.conll -o wikigold"),
		Flags: readFlags(
			&cli.StringFlag{Name: "ratio", Aliases: []string{"ratios"}, Value: "80,10,10",
				Usage: "the `SHARES` of train, dev and test"},
			&cli.IntFlag{Name: "seed", Usage: "another `N` gives other splits"},
			outputFlag("write to `PATH`: a new folder, .zip or .tar.gz"),
			&cli.BoolFlag{Name: "allow-text", Usage: "write the text to PATH even under text_redistributable: false"},
		),
		Action: arguments(0, 1, e.split),
	}
}

func (e *env) split(c *cli.Context) error {
	var weights [3]float64
	parts := strings.FieldsFunc(c.String("ratio"), func(r rune) bool { return strings.ContainsRune(",:/ %", r) })
	for i := range weights {
		var err error
		if len(parts) == len(weights) {
			weights[i], err = strconv.ParseFloat(parts[i], 64)
		}
		if err != nil || len(parts) != len(weights) {
			return wrongUsage(c, "--ratio takes three numbers such as 80,10,10, and not %q", c.String("ratio"))
		}
	}
	split, next := e.splitToPath, "Wrote "+c.String("output")+"."
	if !c.IsSet("output") {
		if c.Args().Present() || c.IsSet("split") {
			return wrongUsage(c, "only the whole working tree is split in place; say where to write, with -o PATH")
		}
		split, next = e.splitInPlace, "Keep the splits with `gild commit -m MESSAGE --tag NAME`."
	}
	summary, err := split(c, weights)
	if err != nil {
		return err
	}
	return e.report(summary, func() {
		e.printSummary(summary)
		e.Printf("%s", next)
	})
}

func (e *env) splitInPlace(c *cli.Context, weights [3]float64) (corpus.Summary, error) {
	r, err := e.repo()
	if err == nil {
		err = r.Split(c.Context, weights, c.Int("seed"))
	}
	if err != nil {
		return corpus.Summary{}, err
	}
	work, err := r.Work()
	if err != nil {
		return corpus.Summary{}, err
	}
	return work.Summary(c.Context)
}

func (e *env) splitToPath(c *cli.Context, weights [3]float64) (summary corpus.Summary, err error) {
	s, err := e.open(c.Args().First())
	if err != nil {
		return summary, err
	}
	if e.gate.Withholds() {
		return summary, problem.New("%s has text_redistributable: false, and the result would hold its text", s.Name).
			Hint("split the working tree, or give --allow-text")
	}
	parts, files, err := repo.SplitFiles(s, weights, c.Int("seed"))
	if err != nil {
		return summary, err
	}
	summary, err = tree.Summarize(c.Context, parts)
	if err = cmp.Or(err, e.refusal()); err != nil {
		return summary, err
	}
	return summary, archive.Write(c.Context, c.String("output"), files)
}

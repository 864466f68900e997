package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(noiseCommand) }

func noiseCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "noise", Category: deriveCategory, ArgsUsage: "VERSION",
		Usage: "record variants with noisy mention boundaries",
		Description: examples("At level L, L% of the mentions outside the test split grow by a token (Andrade et al. 2023).\n"+
			"The default is the paper's grid of 100 variants.",
			"gild noise v1.1", "gild noise v1.1 --levels 10,50 --instances 2",
			"gild noise v1.1 --levels 30 --tokens 3 --shrink --splits train"),
		Flags: append(gridFlags(), &cli.StringFlag{Name: "splits",
			Usage: "put noise into the splits `A,B`, and not into those for training and validation"}, jsonFlag()),
		Action: e.inRepo(1, 1, e.noise),
	}
}

func gridFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "levels", Value: "10,20,30,40,50,60,70,80,90,100",
			Usage: "the `PERCENTAGES` of mentions that grow"},
		&cli.IntFlag{Name: "instances", Value: 10, Usage: "`N` variants of each level"},
		&cli.IntFlag{Name: "seed", Usage: "another `N` gives other picks"},
		&cli.IntFlag{Name: "tokens", Value: 1, Usage: "move each edge by up to `K` tokens"},
		&cli.BoolFlag{Name: "shrink", Usage: "shrink the mentions, and do not grow them"},
	}
}

// gridOf reads gridFlags, and returns the settings of each variant, level by level.
func gridOf(c *cli.Context) ([]lens.Noise, error) {
	if c.Int("instances") < 1 || c.Int("instances") > 1000 || c.Int("seed") < 0 {
		return nil, wrongUsage(c, "--instances is from 1 to 1000, and --seed is 0 or more")
	}
	if c.Int("tokens") < 1 || c.Int("tokens") > lens.MaxNoiseTokens {
		return nil, wrongUsage(c, "--tokens is from 1 to %d", lens.MaxNoiseTokens)
	}
	n := lens.Noise{Seed: c.Int("seed"), Tokens: c.Int("tokens"), Shrink: c.Bool("shrink"),
		Splits: strings.Join(commaList(c.String("splits")), ",")}
	var grid []lens.Noise
	for given := range strings.SplitSeq(c.String("levels"), ",") {
		level, err := strconv.Atoi(strings.TrimSpace(given))
		if err != nil || level < 1 || level > 100 {
			return nil, wrongUsage(c, "--levels takes whole numbers from 1 to 100, such as 10,50, and not %q", given)
		}
		for instance := 1; instance <= c.Int("instances"); instance++ {
			n.Level, n.Instance = level, instance
			if !slices.Contains(grid, n) {
				grid = append(grid, n)
			}
		}
	}
	return grid, nil
}

// noiseLevel sums up the instances of a level.
type noiseLevel struct {
	Level     int `json:"level"`
	Instances int `json:"instances"`
	// Mentions and Picked are those of one instance, outside the test split.
	Mentions int `json:"mentions"`
	Picked   int `json:"picked"`
	// Lost is the mean percentage of those mentions that was lost to merging.
	Lost float64 `json:"lost_percent"`
}

func (e *env) noise(c *cli.Context, r *repo.Repo) error {
	grid, err := gridOf(c)
	if err != nil {
		return err
	}
	version, err := e.open(c.Args().First())
	if err != nil {
		return err
	}
	documents, err := version.Corpus()
	if err != nil {
		return err
	}
	roles := version.Meta.Roles(documents.Splits())
	expressions := make([]string, len(grid))
	for i, n := range grid {
		n, err = n.Fitted(roles)
		if err != nil {
			return err
		}
		expressions[i] = c.Args().First() + "+" + n.Name()
	}
	versions, err := r.Derive(c.Context, expressions, true)
	if err != nil {
		return err
	}
	versions = versions[len(versions)-len(grid):] // the steps that lead to the grid's parent come first
	var levels []noiseLevel
	instances, fresh := c.Int("instances"), 0
	for i, v := range versions {
		if counts := v.Report.Counts; i%instances == 0 {
			levels = append(levels, noiseLevel{Level: grid[i].Level, Instances: instances,
				Mentions: counts[lens.Eligible], Picked: counts[lens.Picked]})
		}
		level := &levels[len(levels)-1]
		level.Lost += 100 * float64(v.Report.Counts[lens.Merged]) / float64(max(level.Mentions, 1)*instances)
		if !v.Existed {
			fresh++
		}
	}
	if levels[0].Mentions == 0 {
		e.Notef("%s %s has no mentions in the splits that get noise (the test split gets none unless --splits names it), so the variants equal it", render.Yellow("warning:"), c.Args().First())
	}
	return e.report(map[string]any{"levels": levels, "versions": versions, "roles": roles}, func() {
		e.Printf("Splits for %s.", roles)
		rows := [][]string{{render.Bold("level"), render.Bold("mentions"), render.Bold("picked"),
			render.Bold("lost to merging")}}
		for _, l := range levels {
			rows = append(rows, []string{strconv.Itoa(l.Level), text.Number(l.Mentions), text.Number(l.Picked),
				fmt.Sprintf("%.2f%%", l.Lost)})
		}
		e.PrintTable("", rows)
		e.Printf("%s (%d new), from %s to %s.", text.Count(len(versions), "version"), fresh, versions[0].Name,
			versions[len(versions)-1].Name)
	})
}

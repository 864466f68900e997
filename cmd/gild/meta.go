package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(metaCommand) }

func metaCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "meta", Category: recordCategory, ArgsUsage: "[KEY [VALUE]]",
		Usage: "read or change METADATA.yaml",
		Description: examples("Prints the metadata or one key, or sets a key. Comments, order and unknown keys stay.\nThe keys are "+strings.Join(metadata.Keys(), ", ")+".",
			`gild meta creator "AKSW"`, `gild meta annotation_style "PER: NOMIN, GEO: OMAX"`, "gild meta --unset final"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "unset", Usage: "remove KEY"},
			&cli.BoolFlag{Name: "force", Usage: "set a KEY of your own although it looks like one of gild's"},
			jsonFlag(),
		},
		Action: e.inRepo(0, 2, e.meta),
	}
}

func (e *env) meta(c *cli.Context, r *repo.Repo) error {
	work, err := r.Work()
	if err != nil {
		return err
	}
	key, meta := metadata.CanonicalKey(c.Args().First()), work.Meta
	if meant := metadata.Misspelt(key); meant != "" && meta.Get(key) == nil && !c.Bool("force") {
		return problem.New("%s is no key of METADATA.yaml", key).
			Hint("did you mean %s? --force sets a key of your own", meant)
	}
	switch {
	case c.Bool("unset") && c.NArg() != 1:
		return wrongUsage(c, "--unset takes one KEY")
	case c.Bool("unset"):
		return r.SetMeta(c.Context, key, nil)
	case c.NArg() == 2:
		value, err := metadata.ParseValue(key, c.Args().Get(1))
		if err != nil {
			return err
		}
		if key == metadata.Creator {
			return e.setCreators(c, r, value)
		}
		return r.SetMeta(c.Context, key, value)
	}
	if err := meta.Check(e.warnings); err != nil {
		return err
	}
	if c.NArg() == 0 {
		return e.report(meta.Fields(), func() { e.Printf("%s", strings.TrimSuffix(string(meta.Bytes()), "\n")) })
	}
	if meta.Get(key) == nil {
		return answerNo(problem.New("%s is not set", key).Hint("set it with `gild meta %s VALUE`", key))
	}
	return e.report(meta.Get(key), func() {
		e.Printf("%s", meta.Text(key))
		if key == metadata.Creator {
			e.showCreators(meta, e.Notef) // programs read the value alone
		}
	})
}

func (e *env) setCreators(c *cli.Context, r *repo.Repo, value any) error {
	meta := new(metadata.File)
	meta.Set(metadata.Creator, value)
	if faults := cite.CreatorFaults(meta); len(faults) > 0 {
		return problem.New("%s", strings.Join(faults, "; ")).Hint("correct that, and set the creators again")
	}
	if err := r.SetMeta(c.Context, metadata.Creator, value); err != nil {
		return err
	}
	if !c.Bool("json") {
		e.showCreators(meta, e.Printf)
	}
	return nil
}

// showCreators says how each name was read.
func (e *env) showCreators(meta *metadata.File, say func(format string, args ...any)) {
	for _, p := range cite.CreatorsOf(meta) {
		say("%s", p.Reading())
	}
	for _, doubt := range slices.Concat(cite.CreatorFaults(meta), cite.AmbiguousCreators(meta)) {
		e.Notef("`gild publish` will refuse this: %s", doubt)
	}
}

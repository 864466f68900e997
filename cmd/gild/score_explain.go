package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// explainArguments finds the two versions among the arguments. Flags have been moved
// before them, so `--explain OLD NEW SYSTEM` and `SYSTEM --explain OLD NEW` differ only in
// where NEW stands: it is the one that is a version, and else the last.
func (e *env) explainArguments(c *cli.Context) (from, to string, systems []string, err error) {
	for _, flag := range []string{"gold", "all", "by", "errors", "intervals", "significance", "format", "output", "pack",
		"layer"} {
		if c.IsSet(flag) {
			return "", "", nil, wrongUsage(c, "--explain does not go with --%s", flag)
		}
	}
	from, systems = c.String("explain"), c.Args().Slice()
	i := len(systems) - 1
	if r, err := e.repo(); err == nil {
		isVersion := func(arg string) bool {
			_, _, _, err := r.Recorded(c.Context, arg)
			return err == nil
		}
		if isVersion(systems[0]) && !isVersion(systems[i]) {
			i = 0
		} else if !isVersion(systems[i]) && i == 0 {
			return from, "", systems, nil
		}
	}
	if len(systems) < 2 {
		return "", "", nil, wrongUsage(c,
			"--explain needs a system's output too, as in `gild score rel.tsv --explain v1.0 v1.1`")
	}
	return from, systems[i], slices.Delete(slices.Clone(systems), i, i+1), nil
}

func (e *env) explain(c *cli.Context, opts score.Options) error {
	first, second, args, err := e.explainArguments(c)
	if err != nil {
		return err
	}
	from, err := source.Open(c.Context, first, e.goldOptions())
	if err != nil {
		return err
	}
	to, err := source.Open(c.Context, second, e.goldOptions())
	if err != nil {
		return err
	}
	systems, err := e.openSystems(c, args, opts)
	if err != nil {
		return err
	}
	steps, err := judge.Steps(c.Context, e.opened, from, to, c.String("split"))
	if err != nil {
		return err
	}
	explanations, err := score.Explain(c.Context, systems, steps, opts)
	if err = cmp.Or(err, e.refusal()); err != nil {
		return err
	}
	result, warned := map[string]any{"explanations": explanations}, new(score.Report)
	warned.Warn(e.warnings)
	if len(warned.Warnings) > 0 {
		result["warnings"] = warned.Warnings
	}
	return e.report(result, func() {
		for i, x := range explanations {
			if i > 0 {
				e.Printf("")
			}
			e.printExplanation(x)
		}
	})
}

// describeEffect gives the part in the change of F1, and the counts that moved.
func describeEffect(effect score.Effect) string {
	style := render.Green
	if effect.F1 < 0 {
		style = render.Red
	}
	var moved []string
	for i, n := range []int{effect.TP, effect.FP, effect.FN} {
		if n != 0 {
			moved = append(moved, fmt.Sprintf("%s %+d", [...]string{"tp", "fp", "fn"}[i], n))
		}
	}
	return style(fmt.Sprintf("%+.4f", effect.F1)) + " (" + cmp.Or(strings.Join(moved, ", "), "the same counts") + ")"
}

func (e *env) printExplanation(x score.Explanation) {
	e.Printf("%s by %s, NIL %s: F1 %s", render.Bold(x.System), x.Measure, score.NILWord(x.After.NILCounted),
		describeEffect(x.Change))
	rows := [][]string{render.Headings("gold", "fingerprint", "tp", "fp", "fn", "F1")}
	for _, r := range []score.Result{x.Before, x.After} {
		f1 := fmt.Sprintf("%.4f", float64(r.F1))
		if r.Undefined {
			f1 = r.F1.String()
		}
		rows = append(rows, []string{r.Gold, render.ShortFingerprint(r.Fingerprint), text.Number(r.TP),
			text.Number(r.FP), text.Number(r.FN), f1})
	}
	e.PrintTable("  ", rows)
	for _, cause := range x.Causes {
		title := cause.Message
		if cause.Commit != "" {
			title = render.Yellow(cause.Commit[:7]) + " " + title + render.Dim(" ("+cause.Author+")")
		}
		e.Printf("\n%s %s", describeEffect(cause.Effect), title)
		slices.SortStableFunc(cause.Edits, func(a, b score.Edit) int { return cmp.Compare(math.Abs(b.F1), math.Abs(a.F1)) })
		for _, edit := range cause.Edits {
			e.Printf("  %s %s: %s", describeEffect(edit.Effect), corpus.Name{Split: edit.Split, ID: edit.Document},
				describeEdit(edit))
			e.PrintExcerpt("      ", edit.Sentence, render.Yellow)
		}
		if cause.Harmless > 0 {
			e.Printf("  %s", render.Dim(text.Count(cause.Harmless, "edit")+" with no effect"))
		}
	}
}

func describeEdit(edit score.Edit) string {
	shown := cmp.Or(edit.New, edit.Old)
	if shown == nil {
		return render.KindName(edit.Kinds[0])
	}
	var parts []string
	for _, kind := range edit.Kinds {
		parts = append(parts, render.KindName(kind)+": "+render.DescribeChange(kind, edit.Old, edit.New))
	}
	return render.SpanWithWords(shown) + " " + strings.Join(parts, "; ")
}

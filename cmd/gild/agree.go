package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/agree"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(agreeCommand) }

func agreeCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "agree", Category: judgeCategory, ArgsUsage: "SOURCE SOURCE...",
		Usage: "measure how far annotators agree, and merge their work by majority",
		Description: examples("Takes one branch, version or file for each annotator. An item is a span that anyone marked, and its categories\nare the link, NIL or unmarked. A document counts for those whose source has it.",
			"gild agree first second third", "gild agree a.conll b.conll --on types --unit token",
			"gild agree first second third --write --adjudicate"),
		Flags: readFlags(
			&cli.StringFlag{Name: "on", Value: string(agree.Links),
				Usage: "compare `WHAT`: links, types, or spans for marked and unmarked alone"},
			&cli.StringFlag{Name: "unit", Value: string(agree.Span), Usage: "make an item of each `UNIT`: span or token"},
			&cli.StringFlag{Name: "tokenization",
				Usage: "cut texts that came without tokens by `MODE`: unicode or whitespace (default: as declared)"},
			&cli.IntFlag{Name: "resamples", Value: 1000, Usage: "draw `N` samples for the interval"},
			&cli.Uint64Flag{Name: "seed", Usage: "draw them from the seed `N`"},
			&cli.BoolFlag{Name: "all", Usage: "list every disagreement"},
			&cli.BoolFlag{Name: "skip-empty",
				Usage: "take a document with no mentions for one that its annotator has not read"},
			&cli.BoolFlag{Name: "write",
				Usage: "store annotator_agreement and annotators_per_document in the working tree's METADATA.yaml"},
			&cli.BoolFlag{Name: "adjudicate",
				Usage: "write the majority into the working tree, and leave ties for gild resolve"},
			allowTextFlag(),
		),
		Action: arguments(1, many, e.agree),
	}
}

// openAnnotators opens each argument, or the work of each user if the only one is a project of INCEpTION.
func (e *env) openAnnotators() (sources []*source.Source, err error) {
	specs := e.cli.Args().Slice()
	if len(specs) == 1 {
		sources, err = source.OpenAnnotators(e.cli.Context, specs[0], e.sourceOptions())
		if err == nil && len(sources) < 2 {
			err = wrongUsage(e.cli, "`%s` needs %s", e.cli.Command.HelpName, e.cli.Command.ArgsUsage)
		}
		return sources, err
	}
	for _, spec := range specs {
		s, err := e.open(spec)
		if err != nil {
			return nil, err
		}
		sources = append(sources, s)
	}
	return sources, nil
}

func (e *env) annotators(opts *agree.Options) (annotators []agree.Annotator, err error) {
	sources, err := e.openAnnotators()
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		documents, err := s.Corpus()
		if err == nil && e.cli.Bool("skip-empty") {
			documents, err = agree.Annotated(e.cli.Context, documents)
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(annotators, func(a agree.Annotator) bool { return a.Name == s.Name }) {
			e.warnings.Add("annotator given twice", problem.Place{}, "%s agrees with itself", s.Name)
		}
		opts.Tokenization = cmp.Or(opts.Tokenization, text.Tokenization(s.Meta.Text(metadata.Tokenization)))
		annotators = append(annotators, agree.Annotator{Name: s.Name, Corpus: documents})
	}
	return annotators, nil
}

func (e *env) agree(c *cli.Context) error {
	if c.Bool("write") || c.Bool("adjudicate") {
		if _, err := e.repo(); err != nil {
			return err
		}
	}
	opts := agree.Options{
		On: agree.On(c.String("on")), Unit: agree.Unit(c.String("unit")),
		Tokenization: text.Tokenization(c.String("tokenization")),
		Resamples:    c.Int("resamples"), Seed: c.Uint64("seed"), Warnings: e.warnings,
	}
	annotators, err := e.annotators(&opts)
	if err != nil {
		return err
	}
	result, err := agree.Measure(c.Context, annotators, opts)
	if err = cmp.Or(err, e.refusal()); err != nil {
		return err
	}
	var keys metadata.Map
	if c.Bool("write") {
		if result.Fleiss == nil {
			return problem.New("there is no kappa to write: %s", result.Undefined).Hint("leave out --write")
		}
		keys = metadata.Map{
			{Key: metadata.AnnotatorsPerDocument, Value: result.Documents.PerDocument},
			{Key: metadata.AnnotatorAgreement, Value: math.Round(*result.Fleiss*1e6) / 1e6},
		}
	}
	return e.settleAgreement(annotators, result, keys)
}

func coefficient(value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf("%.6f", *value)
}

// shownRows is how many pairs and disagreements are printed without --all.
const shownRows = 20

func (e *env) shown(n int) int {
	if e.cli.Bool("all") {
		return n
	}
	return min(n, shownRows)
}

func (e *env) printAgreement(r *agree.Result) {
	e.printDisagreements(r.Disagreements)
	if len(r.Pairs) > 0 {
		rows := [][]string{render.BoldRow("annotator", "with", "documents", "items", "Cohen's kappa", "F1", "")}
		for _, p := range r.Pairs[:e.shown(len(r.Pairs))] {
			rows = append(rows, []string{p.A, p.B, text.Number(p.Documents), text.Number(p.Items),
				coefficient(p.Cohen), coefficient(p.F1), p.Undefined})
		}
		rows[0] = rows[0][:len(rows[0])-1]
		e.PrintTable("", rows)
		if rest := len(r.Pairs) - e.shown(len(r.Pairs)); rest > 0 {
			e.Printf("%s", render.Dim("and "+text.Count(rest, "more pair")+"; --all lists them"))
		}
		e.Printf("")
	}
	d := r.Documents
	e.Printf("%s, %s, %s; compared on %s, with %s.", text.Count(r.Annotators, "annotator"), text.Count(d.Compared,
		"document"), text.Count(r.Items, string(r.Unit)), r.On, text.Count(len(r.Disagreements), "disagreement"))
	if d.Partial+d.Single+d.Incomparable > 0 {
		e.Printf("Documents that only some annotated: %s. Left out: %s with one annotator, %s with no text to cut into tokens.", text.Number(d.Partial), text.Number(d.Single), text.Number(d.Incomparable))
	}
	if r.Fleiss == nil {
		e.Printf("%s is undefined: %s.", render.Bold("Fleiss' kappa"), r.Undefined)
		if r.Categories == 1 && r.Unit == agree.Span {
			e.Printf("%s", render.Dim("--on types and --unit token compare other things."))
		}
		return
	}
	interval := ""
	if i := r.Interval; i != nil {
		interval = fmt.Sprintf("  (95%% interval %.3f to %.3f, from %s of %s)", i.Low, i.High,
			text.Count(i.Resamples, "resample"), i.Over)
	}
	e.Printf("%s         %s%s", render.Bold("Fleiss' kappa"), render.Bold(coefficient(r.Fleiss)), interval)
	e.Printf("Krippendorff's alpha  %s", coefficient(r.Alpha))
	e.Printf("observed agreement    %s", coefficient(r.Observed))
}

func (e *env) printDisagreements(all []agree.Disagreement) {
	for _, d := range all[:e.shown(len(all))] {
		name := corpus.Name{Split: d.Split, ID: d.Document}
		e.Printf("%s %s%s%s", render.Cyan(fmt.Sprintf("%s %s:", name, d.Span)), d.Sentence.Before,
			render.Yellow("["+d.Sentence.Words+"]"), d.Sentence.After)
		for _, v := range d.Votes {
			e.Printf("  %s  %s", v.Category, render.Dim("("+strings.Join(v.Annotators, ", ")+")"))
		}
	}
	if rest := len(all) - e.shown(len(all)); rest > 0 {
		e.Printf("%s", render.Dim("and "+text.Count(rest, "more disagreement")+"; --all lists them"))
	}
	if len(all) > 0 {
		e.Printf("")
	}
}

// settleAgreement writes what the flags ask for, and prints the result.
func (e *env) settleAgreement(annotators []agree.Annotator, measured *agree.Result, keys metadata.Map) error {
	result := struct {
		*agree.Result
		Adjudicated *int            `json:"adjudicated,omitempty"`
		Conflicts   []repo.Conflict `json:"conflicts,omitzero"`
	}{Result: measured}
	if !e.cli.Bool("adjudicate") {
		annotators = nil
	}
	if len(keys)+len(annotators) > 0 {
		r, err := e.repo()
		if err != nil {
			return err
		}
		done, err := judge.RecordAgreement(e.cli.Context, r, keys, annotators)
		if err != nil {
			return err
		}
		if annotators != nil {
			result.Adjudicated, result.Conflicts = &done.Documents, done.Conflicts
		}
	}
	err := e.report(result, func() {
		e.printAgreement(measured)
		for _, f := range keys {
			e.Printf("Set %s to %s.", f.Key, metadata.Text(f.Value))
		}
		if result.Adjudicated != nil {
			e.Printf("Wrote the majority of %s into the working tree.", text.Count(*result.Adjudicated, "document"))
		}
		if len(result.Conflicts) > 0 {
			e.Printf("Left %s for `gild resolve`.", text.Count(len(result.Conflicts), "tie"))
		}
	})
	if err == nil && len(result.Conflicts) > 0 {
		return errNo
	}
	return err
}

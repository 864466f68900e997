package main

import (
	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func (e *env) printLint(output string, s *source.Source, result lintResult) error {
	withheld := output != "text" && e.withholds()
	if withheld {
		result = source.Pass(e.gate, result)
	}
	switch output {
	case "sarif":
		return e.report(result.SARIF(e.cli.App.Version, s.Base().Name+":"), nil)
	case "csv":
		documents, err := s.Corpus()
		if err != nil {
			return err
		}
		defer e.warnings.Drop(reportedAsFindings...)
		if safe := render.CountSafe(result.Findings); safe > 0 {
			e.Notef("The table leaves out %s, which `gild lint --fix` makes.", text.Count(safe, "safe repair"))
		}
		return lint.WriteTable(e.cli.Context, e.Results.Raw, documents, result.Findings, withheld)
	}
	return e.report(result, func() {
		for _, f := range result.Findings {
			e.PrintFinding(f)
		}
		e.printLintSummary(result)
	})
}

func (e *env) printLintSummary(r lintResult) {
	if len(r.Findings) > 0 {
		e.Printf("")
	}
	e.PrintSkipped(r.Skipped)
	if f := r.Style; f != nil {
		e.Printf("No style is declared. The corpus follows %s (overlapping mentions: %s; names marked in parts: %s, and whole despite a comma: %s).",
			render.Bold(string(f.Style)), text.Number(f.Overlapping), text.Number(f.Split), text.Number(f.Whole))
	}
	if len(r.Fixed) > 0 && e.cli.Args().Present() {
		e.Printf("Made %s in %s: %s.", text.Count(len(r.Fixed), "repair"), e.cli.Args().First(), render.ByRule(r.Fixed))
	} else if len(r.Fixed) > 0 {
		e.Printf("Made %s: %s. `gild diff` shows them, and `gild undo` takes them back.",
			text.Count(len(r.Fixed), "repair"), render.ByRule(r.Fixed))
	} else if e.cli.Bool("fix") {
		e.Printf("There was nothing safe to repair.")
	}
	line := text.Count(r.Errors, "error") + " and " + text.Count(r.Warnings, "warning") + " in " +
		text.Count(r.Documents, "document")
	if len(r.Findings) > 0 {
		line += ": " + render.ByRule(r.Findings)
	}
	if r.Known > 0 {
		line += "; " + text.Number(r.Known) + " more are in " + e.cli.String("since") + " too"
	}
	if r.Silenced > 0 {
		line += "; " + text.Number(r.Silenced) + " silenced"
	}
	e.Printf("%s", render.Bold(line))
	if safe := render.CountSafe(r.Findings); safe > 0 {
		e.Printf("With --fix, gild repairs %s of them.", text.Number(safe))
	}
}

package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/source"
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
		if safe := countSafe(result.Findings); safe > 0 {
			e.notef("The table leaves out %s, which `gild lint --fix` makes.", count(safe, "safe repair"))
		}
		return lint.WriteTable(e.cli.Context, e.out.raw, documents, result.Findings, withheld)
	}
	return e.report(result, func() {
		for _, f := range result.Findings {
			e.printFinding(f)
		}
		e.printLintSummary(result)
	})
}

func countSafe(findings []lint.Finding) (n int) {
	for _, f := range findings {
		if f.IsSafe() {
			n++
		}
	}
	return n
}

func (e *env) printFinding(f lint.Finding) {
	style, place := yellow, ""
	if f.Severity == lint.Error {
		style = red
	}
	if f.File != "" {
		place = bold(f.Place.String()) + ": "
	}
	e.printf("%s%s %s %s", place, style(string(f.Severity)+":"), f.Message, dim("("+f.Rule+" "+f.ID+")"))
	if f.Sentence != nil {
		e.printf("  %s %s%s%s", cyan(f.Name().String()+" "+f.Span.String()+":"), f.Sentence.Before, style("["+f.Sentence.Words+"]"), f.Sentence.After)
	} else if f.Document != "" {
		e.printf("  %s", cyan(f.Name().String()))
	}
	if f.IsSafe() {
		e.printf("  %s %s", green("fix:"), f.Fix.Description)
	} else if f.Fix != nil {
		e.printf("  %s %s", green("perhaps:"), f.Fix.Description)
	}
}

func byRule(findings []lint.Finding) string {
	counts := map[string]int{}
	for _, f := range findings {
		counts[f.Rule]++
	}
	var parts []string
	for _, rule := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, number(counts[rule])+" "+rule)
	}
	return strings.Join(parts, ", ")
}

func (e *env) printLintSummary(r lintResult) {
	if len(r.Findings) > 0 {
		e.printf("")
	}
	e.printSkipped(r.Skipped)
	if f := r.Style; f != nil {
		e.printf("No style is declared. The corpus follows %s (overlapping mentions: %s; names marked in parts: %s, and whole despite a comma: %s).",
			bold(string(f.Style)), number(f.Overlapping), number(f.Split), number(f.Whole))
	}
	if len(r.Fixed) > 0 {
		e.printf("Made %s: %s. `gild diff` shows them, and `gild undo` takes them back.", count(len(r.Fixed), "repair"), byRule(r.Fixed))
	} else if e.cli.Bool("fix") {
		e.printf("There was nothing safe to repair.")
	}
	line := count(r.Errors, "error") + " and " + count(r.Warnings, "warning") + " in " + count(r.Documents, "document")
	if len(r.Findings) > 0 {
		line += ": " + byRule(r.Findings)
	}
	if r.Known > 0 {
		line += "; " + number(r.Known) + " more are in " + e.cli.String("since") + " too"
	}
	if r.Silenced > 0 {
		line += "; " + number(r.Silenced) + " silenced"
	}
	e.printf("%s", bold(line))
	if safe := countSafe(r.Findings); safe > 0 {
		e.printf("In a working tree, `gild lint --fix` repairs %s of them.", number(safe))
	}
}

func (e *env) printSkipped(skipped []lint.Skip) {
	var reasons []string
	rules := map[string][]string{}
	for _, skip := range skipped {
		reason := skip.Reason
		if skip.Documents > 0 {
			reason = "in " + count(skip.Documents, "document") + " " + reason
		}
		if rules[reason] = append(rules[reason], skip.Rule); len(rules[reason]) == 1 {
			reasons = append(reasons, reason)
		}
	}
	for _, reason := range reasons {
		e.printf("%s", dim("Could not run "+strings.Join(rules[reason], ", ")+": "+reason+"."))
	}
}

// listRules shows the severities that the working tree sets, if there is one.
func (e *env) listRules() error {
	var opts lint.Options
	if _, outside := e.repo(); outside == nil || e.cli.NArg() > 0 {
		s, err := e.open(e.cli.Args().First())
		if err == nil {
			opts, err = lint.OptionsOf(s.Meta, s.File)
		}
		if err != nil {
			return err
		}
	}
	config, err := e.switchRules(opts.Config)
	if err != nil {
		return err
	}
	rules, rows := lint.Rules(), [][]string{{bold("group"), bold("rule"), bold("severity"), bold("finds")}}
	for i, rule := range rules {
		rules[i].Severity = config.Severity(rule)
		rows = append(rows, []string{string(rule.Group), rule.Name, string(rules[i].Severity), rule.Summary})
	}
	return e.report(map[string]any{"rules": rules}, func() { e.printTable("", rows) })
}

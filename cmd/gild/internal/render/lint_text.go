package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/text"
)

// CountSafe counts the findings that have a safe repair.
func CountSafe(findings []lint.Finding) (n int) {
	for _, f := range findings {
		if f.IsSafe() {
			n++
		}
	}
	return n
}

// PrintFinding prints a finding in its sentence, with its repair.
func (out *Printer) PrintFinding(f lint.Finding) {
	style, place := Yellow, ""
	if f.Severity == lint.Error {
		style = Red
	}
	if f.File != "" {
		place = Bold(f.Place.String()) + ": "
	}
	out.Printf("%s%s %s %s", place, style(string(f.Severity)+":"), f.Message, Dim("("+f.Rule+" "+f.ID+")"))
	if f.Sentence != nil {
		out.Printf("  %s %s%s%s", Cyan(f.Name().String()+" "+f.Span.String()+":"), f.Sentence.Before,
			style("["+f.Sentence.Words+"]"), f.Sentence.After)
	} else if f.Document != "" {
		out.Printf("  %s", Cyan(f.Name().String()))
	}
	if f.IsSafe() {
		out.Printf("  %s %s", Green("fix:"), f.Fix.Description)
	} else if f.Fix != nil {
		out.Printf("  %s %s", Green("perhaps:"), f.Fix.Description)
	}
}

// ByRule counts findings by their rule, in one line.
func ByRule(findings []lint.Finding) string {
	counts := map[string]int{}
	for _, f := range findings {
		counts[f.Rule]++
	}
	var parts []string
	for _, rule := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, text.Number(counts[rule])+" "+rule)
	}
	return strings.Join(parts, ", ")
}

// PrintSkipped says which rules could not run, and why.
func (out *Printer) PrintSkipped(skipped []lint.Skip) {
	var reasons []string
	rules := map[string][]string{}
	for _, skip := range skipped {
		reason := skip.Reason
		if skip.Documents > 0 {
			reason = "in " + text.Count(skip.Documents, "document") + " " + reason
		}
		rules[reason] = append(rules[reason], skip.Rule)
		if len(rules[reason]) == 1 {
			reasons = append(reasons, reason)
		}
	}
	for _, reason := range reasons {
		out.Printf("%s", Dim("Could not run "+strings.Join(rules[reason], ", ")+": "+reason+"."))
	}
}

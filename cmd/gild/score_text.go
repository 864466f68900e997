package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/text"
)

func headings(names ...string) []string {
	row := make([]string, len(names))
	for i, name := range names {
		row[i] = bold(name)
	}
	return row
}

// printScores prints all figures for one gold standard, and the matrix of F1 for several.
func (e *env) printScores(r *score.Report) error {
	m := r.Matrix()
	severalGolds := m.Rows[0].Gold != m.Rows[len(m.Rows)-1].Gold
	detailed := slices.ContainsFunc(r.Results, func(result score.Result) bool {
		return result.Interval != nil || result.ByType != nil || result.BySplit != nil || result.MatchTypes != nil
	})
	for start, end := 0, 0; start < len(m.Rows) && (detailed || !severalGolds); start = end {
		for end < len(m.Rows) && m.Rows[end].Gold == m.Rows[start].Gold {
			end++
		}
		if e.printGold(m.Rows[start:end]); severalGolds {
			e.printf("")
		}
	}
	if severalGolds {
		cells := m.Cells(func(s string) string { return s }, green)
		cells[0] = headings(cells[0]...)
		e.printTable("", cells)
		e.printf("Scores are micro F1.")
	}
	if note := m.ChangedNote(); note != "" {
		e.printf("%s", note)
	}
	e.printComparisons(r.Comparisons)
	for _, result := range r.Results {
		e.printMisses(result)
	}
	return nil
}

func (e *env) printGold(rows []score.Row) {
	e.printf("gold %s, fingerprint %s", bold(rows[0].Gold), rows[0].Fingerprint)
	table := [][]string{headings("measure", "system", "NIL", "tp", "fp", "fn", "precision", "recall", "F1", "macro F1")}
	figures := func(s score.Scores) []string {
		if s.Undefined {
			return []string{"0", "0", "0", "-", "-", "-"}
		}
		return []string{number(s.TP), number(s.FP), number(s.FN), s.Precision.String(), s.Recall.String(), s.F1.String()}
	}
	for _, row := range rows {
		if row.Changed {
			row.Measure += " *"
		}
		for _, r := range row.Results {
			line := slices.Concat([]string{row.Measure, r.System, score.NILWord(r.NILCounted)}, figures(r.Scores), []string{orDash(r.Macro.F1)})
			if r.Undefined {
				line = append(line, "undefined: nothing to count")
			} else if r.Interval != nil {
				line = append(line, fmt.Sprintf("F1 %s to %s (%d%%)", r.Interval.F1[0], r.Interval.F1[1], r.Interval.Level))
			}
			table = append(table, line)
			for _, split := range slices.SortedFunc(maps.Keys(r.BySplit), corpus.CompareSplits) {
				table = append(table, append([]string{"", "  split " + split, ""}, figures(r.BySplit[split])...))
			}
			for _, name := range slices.Sorted(maps.Keys(r.ByType)) {
				table = append(table, append([]string{"", "  type " + corpus.Display(name), ""}, figures(r.ByType[name])...))
			}
		}
	}
	e.printTable("", table)
	for _, row := range rows {
		for _, r := range row.Results {
			e.printMatchTypes(r)
		}
	}
}

func orDash(r score.Ratio) string {
	if !r.Defined() {
		return "-"
	}
	return r.String()
}

func (e *env) printMatchTypes(r score.Result) {
	if r.MatchTypes == nil || r.Undefined {
		return
	}
	e.printf("\nmatch types of %s", bold(r.System))
	table := [][]string{headings("match", "mentions", "share", "linking accuracy")}
	for _, t := range r.MatchTypes {
		table = append(table, []string{t.Name, number(t.Count), fmt.Sprintf("%.2f%%", 100*float64(t.Share)), orDash(t.Accuracy)})
	}
	e.printTable("  ", table)
}

func (e *env) printComparisons(comparisons []score.Comparison) {
	if len(comparisons) == 0 {
		return
	}
	e.printf("\npaired permutation test of F1, two-sided, %s", count(comparisons[0].Trials, "trial"))
	table := [][]string{headings("gold", "measure", "better", "worse", "difference", "p")}
	for _, c := range comparisons {
		table = append(table, []string{c.Gold, c.Measure, c.Better, c.Worse, c.Difference.String(), fmt.Sprintf("%.4f", float64(c.P))})
	}
	e.printTable("  ", table)
}

func (e *env) printMisses(r score.Result) {
	if len(r.Errors) > 0 {
		e.printf("\n%s of %s on %s, by %s", count(len(r.Errors), "error"), bold(r.System), r.Gold, r.Measure)
	}
	document := corpus.Name{}
	for _, m := range r.Errors {
		if name := (corpus.Name{Split: m.Split, ID: m.Document}); name != document {
			document = name
			e.printf("%s", bold(name.String()))
		}
		meaning := func(v *corpus.View) string {
			if m.Kind == "wrong_type" || len(v.Links) == 0 && !v.NIL && len(v.Types) > 0 {
				return cmp.Or(corpus.DisplayList(v.Types), "no type")
			}
			return v.Target()
		}
		shown := cmp.Or(m.Gold, m.System)
		what := meaning(shown)
		if m.Kind == "wrong_span" {
			what = "gold " + what + ", system " + spanWithWords(m.System) + " " + meaning(m.System)
		} else if m.Gold != nil && m.System != nil {
			what = "gold " + what + ", system " + meaning(m.System)
		}
		e.printf("  %s %s: %s", red(strings.ReplaceAll(m.Kind, "_", " ")), spanWithWords(shown), what)
		e.printExcerpt("    ", m.Sentence, red)
	}
}

func spanWithWords(v *corpus.View) string {
	if v.Text == "" {
		return v.String()
	}
	return fmt.Sprintf("%s %q", v.Span, v.Text)
}

func (e *env) printExcerpt(indent string, excerpt text.Excerpt, style func(string) string) {
	if excerpt.Words != "" {
		e.printf("%s%s%s%s", indent, excerpt.Before, style("["+excerpt.Words+"]"), excerpt.After)
	}
}

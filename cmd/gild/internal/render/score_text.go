package render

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

// Headings is the first row of a table.
func Headings(names ...string) []string {
	row := make([]string, len(names))
	for i, name := range names {
		row[i] = Bold(name)
	}
	return row
}

// PrintScores prints all figures for one gold standard, and the matrix of F1 for several.
func (out *Printer) PrintScores(r *score.Report) error {
	m := r.Matrix()
	severalGolds := m.Rows[0].Gold != m.Rows[len(m.Rows)-1].Gold
	detailed := slices.ContainsFunc(r.Results, func(result score.Result) bool {
		return result.Interval != nil || result.ByType != nil || result.BySplit != nil || result.MatchTypes != nil
	})
	for start, end := 0, 0; start < len(m.Rows) && (detailed || !severalGolds); start = end {
		for end < len(m.Rows) && m.Rows[end].Gold == m.Rows[start].Gold {
			end++
		}
		out.printGold(m.Rows[start:end])
		if severalGolds {
			out.Printf("")
		}
	}
	if severalGolds {
		cells := m.Cells(func(s string) string { return s }, Green)
		cells[0] = Headings(cells[0]...)
		out.PrintTable("", cells)
		out.Printf("Scores are micro F1.")
	}
	if note := m.ChangedNote(); note != "" {
		out.Printf("%s", note)
	}
	out.printComparisons(r.Comparisons)
	for _, result := range r.Results {
		out.printMisses(result)
	}
	return nil
}

func (out *Printer) printGold(rows []score.Row) {
	out.Printf("gold %s, fingerprint %s", Bold(rows[0].Gold), rows[0].Fingerprint)
	table := [][]string{Headings("measure", "system", "NIL", "tp", "fp", "fn", "precision", "recall", "F1", "macro F1")}
	figures := func(s score.Scores) []string {
		if s.Undefined {
			return []string{"0", "0", "0", "-", "-", "-"}
		}
		return []string{text.Number(s.TP), text.Number(s.FP), text.Number(s.FN), s.Precision.String(), s.Recall.String(), s.F1.String()}
	}
	for _, row := range rows {
		if row.Changed {
			row.Measure += " *"
		}
		for _, r := range row.Results {
			line := slices.Concat([]string{row.Measure, r.System, score.NILWord(r.NILCounted)}, figures(r.Scores),
				[]string{OrDash(r.Macro.F1)})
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
				table = append(table, append([]string{"", "  type " + corpus.Display(name), ""},
					figures(r.ByType[name])...))
			}
		}
	}
	out.PrintTable("", table)
	for _, row := range rows {
		for _, r := range row.Results {
			out.printMatchTypes(r)
		}
	}
}

// OrDash gives a ratio, or a dash where it is not defined.
func OrDash(r score.Ratio) string {
	if !r.Defined() {
		return "-"
	}
	return r.String()
}

func (out *Printer) printMatchTypes(r score.Result) {
	if r.MatchTypes == nil || r.Undefined {
		return
	}
	out.Printf("\nmatch types of %s", Bold(r.System))
	table := [][]string{Headings("match", "mentions", "share", "linking accuracy")}
	for _, t := range r.MatchTypes {
		table = append(table, []string{t.Name, text.Number(t.Count), fmt.Sprintf("%.2f%%", 100*float64(t.Share)),
			OrDash(t.Accuracy)})
	}
	out.PrintTable("  ", table)
}

func (out *Printer) printComparisons(comparisons []score.Comparison) {
	if len(comparisons) == 0 {
		return
	}
	out.Printf("\npaired permutation test of F1, two-sided, %s", text.Count(comparisons[0].Trials, "trial"))
	table := [][]string{Headings("gold", "measure", "better", "worse", "difference", "p")}
	for _, c := range comparisons {
		table = append(table, []string{c.Gold, c.Measure, c.Better, c.Worse, c.Difference.String(),
			fmt.Sprintf("%.4f", float64(c.P))})
	}
	out.PrintTable("  ", table)
}

func (out *Printer) printMisses(r score.Result) {
	if len(r.Errors) > 0 {
		out.Printf("\n%s of %s on %s, by %s", text.Count(len(r.Errors), "error"), Bold(r.System), r.Gold, r.Measure)
	}
	document := corpus.Name{}
	for _, m := range r.Errors {
		if name := (corpus.Name{Split: m.Split, ID: m.Document}); name != document {
			document = name
			out.Printf("%s", Bold(name.String()))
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
			what = "gold " + what + ", system " + SpanWithWords(m.System) + " " + meaning(m.System)
		} else if m.Gold != nil && m.System != nil {
			what = "gold " + what + ", system " + meaning(m.System)
		}
		out.Printf("  %s %s: %s", Red(strings.ReplaceAll(m.Kind, "_", " ")), SpanWithWords(shown), what)
		out.PrintExcerpt("    ", m.Sentence, Red)
	}
}

// SpanWithWords gives the offsets of a mention, and its words if it has them.
func SpanWithWords(v *corpus.View) string {
	if v.Text == "" {
		return v.String()
	}
	return fmt.Sprintf("%s %q", v.Span, v.Text)
}

// PrintExcerpt prints some words in their sentence.
func (out *Printer) PrintExcerpt(indent string, excerpt text.Excerpt, style func(string) string) {
	if excerpt.Words != "" {
		out.Printf("%s%s%s%s", indent, excerpt.Before, style("["+excerpt.Words+"]"), excerpt.After)
	}
}

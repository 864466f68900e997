package score

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/text"
)

// WriteJSON writes the whole report.
func WriteJSON(w io.Writer, r *Report) error {
	return text.WriteJSON(w, r)
}

// WriteCSV writes a row for each result, and one for each of its splits and types.
func WriteCSV(w io.Writer, r *Report) error {
	out := table.NewWriter(w)
	header := []string{"system", "gold", "fingerprint", "measure", "nil_counted", "split", "type", "tp", "fp", "fn",
		"precision", "recall", "f1",
		"macro_precision", "macro_recall", "macro_f1", "f1_low", "f1_high", "rank", "ranking_changed"}
	if slices.ContainsFunc(r.Results, func(result Result) bool { return result.MatchTypes != nil }) {
		header = append(append(header, boundaryNames[:]...), "exact_accuracy", "exceeding_accuracy", "partial_accuracy")
	}
	out.Row(header...)
	for _, row := range r.Matrix().Rows {
		for i, result := range row.Results {
			write := func(split, typeName string, s Scores, more ...string) {
				cells := append([]string{result.System, result.Gold, result.Fingerprint, result.Measure,
					strconv.FormatBool(result.NILCounted), split, typeName,
					strconv.Itoa(s.TP), strconv.Itoa(s.FP), strconv.Itoa(s.FN), s.Precision.Cell(), s.Recall.Cell(),
					s.F1.Cell()}, more...)
				out.Row(append(cells, make([]string, len(header)-len(cells))...)...)
			}
			write("", "", result.Scores, wholeCells(row, i)...)
			for _, split := range slices.SortedFunc(maps.Keys(result.BySplit), corpus.CompareSplits) {
				write(split, "", result.BySplit[split])
			}
			for _, name := range slices.Sorted(maps.Keys(result.ByType)) {
				write("", name, result.ByType[name])
			}
		}
	}
	return out.Flush()
}

// wholeCells returns the columns that a split or type does not have.
func wholeCells(row Row, i int) []string {
	result, interval, rank := row.Results[i], []string{"", ""}, []string{"", ""}
	if result.Interval != nil {
		interval = []string{result.Interval.F1[0].Cell(), result.Interval.F1[1].Cell()}
	}
	if row.Ranks != nil {
		rank = []string{strconv.Itoa(row.Ranks[i]), strconv.FormatBool(row.Changed)}
	}
	cells := slices.Concat([]string{result.Macro.Precision.Cell(), result.Macro.Recall.Cell(), result.Macro.F1.Cell()},
		interval, rank)
	for _, t := range result.MatchTypes {
		cells = append(cells, strconv.Itoa(t.Count))
	}
	for _, t := range result.MatchTypes[:min(len(result.MatchTypes), invalid)] {
		cells = append(cells, t.Accuracy.Cell())
	}
	return cells
}

// WriteErrorsCSV writes a row for each Miss.
func WriteErrorsCSV(w io.Writer, r *Report) error {
	out := table.NewWriter(w)
	out.Row("system", "gold", "measure", "split", "document", "kind", "gold_begin", "gold_end", "gold_text", "gold_link",
		"system_begin", "system_end", "system_text", "system_link", "sentence")
	side := func(v *corpus.View) []string {
		switch {
		case v == nil:
			return make([]string, 4)
		case v.NIL:
			return []string{strconv.Itoa(v.Begin), strconv.Itoa(v.End), v.Text, v.Target()}
		}
		return []string{strconv.Itoa(v.Begin), strconv.Itoa(v.End), v.Text, strings.Join(v.Links, " ")}
	}
	for _, result := range r.Results {
		for _, m := range result.Errors {
			out.Row(slices.Concat([]string{result.System, result.Gold, result.Measure, m.Split, m.Document, m.Kind},
				side(m.Gold), side(m.System),
				[]string{m.Sentence.Before + m.Sentence.Words + m.Sentence.After})...)
		}
	}
	return out.Flush()
}

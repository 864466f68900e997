package score

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// paperTable is a report as a paper prints it: precision, recall and F1 under each system.
type paperTable struct {
	// headings name the labels of each row.
	headings, systems []string
	rows              []paperRow
	notes             []string
}

type paperRow struct {
	labels []string
	cells  []paperCell
}

// paperCell is one system in one row.
type paperCell struct {
	figures [3]Ratio
	best    [3]bool
	// beats holds the letters of the systems whose F1 is significantly lower.
	beats    string
	interval string
}

const (
	significanceLevel = 0.05
	fingerprintDigits = 12
)

var fileEnding = regexp.MustCompile(
	`(?i)(\.(benchmark|linked_articles|jsonl?|ndjson|[tc]sv|tab|txt|ttl|nt|nif|conllu?|xml|zip|tar|gz|bz2))+$`)

// ShortName returns a file's name without its folder and endings. Lenses stay, and so does any other name.
func ShortName(name string) string {
	file, lenses, _ := strings.Cut(filepath.ToSlash(name), "+")
	if !fileEnding.MatchString(file) && !strings.HasSuffix(file, "/") {
		return name
	}
	return strings.TrimSuffix(fileEnding.ReplaceAllString(path.Base(file), "")+"+"+lenses, "+")
}

// shortNames shortens each name that stays apart from the others.
func shortNames(names []string) map[string]string {
	short := map[string]string{}
	for _, name := range names {
		short[name] = ShortName(name)
		if slices.ContainsFunc(names, func(o string) bool { return o != name && ShortName(o) == short[name] }) {
			short[name] = name
		}
	}
	return short
}

func letterOf(system int) string { return string(rune('a'+system%26)) + strings.Repeat("'", system/26) }

func (r *Report) paperTable() paperTable {
	m := r.Matrix()
	t := paperTable{headings: []string{"gold", "measure", "NIL", "part"}}
	systems := shortNames(m.Systems)
	for i, name := range m.Systems {
		t.systems = append(t.systems, systems[name])
		if len(r.Comparisons) > 0 {
			t.systems[i] += " (" + letterOf(i) + ")"
		}
	}
	var golds []string
	for _, row := range m.Rows {
		golds = append(golds, row.Gold)
	}
	names, twins := shortNames(golds), m.twins()
	var fingerprints []string
	for _, row := range m.Rows {
		note := names[row.Gold] + " " + row.Fingerprint[:min(len(row.Fingerprint), fingerprintDigits)]
		if twin := twins[row.Gold]; twin != "" {
			note = names[row.Gold] + " is the same as " + names[twin]
		} else {
			t.add(r, row, names[row.Gold])
		}
		if !slices.Contains(fingerprints, note) {
			fingerprints = append(fingerprints, note)
		}
	}
	t.notes = slices.Concat([]string{"Micro precision (P), recall (R) and F1" + t.foldLabels() + "."},
		r.methodNotes(), []string{"Fingerprints: " + strings.Join(fingerprints, "; ") + "."})
	if note := m.changedNote(func(gold string) string { return names[gold] }); note != "" {
		t.notes = append(t.notes, note)
	}
	for _, caveat := range r.Warnings {
		t.notes = append(t.notes, caveat.notes()...)
	}
	return t
}

// twins maps each gold to an earlier one with its fingerprint and its counts, if there is one.
func (m Matrix) twins() map[string]string {
	contents := map[string]string{}
	for _, row := range m.Rows {
		for _, result := range row.Results {
			contents[row.Gold] += fmt.Sprint(row.Fingerprint, result.Counts)
		}
	}
	twins, first := map[string]string{}, map[string]string{}
	for _, row := range m.Rows {
		if earlier := first[contents[row.Gold]]; earlier == "" {
			first[contents[row.Gold]] = row.Gold
		} else if earlier != row.Gold {
			twins[row.Gold] = earlier
		}
	}
	return twins
}

func (r *Report) methodNotes() []string {
	var notes []string
	if r.Layer != "" {
		notes = append(notes, "Only the "+r.Layer+" layer is scored.")
	}
	if i := slices.IndexFunc(r.Results, func(result Result) bool { return result.Interval != nil }); i >= 0 {
		interval := r.Results[i].Interval
		notes = append(notes, fmt.Sprintf("In brackets: the %d%% bootstrap interval of F1 (%d samples of documents).",
			interval.Level, interval.Trials))
	}
	if len(r.Comparisons) > 0 {
		notes = append(notes, fmt.Sprintf("Raised letters name the systems with a lower F1 at p < %g "+
			"(paired permutation test, two-sided, %d trials, not corrected).", significanceLevel, r.Comparisons[0].Trials))
	}
	return notes
}

// add appends a row of the matrix, and one for each of its splits and types.
func (t *paperTable) add(r *Report, row Row, gold string) {
	addPart := func(part string, of func(Result) Scores) []paperCell {
		cells := cellsOf(row.Results, of)
		t.rows = append(t.rows, paperRow{[]string{gold, row.Measure, NILWord(row.NILCounted), part}, cells})
		return cells
	}
	whole := addPart("all", func(result Result) Scores { return result.Scores })
	splits, types := map[string]Scores{}, map[string]Scores{}
	for i, result := range row.Results {
		maps.Copy(splits, result.BySplit)
		maps.Copy(types, result.ByType)
		if result.Interval != nil {
			whole[i].interval = fmt.Sprintf("[%s, %s]", result.Interval.F1[0], result.Interval.F1[1])
		}
		for j, other := range row.Results {
			if slices.ContainsFunc(r.Comparisons, func(c Comparison) bool {
				return c.Gold == row.Gold && c.Measure == row.Measure && c.Better == result.System &&
					c.Worse == other.System && c.P < significanceLevel
			}) {
				whole[i].beats += letterOf(j)
			}
		}
	}
	if row.Changed {
		t.rows[len(t.rows)-1].labels = append(t.rows[len(t.rows)-1].labels, "*")
	}
	for _, split := range slices.SortedFunc(maps.Keys(splits), corpus.CompareSplits) {
		addPart("split "+split, func(result Result) Scores { return result.BySplit[split].scores() })
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		addPart("type "+corpus.Display(name), func(result Result) Scores { return result.ByType[name].scores() })
	}
}

// cellsOf marks the best of each figure as it is printed, unless all are equal.
func cellsOf(results []Result, of func(Result) Scores) []paperCell {
	cells := make([]paperCell, len(results))
	var printed [3][]string
	for i, result := range results {
		s := of(result)
		cells[i].figures = [3]Ratio{s.Precision, s.Recall, s.F1}
		for j, figure := range cells[i].figures {
			printed[j] = append(printed[j], printedFigure(figure))
		}
	}
	for j, column := range printed {
		for i := range cells {
			cells[i].best[j] = column[i] == slices.Max(column) && column[i] != slices.Min(column)
		}
	}
	return cells
}

func printedFigure(r Ratio) string {
	if !r.Defined() {
		return "-"
	}
	return r.String()
}

// foldLabels takes out the labels that all rows share, and returns them in words. One column always stays.
func (t *paperTable) foldLabels() string {
	if len(t.rows) == 0 {
		return ""
	}
	var kept []int
	var said string
	for i, heading := range t.headings {
		first := t.rows[0].labels[i]
		if slices.ContainsFunc(t.rows, func(row paperRow) bool { return row.labels[i] != first }) ||
			i == 0 && len(t.rows) == 1 {
			kept = append(kept, i)
		} else if heading != "part" {
			said += ", " + heading + " " + first
		}
	}
	pick := func(labels []string) []string {
		var picked []string
		for _, i := range kept {
			picked = append(picked, labels[i])
		}
		if len(labels) > len(t.headings) && len(picked) > 0 { // the mark of a changed ranking
			picked[0] += " *"
		}
		return picked
	}
	for i := range t.rows {
		t.rows[i].labels = pick(t.rows[i].labels)
	}
	t.headings = pick(t.headings)
	return said
}

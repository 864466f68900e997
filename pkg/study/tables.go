package study

import (
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/score"
)

// Table is one of the paper's tables.
type Table struct {
	// File is its name in the study's folder.
	File, Title string
	// Rows start with the header.
	Rows [][]string
}

// Spread is the mean of a figure over the instances of a level, with its sample standard deviation.
type Spread struct {
	Mean score.Ratio `json:"mean"`
	SD   score.Ratio `json:"sd"`
}

// spreadOf leaves out what is undefined. One value has no deviation.
func spreadOf(values []score.Ratio) Spread {
	values = slices.DeleteFunc(values, func(r score.Ratio) bool { return !r.Defined() })
	var sum, squares score.Ratio
	for _, v := range values {
		sum += v
	}
	mean := sum / score.Ratio(len(values))
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	return Spread{mean, score.Ratio(math.Sqrt(float64(squares) / float64(max(len(values)-1, 0))))}
}

// Level is one system's results at one level of noise.
type Level struct {
	System string
	// Level is 0 for the original.
	Level int
	// Runs is the number of instances that gave results.
	Runs    int
	results map[string][]score.Result
}

func (l Level) spread(measure string, figure func(score.Result) score.Ratio) Spread {
	var values []score.Ratio
	for _, r := range l.results[measure] {
		values = append(values, figure(r))
	}
	return spreadOf(values)
}

// Scores returns a measure's micro precision, recall and F1. They are undefined where the gold has nothing to find.
func (l Level) Scores(measure string) (scores [3]Spread) {
	for i := range scores {
		scores[i] = l.spread(measure, func(r score.Result) score.Ratio {
			if r.TP+r.FN == 0 {
				return score.Ratio(math.NaN())
			}
			return [...]score.Ratio{r.Precision, r.Recall, r.F1}[i]
		})
	}
	return scores
}

var matchTypes = [...]string{"exact", "exceeding", "partial", "invalid", "missing"}

// Shares returns those of exact, exceeding, partial, invalid and missing matches.
func (l Level) Shares() (shares [len(matchTypes)]Spread) {
	for i := range shares {
		shares[i] = l.spread(score.MatchTypes, func(r score.Result) score.Ratio { return matchType(r, i).Share })
	}
	return shares
}

// matchType allows for a saved result that was cut by hand.
func matchType(r score.Result, i int) score.MatchType {
	if i >= len(r.MatchTypes) {
		return score.MatchType{Share: score.Ratio(math.NaN())}
	}
	return r.MatchTypes[i]
}

// Levels returns each system's levels, in rising order.
func (s *Study) Levels() [][]Level {
	var systems [][]Level
	for _, run := range s.Runs {
		for _, r := range run.Results {
			i := slices.IndexFunc(systems, func(levels []Level) bool { return levels[0].System == r.System })
			if i < 0 {
				i, systems = len(systems), append(systems, nil)
			}
			j, found := slices.BinarySearchFunc(systems[i], run.Level,
				func(l Level, level int) int { return l.Level - level })
			if !found {
				systems[i] = slices.Insert(systems[i], j,
					Level{System: r.System, Level: run.Level, results: map[string][]score.Result{}})
			}
			l := &systems[i][j]
			l.results[r.Measure] = append(l.results[r.Measure], r)
			l.Runs = len(l.results[r.Measure])
		}
	}
	return systems
}

// Tables returns the paper's Tables 3, 4 and 7 to 9. Level 0 is the original, and a column that ends in _sd is a standard deviation.
func (s *Study) Tables() []Table {
	header := func(names ...string) [][]string {
		cells := []string{"system", "level", "runs"}
		for _, name := range names {
			cells = append(cells, name, name+"_sd")
		}
		return [][]string{cells}
	}
	ner := header("strict_precision", "strict_recall", "strict_f1", "relaxed_precision", "relaxed_recall", "relaxed_f1")
	ed := header("precision", "recall", "f1")
	types := header("exact_percent", "exceeding_percent", "partial_percent", "invalid_percent", "missing_percent",
		"mentions")
	systems := s.Levels()
	for _, l := range slices.Concat(systems...) {
		start := []string{l.System, strconv.Itoa(l.Level), strconv.Itoa(l.Runs)}
		strict, relaxed, linked, shares := l.Scores(score.NERStrict), l.Scores(score.NERRelaxed),
			l.Scores(score.EDStrict), l.Shares()
		mentions := l.spread(score.MatchTypes, func(r score.Result) score.Ratio { return score.Ratio(r.TP + r.FP + r.FN) })
		ner = append(ner, slices.Concat(start, cells(1, 4, strict[:]...), cells(1, 4, relaxed[:]...)))
		ed = append(ed, slices.Concat(start, cells(1, 4, linked[:]...)))
		types = append(types, slices.Concat(start, cells(100, 2, shares[:]...), cells(1, 1, mentions)))
	}
	return []Table{
		{"table3.csv", "Table 3: linking accuracy by match type, over all runs", accuracyRows(systems)},
		{"table4.csv", "Table 4: mentions lost to merging", s.mergedRows()},
		{"table7.csv", "Table 7: mention detection (NIL mentions counted)", ner},
		{"table8.csv", "Table 8: disambiguation (NIL mentions left out)", ed},
		{"table9.csv", "Table 9: match types, as shares of the gold mentions plus the invalid ones (NIL mentions counted)", types},
	}
}

func cell(value score.Ratio, decimals int) string {
	if !value.Defined() {
		return ""
	}
	return strconv.FormatFloat(float64(value), 'f', decimals, 64)
}

func cells(scale score.Ratio, decimals int, spreads ...Spread) []string {
	var row []string
	for _, s := range spreads {
		row = append(row, cell(scale*s.Mean, decimals), cell(scale*s.SD, decimals))
	}
	return row
}

func accuracyRows(systems [][]Level) [][]string {
	rows := [][]string{{"system", "exact", "exceeding", "partial", "exact_matches", "exceeding_matches", "partial_matches"}}
	for _, levels := range systems {
		var accuracies, matches []string
		for i := range 3 {
			linked, correct := 0, 0
			for _, l := range levels {
				for _, r := range l.results[score.MatchTypes] {
					linked, correct = linked+matchType(r, i).Linked, correct+matchType(r, i).Correct
				}
			}
			accuracies, matches = append(accuracies, cell(score.Ratio(correct)/score.Ratio(linked), 4)),
				append(matches, strconv.Itoa(linked))
		}
		rows = append(rows, slices.Concat([]string{levels[0].System}, accuracies, matches))
	}
	return rows
}

func (s *Study) mergedRows() [][]string {
	var levels []int
	shares, seen := map[int][]score.Ratio{}, map[string]bool{}
	for _, run := range s.Runs {
		if run.Level > 0 && !seen[run.Variant] {
			seen[run.Variant], shares[run.Level], levels = true, append(shares[run.Level], run.Merged),
				append(levels, run.Level)
		}
	}
	slices.Sort(levels)
	rows := [][]string{{"level", "instances", "merged_percent", "merged_percent_sd"}}
	for _, level := range slices.Compact(levels) {
		rows = append(rows, append([]string{strconv.Itoa(level), strconv.Itoa(len(shares[level]))},
			cells(100, 2, spreadOf(shares[level]))...))
	}
	return rows
}

// ResultsFile is the name of a Study's JSON in its folder.
const ResultsFile = "study.json"

func (s *Study) save(dir string) error {
	for _, t := range s.Tables() {
		err := archive.WriteFile(filepath.Join(dir, t.File), func(w io.Writer) error {
			out := table.NewWriter(w)
			for _, row := range t.Rows {
				out.Row(row...)
			}
			return out.Flush()
		})
		if err != nil {
			return err
		}
	}
	for _, f := range s.Figures() {
		err := archive.WriteFile(filepath.Join(dir, f.File), func(w io.Writer) error {
			_, err := io.WriteString(w, f.SVG)
			return err
		})
		if err != nil {
			return err
		}
	}
	return writeJSON(filepath.Join(dir, ResultsFile), s)
}

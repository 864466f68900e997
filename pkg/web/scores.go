package web

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
)

// heatMap is a report's matrix as the page shows it.
type heatMap struct {
	Systems     []string
	Columns     int
	Rows        []heatRow
	Scale       []heatCell
	Note        string
	Results     []score.Result
	Comparisons []score.Comparison
	// Errors is set in a single file, and lists them below the matrix.
	Errors []errorList
}

type heatRow struct {
	score.Row
	// GoldLink is set in the first row of a gold standard.
	GoldLink link
	Cells    []heatCell
}

type heatCell struct {
	Class, Text, Href string
	Rank              int
	Best              bool
	Interval          *score.Interval
}

// heatSteps is the number of colours. They span the scores that occur, which mostly lie close together.
const heatSteps = 7

// heatMapOf lays a report out. errorsHref leads to the errors of the result with a number, and goldHref to a gold standard.
func heatMapOf(report *score.Report, errorsHref func(int) string, goldHref func(score.Result) string) heatMap {
	matrix := report.Matrix()
	m := heatMap{Systems: matrix.Systems, Columns: 1 + len(matrix.Systems), Note: matrix.ChangedNote(),
		Results: report.Results, Comparisons: report.Comparisons}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, result := range report.Results {
		if result.F1.Defined() {
			lowest, highest = min(lowest, float64(result.F1)), max(highest, float64(result.F1))
		}
	}
	for step := 0; step < heatSteps && lowest < highest; step++ {
		m.Scale = append(m.Scale, heatCell{Class: "heat" + strconv.Itoa(step),
			Text: fmt.Sprintf("%.2f", lowest+(highest-lowest)*float64(step)/(heatSteps-1))})
	}
	number := 0
	for i, row := range matrix.Rows {
		m.Rows = append(m.Rows, heatRow{Row: row})
		if i == 0 || row.Gold != matrix.Rows[i-1].Gold {
			m.Rows[i].GoldLink = link{Text: row.Gold, Href: goldHref(row.Results[0])}
		}
		for column, result := range row.Results {
			cell := heatCell{Text: result.F1.String(), Best: row.Best(column), Interval: result.Interval}
			number++
			if len(result.Errors) > 0 {
				cell.Href = errorsHref(number)
			}
			if result.F1.Defined() && lowest < highest {
				cell.Class = fmt.Sprintf("heat%.0f", (float64(result.F1)-lowest)/(highest-lowest)*(heatSteps-1))
			}
			if row.Ranks != nil && result.F1.Defined() {
				cell.Rank = row.Ranks[column]
			}
			m.Rows[i].Cells = append(m.Rows[i].Cells, cell)
		}
	}
	return m
}

func (q *request) scoresPage() (*page, error) {
	if q.Scores == nil {
		return nil, problem.New("%w: no scores were given", errNoPage).
			Hint("start with --scores FILE, a result of `gild score --json`")
	}
	return &page{Template: "scores", Title: "Scores", Data: heatMapOf(q.Scores,
		func(number int) string { return q.href(route{view: errorsView, item: strconv.Itoa(number)}) },
		func(result score.Result) string {
			if q.isVersion(result) {
				return q.href(versionRoute(result.Gold))
			}
			return ""
		})}, nil
}

// isVersion reports whether a result's gold standard is the version of that name here, or one of its splits.
func (q *request) isVersion(result score.Result) bool {
	v, err := q.open(result.Gold)
	if err != nil { // it was a file
		return false
	}
	same, _ := remembered(q.browser, "gold "+v.key+" "+result.Fingerprint, func() (bool, error) {
		summary, err := v.source.Summary(q.ctx)
		same := summary.Fingerprint == result.Fingerprint
		for _, split := range summary.Splits {
			same = same || split.Fingerprint == result.Fingerprint
		}
		return same, err
	})
	return same
}

// errorList is some of a result's errors.
type errorList struct {
	score.Result
	Number  int
	Filters []filter
	Rows    []errorRow
	Pager   pager
}

type errorRow struct {
	Badge        badge
	Where        link
	Sentence     *excerpt
	Gold, System *mention
}

func missBadge(kind string) badge {
	return badge{diff.Kind(kind), cmp.Or(map[string]string{"missed": "−", "spurious": "+"}[kind], "×"),
		strings.ReplaceAll(kind, "_", " ")}
}

func errorRowOf(miss score.Miss, noText bool) errorRow {
	row := errorRow{Badge: missBadge(miss.Kind),
		Where: link{Text: corpus.Name{Split: miss.Split, ID: miss.Document}.String()}}
	if miss.Gold != nil {
		row.Gold = mentionOf(*miss.Gold, noText)
	}
	if miss.System != nil {
		row.System = mentionOf(*miss.System, noText)
	}
	if !noText && miss.Sentence.Words != "" {
		row.Sentence = &excerpt{Excerpt: miss.Sentence,
			Class: map[bool]string{true: "gone", false: "changed"}[miss.Gold == nil || miss.System == nil]}
	}
	return row
}

func (q *request) errorsPage() (*page, error) {
	number, _ := strconv.Atoi(q.at.item) // 0 is no result's number
	if q.Scores == nil || number < 1 || number > len(q.Scores.Results) {
		return nil, errNoPage
	}
	list := errorList{Result: q.Scores.Results[number-1], Number: number}
	filterBy := func(b badge) filter {
		return filter{badge: b, Href: q.href(route{view: errorsView, item: q.at.item, part: string(b.Kind)}),
			Current: q.at.part == string(b.Kind)}
	}
	list.Filters = []filter{filterBy(badge{Text: "all"})}
	var kept []score.Miss
	for _, miss := range list.Errors {
		i := slices.IndexFunc(list.Filters, func(f filter) bool { return string(f.Kind) == miss.Kind })
		if i < 0 {
			i, list.Filters = len(list.Filters), append(list.Filters, filterBy(missBadge(miss.Kind)))
		}
		list.Filters[i].Count++
		if q.at.part == "" || q.at.part == miss.Kind {
			kept = append(kept, miss)
		}
	}
	list.Filters[0].Count = len(list.Errors)
	misses, pager, err := paged(q, kept, perPage)
	linked := q.isVersion(list.Result)
	var gold *version
	if linked && err == nil {
		gold, err = q.open(list.Gold)
	}
	for _, miss := range misses {
		row, name := errorRowOf(miss, q.NoText), corpus.Name{Split: miss.Split, ID: miss.Document}
		if at := cmp.Or(miss.Gold, miss.System); gold != nil && at != nil && gold.entry(name) != nil {
			row.Where.Href = q.mentionHref(gold.name, name, at.Span)
		}
		list.Rows = append(list.Rows, row)
	}
	list.Pager = pager
	return &page{Template: "errors", Title: "Errors of " + list.System, Data: list}, err
}

// WriteScores writes a report as one HTML file that loads nothing: the matrix, and the errors that the report lists.
func WriteScores(w io.Writer, report *score.Report, opts Options) error {
	m := heatMapOf(report, func(number int) string {
		return "#errors-" + strconv.Itoa(number)
	}, func(score.Result) string { return "" })
	for i, result := range report.Results {
		list := errorList{Result: result, Number: i + 1}
		for _, miss := range result.Errors {
			list.Rows = append(list.Rows, errorRowOf(miss, opts.NoText))
		}
		if len(list.Rows) > 0 {
			m.Errors = append(m.Errors, list)
		}
	}
	return (&page{Template: "scores", Title: "Scores", Data: m, TextLeftOut: opts.NoText}).writeAlone(w)
}

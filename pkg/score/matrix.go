package score

import (
	"slices"
	"strconv"
)

// Matrix is a report's F1 scores, with a column for each system.
type Matrix struct {
	Systems []string
	Rows    []Row
}

// Row is all systems on one gold standard, by one measure.
type Row struct {
	Gold, Fingerprint, Measure string
	NILCounted                 bool
	// Results and Ranks are in the order of the systems. Ranks is nil for one system.
	Results []Result
	Ranks   []int
	// Changed is that of the row's Ranking.
	Changed bool
}

// Best reports whether a row's i-th system leads, and not all do.
func (r Row) Best(i int) bool {
	return r.Ranks != nil && r.Ranks[i] == 1 && slices.Max(r.Ranks) > 1
}

// Matrix lays the results out by gold and measure.
func (r *Report) Matrix() Matrix {
	var m Matrix
	for _, result := range r.Results {
		if !slices.Contains(m.Systems, result.System) {
			m.Systems = append(m.Systems, result.System)
		}
	}
	for results := range slices.Chunk(r.Results, max(len(m.Systems), 1)) {
		first := results[0]
		row := Row{Gold: first.Gold, Fingerprint: first.Fingerprint, Measure: first.Measure,
			NILCounted: first.NILCounted, Results: results}
		if n := len(m.Rows); n < len(r.Rankings) {
			ranking := r.Rankings[n]
			row.Changed, row.Ranks = ranking.Changed, make([]int, len(results))
			for i, result := range results {
				if place := slices.Index(ranking.Systems, result.System); place >= 0 && place < len(ranking.Ranks) {
					row.Ranks[i] = ranking.Ranks[place]
				}
			}
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

// ChangedNote says what the mark on a row whose ranking has changed means. It is "" if none has.
func (m Matrix) ChangedNote() string { return m.changedNote(func(gold string) string { return gold }) }

func (m Matrix) changedNote(name func(gold string) string) string {
	first := slices.IndexFunc(m.Rows, func(r Row) bool { return r.Ranks != nil && slices.Max(r.Ranks) > 1 })
	if first < 0 || !slices.ContainsFunc(m.Rows, func(r Row) bool { return r.Changed }) {
		return ""
	}
	return "* The ranking differs from that on " + name(m.Rows[first].Gold) + ", " + m.Rows[first].Measure + "."
}

// Cells returns the matrix with a header. Each text goes through plain, and each best score through best.
func (m Matrix) Cells(plain, best func(string) string) [][]string {
	cells := [][]string{{"gold", "fingerprint", "measure", "NIL"}}
	for _, name := range m.Systems {
		cells[0] = append(cells[0], plain(name))
	}
	if len(m.Systems) > 1 {
		cells[0] = append(cells[0], "ranks")
	}
	for _, row := range m.Rows {
		line := []string{plain(row.Gold), plain(row.Fingerprint[:min(len(row.Fingerprint), fingerprintDigits)]),
			plain(row.Measure), NILWord(row.NILCounted)}
		for i, result := range row.Results {
			line = append(line, result.F1.String())
			if row.Best(i) {
				line[len(line)-1] = best(result.F1.String())
			}
		}
		ranks := ""
		for _, place := range row.Ranks {
			ranks += " " + strconv.Itoa(place)
		}
		if row.Changed {
			ranks += " *"
		}
		if ranks != "" {
			line = append(line, ranks[1:])
		}
		cells = append(cells, line)
	}
	return cells
}

// NILWord says in a table whether NIL mentions counted.
func NILWord(counted bool) string {
	if counted {
		return "counted"
	}
	return "left out"
}

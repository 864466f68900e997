package edit

import (
	"encoding/json"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Verdict is a row of a review's sheet that was accepted or rejected.
type Verdict struct {
	Place    problem.Place
	Item     string
	Document corpus.Name
	// Steps is empty for a conflict of a merge.
	Steps  []Step
	Accept bool
	Why    string
}

// answerOf reads the accept cell. In a table without that column, every row is accepted.
func answerOf(r table.Row) (accepted, decided bool, err error) {
	if !r.Has("accept") {
		return true, true, nil
	}
	switch strings.ToLower(strings.TrimRight(r.Get("accept"), ".!")) {
	case "yes", "y", "accept", "accepted", "a", "true", "1", "ok", "✓", "✔":
		return true, true, nil
	case "no", "n", "reject", "rejected", "r", "false", "0", "✗", "✘":
		return false, true, nil
	case "", "?", "skip":
		return false, false, nil
	}
	return false, false, problem.At(r.Place, "the accept cell is %q, and not yes, no or empty", r.Get("accept"))
}

// take adds a row to the fixes or the verdicts, unless it is a note or was not accepted.
func (f *Fixes) take(r table.Row) error {
	if r.Has("steps") && (!r.Has("accept") || !r.Has("item")) {
		return problem.At(r.Header.Place, "this sheet of `gild review` has lost its column id or accept?").
			Hint("put the column back, under that name")
	}
	row := &fix{place: r.Place}
	accepted, decided, err := answerOf(r)
	switch {
	case err != nil:
		row.err = err
	case !decided:
		return nil
	case r.Has("steps"):
		row.err = f.takeVerdict(r, accepted)
		if row.err == nil {
			return nil
		}
	case !accepted:
		return nil
	default:
		row.err = row.read(r)
	}
	if row.action != actionNote {
		f.rows.add(r, row)
	}
	return nil
}

func (f *Fixes) takeVerdict(r table.Row, accepted bool) error {
	v := Verdict{Place: r.Place, Item: r.Get("item"), Accept: accepted, Why: r.Get("why")}
	var cell StepsCell
	if err := json.Unmarshal([]byte(r.Get("steps")), &cell); err != nil || cell.Item != v.Item {
		return problem.At(r.Place, "the steps are not those of item %q", v.Item).
			Hint("sort whole rows, and leave the columns id and steps as they are")
	}
	v.Document, v.Steps = corpus.Name{Split: cell.Split, ID: cell.Document}, cell.Steps
	f.Verdicts = append(f.Verdicts, v)
	return nil
}

// StepsCell is the JSON in a sheet's column steps. It repeats the item and the document, since a
// spreadsheet may turn an id into a number or a date, or sort only some of the columns.
type StepsCell struct {
	Item     string `json:"item"`
	Split    string `json:"split"`
	Document string `json:"document"`
	Steps    []Step `json:"steps"`
}

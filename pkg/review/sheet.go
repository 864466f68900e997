package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format/table"
)

// WriteSheet writes one row for each item, as a workbook or as CSV, for edit.ReadFixes to take back.
func WriteSheet(w io.Writer, items []Item, workbook bool) error {
	headings := []table.Heading{
		{Name: "id", Width: 16}, {Name: "accept?", Width: 10, Choices: []string{"yes", "no"}}, {Name: "why", Width: 16},
		{Name: "text", Width: 20}, {Name: "proposal", Width: 36}, {Name: "context", Width: 64}, {Name: "reason", Width: 40},
		{Name: "score", Width: 8}, {Name: "split", Width: 8}, {Name: "doc", Width: 12}, {Name: "start", Width: 7},
		{Name: "end", Width: 7}, {Name: "steps", Width: 12},
	}
	var rows [][]any
	for _, i := range items {
		steps, err := json.Marshal(edit.StepsCell{Item: i.ID, Split: i.Split, Document: i.Document, Steps: i.Proposal.Steps})
		if err != nil {
			return err
		}
		context := ""
		if i.Sentence.Words != "" {
			context = i.Sentence.Before + "[" + i.Sentence.Words + "]" + i.Sentence.After
		}
		rows = append(rows, []any{i.ID, nil, nil, i.Text, i.Proposal.Description, context, i.Reason, i.Score, i.Split,
			i.Document, i.Begin, i.End, string(steps)})
	}
	if workbook {
		return table.WriteWorkbook(w, headings, rows)
	}
	out, cells := table.NewWriter(w), make([]string, len(headings))
	for i, h := range headings {
		cells[i] = h.Name
	}
	out.Row(cells...)
	for _, row := range rows {
		for i, cell := range row {
			cells[i] = fmt.Sprint(cmp.Or(cell, any("")))
		}
		out.Row(cells...)
	}
	return out.Flush()
}

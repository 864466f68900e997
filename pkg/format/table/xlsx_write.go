package table

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"
)

// Heading is a column of a workbook that is written.
type Heading struct {
	Name string
	// Width counts characters.
	Width float64
	// Choices, if there are any, are offered in each cell.
	Choices []string
}

// WriteWorkbook writes one sheet with a fixed header that sorts and filters. A string is never a formula.
func WriteWorkbook(w io.Writer, headings []Heading, rows [][]any) error {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	wrapped, err := book.NewStyle(&excelize.Style{Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}})
	failures, column := []error{err}, ""
	var header []any
	for i, h := range headings {
		column, err = excelize.ColumnNumberToName(i + 1)
		header = append(header, h.Name)
		failures = append(failures, err, book.SetColWidth(sheet, column, column, h.Width))
		if i < len(headings)-1 { // the last column can run on to the right
			failures = append(failures, book.SetColStyle(sheet, column, wrapped))
		}
		if len(h.Choices) > 0 {
			list := excelize.NewDataValidation(true)
			list.Sqref = fmt.Sprintf("%s2:%[1]s%d", column, len(rows)+2)
			failures = append(failures, list.SetDropList(h.Choices), book.AddDataValidation(sheet, list))
		}
	}
	for i, row := range slices.Concat([][]any{header}, rows) {
		failures = append(failures, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
	return errors.Join(errors.Join(failures...),
		book.SetPanes(sheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		book.AutoFilter(sheet, fmt.Sprint("A1:", column, len(rows)+1), nil), book.Write(w), book.Close())
}

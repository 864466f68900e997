package table

import (
	"bytes"
	"errors"
	"slices"

	"github.com/xuri/excelize/v2"
)

const (
	// maxWorkbook is the size in bytes of the largest workbook, unpacked.
	maxWorkbook = 256 << 20
	// maxColumns is how many columns of a sheet are read.
	maxColumns = 256
)

// sheetsOf reads the visible sheets of a workbook. A formula gives the value that was saved with it.
func sheetsOf(data []byte) (sheets [][]record, err error) {
	limits := excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook}
	book, err := excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible { // the name is the workbook's own
			continue
		}
		records, err := recordsOf(book, name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, records)
	}
	if len(sheets) == 0 {
		return nil, errors.New("it has no sheet")
	}
	return sheets, nil
}

func recordsOf(book *excelize.File, sheet string) ([]record, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	var records []record
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		cells = tidy(slices.Clone(cells[:min(len(cells), maxColumns)]))
		if len(cells) > 0 {
			records = append(records, record{line: line, cells: cells})
		}
	}
	return records, errors.Join(rows.Error(), rows.Close())
}

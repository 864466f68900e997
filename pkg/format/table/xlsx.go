package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxPart is the size in bytes of the largest unpacked part of a workbook.
	maxPart = 256 << 20
	// maxColumns is how many columns of a sheet are read.
	maxColumns = 256
)

// richText is a string of a workbook, whole or in runs of one font.
type richText struct {
	Whole string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

// String undoes the _x000D_ by which a workbook writes what XML cannot hold.
func (t richText) String() string {
	var b strings.Builder
	for rest := t.Whole + strings.Join(t.Runs, ""); ; {
		before, after, found := strings.Cut(rest, "_x")
		if b.WriteString(before); !found {
			return b.String()
		}
		code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16)
		if rest = after; err == nil && len(after) > 4 && after[4] == '_' {
			b.WriteRune(rune(code))
			rest = after[5:]
		} else {
			b.WriteString("_x")
		}
	}
}

type worksheet struct {
	Rows []struct {
		Number int `xml:"r,attr"`
		Cells  []struct {
			Name   string   `xml:"r,attr"`
			Type   string   `xml:"t,attr"`
			Value  string   `xml:"v"`
			Inline richText `xml:"is"`
		} `xml:"c"`
	} `xml:"sheetData>row"`
}

// sheetsOf reads the visible sheets of a workbook. A formula gives the value that was saved with it.
func sheetsOf(data []byte) ([]grid, error) {
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var workbook struct {
		Sheets []struct {
			ID    string `xml:"id,attr"`
			State string `xml:"state,attr"`
		} `xml:"sheets>sheet"`
	}
	var relations struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	var shared struct {
		Strings []richText `xml:"si"`
	}
	if err := readPart(files, "xl/sharedStrings.xml", &shared); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := readPart(files, "xl/workbook.xml", &workbook); err != nil {
		return nil, err
	}
	if err := readPart(files, "xl/_rels/workbook.xml.rels", &relations); err != nil {
		return nil, err
	}
	parts := map[string]string{}
	for _, r := range relations.List {
		if parts[r.ID] = path.Join("xl", r.Target); strings.HasPrefix(r.Target, "/") {
			parts[r.ID] = r.Target[1:]
		}
	}
	var grids []grid
	for _, s := range workbook.Sheets {
		part, ok := parts[s.ID]
		if delete(parts, s.ID); !ok || s.State != "" && s.State != "visible" {
			continue
		}
		var sheet worksheet
		if err := readPart(files, part, &sheet); err != nil {
			return nil, err
		}
		grids = append(grids, slices.Values(sheet.records(shared.Strings)))
	}
	if len(grids) == 0 {
		return nil, errors.New("it has no sheet")
	}
	return grids, nil
}

func readPart(files *zip.Reader, name string, into any) error {
	f, err := files.Open(name)
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: f, N: maxPart}
	if err = xml.NewDecoder(limited).Decode(into); err != nil && limited.N == 0 {
		err = fmt.Errorf("%s is larger than %d MiB", name, maxPart>>20)
	}
	return errors.Join(err, f.Close())
}

func (w worksheet) records(shared []richText) []record {
	var records []record
	line := 0
	for _, row := range w.Rows {
		line = max(line+1, row.Number)
		var cells []string
		for _, c := range row.Cells {
			value := c.Value
			if i, err := strconv.Atoi(value); c.Type == "s" && err == nil && i >= 0 && i < len(shared) {
				value = shared[i].String()
			} else if c.Type == "inlineStr" {
				value = c.Inline.String()
			} else if n, err := strconv.ParseFloat(value, 64); err == nil && (c.Type == "" || c.Type == "n") {
				value = strconv.FormatFloat(n, 'f', -1, 64)
			}
			if column := max(columnOf(c.Name), len(cells)); column < maxColumns {
				cells = append(append(cells, make([]string, column-len(cells))...), value)
			}
		}
		if cells = tidy(cells); len(cells) > 0 {
			records = append(records, record{line: line, cells: cells})
		}
	}
	return records
}

// columnOf gives 0 for "A7" and 27 for "AB7".
func columnOf(name string) int {
	column := 0
	for i := 0; i < min(len(name), 4) && 'A' <= name[i] && name[i] <= 'Z'; i++ {
		column = column*26 + int(name[i]-'A') + 1
	}
	return column - 1
}

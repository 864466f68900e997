package kb

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/text"
)

// columns says where a table has what; -1 is a column that it lacks.
type columns struct {
	from, relation, to, words, class, name int
	// implied is the relation of a row that names none.
	implied Relation
	// width is the number of columns, and headed is set if they have headings.
	width  int
	headed bool
}

func heading(cell string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(text.Fold(strings.TrimLeft(cell, "# ")))
}

func columnOf(cells []string, names ...string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return slices.Contains(names, heading(cell)) })
}

// headings reads a line as the head of a table, if its columns have names that gild knows.
func headings(cells []string) (columns, bool) {
	c := columns{
		from:     columnOf(cells, "from", "old", "source", "subject", "whole"),
		to:       columnOf(cells, "to", "new", "target", "object", "part"),
		relation: columnOf(cells, "relation", "predicate"), words: columnOf(cells, "words"),
		class: columnOf(cells, "type"), name: columnOf(cells, "name"),
		width: len(cells), headed: true,
	}
	if c.to >= 0 && heading(cells[c.to]) == "part" {
		c.implied = Part
	}
	return c, c.from >= 0 && c.to >= 0
}

// chosen finds the columns that the user named.
func chosen(names, cells []string) (columns, bool) {
	c := columns{relation: -1, words: -1, class: -1, name: -1, width: len(cells)}
	for i, column := range []*int{&c.from, &c.to} {
		*column = columnOf(cells, heading(names[i]))
		if *column >= 0 {
			c.headed = true
		} else if n, err := strconv.Atoi(names[i]); err == nil && 1 <= n && n <= len(cells) {
			*column = n - 1
		} else {
			return c, false
		}
	}
	return c, true
}

// maxPreamble is the most lines that may stand above a table's headings, comments aside.
const maxPreamble = 20

// tableSyntax reads SSSOM, a table with known headings, or one of two columns.
func tableSyntax(f *File, r *bufio.Reader, use func(Row) error) error {
	reader := newCellReader(f, r)
	var comments, wide []string
	for above := 0; above < maxPreamble; {
		line, cells, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if columnOf(cells, "predicate_id") >= 0 && columnOf(cells, "object_id") >= 0 {
			return readSSSOM(reader, comments, cells, use)
		}
		c, known := headings(cells)
		if len(f.Columns) == 2 {
			c, known = chosen(f.Columns, cells)
		}
		comment := strings.HasPrefix(line, "#")
		if filled := len(slices.DeleteFunc(slices.Clone(cells), func(s string) bool { return s == "" })); !known &&
			f.Columns == nil && wide == nil &&
			(len(cells) == 2 || filled == 2 && cells[0] != "" && cells[1] != "") {
			c, known = columns{to: 1, relation: -1, words: -1, class: -1, name: -1, width: 2}, true
		} else if filled > 1 && wide == nil && !known && (!comment || reader.Separator.Mark == "\t") {
			wide = cells
		}
		switch {
		case known && c.headed:
			return c.readRows(reader, nil, use)
		case known && !comment:
			return c.readRows(reader, cells, use)
		case comment:
			comments = append(comments, line[1:])
		default:
			above++
		}
	}
	if wide == nil {
		return nil
	}
	reader.Line = 0
	return reader.refuse("it is not clear which two columns to map: it has %s", strings.Join(wide, ", ")).
		Hint("name them by heading or number, as in --columns 1,%d, or head them `from` and `to`", len(wide))
}

func (c columns) readRows(reader *cellReader, cells []string, use func(Row) error) error {
	for line := ""; ; {
		if cells != nil && !strings.HasPrefix(line, "#") {
			row, err := c.row(reader, cells)
			if err == nil {
				err = use(row)
			}
			if err != nil {
				return err
			}
		}
		var err error
		if line, cells, err = reader.next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (c columns) row(reader *cellReader, cells []string) (Row, error) {
	switch {
	case len(cells) > c.width && strings.Join(cells[c.width:], "") != "":
		return Row{}, reader.refuse("the row has %d cells, and the table %d columns", len(cells), c.width).
			Hint("put quotes around a cell that holds a %q", reader.Separator.Mark)
	case delimited.At(cells, c.from) == "":
		return Row{}, reader.refuse("the row has no entity in column %d", c.from+1).
			Hint("fill it in, or name the columns with --columns")
	case len(cells) <= c.to && (c.relation < 0 || len(cells) <= c.relation):
		return Row{}, reader.refuse("the row lacks one of its two entities").
			Hint("write NIL as the second, if the entity is gone")
	}
	row := pair(cells[c.from], delimited.At(cells, c.to))
	row.Words, row.Type, row.Name = delimited.At(cells, c.words), cell(delimited.At(cells, c.class)),
		delimited.At(cells, c.name)
	if row.From == "NIL" && row.Words != "" {
		row.From, row.Words = NILCalled(row.Words), ""
	}
	stated, ok := parseRelation(delimited.At(cells, c.relation))
	if stated == paired {
		stated = c.implied
	}
	switch {
	case !ok:
		return Row{}, reader.refuse("%q is no relation", cells[c.relation]).
			Hint("use same, redirect, new, deleted, finer, coarser, part, disambiguation or unlisted")
	case !stated.hasTarget():
		row.Relation, row.To = stated, ""
	case stated == Part || stated == Finer: // a part may be NIL
		row.Relation, row.To = stated, cell(delimited.At(cells, c.to))
		if row.To == "" {
			return Row{}, reader.refuse("the row names no part").Hint("give the part's entity, or NIL, or delete the row")
		}
	case row.Relation != Deleted:
		row.Relation = stated
	}
	return row, nil
}

func parseRelation(typed string) (Relation, bool) {
	switch r := Relation(text.Fold(typed)); r {
	case paired, Same, Redirect, Deleted, Finer, Coarser, Part, Disambiguation, Unlisted:
		return r, true
	case "new", "renamed":
		return Redirect, true
	}
	return relationOf(cell(typed))
}

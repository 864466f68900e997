package conll

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

// This file reads and writes the columns that have a role. An annotation's note has a cell for each column of its
// file, with the value that it has there. A mention of a further level has only that level's letter, in its column.

func isTagRole(role byte) bool {
	return role == level || role == linkTag || role == idTag || role == typeTag
}

// take moves what the columns with a role say out of the rows, and into marks.
func (x dialect) take(sheet tokens.Sheet, rows [][]string, runs []tokens.Run, c lines.Chunk) ([]lines.Mark, error) {
	var marks []lines.Mark
	for _, run := range runs {
		m, values := sheet.Mark(run), make([]string, len(x.roles))
		for column := range values {
			if role := x.role(column); role != noRole && role != level {
				values[column] = x.takeValue(column, sheet, rows, run, c)
			}
		}
		if x.link() == x.tag {
			m.Classes = nil
		}
		m.Refs = lines.LinkList(delimited.At(values, x.link()))
		m.SetNote(note, strings.TrimRight(strings.Join(values, "\t"), "\t"))
		marks = append(marks, m)
	}
	for i := 0; i < len(rows) && x.link() >= 0 && x.link() != x.tag; i++ {
		if cell := delimited.At(rows[i], x.link()); !isEmpty(cell) && cell != x.blank {
			c.Warnings.Add("link outside a mention", c.Place(sheet.Rows[i].Line), "%q is only kept", cell)
		}
	}
	for column := range len(x.roles) {
		if x.role(column) != level {
			continue
		}
		tags := make([]tokens.Tag, len(rows))
		for i, cells := range rows {
			cell, ok := delimited.At(cells, column), false
			if tags[i], ok = tokens.ParseTag(cell); !ok && !isEmpty(cell) {
				return nil, problem.At(c.Place(sheet.Rows[i].Line), "%q in column %d is not a tag", cell, column+1).
					Hint("a tag is O, or a prefix and a type as in B-PER; --columns names the columns that hold tags")
			}
			if ok {
				cells[column] = "O"
			}
		}
		for _, run := range sheet.Runs(tags, x.scheme, c) {
			m := sheet.Mark(run)
			m.SetNote(note, strings.Repeat("\t", column)+string(level))
			marks = append(marks, m)
		}
	}
	return marks, nil
}

func (x dialect) takeValue(column int, sheet tokens.Sheet, rows [][]string, run tokens.Run, c lines.Chunk) string {
	first, blank := "", x.blank
	if isTagRole(x.role(column)) {
		blank = "O"
	}
	for i := run.First; i <= run.Last; i++ {
		value := x.valueOf(column, rows[i])
		if saysNothing(value, blank) {
			continue
		}
		first, rows[i][column] = cmp.Or(first, value), blank
		if value != first && column == x.link() {
			c.Warnings.Add("two links in one mention", c.Place(sheet.Rows[i].Line), "%s is read, and not %s", first,
				value)
		}
	}
	return first
}

// modelLink returns a link as a document's file spelt it, or "" if it has none.
func (s shape) modelLink(d *corpus.Document) string {
	if s.link() < 0 {
		return ""
	}
	for _, a := range d.Anchored() {
		if cell := delimited.At(strings.Split(a.Note(note), "\t"), s.link()); cell != "" && !isNIL(cell) {
			return cell
		}
	}
	return ""
}

// linkIn returns the link in a token's cells, or "" if it has none or a NIL.
func (s shape) linkIn(cells []string) string {
	cell := s.valueOf(s.link(), cells)
	if isEmpty(cell) || cell == s.blank || isNIL(cell) {
		return ""
	}
	return cell
}

// valueOf returns a cell, without its prefix if its column has tags.
func (s shape) valueOf(column int, cells []string) string {
	cell := delimited.At(cells, column)
	if tag, ok := tokens.ParseTag(cell); ok && isTagRole(s.role(column)) {
		return tag.Type
	}
	return cell
}

// valuesOf returns an annotation's cells as they are now. What said more about its link goes when that changes.
func (s shape) valuesOf(item lines.Item, model string) []string {
	values := make([]string, len(s.roles))
	copy(values, strings.Split(item.Annotation.Note(note), "\t"))
	link := s.link()
	if link < 0 || lines.SameSet(lines.LinkList(values[link]), item.Refs) {
		return values
	}
	for column := range values {
		if isIDRole(s.role(column)) {
			values[column] = ""
		}
	}
	values[link] = lines.LinkListCell(item.Refs, model)
	return values
}

// levelOf returns the column that an annotation's tags were read from.
func (s shape) levelOf(a corpus.Annotation) int {
	stored := a.Note(note)
	if column := len(stored) - 1; s.role(column) == level && strings.TrimLeft(stored, "\t") == string(level) {
		return column
	}
	return s.tag
}

// place gives each range a column of tags: its own, or the first that has room.
func (s shape) place(ranges []tokens.Range, losses lines.Losses) map[int][]tokens.Range {
	columns := []int{s.tag}
	for column := range len(s.roles) {
		if s.role(column) == level {
			columns = append(columns, column)
		}
	}
	placed := map[int][]tokens.Range{}
	for _, r := range ranges {
		choices := append([]int{s.levelOf(r.Annotation)}, columns...)
		i := slices.IndexFunc(choices, func(column int) bool {
			return len(placed[column]) == 0 || placed[column][len(placed[column])-1].Last < r.First
		})
		if i < 0 {
			losses.Overlap(r.Span)
			continue
		}
		if choices[i] != s.tag && len(r.Refs) > 0 {
			losses.Add("the link of a nested mention", "these go without; jsonl and nif keep them", r.Span)
		}
		placed[choices[i]] = append(placed[choices[i]], r)
	}
	return placed
}

// fill writes a column that has a role. ranges are those of its own level, or else of the first.
func (x dialect) fill(rows [][]string, column int, sheet tokens.Sheet, ranges []tokens.Range, asRead bool) {
	put := func(i int, cell string) {
		for len(rows[i]) <= column {
			rows[i] = append(rows[i], "")
		}
		rows[i][column] = cell
	}
	role, typed := x.role(column), slices.ContainsFunc(ranges, func(r tokens.Range) bool {
		return x.valuesOf(r.Item, x.model)[column] != ""
	})
	var runs []tokens.Run
	for _, r := range ranges {
		run, values := x.runOf(r, asRead), x.valuesOf(r.Item, x.model)
		switch value := values[column]; {
		case role == level, role == typeTag && value == "" && (typed || r.Annotation.Note(note) == ""):
		case value == "" && (column == x.tag || role == idTag && x.link() == x.tag):
			run.Type = "_"
		case value == "":
			continue
		default:
			run.Type = value
		}
		runs = append(runs, run)
	}
	tags := sheet.Tags(runs, x.scheme)
	for _, run := range runs {
		for i := run.First; i <= run.Last; i++ {
			if isTagRole(role) {
				put(i, x.spell(tags[i]))
			} else if role == linkEach || role == idEach || i == run.First {
				put(i, run.Type)
			}
		}
	}
}

// mentionFacts returns a fact for each cell that an annotation has.
func (s shape) mentionFacts(d *corpus.Document) (facts []corpus.Fact) {
	model := s.modelLink(d)
	for at, a := range d.Anchored() {
		if a.Note(note) == "" {
			continue
		}
		for column, value := range s.valuesOf(lines.ItemOf(d, at.Span, *a), model) {
			if role := s.role(column); value != "" {
				facts = append(facts, corpus.Fact{On: []corpus.Anchor{at}, Key: mentionKey + strconv.Itoa(column+1),
					Value: value, Silent: role == level || column == s.link(), Refines: role != level})
			}
		}
	}
	return facts
}

const mentionKey = "value in column "

func storeMentions(d *corpus.Document, facts []corpus.Fact) {
	for at, own := range corpus.ByAnnotation(facts) {
		var values []string
		for _, f := range own {
			if column, _ := lines.Number(strings.TrimPrefix(f.Key, mentionKey)); column > 0 && column < lines.MaxCells {
				values = append(values, make([]string, max(0, column-len(values)))...)
				values[column-1] = delimited.OneLine(f.Value)
			}
		}
		d.AnnotationAt(at).SetNote(note, strings.Join(values, "\t"))
	}
}

package conll

import (
	"context"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

func isTag(cell string) bool {
	_, ok := tokens.ParseTag(cell)
	return ok
}

func hasTag(cells []string) bool { return len(cells) > 1 && slices.ContainsFunc(cells, isTag) }

// marksMention reports whether a cell after the first is a tag with a type, which a title has not.
func marksMention(cells []string) bool {
	return len(cells) > 1 && slices.ContainsFunc(cells[1:], func(cell string) bool {
		tag, _ := tokens.ParseTag(cell)
		return tag.Type != ""
	})
}

func isHeading(cells []string) bool {
	return slices.ContainsFunc(cells, isWordHeading) && !slices.ContainsFunc(cells, isTag) &&
		slices.ContainsFunc(cells, func(cell string) bool {
			return slices.Contains([]string{"tag", "tags", "label", "labels", "ner", "ne", "ner_tag", "ner_tags", "entity"},
				strings.ToLower(cell))
		})
}

func isWordHeading(cell string) bool {
	return slices.Contains([]string{"token", "tokens", "word", "words", "form"}, strings.ToLower(cell))
}

// column is what a sample shows of one column.
type column struct {
	tags, outside, chunks, numbers int
	cells                          []string
	survey                         tokens.Survey
	// counting is how many cells are one more than last, the number in the row before.
	counting int
	last     float64
}

// isIndex reports whether a column numbers the tokens, though some of its cells may be damaged.
func (c column) isIndex(rows int) bool { return c.numbers == rows || 2*c.counting > rows }

// isOfLinks reports whether a column has addresses, and in nine tenths of the rows either one of them or a filler.
func (c column) isOfLinks(rows int) bool {
	linked, others := false, rows-len(c.cells)
	for _, cell := range c.cells {
		if tag, _ := tokens.ParseTag(cell); isAddress(cell) || isAddress(tag.Type) {
			linked = true
		} else if !isEmpty(cell) && !placeholder.MatchString(cell) {
			others++
		}
		if 10*others > rows {
			return false
		}
	}
	return linked
}

// sampled is the start of a file, cut into columns.
type sampled struct {
	separator delimited.Separator
	heading   []string
	columns   []column
	rows      int
	// others counts the lines that are no rows, comments or marks.
	others int
}

func sampleOf(head string) sampled {
	sample := slices.DeleteFunc(lines.Sample(head), isMark)
	var s sampled
	s.separator, _ = lines.Sniff(sample, hasTag)
	if tabbed := slices.DeleteFunc(slices.Clone(sample),
		func(line string) bool { return !strings.Contains(strings.TrimRight(line, " \t"), "\t") }); s.separator.Mark == " " &&
		2*len(tabbed) > len(sample) {
		s.separator = delimited.Tab
	}
	widths, width := map[int]int{}, 0
	for _, line := range sample {
		if n := len(s.separator.Cut(line)); n > 1 && line[0] != '#' {
			widths[n]++
			if widths[n] >= widths[width] {
				width = n
			}
		}
	}
	s.columns = make([]column, width)
	for _, line := range sample {
		switch cells := s.separator.Cut(line); {
		case line[0] == '#' || len(cells) == 0 || isMarkup(cells):
		case s.separator.Mark != " " && hasTag(cells[:min(len(cells), width)]):
			s.add(cells[:min(len(cells), width)])
		case len(cells) != width:
			s.others++
		case s.rows == 0 && !hasTag(cells) &&
			(isHeading(cells) || slices.ContainsFunc(cells, isWordHeading)):
			s.heading = cells
		default:
			s.add(cells)
		}
	}
	return s
}

func (s *sampled) add(cells []string) {
	s.rows++
	for i, cell := range cells {
		c := &s.columns[i]
		tag, ok := tokens.ParseTag(cell)
		c.survey.See(tag)
		if ok {
			c.tags++
		}
		if ok && tag == tokens.Outside {
			c.outside++
		}
		if tag.Type == "NP" || tag.Type == "VP" || tag.Type == "NC" {
			c.chunks++
		}
		c.cells = append(c.cells, cell)
		n, numbered := index(cell)
		if numbered && n == c.last+1 {
			c.counting++
		}
		c.last = n
		if numbered || cell == "_" { // a token that a fix added has no number
			c.numbers++
		}
	}
}

// index reads the number of a token, however a spreadsheet has spelt it.
func index(cell string) (float64, bool) {
	n, err := strconv.ParseFloat(cell, 64)
	return n, err == nil && cell[0] >= '0' && cell[0] <= '9' && n == math.Trunc(n)
}

// tagColumns returns the columns that hold tags. Chunk tags count only if there are no others.
func (s sampled) tagColumns() []int {
	var named, chunks, plain []int
	for i, c := range s.columns {
		switch tagged := 3*c.tags >= 2*s.rows && c.tags > 0; {
		case tagged && c.chunks > 0:
			chunks = append(chunks, i)
		case tagged:
			named = append(named, i)
		case 3*c.outside >= s.rows && c.outside > 0:
			plain = append(plain, i)
		}
	}
	if len(named) == len(s.columns) && len(named) > 0 { // the words look like tags too
		named = named[1:]
	}
	for _, found := range [][]int{named, plain, chunks} {
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func detect(name, head string) int {
	if s := sampleOf(head); len(s.tagColumns()) > 0 && s.rows >= s.others {
		return 50
	}
	if slices.Contains([]string{".conll", ".iob", ".bio"}, strings.ToLower(path.Ext(name))) &&
		strings.TrimSpace(head) != "" {
		return 20
	}
	return 0
}

// findDialect finds a file's separator, and the role of each column.
func findDialect(ctx context.Context, f format.File, opts format.ReadOptions) (dialect, error) {
	head, err := f.Head()
	if err != nil {
		return dialect{}, err
	}
	s, place := sampleOf(head), problem.Place{File: f.Name}
	x := dialect{shape: shape{width: len(s.columns), joint: "."}, separator: s.separator}
	if s.rows == 0 && slices.ContainsFunc(lines.Sample(head),
		func(line string) bool { return isMark(line) || line[0] == '#' }) && s.others == 0 {
		return dialect{shape: shape{tag: 1, width: 2, joint: "-"}, separator: delimited.Tab}, nil
	}
	var like shape
	var names []string
	known := false
	if opts.Like != nil {
		like, known = parseShape(tokens.Settings(opts.Like, note))
	}
	if opts.Columns != "" {
		if names, like.word, like.tag, err = namedColumns(opts.Columns); err != nil {
			return x, err
		}
	}
	if known || names != nil {
		opts.TagColumn = strconv.Itoa(like.tag + 1)
	}
	if x.tag, err = s.chooseTags(opts, place); err != nil {
		return x, err
	}
	if c := s.columns[x.tag]; c.tags < s.rows && 2*(c.tags-c.outside) < s.rows-c.tags &&
		(s.rows-c.tags > 1 || c.tags == c.outside) {
		x.scheme = tokens.Plain
	}
	x.word = s.chooseWords(x.tag)
	if names != nil || like.roles != "" {
		x.word, x.roles, x.blank = like.word, like.roles, like.blank
	}
	x.given = known || names != nil
	if known {
		return x, nil
	}
	if i := s.counterColumn(); i >= 0 && i != x.word && i != x.tag {
		x.setRole(i, counter)
	}
	rows, err := x.census(ctx, f)
	if err != nil || names == nil && x.scheme != tokens.Plain && !rows.isRich() {
		return x, err
	}
	if names != nil {
		err = x.takeRoles(rows, names, place)
		return x, err
	}
	err = x.findRoles(rows, opts.TagColumn != "", place)
	unread := func(i int) bool { return i != x.tag && x.role(i) == noRole && s.columns[i].survey.Mentions() > 0 }
	if opts.TagColumn == "" && slices.ContainsFunc(s.tagColumns(), unread) {
		opts.Warnings.Add("several columns of tags", place,
			"column %d is read, and the others are kept as they are; --tag-column or --columns chooses", x.tag+1)
	}
	return x, err
}

// chooseTags takes the last column of tags, unless an earlier one has four times the mentions, as an outer level has.
func (s sampled) chooseTags(opts format.ReadOptions, place problem.Place) (int, error) {
	if opts.TagColumn != "" {
		i := slices.IndexFunc(s.heading, func(cell string) bool { return strings.EqualFold(cell, opts.TagColumn) })
		if n, err := strconv.Atoi(opts.TagColumn); err == nil {
			i = n - 1
		}
		if i < 0 || i >= len(s.columns) {
			return 0, problem.At(place, "there is no column %s", opts.TagColumn).
				Hint("the file has %d columns; --tag-column takes a number from 1, or a heading", len(s.columns))
		}
		return i, nil
	}
	found := s.tagColumns()
	if len(found) == 0 {
		return 0, problem.At(place, "no column has tags such as O and B-PER").
			Hint("a line has a token and a tag, with tabs or spaces between; --tag-column names the column")
	}
	best := found[len(found)-1]
	for _, i := range slices.Backward(found) {
		if s.columns[i].survey.Mentions() > 4*s.columns[best].survey.Mentions() {
			best = i
		}
	}
	return best, nil
}

// chooseWords takes the first column that holds neither tags, links nor the tokens' numbers, unless a heading says.
func (s sampled) chooseWords(tag int) int {
	if word := slices.IndexFunc(s.heading, isWordHeading); word >= 0 && word != tag {
		return word
	}
	width := len(s.columns)
	for i, c := range s.columns {
		numbered := c.isIndex(s.rows) && i+2 < width && i+1 != tag
		if i != tag && !numbered && (width == 2 || !c.isOfLinks(s.rows)) {
			return i
		}
	}
	if tag == 0 {
		return 1
	}
	return 0
}

var counterHeading = regexp.MustCompile(`(?i)^(sent(ence)?|doc(ument)?)[ _]?(#|id|idx|index|no|nr|num|number)?$`)

// counterColumn returns the last column whose heading says that it names sentences or documents, or -1.
func (s sampled) counterColumn() int {
	for i, cell := range slices.Backward(s.heading) {
		if counterHeading.MatchString(cell) {
			return i
		}
	}
	return -1
}

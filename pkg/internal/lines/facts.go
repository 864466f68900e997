package lines

import (
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// OrderCodec keeps the order in which a file lists its mentions, as the order of one fact for each.
var OrderCodec = &corpus.Codec{
	Name: orderNote, Notes: []string{orderNote},
	Facts: func(d *corpus.Document) []corpus.Fact {
		var facts []corpus.Fact
		ranks := map[corpus.Anchor]int{}
		for at, a := range d.Anchored() {
			if rank, ok := Number(a.Note(orderNote)); ok {
				ranks[at] = rank
				facts = append(facts, corpus.Fact{On: []corpus.Anchor{at}, Key: "place in the list", Silent: true})
			}
		}
		slices.SortStableFunc(facts, func(a, b corpus.Fact) int { return ranks[a.On[0]] - ranks[b.On[0]] })
		return facts
	},
	Store: func(d *corpus.Document, facts []corpus.Fact) {
		for rank, f := range facts {
			d.AnnotationAt(f.On[0]).SetNote(orderNote, strconv.Itoa(rank))
		}
	},
}

// Column describes one of the cells that a format keeps for a token or an annotation.
type Column struct {
	Name string
	// Blank is the cell that says nothing, and so is no fact.
	Blank string
	// Silent marks a cell that only spells what the model holds, such as a link.
	Silent bool
}

// Columns describes the cell with an index.
type Columns func(index int) Column

// Numbered names a cell by its column in the file, which counts from 1.
func Numbered(column int) Column { return Column{Name: "column " + strconv.Itoa(column)} }

const (
	widthKey = "number of cells"
	// MaxCells bounds what a damaged note can ask for.
	MaxCells = 1000
)

// Facts appends a fact for each cell that says something. The number of cells is kept if it is not the usual one.
func (c Columns) Facts(facts []corpus.Fact, on corpus.Anchor, cells []string, usual int) []corpus.Fact {
	anchors := []corpus.Anchor{on}
	if len(cells) != usual {
		facts = append(facts, corpus.Fact{On: anchors, Key: widthKey, Value: strconv.Itoa(len(cells)), Silent: true})
	}
	for i, cell := range cells {
		if column := c(i); cell != column.Blank {
			facts = append(facts, corpus.Fact{On: anchors, Key: column.Name, Value: cell, Silent: column.Silent})
		}
	}
	return facts
}

// Cells is the inverse of Facts. It passes over facts that are no cells.
func (c Columns) Cells(facts []corpus.Fact, usual int) []string {
	width := usual
	if i := slices.IndexFunc(facts, func(f corpus.Fact) bool { return f.Key == widthKey }); i >= 0 {
		width, _ = Number(facts[i].Value)
	}
	var cells []string
	widen := func(n int) {
		for len(cells) < min(n, MaxCells) {
			cells = append(cells, c(len(cells)).Blank)
		}
	}
	widen(width)
	const spare = 8 // a user may set a cell a little beyond the last
	for _, f := range facts {
		for i := 0; f.Key != widthKey && i < min(max(width, usual)+spare, MaxCells); i++ {
			if c(i).Name == f.Key {
				widen(i + 1)
				cells[i] = f.Value
				break
			}
		}
	}
	return cells
}

// Fields lists the first cells as a user may set them.
func (c Columns) Fields(width int, on corpus.AnchorKind) []corpus.Field {
	var fields []corpus.Field
	for i := range width {
		if column := c(i); !column.Silent {
			fields = append(fields, corpus.Field{Key: column.Name, On: on})
		}
	}
	return fields
}

// Listed returns the Columns of a list, after which the cells are numbered from a column on.
func Listed(columns []Column, next int) Columns {
	return func(i int) Column {
		if i < len(columns) {
			return columns[i]
		}
		return Numbered(next + i - len(columns))
	}
}

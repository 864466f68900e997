package conll

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// filling is how a column without tags is filled.
type filling struct {
	// These count the cells that say something: on a mention's first token, on its others, and elsewhere.
	first, inner, outside int
	// bare counts the later tokens that lack the cell of their mention's first, and varied those that have another.
	bare, varied int
	// These sort the cells in mentions. nils are addresses too, and names are what may be a title or an id.
	addresses, nils, names, numbers int
	// blank is the cell that says nothing, and blanks counts such cells outside mentions.
	blank  string
	blanks int
}

// someID has a digit, and is no score.
var someID = regexp.MustCompile(`^\d+$|\pL.*\d{3}`)

func isNIL(cell string) bool { ref, _ := lines.Address(cell); return corpus.IsNILRef(ref) }

// saysNothing reports whether a cell of a mention is empty. A NIL is not, even where it fills the other rows.
func saysNothing(cell, blank string) bool { return isEmpty(cell) || cell == blank && !isNIL(cell) }

// A cell that looks like no placeholder must stand manyFillers times to be one.
const manyFillers = 20

var placeholder = regexp.MustCompile(`^(\W+|0|-1|(?i:na|nan|none))$`)

// filler returns the cell that nine tenths of the tokens outside mentions have in a column, or "".
func (c census) filler(column int, main layer) string {
	counts, total := map[string]int{}, 0
	for i, cells := range c {
		if cells != nil && main.at[i] < 0 {
			counts[delimited.At(cells, column)]++
			total++
		}
	}
	for cell, n := range counts {
		if 10*n >= 9*total && (n >= manyFillers || isEmpty(cell) || isNIL(cell) || placeholder.MatchString(cell)) {
			return cell
		}
	}
	return ""
}

func (c census) filling(column, word int, main layer) (f filling) {
	filler := c.filler(column, main)
	firstCell := func(row int) string { return delimited.At(c[main.runs[main.at[row]].First], column) }
	for i, cells := range c {
		switch cell := delimited.At(cells, column); {
		case cells == nil:
		case main.at[i] < 0 && (isEmpty(cell) || cell == filler):
			f.blank = cell
			f.blanks++
		case main.at[i] < 0:
			f.outside++
		case saysNothing(cell, filler):
			f.blank = cell
			if !saysNothing(firstCell(i), filler) {
				f.bare++
			}
		case main.runs[main.at[i]].First == i:
			f.first++
			f.sort(cell, cells[word])
		default:
			f.inner++
			if cell != firstCell(i) {
				f.varied++
			}
			f.sort(cell, cells[word])
		}
	}
	f.blank = cmp.Or(filler, f.blank)
	return f
}

func (f *filling) sort(cell, word string) {
	if isNIL(cell) {
		f.nils++
	}
	if isNumber(cell) {
		f.numbers++
	}
	named := titled.MatchString(cell) && (strings.Contains(cell, word) || longTitle.MatchString(cell))
	if isAddress(cell) {
		f.addresses++
	} else if named || someID.MatchString(cell) {
		f.names++
	}
}

func (f filling) marksMentions() bool { return f.first > 0 && 20*f.outside <= f.first }

func (f filling) hasAddresses() bool { return 2*f.addresses > f.first+f.inner }

func (f filling) holdsLinks() bool { return f.marksMentions() && f.hasAddresses() }

func (f filling) mayHoldLinks() bool {
	return f.marksMentions() && f.blanks > 0 && f.names+f.addresses > 0 || f.hasAddresses() && f.outside <= f.blanks
}

func (f filling) onlyNumbers() bool { return f.numbers > 0 && f.numbers+f.nils == f.first+f.inner }

func (f filling) isOnFirst() bool { return f.inner == 0 && (f.bare > 0 || f.blank == "") }

func (x *dialect) useBareLinks(column int, f filling) {
	x.setRole(column, linkEach)
	x.blank = f.blank
	if f.isOnFirst() {
		x.setRole(column, linkFirst)
	}
}

// idRole returns the role of a column that says more about a link, in the way that it is filled.
func (f filling) idRole() byte {
	if f.isOnFirst() {
		return idFirst
	}
	return idEach
}

// goesWith reports whether a column says more about the links in another.
func (f filling) goesWith(links filling) bool {
	if !f.marksMentions() || f.blank != links.blank || f.varied > 0 {
		return false
	}
	return f.onlyNumbers() || f.hasAddresses() || f.isOnFirst() && links.isOnFirst()
}

// findBareLinks looks for links in the columns that have no tags.
func (x *dialect) findBareLinks(c census, main layer, tagged []int, place problem.Place) error {
	fillings := make([]filling, c.width())
	for i := range fillings {
		if i != x.word && i != x.tag && !slices.Contains(tagged, i) {
			fillings[i] = c.filling(i, x.word, main)
		}
		if i < x.word && fillings[i].onlyNumbers() { // they are the tokens'
			fillings[i] = filling{}
		}
	}
	link := slices.IndexFunc(fillings, filling.holdsLinks)
	doubt := slices.IndexFunc(fillings, filling.mayHoldLinks)
	if link >= 0 { // reading it must not lose the NILs of another column
		doubt = slices.IndexFunc(fillings, func(f filling) bool { return f.marksMentions() && f.nils > fillings[link].nils })
	}
	if doubt >= 0 {
		guess := x.shape
		guess.setRole(doubt, linkEach)
		return problem.At(place, "column %d is filled in mentions, and may hold their links", doubt+1).
			Hint("--columns %s reads it as links, and a - in place of link only keeps it", guess.columns())
	}
	if link < 0 {
		return nil
	}
	x.useBareLinks(link, fillings[link])
	for i, f := range fillings {
		if i != link && f.goesWith(fillings[link]) {
			x.setRole(i, f.idRole())
		}
	}
	return nil
}

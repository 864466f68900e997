package conll

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

// The role of a column is a letter in shape.roles. The token, the types and the cells that are only kept have none.
const (
	noRole = '-'
	// level is a further column of tags, with mentions of its own.
	level = 'n'
	// A link is spelt as a tag (B-Rome), stands on each token of its mention, or on the first alone.
	linkTag, linkEach, linkFirst = 'L', 'l', 'f'
	// These say more about the link, as a page id does, in the same three ways.
	idTag, idEach, idFirst = 'R', 'e', 'g'
	// typeTag is a second type.
	typeTag = 'T'
	// counter names the sentence or document, which starts where that changes. Its cells are kept as those with no role.
	counter = 's'
)

func isIDRole(role byte) bool { return role == idTag || role == idEach || role == idFirst }

func (s shape) role(column int) byte {
	if column < 0 || column >= len(s.roles) || s.roles[column] == counter {
		return noRole
	}
	return s.roles[column]
}

// link returns the column of links, or -1.
func (s shape) link() int {
	return strings.IndexAny(s.roles, string([]rune{linkTag, linkEach, linkFirst}))
}

func (s *shape) setRole(column int, role byte) {
	roles := []byte(s.roles + strings.Repeat(string(noRole), max(0, column+1-len(s.roles))))
	roles[column] = role
	s.roles = string(roles)
}

// columns names the columns as --columns does.
func (s shape) columns() string {
	names := make([]string, max(s.width, len(s.roles)))
	for i := range names {
		switch {
		case i == s.word:
			names[i] = "token"
		case i == s.link():
			names[i] = "link"
		case i == s.tag || s.role(i) == level:
			names[i] = "tag"
		case isIDRole(s.role(i)):
			names[i] = "id"
		default:
			names[i] = "-"
		}
	}
	return strings.Join(names, ",")
}

// layer is the mentions that a column of tags marks.
type layer struct {
	runs []tokens.Run
	// at has for each row the index of its run, or -1.
	at    []int
	types map[string]bool
}

// layer reports false for a column that holds something else than tags.
func (c census) layer(column int, parse func(string) (tokens.Tag, bool)) (layer, bool) {
	l, before := layer{at: make([]int, len(c)), types: map[string]bool{}}, tokens.Outside
	for i, cells := range c {
		cell := delimited.At(cells, column)
		tag, ok := parse(cell)
		if !ok && !isEmpty(cell) {
			return layer{}, false
		}
		if !ok {
			tag = tokens.Outside
		}
		l.at[i] = -1
		if tag != tokens.Outside {
			if !tag.Continues(before) {
				l.runs = append(l.runs, tokens.Run{First: i, Type: tag.Type})
			}
			if tag.Type != "_" { // which a fix writes for a value that it lacks
				l.types[tag.Type] = true
			}
			l.at[i] = len(l.runs) - 1
			l.runs[l.at[i]].Last = i
		}
		before = tag
	}
	return l, true
}

func isEmpty(cell string) bool { return cell == "" || cell == "_" || cell == "-" || cell == "O" }

// most reports whether at least two thirds of a layer's types fit.
func (l layer) most(fits func(string) bool) bool {
	n := 0
	for name := range l.types {
		if fits(name) {
			n++
		}
	}
	return n > 0 && 3*n >= 2*len(l.types)
}

// manyTypes is more than any tag set has.
const manyTypes = 150

var (
	titled = regexp.MustCompile(`^[\p{Lu}\d].*[\p{Ll}\d]|^\p{Lo}`)
	// longTitle has two names, or a word in brackets, as a type seldom has.
	longTitle = regexp.MustCompile(`\p{Ll},?_[(\p{Lu}]`)
)

func isAddress(cell string) bool {
	_, ok := lines.Address(cell)
	return ok || strings.ContainsAny(cell, "|;") && len(lines.LinkList(cell)) > 1
}

func isTitleOrNIL(cell string) bool { return titled.MatchString(cell) || isNIL(cell) }

func isNumber(cell string) bool { _, ok := lines.Number(cell); return ok }

// echoes reports whether half of a layer's runs have one of their words in their type, as they would in a title.
func (l layer) echoes(c census, word int) bool {
	echoing := 0
	for _, r := range l.runs {
		parts := strings.FieldsFunc(r.Type, partsTitle)
		if slices.ContainsFunc(c[r.First:r.Last+1], func(cells []string) bool { return slices.Contains(parts, cells[word]) }) {
			echoing++
		}
	}
	return 2*echoing >= len(l.runs)
}

func partsTitle(r rune) bool { return r == '_' || r == ' ' || r == ',' }

// holdsLinks tells titles from types. others are the file's further layers.
func (l layer) holdsLinks(c census, word int, others []layer) bool {
	if l.most(isAddress) {
		return true
	}
	if l.most(isNumber) || !l.most(isTitleOrNIL) {
		return false
	}
	if (len(others) > 1 || len(l.types) > 1) && l.echoes(c, word) {
		return true
	}
	long := slices.ContainsFunc(l.runs, func(r tokens.Run) bool { return longTitle.MatchString(r.Type) })
	return len(l.types) > manyTypes || slices.ContainsFunc(others, func(o layer) bool {
		return o.most(isNumber) && l.matches(o) == len(l.runs) ||
			long && !o.most(titled.MatchString) && len(l.types) >= len(o.types) && l.matches(o) == len(l.runs)
	})
}

// matches counts the runs that have the span of one in another layer.
func (l layer) matches(other layer) (n int) {
	for _, r := range l.runs {
		if i := other.at[r.First]; i >= 0 && other.runs[i].First == r.First && other.runs[i].Last == r.Last {
			n++
		}
	}
	return n
}

// nestsWith tells a further level of mentions from a second opinion on the same ones, and from chunks.
func (l layer) nestsWith(main layer) bool {
	nested, repeated := 0, 0
	for _, r := range l.runs {
		first, last := main.at[r.First], main.at[r.Last]
		inside := first >= 0 && first == last
		around := slices.ContainsFunc(main.at[r.First:r.Last+1], func(i int) bool { return i >= 0 })
		if inside || around && main.types[r.Type] {
			nested++
		}
		if inside && main.runs[first] == r {
			repeated++
		}
	}
	n := len(l.runs)
	return n > 0 && 20*nested >= 19*n && 10*repeated < n && (2*l.matches(main) <= n || 2*n <= len(main.runs))
}

// findRoles gives a role to each column that holds annotation. With a chosen column of tags, others are no levels.
func (x *dialect) findRoles(c census, chosen bool, place problem.Place) error {
	var columns []int
	var layers []layer
	for i := range c.width() {
		l, ok := c.layer(i, tokens.ParseTag)
		if ok && i != x.word && len(l.runs) > 0 && !l.types["NP"] && !l.types["VP"] && !l.types["NC"] {
			columns, layers = append(columns, i), append(layers, l)
		}
	}
	if n := slices.IndexFunc(layers, func(l layer) bool { return l.holdsLinks(c, x.word, layers) }); n >= 0 {
		x.setRole(columns[n], linkTag)
		x.findBeside(columns, layers, n, chosen)
		return nil
	}
	main, _ := c.layer(x.tag, x.parseTag)
	if x.scheme == tokens.Plain && main.most(isAddress) {
		column, types := x.bareTypes(c, main)
		if column < 0 || chosen {
			x.setRole(x.tag, linkTag)
			return nil
		}
		x.tag, main = column, types
	}
	if !chosen {
		for n, l := range layers { // the first level is the one that has the others' mentions in or around it
			if columns[n] < x.tag && len(l.runs) >= len(main.runs) && main.nestsWith(l) {
				x.tag, main = columns[n], l
			}
		}
		for n, l := range layers {
			if columns[n] > x.tag && l.nestsWith(main) {
				x.setRole(columns[n], level)
			}
		}
	}
	return x.findBareLinks(c, main, columns, place)
}

// bareTypes finds the column that has a type with no prefix wherever another has a link, or returns -1.
func (x *dialect) bareTypes(c census, links layer) (int, layer) {
	for i := range c.width() {
		l, _ := c.layer(i, x.parseTag)
		if i != x.word && len(l.runs) <= 2*len(links.runs) && len(l.types) <= manyTypes &&
			!l.most(isAddress) && !l.most(isNumber) && l.matches(links) == len(links.runs) {
			return i, l
		}
	}
	return -1, layer{}
}

// findBeside sorts the layers beside one of links.
func (x *dialect) findBeside(columns []int, layers []layer, links int, chosen bool) {
	main := links
	for n, l := range layers {
		if chosen && columns[n] == x.tag || !chosen && n != links && !l.most(isNumber) {
			main = n
		}
	}
	x.tag = columns[main]
	for n, l := range layers {
		switch {
		case n == main || n == links || 10*l.matches(layers[main]) < 9*len(l.runs):
		case l.most(isNumber):
			x.setRole(columns[n], idTag)
		default:
			x.setRole(columns[n], typeTag)
		}
	}
}

// namedColumns finds the token and the first column of tags in what --columns says.
func namedColumns(list string) (names []string, word, tag int, err error) {
	names = strings.Split(strings.ToLower(strings.ReplaceAll(list, " ", "")), ",")
	word, tag = slices.Index(names, "token"), slices.Index(names, "tag")
	if tag < 0 {
		tag = slices.Index(names, "link")
	}
	joined := strings.Join(names, ",")
	unknown := slices.ContainsFunc(names, func(name string) bool {
		return !slices.Contains([]string{"token", "tag", "link", "id", "-"}, name)
	})
	if unknown || tag < 0 || strings.Count(joined, "token") != 1 || strings.Count(joined, "link") > 1 {
		return nil, 0, 0, problem.New("cannot read --columns %s", list).
			Hint("give each column token, tag, link, id or -, as in token,-,link,tag; token and link come once")
	}
	return names, word, tag, nil
}

// takeRoles gives the columns the roles that the user named, each as it is spelt in the file.
func (x *dialect) takeRoles(c census, names []string, place problem.Place) error {
	if len(names) > c.width() && c.width() > 0 {
		return problem.At(place, "--columns names %d columns, and the file has %d", len(names), c.width()).
			Hint("name each column once, from the left")
	}
	main, _ := c.layer(x.tag, x.parseTag)
	for i, name := range names {
		l, tagged := c.layer(i, tokens.ParseTag)
		tagged = tagged && len(l.runs) > 0
		switch {
		case name == "tag" && i != x.tag:
			x.setRole(i, level)
		case name == "link" && (tagged || i == x.tag):
			x.setRole(i, linkTag)
		case name == "link":
			f := c.filling(i, x.word, main)
			if f.onlyNumbers() {
				return problem.At(place, "column %d has only numbers, which do not say what they link to", i+1).
					Hint("put Q before the number of a Wikidata item, and ID: before any other")
			}
			x.useBareLinks(i, f)
		case name == "id" && tagged:
			x.setRole(i, idTag)
		case name == "id":
			x.setRole(i, c.filling(i, x.word, main).idRole())
		}
	}
	return nil
}

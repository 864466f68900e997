package jsonl

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

// This file has the links of an object with tokens: a list with a cell for each token.
// The list's key is marked, and it holds only its form while it is stored.

// The members of that form.
const (
	// blankCell is the value for a token with no link.
	blankCell = "blank"
	// firstOnly is set if only a mention's first token has its link, and prefixed if links are spelt as tags.
	firstOnly, prefixed = "first only", "prefixed"
	// spellings holds the cells that gild would spell otherwise, by link.
	spellings = "spellings"
)

// linkCell returns what a token's cell says, and whether that has a prefix as in B-Q220.
func linkCell(value string) (cell string, isTag bool) {
	cell = unquote(value)
	if slices.Contains([]string{"O", "_", "-"}, cell) {
		return "", false
	}
	if strings.HasPrefix(cell, "B-") || strings.HasPrefix(cell, "I-") {
		return cell[2:], true
	}
	return cell, false
}

// tokenLinksAt returns the index of the list of links, or -1.
func tokenLinksAt(o object, count int) int {
	return slices.IndexFunc(o, func(m member) bool {
		if count == 0 || m.key == o.key("tokens") || m.key == o.key(tagsKeys...) {
			return false
		}
		cells := listOf(m.value)
		if len(cells) != count {
			return false
		}
		filled, entities := 0, 0
		for _, value := range cells {
			if !strings.HasPrefix(value, `"`) && value != "null" {
				return false
			}
			cell, _ := linkCell(value)
			if cell != "" {
				filled++
			}
			if lines.HoldsLink(m.key, cell) {
				entities++
			}
		}
		named := lines.NamesLink(m.key) || titleName.MatchString(m.key) || isAmong(m.key, []string{"links", "qids", "uris"})
		return named || 2*entities > filled && !slices.Equal(cells, listOf(o.get("tokens")))
	})
}

// takeTokenLinks gives each mark the link of its run's tokens, if the object has a list of them.
func takeTokenLinks(o object, count int, runs []tokens.Run, marks []lines.Mark, place problem.Place) error {
	at := tokenLinksAt(o, count)
	if at < 0 {
		return checkLists(place, o, "")
	}
	values := listOf(o[at].value)
	var form, spelt object
	// expected holds, for each token, the one cell other than a blank one that it may have.
	expected := make([]string, len(values))
	for i, run := range runs {
		cell, isTag := linkCell(values[run.First])
		if cell == "" {
			continue
		}
		marks[i].Refs = tokenRefs(o[at].key, cell)
		if link := marks[i].Refs[0]; cellOf(o[at].key, link) != cell && !slices.Contains(spelt, member{link, quote(cell)}) {
			spelt = append(spelt, member{link, quote(cell)})
		}
		form.flag(isTag, prefixed)
		if last, _ := linkCell(values[run.Last]); last == "" {
			form.flag(true, firstOnly)
		}
		for n := run.First; n <= run.Last; n++ {
			expected[n] = cell
		}
	}
	for n, value := range values {
		if cell, _ := linkCell(value); cell == "" {
			form.set(value, blankCell)
		} else if cell != expected[n] {
			return problem.At(place, "%q gives token %d the link %s, which is not that of a mention", o[at].key, n+1, value).
				Hint("tag the token as a mention, and give all tokens of one mention the same link")
		}
	}
	if spelt != nil {
		form.set(spelt.String(), spellings)
	}
	o[at] = member{linkMark + o[at].key, form.String()}
	return nil
}

// tokenRefs reads a cell of the list under a key, which says whether a bare word is an id or a title.
func tokenRefs(key, cell string) []string {
	if refs := lines.LinkRefs(cell); len(refs) > 0 && (!lines.NamesLink(key) || corpus.IsNILRef(refs[0])) {
		return refs
	}
	return []string{lines.Long(cell)}
}

func cellOf(key, link string) string {
	if lines.NamesLink(key) {
		return lines.Short(link, "NIL")
	}
	return lines.LinkCell(link)
}

// spellTokenLinks is the inverse of takeTokenLinks, for the marked member.
func spellTokenLinks(m member, count int, ranges []tokens.Range) member {
	key, form := bareKey(m.key), objectOf(m.value)
	blank := `""`
	if form.key(blankCell) != "" {
		blank = form.get(blankCell)
	}
	cells := slices.Repeat([]string{blank}, count)
	for _, r := range ranges {
		link := delimited.At(r.Refs, 0)
		if link == "" {
			continue
		}
		cell := cellOf(key, link)
		for _, spelt := range objectOf(form.get(spellings)) {
			if spelt.key == link {
				cell = unquote(spelt.value)
			}
		}
		for n := r.First; n <= r.Last && (n == r.First || form.get(firstOnly) != "true"); n++ {
			switch {
			case form.get(prefixed) != "true":
				cells[n] = quote(cell)
			case n == r.First:
				cells[n] = quote("B-" + cell)
			default:
				cells[n] = quote("I-" + cell)
			}
		}
	}
	return member{key, list(cells)}
}

package conllu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/text"
)

// position is a word, or with above > 0 the empty node that is that many lines into those above the word.
type position struct{ row, above, line int }

// bracket is a mention as the file has it.
type bracket struct {
	fields   string
	from, to position
	closed   bool
}

// brackets pairs up the brackets of a document.
type brackets struct {
	all    []bracket
	open   map[string][]int
	faults []lines.Line
	// joined lists the words that share a multiword token with the next.
	joined []int
}

func idOf(fields string) string {
	first, _, _ := strings.Cut(fields, "-")
	return first
}

// take reads the Entity= in a MISC cell, and returns the cell without its brackets.
// A mention that is only an empty node has no words, and stays in the cell.
func (b *brackets) take(cell string, at position) string {
	parts := strings.Split(cell, "|")
	i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, entityHole) })
	if i < 0 {
		return cell
	}
	rest := parts[i][len(entityHole):]
	for parts[i] = entityHole; rest != ""; {
		end := strings.IndexAny(rest[1:]+"(", "()") + 1
		piece, closes := rest[:end], strings.HasPrefix(rest[end:], ")")
		rest = rest[end:]
		if closes {
			rest = rest[1:]
		}
		fields, opens := strings.CutPrefix(piece, "(")
		switch stack := b.open[idOf(fields)]; {
		case opens && closes && at.above > 0:
			parts[i] += piece + ")"
		case opens:
			if b.open == nil {
				b.open = map[string][]int{}
			}
			if !closes {
				b.open[idOf(fields)] = append(stack, len(b.all))
			}
			b.all = append(b.all, bracket{fields, at, at, closes})
		case len(stack) > 0:
			opened := &b.all[stack[len(stack)-1]]
			opened.to, opened.closed, b.open[idOf(fields)] = at, true, stack[:len(stack)-1]
		default:
			b.faults = append(b.faults, lines.Line{N: at.line, Text: piece + ") closes no mention, and is left out"})
		}
	}
	return strings.Join(parts, "|")
}

// emptyNote holds which of the lines before and after a mention are the empty nodes that it begins and ends with.
// Two more numbers count the words of a contraction that its span has before and after its brackets.
const emptyNote = "conlluEmptyNodes"

func (b *brackets) marks(s tokens.Sheet, names fields, c lines.Chunk) []lines.Mark {
	var marks []lines.Mark
	for _, k := range b.all {
		last := k.to.row - min(1, k.to.above)
		if !k.closed || last < k.from.row {
			b.faults = append(b.faults,
				lines.Line{N: k.from.line, Text: "(" + k.fields + " is not closed or has no words, and is left out"})
			continue
		}
		first, end := k.from.row, last
		for b.isFused(s, first-1) {
			first--
		}
		for b.isFused(s, end) {
			end++
		}
		m := lines.Mark{Span: s.Span(first, end), Line: k.from.line}
		m.Refs, m.Classes = names.meaning(strings.Split(k.fields, "-"))
		m.SetNote(note, k.fields)
		if first < k.from.row || end > last {
			m.SetNote(emptyNote, fmt.Sprint(k.from.above, k.to.above, k.from.row-first, end-last))
		} else if k.from.above+k.to.above > 0 {
			m.SetNote(emptyNote, fmt.Sprint(k.from.above, k.to.above))
		}
		marks = append(marks, m)
	}
	for _, fault := range b.faults {
		c.Warnings.Add("broken Entity= bracket", c.Place(fault.N), "%s", fault.Text)
	}
	return marks
}

// isFused reports whether a word and the next are in a contraction that cannot be cut between them, as de + le in du.
func (b *brackets) isFused(s tokens.Sheet, row int) bool {
	_, joined := slices.BinarySearch(b.joined, row)
	return joined && row+1 < len(s.Rows) && s.Rows[row].Cells[form]+s.Rows[row+1].Cells[form] != ""
}

// fields says which of a bracket's fields have the type and the link, or -1.
type fields struct{ label, link int }

func fieldsOf(names string) fields {
	all := strings.Split(strings.ToLower(names), "-")
	find := func(wanted ...string) int {
		return slices.IndexFunc(all, func(name string) bool { return slices.Contains(wanted, name) })
	}
	return fields{find("etype", "entity", "type"), find("identity", "wikidata", "qid", "uri")}
}

// bareID starts a link that is neither a URL nor a Wikipedia title.
const bareID = "ID:"

func (f fields) meaning(values []string) (refs, types []string) {
	if label := text.PercentDecode(delimited.At(values, f.label)); label != "" && label != "_" {
		types = []string{label}
	}
	switch link := text.PercentDecode(delimited.At(values, f.link)); {
	case link == "" || link == "_":
	case link == "NIL":
		refs = []string{corpus.NILRef("")}
	case strings.HasPrefix(link, bareID) || strings.Contains(link, "://") || corpus.ParseEntity(link).KB == "wikidata":
		refs = []string{strings.TrimPrefix(link, bareID)}
	default:
		refs = []string{lines.PageOf(link)}
	}
	return refs, types
}

// spell gives an item's fields: those that it was read with, and anew what has changed.
func (f fields) spell(item lines.Item, stored string, titles bool) string {
	values := strings.Split(stored, "-")
	set := func(i int, value string) {
		for len(values) <= i {
			values = append(values, "")
		}
		values[i] = lines.Escape(value, "%-()|,= ")
	}
	refs, types := f.meaning(values)
	if f.label >= 0 && !lines.SameSet(types, item.Types) {
		set(f.label, item.Type())
	}
	if f.link >= 0 && !lines.SameSet(refs, item.Refs) {
		link := item.Ref()
		switch title, ok := lines.TitleOf(link); {
		case ok && (titles || lines.PageOf(title) == link) && title != "NIL" && corpus.ParseEntity(title).KB == "":
			link = title
		case corpus.IsNILRef(link) && lines.NILName(link) == "":
			link = "NIL"
		case link != "" && !strings.Contains(link, "://") && corpus.ParseEntity(link).KB == "":
			link = bareID + link
		}
		set(f.link, link)
	}
	if spelt := strings.Join(values, "-"); spelt != stored {
		return cmp.Or(strings.TrimRight(spelt, "-"), stored)
	}
	return stored
}

package webanno

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

// number gives an id to each entity that needs one, since it has several units or shares one.
func (p *page) number() {
	last, users := 0, map[*unit]int{}
	for _, e := range p.entities {
		n, _ := lines.Number(e.key)
		last = max(last, n)
		for _, u := range e.units {
			users[u]++
		}
	}
	for _, row := range p.sheet.Rows {
		for _, cell := range row.Cells {
			for _, v := range valuesOf(cell) {
				n, _ := lines.Number(v.id)
				last = max(last, n)
			}
		}
	}
	for _, e := range p.entities {
		if _, numbered := lines.Number(e.key); numbered {
			e.id = e.key
		} else if len(e.units) > 1 || users[e.units[0]] > 1 {
			last++
			e.id = strconv.Itoa(last)
		}
	}
}

func stack(cell *string, value string) {
	if *cell != "" {
		*cell += "|"
	}
	*cell += value
}

// fillEntities writes the entities' cells, drops the parts of tokens that have nothing to say, and gives all units their addresses.
func (p *page) fillEntities() {
	for _, e := range p.entities {
		for column, spelt := range e.features {
			if e.id != "" && spelt != "" {
				spelt += "[" + e.id + "]"
			}
			for _, u := range e.units {
				if spelt != "" {
					stack(&u.cells[p.schema.entities.first+column], spelt)
				}
			}
		}
	}
	numbered := addresses(p.sheet)
	for i, units := range p.units {
		p.units[i] = slices.DeleteFunc(units, func(u *unit) bool {
			return u != units[0] && !slices.ContainsFunc(u.cells, func(cell string) bool { return orEmpty(cell) != "_" })
		})
		for n, u := range p.units[i] {
			u.address = numbered[i]
			if n > 0 {
				u.address += "." + strconv.Itoa(n)
			}
		}
	}
}

func (p *page) fillRelations() {
	byKey := map[string]*entity{}
	for _, e := range p.entities {
		byKey[e.key] = e
	}
	delete(byKey, "")
	for line := range strings.SplitSeq(p.Document.Note(relationsNote), "\n") {
		fields := strings.Split(line, "\t")
		i := slices.IndexFunc(p.relations, func(l layer) bool {
			return strconv.Itoa(l.first) == fields[0] && len(fields) == 2+l.width()
		})
		if i < 0 {
			continue
		}
		from, to := byKey[fields[1]], byKey[fields[2]]
		if from == nil || to == nil {
			p.Warnings.Add("relation left out, since its mention is gone", p.Document.Context.Place, "document %s: %s",
				p.Document.Name, strings.Join(fields[3:], " "))
			continue
		}
		source := from.units[0].address
		if from.id+to.id != "" {
			source += "[" + cmp.Or(from.id, "0") + "_" + cmp.Or(to.id, "0") + "]"
		}
		for column, spelt := range append(fields[3:], source) {
			stack(&to.units[0].cells[p.relations[i].first+column], spelt)
		}
	}
}

func (p *page) lines() []string {
	d, end := p.Document, "\t"
	if tokens.Settings(d, note) == plainEnded {
		end = ""
	}
	var reached, offset int // the same place in code points and in UTF-16 units
	joined := p.sheet.Lines(func(i int) string {
		row, out := p.sheet.Rows[i], []string(nil)
		if last := i; row.Opens {
			for !p.sheet.Closes(last) {
				last++
			}
			for line := range strings.SplitSeq(d.Words(p.sheet.Span(i, last)), "\n") {
				out = append(out, textPrefix+escape(line, ""))
			}
		}
		offset, reached = offset+units16(d.Words(corpus.Span{Begin: reached, End: row.Begin})), row.Begin
		for _, u := range p.units[i] {
			begin, words := offset+units16(d.Words(corpus.Span{Begin: row.Begin, End: u.Begin})), d.Words(u.Span)
			cells := []string{u.address, fmt.Sprintf("%d-%d", begin, begin+units16(words)), escape(words, reserved)}
			for _, cell := range u.cells {
				cells = append(cells, orEmpty(cell))
			}
			out = append(out, strings.Join(cells, "\t")+end)
		}
		return strings.Join(out, "\n")
	})
	return strings.Split(strings.Join(joined, "\n"), "\n")
}

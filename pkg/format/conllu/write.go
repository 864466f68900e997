package conllu

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

// writtenFields are the fields of a document that comes from another format.
const writtenFields = "eid-etype-head-other-identity"

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	lines.WarnOfSplits(c, opts.Warnings)
	return lines.Write(ctx, w, c, lines.StyleOr(opts, format.Style{Gap: 1, Ending: 2}),
		func(d *corpus.Document) ([]string, error) {
			return lines.Respell(d, spellingNote, render(d, opts)), lines.NeedText(d)
		})
}

func render(d *corpus.Document, opts format.WriteOptions) []string {
	losses, sheet := lines.Losses{Document: d, Warnings: opts.Warnings}, tokens.Of(d, note, opts.Meta)
	own := d.Note(note) != ""
	names, holds := fieldsOf(cmp.Or(tokens.Settings(d, note), writtenFields)), lines.NILNames
	if names.label >= 0 {
		holds |= lines.Types
	}
	if names.link >= 0 {
		holds |= lines.Links
	}
	var items []lines.Item
	if tags, tagged := tagsIn(tokens.Settings(d, note)); tagged {
		tags.fill(&sheet, losses)
	} else {
		items = losses.Items(holds)
	}
	sheet.CutQuietly(items, losses)
	ranges := sheet.Ranges(items, losses)
	if !own {
		sheet.JoinSentences(ranges)
		addComments(d, &sheet)
	}
	entities := spellEntities(sheet, ranges, names, own, d.ID)
	parsed, number := true, 0
	for i, row := range sheet.Rows {
		if j := slices.Index(row.Before, textHole); j >= 0 {
			row.Before[j] = textLine(d, sheet, i)
		}
	}
	fillEmptyNodes(sheet, entities)
	return sheet.Lines(func(i int) string {
		row := sheet.Rows[i]
		number++
		if row.Opens {
			number, parsed = 1, intact(sheet, i)
			if own && !parsed {
				losses.Add("the parse of a sentence whose tokens have changed",
					"its heads are left empty; parse it again", row.Span)
			}
		}
		cells := slices.Clone(row.Cells)
		if len(cells) != width {
			cells = newRow(sheet, i)
		}
		if own && parsed && cells[head] == "_" && hasHeads(sheet, i) {
			losses.Add("the head of a word that was added, or whose head was deleted",
				"it is left empty; parse the sentence again", row.Span)
		}
		if !parsed {
			cells[id], cells[head], cells[deprel], cells[deps] = "", "_", "_", "_"
		}
		cells[id], cells[form] = cmp.Or(cells[id], strconv.Itoa(number)),
			cmp.Or(cells[form], delimited.OneLine(d.Words(row.Span)), "_")
		cells[misc] = withEntity(cells[misc], entities[position{row: i}])
		return strings.Join(cells, "\t")
	})
}

func newRow(s tokens.Sheet, i int) []string {
	cells := strings.Fields("_ _ _ _ _ _ _ _ _ _")
	if s.Glued(i) {
		cells[misc] = noSpace
	}
	cells[id], cells[form] = "", ""
	return cells
}

// hasHeads reports whether a word's neighbour in its sentence has a head.
func hasHeads(s tokens.Sheet, i int) bool {
	headed := func(j int) bool { return cmp.Or(delimited.At(s.Rows[j].Cells, head), "_") != "_" }
	return !s.Rows[i].Opens && headed(i-1) || !s.Closes(i) && headed(i+1)
}

// intact reports whether the sentence that starts at a token has the tokens that it was parsed with.
func intact(s tokens.Sheet, first int) bool {
	for i := first; s.Changed; i++ {
		if len(s.Rows[i].Cells) != width || s.Rows[i].AfterGap {
			return false
		}
		if s.Closes(i) {
			break
		}
	}
	return true
}

func addComments(d *corpus.Document, s *tokens.Sheet) {
	comments, n := []string{"# newdoc id = " + delimited.OneLine(d.ID), "# global.Entity = " + writtenFields}, 0
	for i := range s.Rows {
		if s.Rows[i].Opens {
			n++
			s.Rows[i].Before, comments = append(comments, "# sent_id = "+lines.Label(d.ID)+"-"+strconv.Itoa(n),
				textHole), nil
		}
	}
	s.After = comments
}

// entity is the brackets at one position.
type entity struct{ opening, single, closing string }

// String orders the brackets as CorefUD does.
func (e entity) String() string {
	if e.opening != "" {
		return e.closing + e.opening + e.single
	}
	return e.single + e.closing
}

func spellEntities(s tokens.Sheet, ranges []tokens.Range, names fields, own bool, document string) map[position]entity {
	entities, ids := map[position]entity{}, clusters(ranges, own, document)
	for i, r := range ranges {
		stored := r.Annotation.Note(note)
		if !own {
			stored = "--1"
		}
		if idOf(stored) == "" {
			stored = ids[i] + stored
		}
		spelt, from, to := names.spell(r.Item, stored, own), position{row: r.First}, position{row: r.Last}
		var before, after, lead, trail int
		_, _ = fmt.Sscan(r.Annotation.Note(emptyNote), &before, &after, &lead, &trail) // most have no such note
		if min(lead, trail) >= 0 && max(lead, trail, lead+trail) <= r.Last-r.First {
			if lead > 0 && s.Glued(r.First) {
				from.row += lead
			}
			if trail > 0 && s.Glued(r.Last-1) {
				to.row -= trail
			}
		}
		if isEmptyNode(delimited.At(above(s, r.First), before-1)) {
			from.above = before
		}
		if isEmptyNode(delimited.At(above(s, r.Last+1), after-1)) {
			to = position{row: r.Last + 1, above: after}
		}
		opened, closed := entities[from], entities[to]
		if from == to {
			opened.single += "(" + spelt + ")"
		} else {
			opened.opening, closed.closing = opened.opening+"("+spelt, idOf(spelt)+")"+closed.closing
			entities[to] = closed
		}
		entities[from] = opened
	}
	return entities
}

// clusters gives each range the id of its entity: that of another mention with its link, or a new one.
// Ranges of one entity that cross get ids of their own, since their brackets would pair up wrongly.
func clusters(ranges []tokens.Range, own bool, document string) []string {
	byLink, next, prefix := map[string]string{}, 0, "d"+corpus.ShortHash(document)[:8]+".e"
	for _, r := range ranges {
		if stored := idOf(r.Annotation.Note(note)); stored != "" && own {
			stored, _, _ = strings.Cut(stored, "[")
			prefix = strings.TrimRight(stored, "0123456789")
			n, _ := lines.Number(stored[len(prefix):])
			next, byLink[corpus.EntityKey(r.Ref())] = max(next, n), stored
		}
	}
	ids, lasts := make([]string, len(ranges)), map[string]int{}
	for i, r := range ranges {
		key := corpus.EntityKey(r.Ref())
		last, seen := lasts[byLink[key]]
		ids[i] = byLink[key]
		if ids[i] == "" || r.Ref() == "" || corpus.IsNILRef(r.Ref()) && lines.NILName(r.Ref()) == "" ||
			seen && r.First <= last {
			next++
			ids[i] = prefix + strconv.Itoa(next)
			byLink[key] = cmp.Or(byLink[key], ids[i])
		}
		lasts[ids[i]] = r.Last
	}
	return ids
}

// above returns the lines before a token, or after the last.
func above(s tokens.Sheet, row int) []string {
	if row == len(s.Rows) {
		return s.After
	}
	return s.Rows[row].Before
}

func isEmptyNode(line string) bool {
	cells := cut(line)
	return fits(cells) && strings.Contains(cells[id], ".")
}

func fillEmptyNodes(s tokens.Sheet, entities map[position]entity) {
	for row := range len(s.Rows) + 1 {
		kept := above(s, row)
		for i, line := range kept {
			if isEmptyNode(line) {
				cells := cut(line)
				cells[misc] = withEntity(cells[misc], entities[position{row: row, above: i + 1}])
				kept[i] = strings.Join(cells, "\t")
			}
		}
	}
}

// withEntity puts brackets into a MISC cell: where they stood, or in alphabetical order.
func withEntity(cell string, e entity) string {
	parts := slices.DeleteFunc(strings.Split(cell, "|"), func(part string) bool { return part == "_" })
	i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, entityHole) })
	if i < 0 {
		i = slices.IndexFunc(parts, func(part string) bool { return part > entityHole })
		if i < 0 {
			i = len(parts)
		}
		parts = slices.Insert(parts, i, entityHole)
	}
	e.single += parts[i][len(entityHole):]
	parts[i] = entityHole + e.String()
	if parts[i] == entityHole {
		parts = slices.Delete(parts, i, i+1)
	}
	return cmp.Or(strings.Join(parts, "|"), "_")
}

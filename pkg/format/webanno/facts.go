package webanno

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note, relationsNote, spellingNote}, ByToken: true,
	Facts: factsOf, Store: store, Rename: rename,
	Fields: func(d *corpus.Document) []corpus.Field {
		if d.Note(note) == "" {
			return nil
		}
		s := schemaOf(tokens.Of(d, note, nil).Head())
		return append(s.features().Fields(s.entities.width(), corpus.OnMention), keeper.Fields(d)...)
	},
}

var keeper = tokens.Keeper{
	Note: note, SpellingNote: spellingNote,
	Columns: func(_ string, head []string) (lines.Columns, int) {
		s := schemaOf(head)
		return s.columns(), s.width
	},
	Attaches: func(line string) corpus.AnchorKind {
		if isFormatLine(line) || strings.HasPrefix(line, "#T_") {
			return corpus.OnDocument
		}
		return corpus.OnSentence
	},
}

const (
	idKey       = "id"
	relationKey = "relation "
	// declarationKey starts the key of a line of the header that declares a layer.
	declarationKey = "#T_"
)

func (l layer) shortName() string { return l.name[strings.LastIndexByte(l.name, '.')+1:] }

// columns names each cell by its layer and feature, as in POS.PosValue. After a token's cells come those of its parts, each with two offsets.
func (s schema) columns() lines.Columns {
	var own []lines.Column
	for _, l := range s.layers {
		modelled := l.first == s.entities.first && s.entities.name != "" ||
			slices.ContainsFunc(s.relations, func(r layer) bool { return r.first == l.first })
		for i := range l.width() {
			column := lines.Column{Name: strings.TrimSuffix(l.shortName()+"."+delimited.At(l.features, i), "."), Blank: "_"}
			if modelled {
				column.Blank, column.Silent = "", true
			}
			if slices.ContainsFunc(own, func(c lines.Column) bool { return c.Name == column.Name }) {
				column.Name += " " + strconv.Itoa(len(own))
			}
			own = append(own, column)
		}
	}
	return func(i int) lines.Column {
		if i < len(own) {
			return own[i]
		}
		part, n := (i-len(own))/(len(own)+2), (i-len(own))%(len(own)+2)
		column := lines.Column{Name: "offset " + strconv.Itoa(n), Silent: true}
		if n >= 2 {
			column = own[n-2]
		}
		column.Name = fmt.Sprintf("%s of part %d", column.Name, part+1)
		return column
	}
}

// features describes the cells of an entity.
func (s schema) features() lines.Columns {
	columns := make([]lines.Column, s.entities.width())
	for i := range columns {
		columns[i] = lines.Column{Name: cmp.Or(delimited.At(s.entities.features, i), "value"), Silent: i == s.label ||
			i == s.link}
	}
	return lines.Listed(columns, len(columns)+1)
}

// addresses numbers the tokens as the file does: 2-3 is the third of the second sentence.
func addresses(s tokens.Sheet) []string {
	all := make([]string, len(s.Rows))
	sentence, token := 0, 0
	for i, row := range s.Rows {
		token++
		if row.Opens {
			sentence, token = sentence+1, 1
		}
		all[i] = fmt.Sprintf("%d-%d", sentence, token)
	}
	return all
}

func factsOf(d *corpus.Document) []corpus.Fact {
	sheet, facts := keeper.Facts(d)
	if facts == nil {
		return nil
	}
	s := schemaOf(sheet.Head())
	facts = s.anchorCells(sheet, facts)
	entities := map[string]corpus.Anchor{}
	for at, a := range d.Anchored() {
		key, features, _ := strings.Cut(a.Note(note), "\t")
		if a.Note(note) == "" {
			continue
		}
		if _, taken := entities[key]; !taken && key != "" {
			entities[key] = at
			facts = append(facts, corpus.Fact{On: []corpus.Anchor{at}, Key: idKey, ID: key, Silent: true})
		}
		for _, f := range s.features().Facts(nil, at, strings.Split(features, "\t"), s.entities.width()) {
			f.Silent = f.Silent || f.Value == "*"
			facts = append(facts, f)
		}
	}
	for line := range strings.SplitSeq(d.Note(relationsNote), "\n") {
		fields := strings.Split(line, "\t")
		i := slices.IndexFunc(s.relations, func(l layer) bool { return strconv.Itoa(l.first) == fields[0] })
		from, fromKnown := entities[delimited.At(fields, 1)]
		to, toKnown := entities[delimited.At(fields, 2)]
		if i >= 0 && fromKnown && toKnown {
			facts = append(facts, corpus.Fact{
				On: []corpus.Anchor{from, to}, Key: relationKey + s.relations[i].shortName(),
				Value: strings.Join(fields[3:], "\t"), Many: true, Refs: fields[1:3],
			})
		}
	}
	return facts
}

// address matches that of a token, or of a part of one.
var address = regexp.MustCompile(`\d+-\d+(\.\d+)?`)

// slotTargets returns the columns in which slot features name their tokens. Each follows the column of its roles.
func (s schema) slotTargets() (columns []int) {
	for _, l := range s.layers {
		for i, feature := range l.features {
			if strings.HasPrefix(feature, "ROLE_") && i+1 < len(l.features) && l.first != s.entities.first {
				columns = append(columns, l.first+i+1)
			}
		}
	}
	return columns
}

// anchorCells finds, in the cells of other layers, the ids of their spans and the tokens that their relations and slots name.
func (s schema) anchorCells(sheet tokens.Sheet, facts []corpus.Fact) []corpus.Fact {
	rowOf, sources, columns := map[string]int{}, map[string]bool{}, s.columns()
	for _, column := range s.slotTargets() {
		sources[columns(column).Name] = true
	}
	for _, l := range s.others {
		sources[columns(l.first+l.width()-1).Name] = true
	}
	if len(sources) > 0 {
		for i, address := range addresses(sheet) {
			rowOf[address] = i
		}
	}
	anchored := facts[:0]
	for _, f := range facts {
		if tokens.IsLine(f) || len(f.On) == 0 || f.Silent {
			f.Many = f.Many || strings.HasPrefix(f.Key, declarationKey)
			anchored = append(anchored, f)
			continue
		}
		if sources[f.Key] && sheet.Changed { // its numbers are those of other tokens
			continue
		}
		for _, v := range valuesOf(f.Value) {
			f.Groups = append(f.Groups, slices.DeleteFunc(strings.Split(v.id, "_"), isNoID)...)
		}
		if sources[f.Key] {
			f.Value = address.ReplaceAllStringFunc(f.Value, func(found string) string {
				row, ok := rowOf[found]
				if !ok {
					return found
				}
				f.To = append(f.To, sheet.Token(row))
				return corpus.Slot
			})
		}
		anchored = append(anchored, f)
	}
	return anchored
}

func isNoID(id string) bool { return id == "" || id == "0" }

// cellOf is the inverse of valuesOf.
func cellOf(values []value) string {
	spelt := make([]string, len(values))
	for i, v := range values {
		spelt[i] = v.spelt
		if v.id != "" {
			spelt[i] += "[" + v.id + "]"
		}
	}
	return strings.Join(spelt, "|")
}

func rename(f corpus.Fact, to func(string) string) corpus.Fact {
	if len(f.Groups) == 0 {
		return f
	}
	values := valuesOf(f.Value)
	for i, v := range values {
		ids := strings.Split(v.id, "_")
		for j, id := range ids {
			if !isNoID(id) {
				ids[j] = to(id)
			}
		}
		values[i].id = strings.Join(ids, "_")
	}
	f.Value = cellOf(values)
	return f
}

func store(d *corpus.Document, facts []corpus.Fact) {
	bare := tokens.Of(d, "", nil)
	numbered := addresses(bare)
	for i, f := range facts {
		facts[i].Value = f.Filled(func(a corpus.Anchor) string {
			row, _ := bare.RowAt(a)
			return delimited.At(numbered, row)
		})
	}
	sheet, settings := keeper.Sheet(d, facts)
	s := schemaOf(sheet.Head())
	s.clearLooseRelations(sheet)
	keeper.Store(d, sheet, settings, facts)
	for at, own := range corpus.ByAnnotation(facts) {
		key := ""
		if i := slices.IndexFunc(own, func(f corpus.Fact) bool { return f.ID != "" }); i >= 0 {
			key = own[i].ID
			own = slices.Delete(own, i, i+1)
		}
		d.AnnotationAt(at).SetNote(note, key+"\t"+strings.Join(s.features().Cells(own, s.entities.width()), "\t"))
	}
	var relations []string
	for _, f := range facts {
		i := slices.IndexFunc(s.relations, func(l layer) bool { return f.Key == relationKey+l.shortName() })
		if i < 0 || len(f.Refs) != 2 {
			continue
		}
		fields := append([]string{strconv.Itoa(s.relations[i].first)}, f.Refs...)
		if s.relations[i].width() > 1 {
			fields = append(fields, f.Value)
		}
		relations = append(relations, strings.Join(fields, "\t"))
	}
	d.SetNote(relationsNote, strings.Join(relations, "\n"))
}

// clearLooseRelations empties the features of a relation between tokens that has lost its source, and slots that have lost a target.
func (s schema) clearLooseRelations(sheet tokens.Sheet) {
	for _, target := range s.slotTargets() {
		for _, row := range sheet.Rows {
			if delimited.At(row.Cells, target) == "_" && orEmpty(row.Cells[target-1]) != "_" {
				row.Cells[target-1], row.Cells[target] = "*", "*"
			}
		}
	}
	for _, l := range s.others {
		for _, row := range sheet.Rows {
			if last := l.first + l.width() - 1; delimited.At(row.Cells, last) == "_" {
				copy(row.Cells[l.first:last], slices.Repeat([]string{"_"}, l.width()))
			}
		}
	}
}

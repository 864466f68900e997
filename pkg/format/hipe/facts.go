package hipe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note, fineNote, spellingNote}, ByToken: true,
	Facts: factsOf, Store: store, Fields: fields, Complete: complete,
}

var keeper = tokens.Keeper{
	Note: note, SpellingNote: spellingNote, KeepBlanks: true,
	Columns: func(settings string, _ []string) (lines.Columns, int) {
		x := columnsIn(settings)
		columns := make([]lines.Column, len(x.names))
		for i, name := range x.names {
			columns[i] = lines.Column{Name: name, Blank: "_"}
		}
		// The writer fills these in where there are mentions, so what is kept of them only tells O from _.
		for _, l := range x.levels {
			if l.tags >= 0 {
				columns[l.tags].Silent = true
			}
			if l.tags >= 0 && l.name != metonymic {
				columns[l.tags].Blank = "O"
			}
		}
		if x.word >= 0 {
			columns[x.word] = lines.Column{Name: "TOKEN", Silent: true}
		}
		return lines.Listed(columns, len(columns)+1), len(columns)
	},
	Attaches: func(line string) corpus.AnchorKind {
		if key, _ := lines.Comment(line); strings.Contains(key, "segment") {
			return corpus.OnToken
		}
		return corpus.OnDocument
	},
}

// columnsIn is the inverse of columns.settings.
func columnsIn(settings string) columns {
	if isHeader(strings.Fields(settings)) {
		return columnsOf(settings)
	}
	return columnsOf(usualHeader)
}

const (
	metonymic = "metonymic"
	levelKey  = "level"
	// The fine type of a mention has the name of its column.
	fineLiteral, fineMetonymic = "NE-FINE-LIT", "NE-FINE-METO"
)

func fineKey(a *corpus.Annotation) string {
	if a.Note(note) == metonymic {
		return fineMetonymic
	}
	return fineLiteral
}

func coarseType(d *corpus.Document, a *corpus.Annotation) string {
	types := slices.Sorted(slices.Values(d.Types(*a)))
	return cmp.Or(lines.Label(delimited.At(types, 0)), tokens.Untyped)
}

func factsOf(d *corpus.Document) []corpus.Fact {
	_, facts := keeper.Facts(d)
	for i, f := range facts {
		facts[i].Silent = f.Silent || f.Value == "O"
	}
	for at, a := range d.Anchored() {
		on := []corpus.Anchor{at}
		if level := a.Note(note); level != "" {
			facts = append(facts, corpus.Fact{On: on, Key: levelKey, Value: level})
		}
		coarse, fine, _ := strings.Cut(a.Note(fineNote), " ")
		if fine == "" {
			continue
		}
		if now := coarseType(d, a); now != coarse { // a fine type does not outlive the coarse one that it refines
			fine = now
		}
		facts = append(facts, corpus.Fact{On: on, Key: fineKey(a), Value: fine, Refines: true})
	}
	return facts
}

func store(d *corpus.Document, facts []corpus.Fact) {
	sheet, settings := keeper.Sheet(d, facts)
	columnsIn(settings).flagSpaces(sheet)
	keeper.Store(d, sheet, settings, facts)
	for at, own := range corpus.ByAnnotation(facts) {
		a := d.AnnotationAt(at)
		for _, f := range own {
			if f.Key == levelKey {
				a.SetNote(note, f.Value)
			} else {
				a.SetNote(fineNote, coarseType(d, a)+" "+f.Value)
			}
		}
	}
}

// flagSpaces makes the flags that the text is built from agree with the text.
func (x columns) flagSpaces(s tokens.Sheet) {
	for i := 0; i+1 < len(s.Rows) && x.misc >= 0; i++ {
		cells := s.Rows[i].Cells
		if len(cells) <= x.misc || slices.Contains(s.Rows[i+1].Before, "") {
			continue
		}
		cells[x.misc] = withFlag(cells[x.misc], "EndOfSentence", s.Closes(i))
		if !s.Closes(i) {
			cells[x.misc] = withFlag(cells[x.misc], "NoSpaceAfter", s.Glued(i))
		}
	}
}

func withFlag(cell, flag string, set bool) string {
	flags := strings.Split(cell, "|")
	if slices.Contains(flags, flag) == set {
		return cell
	}
	flags = slices.DeleteFunc(flags, func(f string) bool { return f == flag || f == "_" || f == "" })
	if set {
		flags = append(flags, flag)
	}
	return cmp.Or(strings.Join(flags, "|"), "_")
}

func fields(d *corpus.Document) []corpus.Field {
	if d.Note(note) == "" {
		return nil
	}
	var all []corpus.Field
	for _, key := range []string{fineLiteral, fineMetonymic} {
		if slices.Contains(columnsIn(tokens.Settings(d, note)).names, key) {
			all = append(all, corpus.Field{Key: key, On: corpus.OnMention})
		}
	}
	return append(all, keeper.Fields(d)...)
}

// complete gives a new mention its coarse type as a fine one, if the document has fine types and none is in the way.
func complete(d *corpus.Document, added []corpus.Anchor) (facts []corpus.Fact) {
	if d.Note(note) == "" {
		return nil
	}
	sheet, column := tokens.Of(d, note, nil), columnsIn(tokens.Settings(d, note)).levels[0].fine
	inUse := slices.ContainsFunc(sheet.Rows, func(row tokens.Row) bool { return delimited.At(row.Cells, column) == "O" })
	for _, at := range added {
		a, free := d.AnnotationAt(at), inUse
		for i, _ := sheet.RowAt(at); i < len(sheet.Rows) && sheet.Rows[i].Begin < at.End; i++ {
			free = free && len(delimited.At(sheet.Rows[i].Cells, column)) <= len("O")
		}
		if free && a.Note(fineNote) == "" {
			facts = append(facts, corpus.Fact{On: []corpus.Anchor{at}, Key: fineKey(a), Value: coarseType(d, a)})
		}
	}
	return facts
}

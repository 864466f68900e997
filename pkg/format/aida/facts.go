package aida

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note, spellingNote}, ByToken: true, Facts: factsOf, Store: store,
	Fields: func(d *corpus.Document) []corpus.Field {
		if tokens.Settings(d, note) != withURLs {
			return nil
		}
		return entityColumns.Fields(len(entityColumnList), corpus.OnMention)
	},
}

var keeper = tokens.Keeper{
	Note: note, SpellingNote: spellingNote,
	Columns:  func(string, []string) (lines.Columns, int) { return lines.Listed(nil, 2), 0 },
	Attaches: func(string) corpus.AnchorKind { return corpus.OnDocument },
}

var (
	entityColumnList = []lines.Column{{Name: "YAGO name", Silent: true}, {Name: "URL", Silent: true}, {Name: "page id"},
		{Name: "Freebase id"}}
	entityColumns = lines.Listed(entityColumnList, 8)
)

// factsOf leaves out the cells of an entity that a mention no longer links to.
func factsOf(d *corpus.Document) []corpus.Fact {
	_, facts := keeper.Facts(d)
	for at, a := range d.Anchored() {
		if a.Note(note) == "" {
			continue
		}
		if cells := strings.Split(a.Note(note), "\t"); lines.SameSet(refsOf(cells), a.Refs) {
			for _, f := range entityColumns.Facts(nil, at, cells, 0) {
				f.Refines = true
				facts = append(facts, f)
			}
		}
	}
	return facts
}

func store(d *corpus.Document, facts []corpus.Fact) {
	sheet, settings := keeper.Sheet(d, facts)
	keeper.Store(d, sheet, settings, facts)
	for at, own := range corpus.ByAnnotation(facts) {
		a, cells := d.AnnotationAt(at), entityColumns.Cells(own, 0)
		if len(cells) > 0 && cells[0] == "" {
			copy(cells, entityCells(lines.Item{Refs: a.Refs}, settings))
		}
		a.SetNote(note, strings.Join(cells, "\t"))
	}
}

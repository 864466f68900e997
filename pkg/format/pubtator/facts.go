package pubtator

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

var codec = &corpus.Codec{Name: note, Notes: []string{note}, Facts: factsOf, Store: store}

const passagesKey, relationKey = "passages", "relation"

var mentionColumns = lines.Listed([]lines.Column{{Name: "identifier", Silent: true}}, 7)

// factsOf anchors relations to the document, since they name concepts and not mentions.
func factsOf(d *corpus.Document) (facts []corpus.Fact) {
	if stored := d.Note(note); stored != "" {
		kept := strings.Split(stored, "\n")
		facts = append(facts, corpus.Fact{Key: passagesKey, Value: kept[0], Silent: true})
		for _, relation := range kept[1:] {
			facts = append(facts, corpus.Fact{Key: relationKey, Value: relation, Many: true})
		}
	}
	for at, a := range d.Anchored() {
		if stored := a.Note(note); stored != "" {
			facts = mentionColumns.Facts(facts, at, strings.Split(strings.TrimSuffix(stored, "\t"), "\t"), 0)
		}
	}
	return facts
}

func store(d *corpus.Document, facts []corpus.Fact) {
	kept := []string{""}
	for _, f := range facts {
		switch f.Key {
		case passagesKey:
			kept[0] = f.Value
		case relationKey:
			kept = append(kept, f.Value)
		}
	}
	d.SetNote(note, strings.Join(kept, "\n"))
	for at, own := range corpus.ByAnnotation(facts) {
		d.AnnotationAt(at).SetNote(note, strings.Join(mentionColumns.Cells(own, 0), "\t")+"\t")
	}
}

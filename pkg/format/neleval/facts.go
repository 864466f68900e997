package neleval

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

var candidateColumns = lines.Listed([]lines.Column{{Name: "entity", Silent: true}, {Name: "score"},
	{Name: "type", Silent: true}}, 7)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note},
	Facts: func(d *corpus.Document) (facts []corpus.Fact) {
		for at, a := range d.Anchored() {
			if stored := a.Note(note); stored != "" {
				facts = candidateColumns.Facts(facts, at, strings.Split(stored, "\t"), 0)
			}
		}
		return facts
	},
	Store: func(d *corpus.Document, facts []corpus.Fact) {
		for at, own := range corpus.ByAnnotation(facts) {
			d.AnnotationAt(at).SetNote(note, strings.Join(candidateColumns.Cells(own, 0), "\t"))
		}
	},
}

package lens

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
)

// partsOf returns the table's rows for the entities of a mention.
func (w *restyling) partsOf(m corpus.Mention) []kb.Row {
	if w.parts == nil {
		return nil
	}
	var rows []kb.Row
	for _, entity := range entitiesOf(w.d, m) {
		for _, row := range w.parts.Of(entity) {
			if row.Relation == kb.Part {
				row.Words = cmp.Or(row.Words, titleOf(row.To))
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// addParts adds the inner mentions that the table names, and theirs in turn.
func (w *restyling) addParts() {
	if w.parts == nil {
		return
	}
	taken := map[corpus.Span]bool{}
	for _, m := range w.d.Mentions {
		taken[m.Span] = true
	}
	before := len(w.pieces)
	for i := 0; i < len(w.pieces); i++ {
		whole := w.pieces[i]
		if !splits(whole.from, whole.to) {
			continue
		}
		for _, found := range w.findParts(whole) {
			if !taken[found.Span] {
				taken[found.Span] = true
				w.pieces = append(w.pieces, w.newPiece(w.d, found, -1))
				w.report.Note("part_added", w.d, found,
					corpus.Display(found.Annotations[0].Refs[0])+" within "+quoted(w.d, whole.Span))
			}
		}
	}
	if len(w.pieces) > before {
		w.sort()
	}
}

// findParts places each row at the last occurrence of its words, since a name's own words come first: "New York, New York".
func (w *restyling) findParts(whole piece) []corpus.Mention {
	var parts []corpus.Mention
	var disputed []corpus.Span
	for _, row := range w.partsOf(whole.Mention) {
		spans := occurrences(w.d, whole.Span, row.Words)
		if len(spans) == 0 || trimmed(w.d, spans[len(spans)-1]) == trimmed(w.d, whole.Span) {
			continue
		}
		s := spans[len(spans)-1]
		a := partAnnotation(row, w.d.Words(s))
		if i := slices.IndexFunc(parts, func(m corpus.Mention) bool { return m.Span == s }); i < 0 {
			parts = append(parts, corpus.Mention{Span: s, Annotations: []corpus.Annotation{a}})
		} else if other := parts[i].Annotations[0].Refs[0]; kb.Key(other) != kb.Key(a.Refs[0]) {
			disputed = append(disputed, s)
			w.report.doubt("part_undecided", w.d, whole.Mention,
				quoted(w.d, s)+" may be "+corpus.DisplayList([]string{other, a.Refs[0]}))
		}
	}
	return slices.DeleteFunc(parts, func(m corpus.Mention) bool { return slices.Contains(disputed, m.Span) })
}

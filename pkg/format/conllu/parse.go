package conllu

import (
	"cmp"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

// Word is a word of a parse. A column that the file leaves empty is "".
type Word struct {
	corpus.Span
	Form, Lemma, UPOS, XPOS, Features string
	// Head is the index of the word's head in its sentence, or -1 for the root and where there is none.
	Head     int
	Relation string
}

// Sentence is the words of a sentence.
type Sentence []Word

// Parse returns the sentences of a document that was read from CoNLL-U, and whether they
// have any tag or relation. Spans are in the document's text, which is its tokens with a
// space between them unless SpaceAfter=No. A word that an edit added has no head.
func Parse(d *corpus.Document) (sentences []Sentence, parsed bool) {
	if d.Note(note) == "" {
		return nil, false
	}
	sheet, whole := tokens.Of(d, note, nil), true
	for i, row := range sheet.Rows {
		if row.Opens {
			sentences, whole = append(sentences, nil), intact(sheet, i)
		}
		cell := func(column int) string {
			if value := delimited.At(row.Cells, column); value != "_" {
				return value
			}
			return ""
		}
		w := Word{row.Span, cmp.Or(cell(form), d.Words(row.Span)), cell(lemma), cell(upos), cell(xpos), cell(feats), -1,
			cell(deprel)}
		if n, ok := lines.Number(cell(head)); ok && whole {
			w.Head = n - 1
		}
		parsed = parsed || w.UPOS+w.XPOS+w.Relation != ""
		sentences[len(sentences)-1] = append(sentences[len(sentences)-1], w)
	}
	for _, sentence := range sentences {
		for i := range sentence {
			if sentence[i].Head >= len(sentence) || sentence[i].Head == i {
				sentence[i].Head = -1
			}
		}
	}
	return sentences, parsed
}

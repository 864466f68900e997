package jsonl

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Row returns the object that Plain writes for a document, in a file's style. A tag that its labels
// lack is added to them, unless they are nil.
func Row(d *corpus.Document, style *format.Style, warnings *problem.Warnings) (string, error) {
	losses := lines.Losses{Document: d, Warnings: warnings}
	o, labels := plainObject(losses, schema{form: objectOf(style.Span)}), &style.Labels
	if *labels == nil {
		return ownForm(o, losses).String(), lines.NeedText(d)
	}
	changeTags(o, func(_, value string) string {
		if !slices.Contains(*labels, unquote(value)) {
			*labels = append(slices.Clip(*labels), unquote(value))
		}
		return value
	})
	err := numberTags(o, *labels)
	return ownForm(o, losses).String(), cmp.Or(err, lines.NeedText(d))
}

// UsualRow returns a document with gild's own members, whatever it was read from.
func UsualRow(d *corpus.Document, warnings *problem.Warnings) (string, error) {
	losses, bare := lines.Losses{Document: d, Warnings: warnings}, d.Clone()
	if d.Note(plainNote) != "" {
		losses.Whole("further members of JSON objects", "jsonl and nif keep them")
	}
	bare.SetNote(plainNote, "")
	lines.ForgetUnit(bare)
	for _, a := range bare.Anchored() {
		a.SetNote(plainNote, "")
	}
	losses.Document = bare
	return plainObject(losses, schema{split: true}).String(), lines.NeedText(d)
}

// compact spells valid JSON with no spaces.
func compact(value string) string { return restyle(value, format.Style{}) }

package lines

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// unitNote names the unit that a document's anchors proved its offsets to count, for its export.
const unitNote = "offsetUnit"

// UnitCodec keeps that unit.
var UnitCodec = &corpus.Codec{
	Name: unitNote, Notes: []string{unitNote},
	Facts: func(d *corpus.Document) []corpus.Fact {
		return []corpus.Fact{{Key: "unit of offsets", Value: d.Note(unitNote), Silent: true}}
	},
	Store: func(d *corpus.Document, facts []corpus.Fact) { d.SetNote(unitNote, facts[0].Value) },
}

// ProvenUnit returns the unit to read a document's offsets in: the one that the user named, or else the one in which
// all of its anchors fit.
func (c Chunk) ProvenUnit(d *corpus.Document, allFit func(convert func(corpus.Span) corpus.Span) bool) text.Unit {
	if c.Offsets != text.CodePoints || d.NoText || d.Text.Len() == len(d.Text.String()) ||
		allFit(text.CodePoints.Ruler(d.Text).Convert) {
		return c.Offsets
	}
	for _, unit := range []text.Unit{text.UTF16, text.Bytes} {
		if allFit(unit.Ruler(d.Text).Convert) {
			d.SetNote(unitNote, string(unit))
			c.Warnings.Add("offsets count "+unit.String()+", as their words show, and are converted",
				problem.Place{File: c.File}, "document %s", d.Name)
			if c.Told != nil {
				c.Told(format.OffsetsIn(unit))
			}
			return unit
		}
	}
	return text.CodePoints
}

func (c Chunk) unitOf(d *corpus.Document, marks []Mark) text.Unit {
	return c.ProvenUnit(d, func(convert func(corpus.Span) corpus.Span) bool {
		return !slices.ContainsFunc(marks, func(m Mark) bool {
			return m.Anchor != "" && delimited.OneLine(d.Words(convert(m.Span))) != delimited.OneLine(m.Anchor)
		})
	})
}

// Ruler measures a document in the unit that its file was proved to count.
func Ruler(d *corpus.Document) text.Ruler { return text.Unit(d.Note(unitNote)).Ruler(d.Text) }

// ForgetUnit has a document written in code points.
func ForgetUnit(d *corpus.Document) { d.SetNote(unitNote, "") }

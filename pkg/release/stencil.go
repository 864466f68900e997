package release

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// stencil is a document's canonical file, less all that a copy of its text supplies.
type stencil struct {
	// Words holds the number of code points before each run of white space in Spaces.
	Words  []int    `json:"words"`
	Spaces []string `json:"spaces"`
	// Edits correct the text after it has been spaced.
	Edits []corpus.TextEdit `json:"edits,omitempty"`
	// Parts is the file around its holes, and Holes the span of the text that each of these quotes.
	Parts []string `json:"parts"`
	Holes [][2]int `json:"holes"`
}

// stencilOf returns what makes d's file from base, which is d's text or an earlier one.
func stencilOf(d *corpus.Document, base string) stencil {
	s := stencil{Edits: align.Texts(base, d.Text.String())}
	for rest := base; strings.ContainsFunc(rest, text.IsSpace); {
		space := strings.IndexFunc(rest, text.IsSpace)
		after := strings.TrimLeftFunc(rest[space:], text.IsSpace)
		s.Words, s.Spaces = append(s.Words, utf8.RuneCountInString(rest[:space])),
			append(s.Spaces, rest[space:len(rest)-len(after)])
		rest = after
	}
	file := nif.Encode(d)
	cut := func(predicate string, span corpus.Span) bool {
		before, after, found := bytes.Cut(file, []byte(predicate+quoted(d.Text, span)))
		if found {
			s.Parts, s.Holes, file = append(s.Parts, string(before)+predicate),
				append(s.Holes, [2]int{span.Begin, span.End}), after
		}
		return found
	}
	cutting := cut("nif:isString ", corpus.Span{End: d.Text.Len()})
	for _, n := range d.Graph()[1:] {
		anchor, anchored := n.First(rdf.NIF + "anchorOf")
		if span, placed := corpus.StatedSpan(n, d.Text); cutting && anchored && placed && n.Subject.IsIRI() &&
			anchor.Value == d.Words(span) {
			cutting = cut("nif:anchorOf ", span) // after one miss, each search would run to the end
		}
	}
	s.Parts = append(s.Parts, string(file))
	return s
}

func quoted(t text.Text, s corpus.Span) string { return rdf.String(t.Slice(s)).String() }

// isCorrection reports whether the edits leave most of a text of some length to the user's copy.
// If not, they would hand a new text to those who hold only the old one.
func (s stencil) isCorrection(length int) bool {
	inserted := 0
	for _, e := range s.Edits {
		inserted += utf8.RuneCountInString(e.With)
	}
	return 2*inserted <= length
}

// fill returns the file, its text, and the text before its corrections.
func (s stencil) fill(squeezed string) (file []byte, current, base string, err error) {
	if len(s.Words) != len(s.Spaces) || len(s.Parts) != len(s.Holes)+1 {
		return nil, "", "", errSeal
	}
	var spaced, edited strings.Builder
	letters, at := text.New(squeezed), 0
	for i, n := range s.Words {
		if n < 0 || n > letters.Len()-at {
			return nil, "", "", errSeal
		}
		spaced.WriteString(letters.Slice(corpus.Span{Begin: at, End: at + n}) + s.Spaces[i])
		at += n
	}
	spaced.WriteString(letters.Slice(corpus.Span{Begin: at, End: letters.Len()}))
	old, at := text.New(spaced.String()), 0
	for _, e := range s.Edits {
		if e.Begin < at || e.End < e.Begin {
			return nil, "", "", errSeal
		}
		edited.WriteString(old.Slice(corpus.Span{Begin: at, End: e.Begin}) + e.With)
		at = e.End
	}
	edited.WriteString(old.Slice(corpus.Span{Begin: at, End: old.Len()}))
	whole := text.New(edited.String())
	for i, hole := range s.Holes {
		file = append(append(file, s.Parts[i]...), quoted(whole, corpus.Span{Begin: hole[0], End: hole[1]})...)
		if len(file) > format.MaxFileInMemory {
			return nil, "", "", errSeal
		}
	}
	return append(file, s.Parts[len(s.Holes)]...), whole.String(), old.String(), nil
}

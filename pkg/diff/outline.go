package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Outline returns a document as lines that a line-by-line diff makes sense of:
// its text, one short line for each mention, and one for each other statement.
func Outline(d *corpus.Document) []string {
	lines := []string{"document <" + stem(d) + ">"}
	for line := range strings.Lines(d.Text.String()) {
		lines = append(lines, "| "+strings.TrimSuffix(line, "\n"))
	}
	for _, m := range d.Mentions {
		v := d.View(m)
		line := strings.TrimSpace(fmt.Sprintf("%s %q: %s %s", v.Span, v.Text, v.Target(), corpus.DisplayList(v.NILs)))
		if len(v.Types) > 0 {
			line += " (" + corpus.DisplayList(v.Types) + ")"
		}
		if v.Coref {
			line += ", a coreference"
		}
		lines = append(lines, line)
		for _, a := range m.Annotations {
			for _, p := range a.Node.Props {
				if wrongAnchor := p.Predicate == rdf.NIF+"anchorOf" && p.Object.Value != v.Text; wrongAnchor ||
					!isPlace(p.Predicate) && p.Predicate != rdf.Type {
					lines = append(lines, statement{rdf.IRI("  it has"), p}.String())
				}
			}
		}
	}
	context := rdf.Node{Subject: rdf.IRI("the document"), Props: d.Context.Props}
	for _, n := range slices.Insert(slices.Clone(d.Nodes), 0, context) {
		for _, p := range n.Props {
			lines = append(lines, statement{n.Subject, p}.String())
		}
	}
	return lines
}

// FileOutline is Outline for a document among others in a file. It has the document's fields in place
// of the literals that hold them, and no name if that is only its position.
func FileOutline(d *corpus.Document, positional, triples bool) []string {
	if triples {
		return Outline(d)
	}
	lines := []string{"document " + d.ID}
	if positional {
		lines[0] = "document"
	}
	for _, line := range Outline(d)[1:] {
		if strings.HasPrefix(line, "| ") || line[0] >= '0' && line[0] <= '9' {
			lines = append(lines, line)
		}
	}
	all := &Document{Old: d, New: d}
	for _, f := range facts.Of(d) {
		if field := all.FieldRecord(FieldChange{New: &f}).Field; !f.Silent {
			lines = append(lines, "  "+field.About+": "+field.New)
		}
	}
	return lines
}

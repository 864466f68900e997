package nif

import (
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// check warns about what a document states and cannot be true. It is all stored as it is.
func check(d *corpus.Document, warnings *problem.Warnings) {
	if warnings == nil {
		return
	}
	if _, ok := d.Context.First(isString); ok {
		warnings.Add("two texts for one document", d.Context.Place,
			"document %s has more than one nif:isString; offsets count in the first in byte order", d.Name)
	}
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			checkAnnotation(d, m, m.Annotations[i].Node, warnings)
		}
	}
	for _, n := range d.Nodes {
		if _, anchored := n.First(anchorOf); anchored && corpus.IsMention(n) {
			warnings.Add("mention without offsets", n.Place, "%s is kept, but not counted as a mention", n.Subject)
		}
	}
}

func checkAnnotation(d *corpus.Document, m corpus.Mention, n rdf.Node, warnings *problem.Warnings) {
	words := d.Words(m.Span)
	anchor, anchors, matches, placed := "", 0, false, n.Subject == d.Context.Subject
	for i := range n.Props {
		switch p := &n.Props[i]; p.Predicate {
		case anchorOf:
			anchor, anchors, matches = p.Object.Value, anchors+1, matches || p.Object.Value == words
		case referenceContext:
			placed = placed || p.Object == d.Context.Subject
		}
	}
	if !placed || d.NoText && len(d.Context.Props) == 0 {
		named := "no context"
		if context, ok := n.First(referenceContext); ok {
			named = context.String() + ", which has no text"
		}
		warnings.Add("missing context", n.Place, "the mention %q at %s names %s; it is kept in document %s",
			d.Surface(m), m.Span, named, d.Name)
	}
	if anchors > 1 {
		warnings.Add("two anchors on one mention", n.Place, "document %s, %s: %q", d.Name, m.Span,
			corpus.Annotation{Node: n}.Anchors())
	}
	switch {
	case d.NoText:
	case anchors > 0 && !matches:
		format.WarnOfAnchor(warnings, n.Place, d, m.Span, anchor)
	case m.Begin < 0 || m.End < m.Begin || m.End > d.Text.Len():
		warnings.Add("span outside the text", n.Place, "document %s, %s: the text has %d characters", d.Name, m.Span,
			d.Text.Len())
	}
}

package edit

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// The actions of a table of fixes. A row with none adds a mention, or changes the one that its span has.
const (
	actionAdd            = "add"
	actionAlso           = "also"
	actionRemove         = "remove"
	actionChange         = "change"
	actionText           = "text"
	actionNote           = "note"
	actionAddDocument    = "add-document"
	actionRemoveDocument = "remove-document"
	actionRenameDocument = "rename-document"
)

// LeftOut is the kind of warning about what a table of fixes cannot hold.
const LeftOut = "left out of the table"

// FixWriter writes changes as a table of fixes.
type FixWriter struct {
	// Warnings is told what the table cannot hold.
	Warnings *problem.Warnings

	table *table.Writer
}

// fixRow is a row as it is written.
type fixRow struct {
	action, link, types, coref, oldLink, newText, note string
	doc                                                corpus.Name
	span, newSpan                                      *corpus.Span
	words                                              string
}

// NewFixWriter writes the header. Errors come from Flush.
func NewFixWriter(w io.Writer) *FixWriter {
	t := table.NewWriter(w)
	t.Row("action", "doc", "start", "end", "text", "link", "type", "coreference", "new_start", "new_end", "new_text",
		"old_link", "note")
	return &FixWriter{table: t}
}

// Flush ends the table.
func (w *FixWriter) Flush() error { return w.table.Flush() }

func (w *FixWriter) row(r fixRow) {
	offsets := func(s *corpus.Span) (string, string) {
		if s == nil {
			return "", ""
		}
		return strconv.Itoa(s.Begin), strconv.Itoa(s.End)
	}
	start, end := offsets(r.span)
	newStart, newEnd := offsets(r.newSpan)
	w.table.Row(r.action, nameCell(r.doc), start, end, r.words, r.link, r.types, r.coref, newStart, newEnd, r.newText,
		r.oldLink, r.note)
}

// Note writes a row that changes nothing, for a person to fill in. The span is
// nil for a remark on the whole document.
func (w *FixWriter) Note(d *corpus.Document, span *corpus.Span, note string) {
	r := fixRow{action: actionNote, doc: d.Name, span: span, note: note}
	if span != nil {
		r.words = d.Words(*span)
		if i, ok := d.Find(*span); ok {
			r.oldLink = targetCell(d.View(d.Mentions[i]))
		}
	}
	w.row(r)
}

// Change writes the rows for one change to a document's mentions. The change needs no Kinds.
func (w *FixWriter) Change(d *corpus.Document, c diff.Change, note string) { w.change(d, d, c, note) }

// Document writes the rows that make a document's old state its new one, other triples aside.
func (w *FixWriter) Document(d *diff.Document) {
	name := d.Name()
	switch {
	case d.New == nil:
		w.row(fixRow{action: actionRemoveDocument, doc: name})
		return
	case d.Withheld && (d.Old == nil || len(d.Text) > 0):
		w.Warnings.Add(LeftOut, problem.Place{}, "document %s, since its text changes and may not be passed on", name)
		w.row(fixRow{action: actionNote, doc: name, note: "left out: the text changes, and may not be passed on"})
		return
	case d.Old == nil:
		w.Warnings.Add(LeftOut, problem.Place{}, "all of the new document %s but its text and mentions", name)
		w.row(fixRow{action: actionAddDocument, doc: name, link: iriCell(d.New), newText: d.New.Text.String()})
	default:
		name = d.Old.Name
	}
	if d.Renamed {
		w.row(fixRow{action: actionRenameDocument, doc: name, link: iriCell(d.New), newText: nameCell(d.New.Name)})
	}
	for _, e := range d.Text {
		w.row(fixRow{action: actionText, doc: name, span: &e.Span, words: d.Old.Words(e.Span), newText: e.With})
	}
	for _, c := range slices.Concat(d.Mentions, d.Shifted) {
		w.change(d.Old, d.New, c, "")
	}
}

func (w *FixWriter) change(before, after *corpus.Document, c diff.Change, note string) {
	r := fixRow{doc: after.Name, note: note}
	if before != nil {
		r.doc = before.Name
	}
	var old corpus.View
	if c.Old != nil {
		old = before.View(*c.Old)
		r.action, r.span, r.words, r.oldLink = actionChange, &old.Span, old.Text, targetCell(old)
	}
	if c.New == nil {
		r.action = actionRemove
		w.row(r)
		return
	}
	now := after.View(*c.New)
	if c.Old == nil {
		r.action, r.span, r.words = actionAdd, &now.Span, now.Text
	} else if now.Span != old.Span || before.Text.String() != after.Text.String() {
		r.newSpan, r.newText = &now.Span, now.Text
	}
	same := c.Old != nil && targetCell(now) == r.oldLink && slices.Equal(old.Types, now.Types) && old.Coref == now.Coref
	if same {
		w.row(r)
		return
	}
	typedByNodes := before != nil && slices.ContainsFunc(before.Nodes, isLocalNode)
	for _, a := range c.New.Annotations {
		v := viewOf(after, a)
		r.link, r.types = targetCell(v), spellTypes(v.Types, corpus.Display)
		if r.types == "" && (len(old.Types) > 0 || typedByNodes) {
			r.types = noTypes
		}
		if v.Coref || old.Coref {
			r.coref = map[bool]string{true: "yes", false: "no"}[v.Coref]
		}
		w.row(r)
		r, old = fixRow{action: actionAlso, doc: r.doc, span: &now.Span, words: now.Text}, corpus.View{}
	}
}

// nameCell gives a name as parseName reads it.
func nameCell(name corpus.Name) string {
	if strings.Contains(name.ID, "/") {
		return name.Split + "/" + name.ID
	}
	return name.String()
}

func iriCell(d *corpus.Document) string {
	if d.Context.Subject.IsBlank() {
		return ""
	}
	return d.IRI()
}

func targetCell(v corpus.View) string { return targetOf(v).String() }

// isLocalNode reports whether a node stands for entities, so that a link to them may go through it.
func isLocalNode(n rdf.Node) bool {
	_, ok := n.First(rdf.OWL + "sameAs")
	return ok || slices.Contains(n.All(rdf.Type), rdf.IRI(rdf.OWL+"Individual"))
}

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

// listSeparator stands between several links or types in one cell.
const listSeparator = " | "

// FixWriter writes changes as a table of fixes.
type FixWriter struct {
	// NoText leaves out all words of the text, those of mentions too.
	NoText bool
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
	t.Row("action", "doc", "start", "end", "text", "link", "type", "coreference", "new_start", "new_end", "new_text", "old_link", "note")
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
	if w.NoText && r.action != actionRenameDocument {
		r.words, r.newText = "", ""
	}
	start, end := offsets(r.span)
	newStart, newEnd := offsets(r.newSpan)
	w.table.Row(r.action, r.doc.String(), start, end, r.words, r.link, r.types, r.coref, newStart, newEnd, r.newText, r.oldLink, r.note)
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

// Document writes the rows that make a document's old state its new one.
func (w *FixWriter) Document(d *diff.Document) {
	name := d.Name()
	switch {
	case d.New == nil:
		w.row(fixRow{action: actionRemoveDocument, doc: name})
		return
	case w.NoText && (d.Old == nil || len(d.Text) > 0):
		w.Warnings.Add("left out of the table", problem.Place{}, "document %s, since its text changes and may not be passed on", name)
		w.row(fixRow{action: actionNote, doc: name, note: "left out: the text changes, and may not be passed on"})
		return
	case d.Old == nil:
		w.row(fixRow{action: actionAddDocument, doc: name, link: d.New.IRI(), newText: d.New.Text.String()})
	default:
		name = d.Old.Name
	}
	if d.Renamed {
		w.row(fixRow{action: actionRenameDocument, doc: name, link: d.New.IRI(), newText: d.New.Name.String()})
	}
	for _, e := range d.Text {
		w.row(fixRow{action: actionText, doc: name, span: &e.Span, words: d.Old.Words(e.Span), newText: e.With})
	}
	for _, c := range slices.Concat(d.Mentions, d.Shifted) {
		w.change(d.Old, d.New, c, "")
	}
	if n := len(d.Triples.Added) + len(d.Triples.Removed); n > 0 {
		w.Warnings.Add("left out of the table", problem.Place{}, "document %s: other triples (%d)", name, n)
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
	for _, a := range c.New.Annotations {
		v := after.View(corpus.Mention{Span: now.Span, Annotations: []corpus.Annotation{a}})
		r.link, r.types = targetCell(v), listCell(v.Types)
		if r.types == "" && len(old.Types) > 0 {
			r.types = noTypes
		}
		if v.Coref || old.Coref {
			r.coref = map[bool]string{true: "yes", false: "no"}[v.Coref]
		}
		w.row(r)
		r, old = fixRow{action: actionAlso, doc: r.doc, span: &now.Span, words: now.Text}, corpus.View{}
	}
}

// noTypes in a cell takes a mention's types away; an empty cell leaves them.
const noTypes = "none"

// targetCell says what a mention is linked to, as ParseTarget reads it.
func targetCell(v corpus.View) string {
	var parts []string
	if len(v.Links) > 0 {
		parts = append(parts, listCell(v.Links))
	}
	for _, id := range v.NILs {
		if !corpus.IsNILRef(id) || !rdf.IsAbsolute(id) {
			id = "NIL <" + id + ">"
		}
		parts = append(parts, id)
	}
	if len(parts) == 0 {
		return v.Target()
	}
	return strings.Join(parts, listSeparator)
}

// listCell joins links or types. One that could be taken for something else stands in angle brackets.
func listCell(refs []string) string {
	parts := make([]string, len(refs))
	for i, ref := range refs {
		if parts[i] = ref; !rdf.IsValidIRI(ref) && !isPlainLabel(ref) || rdf.Expand(ref) != ref {
			parts[i] = "<" + ref + ">"
		}
	}
	return strings.Join(parts, listSeparator)
}

func isPlainLabel(ref string) bool {
	lower := strings.ToLower(ref)
	return !strings.ContainsAny(ref, " <>|:") && !strings.HasPrefix(lower, "nil") && !slices.Contains([]string{noTypes, "unlinked", "non-entity"}, lower)
}

package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Fixes is a table of fixes.
type Fixes struct {
	// Verdicts are the decided rows of a review's sheet. Apply leaves them to the caller.
	Verdicts []Verdict

	rows packedRows
	// base is set if the rows count in another copy of the corpus.
	base     *otherCopy
	warnings *problem.Warnings
}

// fix is one row. What is not given is nil or "".
type fix struct {
	place problem.Place
	// index is its place among the packed rows.
	index       int
	action, doc string
	// span and newSpan have an End of -1 where only their words say how long they are.
	span, newSpan   *corpus.Span
	words, newWords string
	// before, after and context are the words around, as another copy of the text has them.
	before, after, context string
	label                  Label
	oldTarget              *Target
	// iri is the link of a row about a whole document.
	iri string
	// err says why the row is bad.
	err error
}

func fixColumns() []table.Column {
	column := func(names string) table.Column {
		list := strings.Fields(names)
		return table.Column{Name: list[0], Aliases: list[1:], Required: list[0] == "doc"}
	}
	return []table.Column{
		column("doc document doc_id document_id doc_no doc_name file article sentence_id id"),
		column("split"),
		column("action operation op"),
		column("start begin begin_index start_index start_offset begin_offset char_start start_char offset position pos"),
		column("end end_index end_offset char_end end_char stop"),
		column("length len"),
		column("surface_form surface anchor_of anchor mention_text mention words text phrase"),
		column("new_link correct_link link entity uri iri url ta_ident_ref target kb_id entity_id entity_link qid wikidata dbpedia"),
		column("new_type type types entity_type class ta_class_ref"),
		column("coreference coref"),
		column("new_start new_begin"), column("new_end"), column("new_length"),
		column("new_text new_surface_form new_surface new_words"),
		column("before left left_context context_before context_left prefix"),
		column("after right right_context context_after context_right suffix"),
		column("context sentence sentence_text"),
		column("old_link gold_link current_link"),
		column("accept accepted approve approved decision verdict apply ok"),
		column("item id"), column("steps"), column("why"),
		column("note notes comment comments remark remarks reason error"),
	}
}

// ReadFixes reads a table of fixes. A row that makes no sense is not an error
// here: Apply lists it with those that do not fit the corpus.
func ReadFixes(f format.File, warnings *problem.Warnings) (*Fixes, error) {
	fixes := &Fixes{warnings: warnings}
	header, err := table.Read(f, table.Options{Columns: fixColumns(), Warnings: warnings}, fixes.take)
	if err != nil {
		return nil, err
	}
	if header.Has("steps") {
		return fixes, nil
	}
	if !slices.ContainsFunc([]string{"action", "new_link", "new_type", "coreference", "new_start", "new_text"},
		header.Has) {
		return nil, problem.At(header.Place, "no column says what to change; the table has %s",
			strings.Join(header.Names, ", ")).
			Hint("add a column link, type, new_text or action; `gild apply --help` describes them")
	}
	if fixes.Len() == 0 {
		warnings.Add("nothing to apply", header.Place, "no row below the header asks for a change")
	}
	if len(header.Unknown) > 0 {
		warnings.Add("columns that were not read", header.Place, "%s", strings.Join(header.Unknown, ", "))
	}
	return fixes, nil
}

// Len returns the number of rows, notes aside.
func (f *Fixes) Len() int { return len(f.rows.rows) + len(f.Verdicts) }

func (f *fix) read(r table.Row) error {
	f.doc, f.words, f.newWords = r.Get("doc"), r.Exact("surface_form"), r.Exact("new_text")
	f.before, f.after, f.context = r.Get("before"), r.Get("after"), r.Get("context")
	if split := r.Get("split"); split != "" && f.doc != "" {
		f.doc = split + "/" + f.doc
	}
	var actionErr, spanErr, newSpanErr error
	f.action, actionErr = parseAction(r.Get("action"))
	f.span, spanErr = readSpan(r, "start", "end", "length")
	f.newSpan, newSpanErr = readSpan(r, "new_start", "new_end", "new_length")
	switch err := cmp.Or(actionErr, spanErr, newSpanErr); {
	case r.Overflows():
		return f.bad("the row has %d cells, and the header %d; a cell that holds the separator needs quotes",
			len(r.Cells), len(r.Names))
	case err != nil:
		return f.placed(err)
	case f.doc == "":
		return f.bad("the row names no document")
	case f.isAboutDocument():
		f.iri = r.Get("new_link")
		return nil
	case f.span == nil && f.words == "":
		return f.bad("the row has neither offsets nor words")
	}
	if err := f.readLabel(r); err != nil {
		return f.placed(err)
	}
	if f.action == "" && f.label.Target == nil && f.label.Types == nil && f.label.Coref == nil && !f.moves() {
		return f.bad("the row has no link; write NIL for an entity that the knowledge base lacks, or unlinked")
	}
	return nil
}

func (f *fix) readLabel(r table.Row) (err error) {
	target := func(column string) (*Target, error) {
		if r.Get(column) == "" {
			return nil, nil
		}
		t, err := ParseTarget(r.Get(column))
		return &t, err
	}
	if f.label.Target, err = target("new_link"); err != nil {
		return err
	}
	if f.oldTarget, err = target("old_link"); err != nil {
		return err
	}
	if strings.EqualFold(r.Get("action"), "NIL") && f.label.Target == nil {
		f.label.Target = &Target{NILs: []string{""}}
	}
	switch coref := strings.ToLower(r.Get("coreference")); coref {
	case "":
	case "yes", "y", "true", "1", "x", "no", "n", "false", "0":
		f.label.Coref = new(!strings.Contains("nf0", coref[:1]))
	default:
		return problem.New("the coreference is %q, and not yes or no", r.Get("coreference"))
	}
	if r.Get("new_type") != "" {
		f.label.Types, err = ParseTypes(r.Get("new_type"))
	}
	return err
}

var hyphens = strings.NewReplacer("_", "-", " ", "-")

func parseAction(cell string) (string, error) {
	switch action := hyphens.Replace(strings.ToLower(cell)); action {
	case "", actionAdd, actionAlso, actionRemove, actionChange, actionText, actionNote, actionAddDocument,
		actionRemoveDocument, actionRenameDocument:
		return action, nil
	case "added", "insert", "new":
		return actionAdd, nil
	case "removed", "delete":
		return actionRemove, nil
	case "relink", "relinked", "move", "moved", "span", "type", "retype", "retyped", "nil", "update", "edit":
		return actionChange, nil
	case "skip", "ignore", "keep":
		return actionNote, nil
	}
	return "", problem.New("the action is %q, and not add, change, remove, also, text or note", cell)
}

// readSpan reads a start with its end or its length, or both if they agree. It gives nil if the row has none of them.
func readSpan(r table.Row, start, end, length string) (*corpus.Span, error) {
	if r.Get(start)+r.Get(end)+r.Get(length) == "" {
		return nil, nil
	}
	s := &corpus.Span{End: -1}
	var err error
	if s.Begin, err = r.Int(start); err == nil && r.Get(end) != "" {
		s.End, err = r.Int(end)
	}
	if err != nil || r.Get(length) == "" {
		return s, err
	}
	n, err := r.Int(length)
	if err == nil && r.Get(end) != "" && n != s.Len() {
		err = problem.New("%s does not have the %s %d", s, length, n)
	}
	s.End = s.Begin + n
	return s, err
}

func (f *fix) isAboutDocument() bool { return strings.HasSuffix(f.action, "-document") }

func (f *fix) moves() bool { return f.newSpan != nil || f.newWords != "" }

func (f *fix) bad(format string, args ...any) error { return problem.At(f.place, format, args...) }

// placed gives an error the row's place, unless it has one.
func (f *fix) placed(err error) error {
	if strings.HasPrefix(err.Error(), f.place.String()) {
		return err
	}
	return f.bad("%w", err)
}

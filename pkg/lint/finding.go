package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Severity says how much a finding weighs.
type Severity string

// The severities.
const (
	// Error is for what cannot be right.
	Error Severity = "error"
	// Warning is for what a person should look at.
	Warning Severity = "warning"
	// Off is the severity of a rule that does not run.
	Off Severity = "off"
)

// Finding is one fault.
type Finding struct {
	// ID comes from the rule, the document and the words around the fault, so it outlasts edits elsewhere.
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Document is the id, and "" for a fault outside the documents.
	Document string `json:"document"`
	Split    string `json:"split,omitempty"`
	// Span is empty for a fault of a whole document.
	corpus.Span
	Message string `json:"message"`
	// Sentence is nil where there is no span.
	Sentence *text.Excerpt `json:"sentence,omitempty"`
	problem.Place
	Fix *Fix `json:"fix,omitempty"`
}

// Name returns the name of the finding's document.
func (f Finding) Name() corpus.Name { return corpus.Name{Split: f.Split, ID: f.Document} }

// DropText leaves the rule to say what is wrong, since a message quotes words.
func (f *Finding) DropText() {
	f.Message = "the words are left out"
	if i := slices.IndexFunc(Rules(), func(r Rule) bool { return r.Name == f.Rule }); i >= 0 {
		f.Message = Rules()[i].Summary
	}
	if f.Fix != nil {
		f.Fix.Description = ""
	}
}

// String gives the finding on one line.
func (f Finding) String() string {
	where := f.Name().String()
	if f.Sentence != nil {
		where += " " + f.Span.String()
	}
	parts := []string{f.Place.String(), where, f.Message + " (" + f.Rule + ")"}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// Fix is a way to mend a fault.
type Fix struct {
	Description string `json:"description"`
	// Safe marks a repair that needs no judgement. Repair makes these.
	Safe bool `json:"safe"`
	// Changes are what happens to mentions. A repair of a context or a sentence has none.
	Changes []diff.Change `json:"-"`

	// repair mends what is not a mention. Several fixes may share one.
	repair *repair
}

type repair struct{ do func(*corpus.Document) }

func newFix(safe bool, description string, changes ...diff.Change) *Fix {
	return &Fix{Description: description, Safe: safe, Changes: changes}
}

// changed returns the change that passes each annotation of a mention through edit.
func changed(m corpus.Mention, to corpus.Span, kind diff.Kind, edit func(*corpus.Annotation)) diff.Change {
	after := corpus.Mention{Span: to, Annotations: slices.Clone(m.Annotations)}
	for i := range after.Annotations {
		edit(&after.Annotations[i])
	}
	return diff.Change{Old: &m, New: &after, Kinds: []diff.Kind{kind}}
}

// moveTo returns the fix that gives a mention another span, or nil if that is empty or taken.
func (p *pass) moveTo(m *mention, to corpus.Span, safe bool) *Fix {
	if _, taken := p.Find(to); to.Len() <= 0 || taken && to != m.Span {
		return nil
	}
	return p.restate(m, to, safe)
}

// restate returns the fix that writes a mention's anchor, offsets, context and IRI anew.
func (p *pass) restate(m *mention, at corpus.Span, safe bool) *Fix {
	description := fmt.Sprintf("move it to %s %q", at, p.Words(at))
	if at == m.Span {
		description = fmt.Sprintf("state it anew as %s %q", at, p.Words(at))
	}
	return newFix(safe, description, changed(m.Mention, at, diff.Moved, (*corpus.Annotation).Restate))
}

// relink returns the doubtful fix that links a mention to something else.
func relink(m *mention, ref string) *Fix {
	description := "link it to " + corpus.Display(ref)
	if corpus.IsNILRef(ref) {
		description = "make it the NIL " + ref
	}
	return newFix(false, description,
		changed(m.Mention, m.Span, diff.Relinked, func(a *corpus.Annotation) { a.SetRefs(ref) }))
}

// adding returns the doubtful fix that adds a mention with these links and types.
func adding(s corpus.Span, refs, types []string) *Fix {
	description := "add a mention"
	if len(refs) > 0 {
		description += " of " + corpus.DisplayList(refs)
	}
	added := &corpus.Mention{Span: s, Annotations: []corpus.Annotation{{Refs: refs, Classes: types}}}
	return newFix(false, description, diff.Change{New: added, Kinds: []diff.Kind{diff.Added}})
}

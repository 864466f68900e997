package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

// changes writes CHANGES.md. For a release without text it has no words of mentions, names of NILs or commit messages.
func (p *Plan) changes(ctx context.Context, r *Release) ([]byte, error) {
	out := fmt.Appendf(nil, "# Changes in %s, %s\n\n", text.Markdown(r.Citation.Title), text.Markdown(r.Citation.Version))
	r.account.Date = p.Log[0].Author.When.Format(time.DateOnly)
	out = fmt.Appendf(out, "%s%s\n", dateLine, r.account.Date)
	parent, err := p.Parent()
	if err != nil {
		return nil, err
	}
	if parent == nil {
		return fmt.Appendf(out, "- The history starts with this version: %d documents, %d mentions\n",
			r.Summary.Documents, r.Summary.Mentions), nil
	}
	before, err := parent.Summary(ctx)
	if err != nil {
		return nil, err
	}
	work, err := p.workSince(ctx, parent)
	if err != nil {
		return nil, err
	}
	var list []byte
	comparison, err := source.Compare(ctx, parent, p.Version, func(d *diff.Document) error {
		list = p.appendDocument(list, d, work)
		return nil
	})
	comparison.Summary.MetadataChanged = 0
	origin := cmp.Or(p.Published[parent.Commit].URL, "the first version, which has no recorded publication")
	if block, ok := r.Meta.Get(metadata.Derivation).(metadata.Map); ok && p.Derived {
		origin = fmt.Sprintf("%s, through the lens %s", r.Citation.Parent, metadata.Text(block.Get("name")))
	}
	out = fmt.Appendf(out, "- Since: %s\n%s%s\n- In all: %s\n", text.Markdown(origin), parentLine, before.Fingerprint,
		comparison.Summary)
	r.account.Parent = before.Fingerprint
	since := cmp.Or(p.Published[parent.Commit].Tag, "the first version")
	if p.Derived {
		since = "its parent"
	}
	r.Changes = fmt.Sprintf("Changes from %s: %s.", since, comparison.Summary)
	for _, editor := range work.editors {
		out = fmt.Appendf(out, "%s%s\n", editorLine, text.Markdown(editor.Name))
		r.account.Editors = append(r.account.Editors, editor.Name)
	}
	if len(work.commits) > 0 {
		out = append(append(out, "\n## Commits\n\n"...), work.commits...)
	}
	return append(out, list...), err
}

// spot is a mention of a document, or with a zero span all of the document.
type spot struct {
	corpus.Name
	corpus.Span
}

// work says who did what between two versions.
type work struct {
	editors []Person
	commits []byte
	// by holds who last changed each mention, and all who changed each document.
	by map[spot][]Person
}

func (p *Plan) workSince(ctx context.Context, parent *source.Source) (*work, error) {
	w := &work{by: map[spot][]Person{}}
	if p.Derived {
		return w, nil
	}
	earlier, err := p.Repo.History.Ancestors(parent.Commit)
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Backward(p.Log) {
		if earlier[c.ID] != nil || len(c.Parents) == 0 {
			continue
		}
		var authors []Person
		for _, author := range cite.AuthorsOf(c) {
			authors, w.editors = cite.WithPerson(authors, author), cite.WithPerson(w.editors, author)
		}
		summary, err := p.attribute(ctx, c, authors, w.by)
		if err != nil {
			return nil, err
		}
		if !p.NoText {
			summary = text.Markdown(c.Subject()) + " (" + summary + ")"
		}
		w.commits = fmt.Appendf(w.commits, "- %s, %s: %s\n", c.Author.When.Format(time.DateOnly),
			text.Markdown(cmp.Or(cite.ListNames(authors), cite.UnknownAuthor)), summary)
	}
	return w, nil
}

// attribute notes what one commit changed, and sums it up. A merge is credited with nothing that a parent had.
func (p *Plan) attribute(ctx context.Context, c *store.Commit, authors []Person,
	by map[spot][]Person) (string, error) {
	if len(c.Parents) > 1 && !repo.IsFromRelease(c) {
		return "a merge", nil
	}
	var comparison source.Comparison
	before, err := p.Repo.Version(c.Parents[0])
	after, afterErr := p.Repo.Version(c.ID)
	if err = cmp.Or(err, afterErr); err == nil {
		comparison, err = source.Compare(ctx, before, after, func(d *diff.Document) error {
			whole := spot{Name: d.Name()}
			for _, author := range authors {
				by[whole] = cite.WithPerson(by[whole], author)
			}
			for i := 0; i < len(d.Mentions) && d.Old != nil && d.New != nil; i++ {
				by[spot{d.Name(), cmp.Or(d.Mentions[i].New, d.Mentions[i].Old).Span}] = authors
			}
			return nil
		})
	}
	if err != nil && ctx.Err() == nil { // a commit made with plain git may hold a file that a later one mended
		return "not readable as a corpus", nil
	}
	return comparison.Summary.String(), err
}

func (p *Plan) appendDocument(out []byte, d *diff.Document, w *work) []byte {
	line := func(at corpus.Span, format string, args ...any) {
		out = fmt.Appendf(out, "- %s", text.Markdown(fmt.Sprintf(format, args...)))
		people := w.by[spot{d.Name(), at}]
		if len(people) == 0 {
			people = w.by[spot{Name: d.Name()}]
		}
		if len(people) > 0 {
			out = fmt.Appendf(out, " (%s)", text.Markdown(cite.ListNames(people)))
		}
		out = append(out, '\n')
	}
	out = fmt.Appendf(out, "\n## Document %s\n\n", text.Markdown(d.Name().String()))
	if p.NoText {
		d.DropText()
	}
	switch {
	case d.Old == nil:
		line(corpus.Span{}, "added, with %d mentions", len(d.Mentions))
		return out
	case d.New == nil:
		line(corpus.Span{}, "removed, with %d mentions", len(d.Mentions))
		return out
	}
	for _, r := range d.Records() {
		switch r.Kind {
		case diff.DocumentRenamed:
			line(corpus.Span{}, "renamed from %s", d.Old)
		case diff.TriplesChanged:
			line(corpus.Span{}, "%d other statements added, %d removed", len(r.Triples.Added), len(r.Triples.Removed))
		case diff.FieldChanged:
			line(corpus.Span{}, "field %s", r.Field)
		case diff.TextChanged:
			line(corpus.Span{}, "text %s became %s", place(r.Old), place(r.New))
		default:
			shown := cmp.Or(r.New, r.Old)
			line(shown.Span, "%s %s%s", strings.ReplaceAll(string(r.Kind), "_", " "), place(shown), detail(r))
		}
	}
	return out
}

// place gives a span, with its words if it has any.
func place(v *corpus.View) string {
	if v.Text == "" {
		return v.String()
	}
	return fmt.Sprintf("%s %q", v.Span, v.Text)
}

func detail(r diff.Record) string {
	switch r.Kind {
	case diff.Added, diff.Removed:
		return ": " + cmp.Or(r.New, r.Old).Target()
	case diff.Moved:
		return ": was " + place(r.Old)
	case diff.Retyped:
		return ": " + cmp.Or(corpus.DisplayList(r.Old.Types), "no type") + " → " +
			cmp.Or(corpus.DisplayList(r.New.Types), "no type")
	case diff.Relinked, diff.Respelt:
		return ": " + r.Old.Target() + " → " + r.New.Target()
	}
	return ""
}

package repo

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// LogFilter says which versions to keep. What is "" keeps all.
type LogFilter struct {
	// Document is an id or split/id. The document is followed through renames.
	Document string
	// Entity is a link in any spelling, a NIL's IRI, or NIL.
	Entity string
}

// Filter returns the entries of a Log that changed what a filter names, and
// fills in their Matching. A merge is kept only if it differs so from each of its parents.
func (r *Repo) Filter(ctx context.Context, entries []*LogEntry, filter LogFilter) ([]*LogEntry, error) {
	if filter == (LogFilter{}) {
		return entries, nil
	}
	f := logFilter{repo: r, names: map[store.ID]corpus.Name{}}
	var err error
	if filter.Entity != "" {
		if f.entity, err = edit.ParsePattern(filter.Entity); err != nil {
			return nil, err
		}
	}
	if filter.Document != "" {
		if f.name, err = r.latestNamed(entries, filter.Document); err != nil {
			return nil, err
		}
	}
	kept := []*LogEntry{}
	for i, e := range entries {
		r.progress("searching versions", i, len(entries))
		tallies, err := f.changes(ctx, e)
		switch {
		case err != nil && isFault(ctx, err):
			return nil, err
		case err != nil:
			r.passOver(e.Commit, err)
		case !slices.ContainsFunc(tallies, func(t *diff.Tally) bool { return len(t.Groups()) == 0 }):
			e.Matching, kept = tallies[0].Groups(), append(kept, e)
		}
	}
	return kept, nil
}

// latestNamed finds a document in the newest version that has it.
func (r *Repo) latestNamed(entries []*LogEntry, document string) (corpus.Name, error) {
	var missing error
	for _, e := range entries {
		var documents *corpus.Corpus
		var entry corpus.Entry
		version, err := r.Version(e.Commit)
		if err == nil {
			documents, err = version.Corpus()
		}
		if err == nil {
			entry, err = documents.Find(document)
		}
		if err == nil {
			return entry.Name, nil
		}
		missing = cmp.Or(missing, err)
	}
	return corpus.Name{}, missing
}

type logFilter struct {
	repo   *Repo
	entity *edit.Pattern
	// name is the document's latest name, and names holds those that it had in older versions.
	name  corpus.Name
	names map[store.ID]corpus.Name
}

// changes returns the matching changes of a version against each of its parents.
func (f *logFilter) changes(ctx context.Context, e *LogEntry) ([]*diff.Tally, error) {
	version, err := f.repo.Version(e.Commit)
	if err != nil {
		return nil, err
	}
	if f.name != (corpus.Name{}) {
		return f.documentChanges(ctx, version, e)
	}
	return eachParent(ctx, f.repo, e.Parents, func(parent store.ID) (*diff.Tally, error) {
		older, err := f.repo.Version(parent)
		if err != nil {
			return nil, err
		}
		t := new(diff.Tally)
		_, err = source.Compare(ctx, older, version, func(d *diff.Document) error {
			f.count(t, d)
			return nil
		})
		return t, err
	})
}

func (f *logFilter) documentChanges(ctx context.Context, version *source.Source, e *LogEntry) ([]*diff.Tally, error) {
	name := cmp.Or(f.names[e.Commit], f.name)
	steps, err := f.repo.stepsBack(ctx, version, e.Parents, name)
	var tallies []*diff.Tally
	for _, step := range steps {
		t := new(diff.Tally)
		f.names[step.parent] = cmp.Or(f.names[step.parent], name)
		if step.Old != nil {
			f.names[step.parent] = step.Old.Name
		}
		if !step.same() {
			f.count(t, &step.Document)
		}
		tallies = append(tallies, t)
	}
	return tallies, err
}

func (f *logFilter) count(t *diff.Tally, d *diff.Document) {
	means := func(v *corpus.View) bool { return v != nil && f.entity.Matches(*v) }
	if f.entity == nil {
		t.Add(d)
	}
	for _, r := range d.Records() {
		beyondMentions := r.Kind == diff.DocumentAdded || r.Kind == diff.DocumentRemoved || r.Kind == diff.TriplesChanged
		if f.entity == nil && beyondMentions ||
			f.entity != nil && r.Kind != diff.TextChanged && (means(r.Old) || means(r.New)) {
			t.AddRecord(r)
		}
	}
}

// Connect returns copies of some entries of a Log, for drawing. Where versions
// between two of them are left out, the older one takes their place among the Parents.
func Connect(all, some []*LogEntry) []*LogEntry {
	nearest := map[store.ID][]store.ID{}
	for _, e := range some {
		nearest[e.Commit] = []store.ID{e.Commit}
	}
	shownParents := func(e *LogEntry) []store.ID {
		parents := []store.ID{}
		for _, parent := range e.Parents {
			for _, id := range nearest[parent] {
				if !slices.Contains(parents, id) {
					parents = append(parents, id)
				}
			}
		}
		return parents
	}
	for _, e := range slices.Backward(all) {
		if nearest[e.Commit] == nil {
			nearest[e.Commit] = shownParents(e)
		}
	}
	connected := make([]*LogEntry, len(some))
	for i, e := range some {
		connected[i] = new(*e)
		connected[i].Parents = shownParents(e)
	}
	return connected
}

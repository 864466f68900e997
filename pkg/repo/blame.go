package repo

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Blame says where each mention of a document comes from.
type Blame struct {
	ID       string          `json:"id"`
	Split    string          `json:"split"`
	Mentions []BlamedMention `json:"mentions"`
	// Fields holds each change to a column, comment, attribute or relation since the document came in, newest first.
	Fields []MentionChange `json:"fields"`
}

// BlamedMention is a mention with its last change.
type BlamedMention struct {
	corpus.View
	MentionChange
	// Earlier holds the changes before the last, newest first, back to the one that added the mention.
	Earlier []MentionChange `json:"earlier"`
}

// MentionChange is what one version did to a mention.
type MentionChange struct {
	// Commit is zero for a change that is not committed.
	Commit store.ID `json:"commit,omitzero"`
	// Version is the oldest tag that has the change, or "".
	Version string      `json:"version"`
	Author  string      `json:"author"`
	Date    time.Time   `json:"date,omitzero"`
	Message string      `json:"message"`
	Kinds   []diff.Kind `json:"kinds"`
	// Old is nil for an added mention.
	Old *corpus.View `json:"old"`
	New *corpus.View `json:"new"`
	// Field is set for a change to a field, whose Old and New are the words that it is about.
	Field *diff.Field `json:"field,omitempty"`
}

// suspects are the mentions that have been traced back to one version: by the
// name that their document has there, the indexes in the result of those at each span.
type suspects map[corpus.Name]map[corpus.Span][]int

type blamer struct {
	*Tracer
	waiting map[store.ID]suspects
	changes [][]MentionChange
	fields  []MentionChange
}

// wholeDocument stands among the suspects for the document itself, which is traced for its fields.
var wholeDocument = corpus.Span{Begin: -1, End: -1}

// Blame traces each mention of a document back through the history of a stored
// version or of the working tree. It follows moved spans and renamed documents;
// a mention that only shifts with the text has not changed. At a merge, a mention
// goes to the first parent that has it as it is.
func (r *Repo) Blame(ctx context.Context, version *source.Source, document string) (*Blame, error) {
	if version.Tree.IsZero() && r.file == nil || version.Parent != nil {
		return nil, problem.New("%s has no history", version.Name).
			Hint("name a version that is recorded; `gild derive` records a lens")
	}
	entry, err := version.Find(document)
	if err != nil {
		return nil, err
	}
	d, err := entry.Load()
	if err != nil {
		return nil, err
	}
	return r.Tracer(version).Blame(ctx, d)
}

// Tracer blames many documents of one version, and reads its history once. It is safe for concurrent use.
type Tracer struct {
	repo    *Repo
	version *source.Source
	// log starts at the version, or at HEAD for the working tree. tip is its first entry, opened.
	log func() ([]*LogEntry, error)
	tip func() (*source.Source, error)
}

// Tracer returns the tracer of a version that is recorded, or of the working tree.
func (r *Repo) Tracer(version *source.Source) *Tracer {
	log := sync.OnceValues(func() ([]*LogEntry, error) {
		if !version.Commit.IsZero() {
			return r.Log(version.Commit)
		}
		head, err := r.store.Head()
		if err != nil || head.Commit.IsZero() {
			return nil, err
		}
		return r.Log(head.Commit)
	})
	tip := sync.OnceValues(func() (*source.Source, error) {
		entries, err := log()
		if err != nil {
			return nil, err
		}
		return r.Version(entries[0].Commit)
	})
	return &Tracer{r, version, log, tip}
}

// Blame is Repo.Blame for a document that was read from the tracer's version.
func (t *Tracer) Blame(ctx context.Context, d *corpus.Document) (*Blame, error) {
	version := t.version
	b := blamer{t, map[store.ID]suspects{}, make([][]MentionChange, len(d.Mentions)), []MentionChange{}}
	if facts.Any(d) {
		b.pass(version.Commit, d.Name, wholeDocument, nil)
	}
	for i, m := range d.Mentions {
		b.pass(version.Commit, d.Name, m.Span, []int{i})
	}
	if err := b.walk(ctx); err != nil {
		return nil, err
	}
	result := &Blame{d.ID, d.Split, make([]BlamedMention, len(d.Mentions)), b.fields}
	for i, m := range d.Mentions {
		result.Mentions[i] = BlamedMention{d.View(m), b.changes[i][0], b.changes[i][1:]}
	}
	return result, nil
}

func (b *blamer) walk(ctx context.Context) error {
	log, err := b.log()
	if err != nil {
		return err
	}
	if b.version.Commit.IsZero() {
		var head store.ID
		if len(log) > 0 {
			head = log[0].Commit
		}
		if err := b.examine(ctx, b.version, []store.ID{head}, MentionChange{}); err != nil {
			return err
		}
	}
	tags := map[store.ID]*LogEntry{}
	for i, e := range log {
		b.repo.progress("tracing mentions", i, len(log))
		change := MentionChange{Commit: e.Commit, Author: e.Author, Date: e.Date, Version: inheritTag(tags, e)}
		change.Message, _, _ = strings.Cut(e.Message, "\n")
		if b.waiting[e.Commit] == nil || b.skip(e) {
			continue
		}
		open := func() (*source.Source, error) { return b.repo.Version(e.Commit) }
		if i == 0 {
			open = b.tip
		}
		version, err := open()
		if err == nil {
			err = b.examine(ctx, version, e.Parents, change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inheritTag returns the oldest tag that reaches a version, and hands it on to the parents.
func inheritTag(tags map[store.ID]*LogEntry, e *LogEntry) string {
	tagged := tags[e.Commit]
	if len(e.Tags) > 0 {
		tagged = e
	}
	if tagged == nil {
		return ""
	}
	for _, parent := range e.Parents {
		if other := tags[parent]; other == nil || !other.Date.Before(tagged.Date) {
			tags[parent] = tagged
		}
	}
	return tagged.Tags[0]
}

func (b *blamer) pass(commit store.ID, name corpus.Name, span corpus.Span, indexes []int) {
	if b.waiting[commit] == nil {
		b.waiting[commit] = suspects{}
	}
	if b.waiting[commit][name] == nil {
		b.waiting[commit][name] = map[corpus.Span][]int{}
	}
	b.waiting[commit][name][span] = append(b.waiting[commit][name][span], indexes...)
}

// examine records what a version did to the mentions that wait at it, and passes them on to its parents.
func (b *blamer) examine(ctx context.Context, version *source.Source, parents []store.ID, change MentionChange) error {
	waiting := b.waiting[change.Commit]
	delete(b.waiting, change.Commit)
	for name, spans := range waiting {
		steps, err := b.repo.stepsBack(ctx, version, parents, name)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(steps, stepBack.same); i >= 0 {
			for span, indexes := range spans {
				b.pass(steps[i].parent, name, span, indexes)
			}
			continue
		}
		if _, traced := spans[wholeDocument]; traced {
			b.examineFields(steps, change)
		}
		for span, o := range origins(steps) {
			if o.Old != nil && spans[span] != nil {
				b.pass(o.step.parent, o.step.Old.Name, o.Old.Span, spans[span])
			}
			change.Kinds = o.Kinds
			if len(o.Kinds) > 0 {
				change.Old, change.New = o.step.Views(o.Change)
				for _, i := range spans[span] {
					b.changes[i] = append(b.changes[i], change)
				}
			}
		}
	}
	return nil
}

// examineFields records the fields in which a version differs from all its parents, and traces the document on through each.
func (b *blamer) examineFields(steps []stepBack, change MentionChange) {
	type state struct{ name, value string }
	differing := map[state]int{}
	stateOf := func(r diff.Record) state { return state{r.Field.About, r.Field.New} }
	for i, step := range steps {
		if step.Old != nil {
			b.pass(step.parent, step.Old.Name, wholeDocument, nil)
		}
		for _, c := range step.Fields {
			if r := step.FieldRecord(c); differing[stateOf(r)] == i {
				differing[stateOf(r)]++
			}
		}
	}
	change.Kinds = []diff.Kind{diff.FieldChanged}
	for _, c := range steps[0].Fields {
		if r := steps[0].FieldRecord(c); differing[stateOf(r)] == len(steps) {
			change.Old, change.New, change.Field = r.Old, r.New, r.Field
			b.fields = append(b.fields, change)
		}
	}
}

// origin is where a mention comes from.
type origin struct {
	step *stepBack
	diff.Change
}

// origins gives each mention the first parent that has it as it is, else the first that has it at all.
func origins(steps []stepBack) map[corpus.Span]origin {
	distance := func(c diff.Change) int {
		if c.Old == nil {
			return 2
		}
		return min(len(c.Kinds), 1)
	}
	found := map[corpus.Span]origin{}
	for i := range steps {
		step := &steps[i]
		changes := step.Mentions
		if step.Old != nil {
			changes = diff.PairMentions(step.Old, step.New, step.Shift())
		}
		for _, c := range changes {
			if c.New == nil {
				continue
			}
			if best, ok := found[c.New.Span]; !ok || distance(c) < distance(best.Change) {
				found[c.New.Span] = origin{step, c}
			}
		}
	}
	return found
}

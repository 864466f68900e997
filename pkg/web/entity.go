package web

import (
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

type entityRow struct {
	Name, Source        link
	NIL                 bool
	Mentions, Documents int
}

func (q *request) entityRows(v *version, entities []*entity) []entityRow {
	rows := make([]entityRow, len(entities))
	for i, e := range entities {
		rows[i] = entityRow{Name: q.link(e.label(), entityRoute(v.name, e.Key)), NIL: e.NIL, Mentions: len(e.hits)}
		if !e.NIL {
			rows[i].Source = knowledgeBaseLink(e.Ref)
		}
		for j, h := range e.hits {
			if j == 0 || h.document != e.hits[j-1].document {
				rows[i].Documents++
			}
		}
	}
	return rows
}

func (q *request) entitiesPage(v *version) (*page, error) {
	x, err := q.indexOf(v)
	if err != nil {
		return nil, err
	}
	entities, pager, err := paged(q, x.entities, perPage)
	return &page{Template: "entities", Title: "Entities",
		Data: map[string]any{"Rows": q.entityRows(v, entities), "Pager": pager}}, err
}

func (q *request) entityPage(v *version) (*page, error) {
	x, err := q.indexOf(v)
	if err != nil {
		return nil, err
	}
	e := x.bySlug[q.at.item]
	if e == nil {
		former, err := q.formerEntities(x)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(former, func(e *entity) bool { return slug(e.Key) == q.at.item }); i >= 0 {
			e = former[i]
		}
	}
	if e == nil {
		return nil, problem.New("%w: %s does not mention this entity", errNoPage, v.name).
			Hint("search for its name in another version")
	}
	hits, pager, err := paged(q, e.hits, perPage)
	if err != nil {
		return nil, err
	}
	rows, err := q.hitRows(v, hits)
	if err != nil {
		return nil, err
	}
	steps, err := q.entityHistory(v, e.Key)
	return &page{Template: "entity", Title: e.label(), Data: map[string]any{
		"Entity": q.entityRows(v, []*entity{e})[0], "Hits": rows, "Pager": pager, "History": steps,
	}}, err
}

// entityChange is what one version did to the mentions of one entity.
type entityChange struct {
	Gained, Lost, Changed int
	// LostRef is a spelling of a linked entity that lost mentions.
	LostRef string
}

// entityChanges returns, by entity, what a version changed against its first parent.
// It reads only the documents that differ.
func (b *browser) entityChanges(e *repo.LogEntry) (map[string]entityChange, error) {
	key := "entity-changes-" + e.Commit.String()
	return remembered(b, key, func() (map[string]entityChange, error) {
		return repo.Cached(b.repo, key, func() (map[string]entityChange, error) {
			before, err := b.repo.Version(e.Parents[0])
			if err != nil {
				return nil, err
			}
			after, err := b.repo.Version(e.Commit)
			if err != nil {
				return nil, err
			}
			changes := map[string]entityChange{}
			_, err = source.Compare(b.ctx, before, after, func(d *diff.Document) error {
				for _, c := range d.Mentions {
					before, after := d.Views(c)
					countEntityChange(changes, before, after)
				}
				return nil
			})
			return changes, err
		})
	})
}

func countEntityChange(changes map[string]entityChange, before, after *corpus.View) {
	sides, refs := map[string][2]bool{}, map[string]string{}
	for i, v := range []*corpus.View{before, after} {
		if v == nil {
			continue
		}
		for _, name := range entitiesOf(*v, false) {
			in := sides[name.Key]
			in[i] = true
			sides[name.Key] = in
			if !name.NIL {
				refs[name.Key] = name.Ref
			}
		}
	}
	for key, in := range sides {
		change := changes[key]
		switch {
		case !in[0]:
			change.Gained++
		case !in[1]:
			change.Lost++
			change.LostRef = refs[key]
		default:
			change.Changed++
		}
		changes[key] = change
	}
}

// entityStep is a version in an entity's history.
type entityStep struct {
	Version, Changes link
	Subject, Byline  string
	Mentions         int
	entityChange
}

// entityHistory lists the versions that are tagged or changed an entity's mentions, newest first.
// Their counts follow from v's own and the changes between, so no other version is read in full.
func (q *request) entityHistory(v *version, key string) ([]entityStep, error) {
	t, err := q.timelineOf(v)
	if err != nil {
		return nil, err
	}
	own, err := q.mentionsIn(v.commit, key)
	if err != nil {
		return nil, err
	}
	var steps []entityStep
	since, changes := t.gained(key), t.changes[key]
	for _, place := range t.shown {
		e := t.versions[place].LogEntry
		change, err := q.ownChange(t, place, changes)
		if err != nil {
			return nil, err
		}
		if change == (entityChange{}) && len(e.Tags) == 0 && place != t.versions[place].root && place != t.own {
			continue
		}
		name := nameOf(e)
		step := entityStep{Version: link{Text: name}, Subject: subjectOf(e), Byline: byline(e),
			Mentions: own + since[place] - since[t.own], entityChange: change}
		if step.Mentions > 0 {
			step.Version = q.link(name, entityRoute(name, key))
		}
		step.Changes.Text = change.String()
		if step.Changes.Text != "" {
			step.Changes.Href = q.href(changesRoute(nameOf(t.history.byCommit[e.Parents[0]]), name))
		}
		steps = append(steps, step)
	}
	return steps, q.ctx.Err()
}

func firstParent(e *repo.LogEntry) (id store.ID) {
	if len(e.Parents) > 0 {
		id = e.Parents[0]
	}
	return id
}

// leadsTo reports whether a derived version is a commit, or one that it was derived from.
func (h *history) leadsTo(e *repo.LogEntry, commit store.ID) bool {
	at := h.byCommit[commit]
	for at != nil && at != e && isDerived(at) {
		at = h.byCommit[firstParent(at)]
	}
	return at == e
}

func (b *browser) mentionsIn(commit store.ID, key string) (int, error) {
	v, err := b.openSteps(commit, nil)
	if err != nil {
		return 0, err
	}
	x, err := b.indexOf(v)
	if err != nil || x.bySlug[slug(key)] == nil {
		return 0, err
	}
	return len(x.bySlug[slug(key)].hits), nil
}

func (c entityChange) less(o entityChange) entityChange {
	return entityChange{Gained: max(0, c.Gained-o.Gained), Lost: max(0, c.Lost-o.Lost),
		Changed: max(0, c.Changed-o.Changed)}
}

func (c entityChange) String() string {
	said := ""
	for i, n := range []int{c.Gained, c.Lost, c.Changed} {
		if n > 0 {
			said += map[bool]string{true: ", "}[said != ""] + strconv.Itoa(n) + " " +
				[]string{"gained", "lost", "changed"}[i]
		}
	}
	return said
}

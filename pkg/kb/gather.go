package kb

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Source is something that can be asked about entities: a File or an Endpoint.
type Source interface {
	// lookUp calls use with rows that may concern the question, and reports
	// whether an entity with no row has thereby been looked up.
	lookUp(ctx context.Context, q *question, use func(Row)) (complete bool, err error)
}

// question is the entities that one round asks about.
type question struct {
	entities []string
	to       Namespace
	// byKey holds them under each key that a source may have for them.
	byKey map[string][]string
	rows  map[string][]Row
}

// Gather returns what the sources say about entities and about those that they
// lead to: for a migration to a namespace, or with none, for Follow. A file is
// streamed once for each step of the longest chain, and only these rows are held.
func Gather(ctx context.Context, entities []string, to Namespace, sources ...Source) (*Mapping, error) {
	m, asked := New(), map[string]bool{}
	open := slices.Sorted(slices.Values(entities))
	for len(open) > 0 {
		q := &question{to: to, byKey: map[string][]string{}, rows: map[string][]Row{}}
		open = slices.DeleteFunc(open, func(entity string) bool {
			waits := false
			for _, needed := range m.Resolve(entity, to).consulted {
				if key := Key(needed); !asked[key] {
					q.add(needed)
					asked[key] = true
				}
				waits = waits || q.byKey[Key(needed)] != nil
			}
			return !waits
		})
		if err := q.ask(ctx, sources); err != nil {
			return nil, err
		}
		for _, entity := range q.entities {
			m.add(q.rows[entity])
		}
	}
	return m.Only(entities, to), nil
}

// add lets a bare title in a source meet a link to Wikipedia or DBpedia in the corpus, and the other way round.
func (q *question) add(entity string) {
	q.entities = append(q.entities, entity)
	keys := []string{Key(entity)}
	if e := corpus.ParseEntity(entity); strings.HasPrefix(e.KB, "wikipedia:") {
		keys = append(keys, e.ID)
	} else if isBare(entity) {
		keys = append(keys, "wikipedia:en "+keys[0])
	}
	for _, key := range keys {
		q.byKey[key] = append(q.byKey[key], entity)
	}
}

func (q *question) ask(ctx context.Context, sources []Source) error {
	if len(q.entities) == 0 {
		return nil
	}
	covered := false
	for _, source := range sources {
		complete, err := source.lookUp(ctx, q, q.consider)
		if err != nil {
			return err
		}
		covered = covered || complete
	}
	for _, entity := range q.entities {
		rows := q.rows[entity]
		looked := covered || len(rows) > 0
		if direct := q.to.renames(rows); len(direct) > 0 || q.to.Holds(entity) {
			rows = direct
		}
		rows = slices.DeleteFunc(rows, func(row Row) bool { return row.Relation == Unlisted })
		if len(rows) == 0 && looked && !IsNIL(entity) {
			rows = []Row{{From: entity, Relation: Unlisted}}
		}
		q.rows[entity] = rows
	}
	return nil
}

// consider keeps a row if it is about one of the entities. A migration also reads it backwards.
func (q *question) consider(row Row) {
	for _, entity := range q.byKey[Key(row.From)] {
		q.keep(entity, row)
	}
	inverse, invertible := inverseOf(row.Relation)
	if q.to == "" || !invertible {
		return
	}
	for _, entity := range q.byKey[Key(row.To)] {
		if !q.to.Holds(entity) && !IsNIL(row.From) { // within the target, owl:sameAs is a redirect, and has a direction
			q.keep(entity, Row{Relation: inverse, To: row.From, Words: row.Name})
		}
	}
}

func inverseOf(r Relation) (Relation, bool) {
	switch r {
	case Finer:
		return Coarser, true
	case Coarser:
		return Finer, true
	}
	return Same, r == Same || r == paired
}

func (q *question) keep(entity string, row Row) {
	if row.Relation.hasTarget() {
		row.To = q.place(row.To, entity)
	}
	switch {
	case row.Relation == Part:
		return
	case q.to == "" && row.Relation == Same && !IsNIL(entity) && home(entity) != "" && home(entity) != home(row.To):
		return // a link to another knowledge base is no rename
	case q.to == "" && (row.Relation == Same || row.Relation == paired):
		row.Relation = Redirect
	case row.Relation == paired:
		row.Relation = Same
	}
	if row.Relation != Finer && row.Relation != Coarser {
		row.Words, row.Type = "", ""
	}
	// The strings of a source share memory with large parts of it.
	kept := Row{From: entity, Relation: row.Relation, To: strings.Clone(row.To), Words: strings.Clone(row.Words),
		Type: strings.Clone(row.Type)}
	if rows := q.rows[entity]; len(rows) == 0 || rows[len(rows)-1] != kept {
		q.rows[entity] = append(rows, kept)
	}
}

// place puts a bare title or id into the namespace where it belongs: a
// migration's target, unless that has no titles, and else that of its row's entity.
func (q *question) place(target, entity string) string {
	switch n := namespaceOf(entity); {
	case !isBare(target):
		return target
	case q.to != "" && q.to.kb() != "wikidata" && !q.to.Holds(target):
		return q.to.Spell(target)
	case n != "" && n.kb() != "wikidata":
		return n.Spell(target)
	}
	return target
}

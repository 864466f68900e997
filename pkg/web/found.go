package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// wholeWordsFirst moves the hits that are only part of a word to the end.
func wholeWordsFirst(texts []*searchable, hits []hit) []hit {
	var whole, parts []hit
	var t text.Text
	for i, h := range hits {
		if i == 0 || h.document != hits[i-1].document {
			t = text.New(texts[h.document].text)
		}
		if t.CutsWord(h.Begin) || t.CutsWord(h.End) {
			parts = append(parts, h)
		} else {
			whole = append(whole, h)
		}
	}
	return append(whole, parts...)
}

// foundEntities returns the entities that some hits are mentions of, then those
// whose name has the query as whole words, and then those that have it at all.
func (q *request) foundEntities(x *index, hits []hit) ([]*entity, error) {
	former, err := q.formerEntities(x)
	name, key := strings.ReplaceAll(foldText(q.query), "_", " "), corpus.EntityKey(q.query)
	isHit := make(map[hit]bool, len(hits))
	for _, h := range hits {
		isHit[h] = true
	}
	var ranks [3][]*entity
	for _, e := range slices.Concat(x.entities, former) {
		switch {
		case slices.ContainsFunc(e.hits, func(h hit) bool { return isHit[h] }):
			ranks[0] = append(ranks[0], e)
		case !e.matches(q.query, name, key):
		case strings.Contains(" "+e.folded+" ", " "+name+" "):
			ranks[1] = append(ranks[1], e)
		default:
			ranks[2] = append(ranks[2], e)
		}
	}
	found := slices.Concat(ranks[:]...)
	return found[:min(len(found), maxFoundEntities)], err
}

// formerEntities returns the entities that lost mentions in the history, and have none in an index.
func (q *request) formerEntities(x *index) ([]*entity, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	former := map[string]*entity{}
	for _, e := range h.entries {
		if len(e.Parents) == 0 || isDerived(e) {
			continue
		}
		changes, _ := q.entityChanges(e) // the tree says why a version cannot be read
		for key, c := range changes {
			if name := (entityName{Key: key, Ref: c.LostRef}); c.LostRef != "" && x.bySlug[slug(key)] == nil {
				former[key] = &entity{entityName: name, folded: foldText(name.label())}
			}
		}
	}
	return slices.SortedFunc(maps.Values(former), func(a, b *entity) int { return strings.Compare(a.Key, b.Key) }), nil
}

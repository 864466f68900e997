package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// index is what one pass over a version finds, so that a later page reads only the documents that it shows.
type index struct {
	// texts holds each document's.
	texts []*searchable
	// entities are in the order of their number of mentions.
	entities []*entity
	bySlug   map[string]*entity
}

// entity is a linked entity or a named NIL, with its mentions.
type entity struct {
	entityName
	folded string
	hits   []hit
}

// entityName is an entity under one of its spellings.
type entityName struct {
	// Key is equal for all its spellings.
	Key, Ref string
	NIL      bool
}

// hit is a span in the document at a position in its version.
type hit struct {
	document int
	corpus.Span
}

// label returns an entity's name as people write it.
func (e entityName) label() string {
	id := corpus.ParseEntity(e.Ref)
	if id.KB == "" {
		id.ID = cmp.Or(id.ID[strings.LastIndexAny(id.ID, "/#")+1:], id.ID)
	}
	return strings.ReplaceAll(id.ID, "_", " ")
}

// entitiesOf returns the entities that a mention means. A NIL's name is made
// from its words, so it goes when the text does.
func entitiesOf(v corpus.View, noText bool) []entityName {
	var names []entityName
	for _, ref := range v.Links {
		key := corpus.EntityKey(ref)
		if !slices.ContainsFunc(names, func(e entityName) bool { return e.Key == key }) {
			names = append(names, entityName{Key: key, Ref: ref})
		}
	}
	for _, ref := range v.NILs {
		if !noText && isNamedNIL(ref) {
			names = append(names, entityName{"NIL " + ref, ref, true})
		}
	}
	return names
}

func isNamedNIL(ref string) bool {
	_, name, _ := strings.Cut(ref, "/notInWiki")
	return !corpus.IsNILRef(ref) || len(name) > 1
}

func (b *browser) readIndex(v *version) (*index, error) {
	type part struct {
		text  *searchable
		spans []corpus.Span
		names []entityName
	}
	x, byKey := &index{bySlug: map[string]*entity{}}, map[string]*entity{}
	err := corpus.Map(b.ctx, v.corpus.Entries, func(e corpus.Entry) (p part, _ error) {
		d, err := e.Load()
		if err != nil {
			return p, err
		}
		p.text = newSearchable(b.unlessNoText(d.Text.String()))
		for _, m := range d.Mentions {
			for _, name := range entitiesOf(d.View(m), b.NoText) {
				p.spans, p.names = append(p.spans, m.Span), append(p.names, name)
			}
		}
		return p, nil
	}, func(p part) error {
		for i, name := range p.names {
			e := byKey[name.Key]
			if e == nil {
				e = &entity{entityName: entityName{strings.Clone(name.Key), strings.Clone(name.Ref), name.NIL}}
				e.folded, byKey[e.Key], x.bySlug[slug(e.Key)] = foldText(e.label()), e, e
			}
			e.hits = append(e.hits, hit{len(x.texts), p.spans[i]})
		}
		x.texts = append(x.texts, p.text)
		return nil
	})
	x.entities = slices.SortedFunc(maps.Values(byKey), func(a, b *entity) int {
		return cmp.Or(len(b.hits)-len(a.hits), strings.Compare(a.folded, b.folded), strings.Compare(a.Key, b.Key))
	})
	return x, err
}

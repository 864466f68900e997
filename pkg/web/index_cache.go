package web

import (
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
)

// keptFrom is the number of documents from which a server keeps its index for the next start.
const keptFrom = 2000

// partSize is how many texts or entities a part of a stored index has.
const partSize = 500

// indexPart is a part of an index, as the cache holds it.
type indexPart struct {
	Texts    []string
	Bits     [][]byte
	Entities []storedEntity
}

type storedEntity struct {
	Name         entityName
	Folded, Slug string
	// Hits holds the document, begin and end of each.
	Hits []int
}

func (b *browser) indexOf(v *version) (*index, error) {
	return b.indexes.get(v.key, func() (*index, error) {
		if b.site != nil || len(v.corpus.Entries) < keptFrom || v.key != v.commit.String() { // a lens may be redefined
			return b.readIndex(v)
		}
		stored, err := repo.CachedLatest(b.repo, "search", fmt.Sprint(v.key, b.NoText), func() ([]indexPart, error) {
			x, err := b.readIndex(v)
			return x.stored(), err
		})
		return indexOfParts(stored), err
	})
}

func (x *index) stored() (parts []indexPart) {
	for texts := range slices.Chunk(x.texts, partSize) {
		var p indexPart
		for _, t := range texts {
			p.Texts, p.Bits = append(p.Texts, t.text), append(p.Bits, t.bits)
		}
		parts = append(parts, p)
	}
	for entities := range slices.Chunk(x.entities, partSize) {
		var p indexPart
		for _, e := range entities {
			p.Entities = append(p.Entities, e.stored())
		}
		parts = append(parts, p)
	}
	return parts
}

func (e *entity) stored() storedEntity {
	hits := make([]int, 0, 3*len(e.hits))
	for _, h := range e.hits {
		hits = append(hits, h.document, h.Begin, h.End)
	}
	return storedEntity{e.entityName, e.folded, slug(e.Key), hits}
}

func (s storedEntity) entity() *entity {
	e := &entity{s.Name, s.Folded, make([]hit, len(s.Hits)/3)}
	for i := range e.hits {
		e.hits[i] = hit{s.Hits[3*i], corpus.Span{Begin: s.Hits[3*i+1], End: s.Hits[3*i+2]}}
	}
	return e
}

func indexOfParts(parts []indexPart) *index {
	x := &index{bySlug: map[string]*entity{}}
	for _, p := range parts {
		for i, text := range p.Texts {
			x.texts = append(x.texts, &searchable{text, p.Bits[i]})
		}
		for _, stored := range p.Entities {
			e := stored.entity()
			x.entities, x.bySlug[stored.Slug] = append(x.entities, e), e
		}
	}
	return x
}

package web

import (
	"fmt"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
)

// keptFrom is the number of documents from which a server keeps its index for the next start.
const keptFrom = 2000

// storedIndex is an index as the cache holds it.
type storedIndex struct {
	Texts    []string
	Bits     [][signatureWords]uint64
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
		stored, err := repo.CachedLatest(b.repo, "search", fmt.Sprint(v.key, b.NoText), func() (storedIndex, error) {
			x, err := b.readIndex(v)
			return x.stored(), err
		})
		return stored.index(), err
	})
}

func (x *index) stored() (s storedIndex) {
	for _, t := range x.texts {
		s.Texts, s.Bits = append(s.Texts, t.text), append(s.Bits, t.bits)
	}
	for _, e := range x.entities {
		hits := make([]int, 0, 3*len(e.hits))
		for _, h := range e.hits {
			hits = append(hits, h.document, h.Begin, h.End)
		}
		s.Entities = append(s.Entities, storedEntity{e.entityName, e.folded, slug(e.Key), hits})
	}
	return s
}

func (s storedIndex) index() *index {
	x := &index{bySlug: make(map[string]*entity, len(s.Entities))}
	for i, text := range s.Texts {
		x.texts = append(x.texts, &searchable{text, s.Bits[i]})
	}
	for _, stored := range s.Entities {
		e := &entity{stored.Name, stored.Folded, make([]hit, len(stored.Hits)/3)}
		for i := range e.hits {
			e.hits[i] = hit{stored.Hits[3*i], corpus.Span{Begin: stored.Hits[3*i+1], End: stored.Hits[3*i+2]}}
		}
		x.entities, x.bySlug[stored.Slug] = append(x.entities, e), e
	}
	return x
}

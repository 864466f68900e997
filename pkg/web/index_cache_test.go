package web

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
)

func TestAnIndexComesBackFromTheCache(t *testing.T) {
	r, err := repo.Init(t.Context(), filepath.Join(t.TempDir(), "c"), "c")
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close() //nolint:errcheck // nothing is written after Init
	e := &entity{entityName{"NIL x", "x", true}, "x", []hit{{0, corpus.Span{Begin: 1, End: 4}}}}
	x := &index{[]*searchable{newSearchable("Ünter den Linden")}, []*entity{e}, map[string]*entity{slug(e.Key): e}}
	computed := 0
	for i, key := range []string{"a", "a", "b"} {
		stored, err := repo.CachedLatest(r, "search", key, func() ([]indexPart, error) {
			computed++
			return x.stored(), nil
		})
		if err != nil || !reflect.DeepEqual(indexOfParts(stored), x) || computed != max(i, 1) {
			t.Fatalf("call %d: %+v after %d computations, %v", i, indexOfParts(stored), computed, err)
		}
	}
}

package score

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/problem"
)

// EntityTypes says which entities are dates, and which quantities. With none, any entity may be either.
type EntityTypes map[corpus.Entity]string

// ReadEntityTypes reads a table of two columns: an entity and its type. Only DATETIME and QUANTITY matter.
func ReadEntityTypes(ctx context.Context, file format.File, warnings *problem.Warnings) (EntityTypes, error) {
	types, table := EntityTypes{}, kb.File{File: file, Warnings: warnings}
	err := table.Each(ctx, func(row kb.Row) error {
		if name := strings.ToUpper(row.To); name == datetime || name == quantity {
			types[corpus.ParseEntity(strings.Clone(row.From))] = strings.Clone(name)
		}
		return nil
	})
	if err == nil && len(types) == 0 {
		return nil, problem.At(problem.Place{File: file.Name}, "no entity has the type %s or %s", datetime, quantity).
			Hint("a row is an entity and its type, as in Q2002,%s", datetime)
	}
	return types, err
}

func (t EntityTypes) allows(entities []corpus.Entity, valueType string) bool {
	return t == nil || slices.ContainsFunc(entities, func(e corpus.Entity) bool { return t[e] == valueType })
}

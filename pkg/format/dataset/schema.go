package dataset

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gild-corpus/gild/pkg/format"
)

// usualSchema is that of each corpus that did not come as a table: the members of gild's JSON Lines.
func usualSchema() *arrow.Schema {
	field := func(name string, kind arrow.DataType) arrow.Field {
		return arrow.Field{Name: name, Type: kind, Nullable: true}
	}
	words, number, flag := arrow.BinaryTypes.String, arrow.PrimitiveTypes.Int64, arrow.FixedWidthTypes.Boolean
	span := arrow.StructOf(field("start", number), field("end", number), field("text", words), field("label", words),
		field("kb_id", words), field("nil_id", words), field("coref", flag), field("non_entity", flag))
	return arrow.NewSchema([]arrow.Field{field("id", words), field("split", words), field("text", words),
		field("spans", arrow.ListOf(span))}, nil)
}

// isUsual goes by names, since Parquet renames the element of a list.
func isUsual(schema *arrow.Schema) bool {
	return slices.Equal(names(schema.Fields()), names(usualSchema().Fields())) && featuresOf(schema) == ""
}

func names(fields []arrow.Field) (all []string) {
	for _, f := range fields {
		all = append(all, f.Name)
		if list, ok := f.Type.(arrow.ListLikeType); ok {
			f.Type = list.Elem()
		}
		if members, ok := f.Type.(*arrow.StructType); ok {
			all = append(all, names(members.Fields())...)
		}
	}
	return all
}

func featuresOf(schema *arrow.Schema) string {
	features, _ := schema.Metadata().GetValue(featuresKey)
	return features
}

func withFeatures(schema *arrow.Schema, features string) *arrow.Schema {
	metadata := arrow.NewMetadata([]string{featuresKey}, []string{features})
	return arrow.NewSchema(schema.Fields(), &metadata)
}

// storedSchema gives format.Style.Schema, which is nil for the usual one.
func storedSchema(schema *arrow.Schema) []byte {
	var stream bytes.Buffer
	if isUsual(schema) || ipc.NewWriter(&stream, ipc.WithSchema(schema)).Close() != nil {
		return nil
	}
	return stream.Bytes()
}

// schemaOf is the inverse of storedSchema.
func schemaOf(ctx context.Context, style *format.Style) *arrow.Schema {
	if style == nil || style.Schema == nil {
		return nil
	}
	schema, _, _ := asLines(ctx, format.InMemory("schema", style.Schema), openArrow) // a damaged one is none
	return schema
}

// withLabels puts a longer list of tags for the one that a schema's features have.
func withLabels(schema *arrow.Schema, old, labels []string) *arrow.Schema {
	var features bytes.Buffer
	if len(labels) == len(old) || json.Compact(&features, []byte(featuresOf(schema))) != nil {
		return schema
	}
	spell := func(names []string) []byte {
		spelt, _ := json.Marshal(names) // any strings can be spelt
		return spelt
	}
	return withFeatures(schema, string(bytes.ReplaceAll(features.Bytes(), spell(old), spell(labels))))
}

// holds reports whether a type has a place for each member of a decoded value.
func holds(kind arrow.DataType, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		members, ok := kind.(*arrow.StructType)
		for key, member := range value {
			if !ok {
				break
			}
			field, exists := members.FieldByName(key)
			ok = exists && holds(field.Type, member) || !exists && member == ""
		}
		return ok
	case []any:
		list, ok := kind.(arrow.ListLikeType)
		return ok && !slices.ContainsFunc(value, func(element any) bool { return !holds(list.Elem(), element) })
	}
	return true
}

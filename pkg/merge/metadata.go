package merge

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/metadata"
)

// IdentityKeys say which corpus this is. A merge with a fork keeps ours.
func IdentityKeys() []string { return []string{metadata.CorpusName, metadata.Description} }

// LineageKeys say where one version came from and where it was published.
func LineageKeys() []string {
	return append([]string{metadata.ParentCorpusURL, metadata.ConsidersCorpusURL, metadata.Derivation},
		metadata.PublicationKeys...)
}

// mergeMetadata merges by key, in our layout. Identity and lineage never conflict: where both changed them, ours stay.
func (m *merger) mergeMetadata(files trio[*metadata.File]) *metadata.File {
	merged := files[ours].Clone()
	for _, key := range keysOf(each(files, (*metadata.File).Fields)) {
		if slices.Contains(m.Keep, key) {
			continue
		}
		values := each(files, func(f *metadata.File) any { return f.Get(key) })
		value, ok := mergeValues(values)
		switch {
		case ok:
		case slices.Contains(IdentityKeys(), key) || slices.Contains(LineageKeys(), key):
			value = values[ours]
		default:
			states := each(values, func(v any) *State { return valueState(metadata.Text(v)) })
			value = values[m.settle(Conflict{Key: "key " + key, Kind: KeyConflict, About: key}, states).place()]
		}
		if !metadata.Equal(value, values[ours]) {
			merged.Set(key, value)
		}
	}
	return merged
}

func keysOf(maps trio[metadata.Map]) []string {
	var keys []string
	seen := map[string]bool{}
	for _, f := range slices.Concat(maps[ours], maps[theirs]) {
		if !seen[f.Key] {
			keys, seen[f.Key] = append(keys, f.Key), true
		}
	}
	return keys
}

// mergeValues merges maps by key and lists by item. It returns false where the sides clash.
func mergeValues(values trio[any]) (any, bool) {
	switch {
	case metadata.Equal(values[ours], values[theirs]) || metadata.Equal(values[base], values[theirs]):
		return values[ours], true
	case metadata.Equal(values[base], values[ours]):
		return values[theirs], true
	}
	if maps, ok := allOf[metadata.Map](values); ok {
		merged := metadata.Map{}
		for _, key := range keysOf(maps) {
			value, ok := mergeValues(each(maps, func(m metadata.Map) any { return m.Get(key) }))
			if !ok {
				return nil, false
			}
			if value != nil {
				merged = append(merged, metadata.Field{Key: key, Value: value})
			}
		}
		return merged, true
	}
	lists, ok := allOf[[]any](values)
	if !ok {
		return nil, false
	}
	items, merged := map[string]any{}, []any{}
	for _, key := range mergeSets(each(lists, func(list []any) (keys []string) {
		for _, item := range list {
			keys, items[metadata.Text(item)] = append(keys, metadata.Text(item)), item
		}
		return keys
	})) {
		merged = append(merged, items[key])
	}
	return merged, true
}

// allOf returns values that are all of one type. The base may be missing.
func allOf[T any](values trio[any]) (typed trio[T], ok bool) {
	for side, value := range values {
		if typed[side], ok = value.(T); !ok && (side != base || value != nil) {
			return typed, false
		}
	}
	return typed, true
}

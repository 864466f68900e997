package jsonl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Hugging Face stores a sequence of spans as one object, with a list for each member.

// columnsKey names those lists in the form.
const columnsKey = "{columns}"

// columnarKey returns the member that has the spans in that way, or "".
func columnarKey(o object) string {
	for _, name := range spansKeys {
		columns := objectOf(o.get(name))
		if strings.HasPrefix(columns.get(beginKeys...), "[") && strings.HasPrefix(columns.get(endKeys...), "[") {
			return name
		}
	}
	return ""
}

// fromColumns makes a list of spans of the lists under a key. It returns their names.
func fromColumns(o object, key string) (names []string, err error) {
	columns := objectOf(o.get(key))
	spans := make([]object, len(listOf(columns.get(beginKeys...))))
	for _, column := range columns {
		cells := listOf(column.value)
		if len(cells) != len(spans) || !strings.HasPrefix(column.value, "[") {
			return nil, problem.New("there are %d spans, and %d values of %q", len(spans), len(cells), column.key).
				Hint("each list in %q needs one value for each span", o.key(key))
		}
		for i, cell := range cells {
			spans[i] = append(spans[i], member{column.key, cell})
		}
		names = append(names, quote(column.key))
	}
	o.replace(spellSpans(spans), key)
	return names, nil
}

// toColumns is the inverse of fromColumns. A member that a fix has given a span gets a list.
func toColumns(o object, names []string) {
	key := spansKey(o)
	var columns object
	for _, name := range names {
		columns = append(columns, member{key: unquote(name)})
	}
	var spans []object
	for _, value := range listOf(o.get(key)) {
		span := objectOf(value)
		spans = append(spans, span)
		for _, m := range span {
			if columns.key(synonyms(m.key)...) == "" && unquote(m.value) != "" && !isAmong(m.key, wordsKeys) {
				columns = append(columns, member{key: m.key})
			}
		}
	}
	for i, column := range columns {
		cells := make([]string, len(spans))
		for n, span := range spans {
			cells[n] = cmp.Or(span.get(synonyms(column.key)...), "null")
		}
		columns[i].value = list(cells)
	}
	o.replace(columns.String(), key)
}

// synonyms returns a span's key, and then the others that mean the same.
func synonyms(key string) []string {
	for _, keys := range [][]string{beginKeys, endKeys, wordsKeys, typeKeys, linkKeys} {
		if isAmong(key, keys) {
			return slices.Concat([]string{key}, keys)
		}
	}
	return []string{key}
}

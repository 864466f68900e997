package jsonl

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// asTuple marks a span that was a list: start, end, label and entity. An entity may also stand in the label's place.
const asTuple = "[]"

func isEntity(value string) bool {
	return corpus.ParseEntity(unquote(value)).KB != "" || corpus.IsNILRef(unquote(value))
}

func spanObject(value string) object {
	tuple := listOf(value)
	if tuple == nil {
		return objectOf(value)
	}
	keys := []string{"start", "end", "label", "kb_id"}
	if len(tuple) == 3 && isEntity(tuple[2]) {
		keys = []string{"start", "end", "kb_id"}
	}
	o := object{{asTuple, hole}}
	for i, key := range keys[:min(len(keys), len(tuple))] {
		o = append(o, member{key, tuple[i]})
	}
	return o
}

// spellSpan is the inverse of spanObject.
func spellSpan(span object) string {
	if span.key(asTuple) == "" {
		return unmarked(span).String()
	}
	label, link := span.get("label"), span.get("kb_id")
	if label == "" && unquote(link) != "" && !isEntity(link) {
		label = `""`
	}
	if link == "" && isEntity(label) {
		link = `""`
	}
	tuple := []string{span.get("start"), span.get("end"), label, link}
	return list(slices.DeleteFunc(tuple, func(value string) bool { return value == "" }))
}

func spellSpans(spans []object) string {
	spelt := make([]string, len(spans))
	for i, span := range spans {
		spelt[i] = spellSpan(span)
	}
	return list(spelt)
}

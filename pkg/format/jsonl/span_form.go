package jsonl

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// This file has the form that a new span takes: that of its document's others, or else that of its file's.

// formOf returns the members that a new span takes from another. Its id has no value yet.
func formOf(span object) object {
	known := slices.Concat(beginKeys, endKeys, wordsKeys, typeKeys, linkKeys, []string{asTuple, "id", tokenStart, tokenEnd})
	form := slices.DeleteFunc(slices.Clone(span), func(m member) bool { return !slices.Contains(known, m.key) && !isMarked(m) })
	for _, key := range []string{"id", tokenStart, tokenEnd} {
		form.replace("", key)
	}
	return form
}

// surveyedSpans is how many of a file's spans give its form.
const surveyedSpans = 2000

// spanSurvey finds what holds for a file's spans.
type spanSurvey struct {
	// itemKey is the member that has a Wikidata id as a number, or "".
	itemKey string
	// usual is set if some span may have gild's own members, since such a span is stored with no form.
	usual bool
	first []object
}

// see takes the list of one document's spans.
func (s *spanSurvey) see(spans string) {
	if s.itemKey == "" && (strings.Contains(spans, `qid":`) || strings.Contains(spans, `"wikidata`)) {
		if found := numberedItem.FindStringSubmatch(spans); found != nil {
			s.itemKey = found[1]
		}
	}
	s.usual = s.usual || !slices.ContainsFunc(usualSpan(), func(m member) bool { return !strings.Contains(spans, quote(m.key)+":") })
	if s.usual || len(s.first) >= surveyedSpans {
		return
	}
	for _, value := range listOf(spans) {
		s.first = append(s.first, spanObject(value))
	}
}

// mark marks the members of a span that have its link and its type under other names. words are the span's.
func (s *spanSurvey) mark(span object, words string) {
	markItem(span, s.itemKey)
	markLink(span, words)
	markType(span)
}

// form returns the members of the file's spans with no values, or "" if they are gild's own.
func (s *spanSurvey) form() string {
	if s.usual || len(s.first) == 0 {
		return ""
	}
	var form object
	for i, span := range s.first {
		s.mark(span, "")
		if i == 0 {
			form = formOf(span)
		}
		form.complete(span, true, true)
	}
	for i, m := range form {
		form[i] = blank(m)
	}
	for _, key := range []string{"id", tokenStart, tokenEnd} { // they count within a document
		form.remove(key)
	}
	return form.String()
}

func blank(m member) member {
	switch {
	case strings.HasPrefix(m.key, itemMark):
		return member{m.key, "null"}
	case strings.HasPrefix(m.value, "["):
		return member{m.key, "[]"}
	}
	return member{m.key, `""`}
}

// linkIndex returns the index of a span's member for its link, or -1.
func (o object) linkIndex() int {
	if i := slices.IndexFunc(o, isLink); i >= 0 {
		return i
	}
	return o.index(linkKeys...)
}

// complete gives a span the model's member for a link, or for a type, where it has none.
func (o *object) complete(model object, link, class bool) {
	if i := model.index(model.typeKeys()...); class && i >= 0 && o.key(o.typeKeys()...) == "" {
		*o = append(*o, blank(model[i]))
	}
	if i := model.linkIndex(); link && i >= 0 && o.linkIndex() < 0 {
		*o = append(*o, blank(model[i]))
	}
}

// newSpan returns the form for a span of a document that has none stored. fileForm is format.Style.Span.
func newSpan(items []lines.Item, fileForm object) object {
	if i := slices.IndexFunc(items, func(item lines.Item) bool { return item.Annotation.Note(plainNote) != "" }); i >= 0 {
		return formOf(objectOf(items[i].Annotation.Note(plainNote)))
	}
	if fileForm != nil {
		return fileForm
	}
	return usualSpan()
}

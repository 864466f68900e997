package jsonl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// This file turns the objects of other tools into the plain form as they are read, and back as they are written.

// formKey is a member that no file has. It says what was done: an object with the file's key for each that was renamed.
const formKey = "{}"

const (
	// rejectedKey holds the spans of a task that Prodigy's annotator did not accept. They are no mentions.
	rejectedKey = "spans not accepted"
	// listsKey names, in the form, the lists that ran parallel to that of the offsets.
	listsKey = "lists"
)

var (
	offsetListKeys = []string{"index", "offsets", "spans"}
	titleListKeys  = []string{"wikipedia_titles", "link", "links", "titles"}
)

// plainForm returns a document's object with its text, tokens and spans under the keys that the reader knows.
func plainForm(o object, tagKey, annotator string) (object, error) {
	var form object
	rename := func(to string, from ...string) {
		if i := o.index(from...); i >= 0 && o.key(to) == "" {
			form.set(quote(o[i].key), to)
			o[i].key = to
		}
	}
	if isTask(o) {
		return fromTask(o, annotator)
	}
	if o.key("tokens") == "" && o.key(tagsKeys...) != "" && o.key("text") == "" {
		rename("tokens", "words")
	}
	if strings.HasPrefix(o.get("sentence", "data", "content"), `"`) && o.key("tokens") == "" {
		rename("text", "sentence", "data", "content")
	}
	if tagKey != "" && o.key("tokens") != "" && o.key(tagKey) != o.key(tagsKeys...) {
		if o.key(tagKey) == "" {
			return nil, problem.New("the object has no %q", tagKey).Hint("--tag-column takes the key of a list of tags")
		}
		rename("other "+tagsKeys[0], tagsKeys[0])
		rename(tagsKeys[0], tagKey)
	}
	if answer := unquote(o.get("answer")); (answer == "reject" || answer == "ignore") && o.key("spans") != "" {
		rename(rejectedKey, "spans")
	}
	if hasParallelLists(o) {
		names, err := gather(o)
		if err != nil {
			return nil, err
		}
		form.set(list(names), listsKey)
		rename("spans", offsetListKeys...)
	}
	if key := columnarKey(o); key != "" && spansKey(o) == "" {
		names, err := fromColumns(o, key)
		if err != nil {
			return nil, err
		}
		form.set(list(names), columnsKey)
	}
	if key := gatherLinks(o); key != "" {
		form.set(quote(key), linksKey)
	}
	if form != nil {
		o = append(o, member{formKey, form.String()})
	}
	return o, nil
}

// ownForm is the inverse of plainForm.
func ownForm(o object, losses lines.Losses) object {
	form := objectOf(o.get(formKey))
	o.remove(formKey)
	if form.key(taskKey) != "" {
		return toTask(o, form, losses)
	}
	if form.key(listsKey) != "" {
		scatter(&o, listOf(form.get(listsKey)), losses)
	}
	if form.key(linksKey) != "" {
		scatterLinks(o, unquote(form.get(linksKey)))
	}
	if form.key(columnsKey) != "" {
		toColumns(o, listOf(form.get(columnsKey)))
	}
	if form.key(rejectedKey) != "" && o.key("spans") != "" { // a fix has given it mentions
		o.remove(rejectedKey)
		o.set(`"accept"`, "answer")
	}
	for _, m := range slices.Backward(form) {
		if i := o.index(m.key); i >= 0 && m.key != listsKey {
			o[i].key = unquote(m.value)
		}
	}
	return o
}

// hasParallelLists reports whether the offsets are bare pairs, with their links in another list, as ZELDA's are.
func hasParallelLists(o object) bool {
	offsets := o.get(offsetListKeys...)
	return (offsets == "[]" || len(listOf(delimited.At(listOf(offsets), 0))) == 2) &&
		strings.HasPrefix(o.get(titleListKeys...), "[") && o.key("text") != ""
}

// gather makes a span of each pair, with its values from the other lists. It returns their keys.
func gather(o object) (names []string, err error) {
	pairs, titles := listOf(o.get(offsetListKeys...)), listOf(o.get(titleListKeys...))
	if len(pairs) != len(titles) {
		return nil, problem.New("there are %d spans and %d links", len(pairs), len(titles)).
			Hint("%q needs one value for each span", o.key(titleListKeys...))
	}
	spans := make([]object, len(pairs))
	for i, pair := range pairs {
		edges := append(listOf(pair), "null", "null")
		spans[i] = object{{"start", edges[0]}, {"end", edges[1]}, {"kb_id", quote(linkOfTitle(titles[i]))}}
	}
	for n, m := range o {
		if values := listOf(m.value); len(values) == len(pairs) && strings.HasPrefix(m.value, "[") &&
			(m.key == o.key(titleListKeys...) || strings.HasPrefix(m.key, "wiki")) {
			for i, value := range values {
				spans[i] = append(spans[i], member{"in " + m.key, value})
			}
			names, o[n].value = append(names, quote(m.key)), "[]"
		}
	}
	o.replace(spellSpans(spans), offsetListKeys...)
	return names, nil
}

func linkOfTitle(value string) string {
	link := delimited.At(lines.LinkRefs(unquote(value)), 0)
	if corpus.IsNILRef(link) {
		return "NIL"
	}
	return link
}

// scatter is the inverse of gather. A page id does not outlive the link that it went with.
func scatter(o *object, names []string, losses lines.Losses) {
	titleKey, columns := o.key(titleListKeys...), make([][]string, len(names))
	var pairs []string
	for _, value := range listOf(o.get("spans")) {
		span := objectOf(value)
		link := unquote(span.get("kb_id"))
		stale := linkOfTitle(span.get("in "+titleKey)) != link
		if unquote(span.get(typeKeys...)) != "" {
			losses.Whole("types", "these mentions go without; nif keeps them")
		}
		pairs = append(pairs, list([]string{span.get("start"), span.get("end")}))
		for i, name := range names {
			cell := cmp.Or(span.get("in "+unquote(name)), "null")
			if _, isTitle := lines.TitleOf(link); stale && unquote(name) == titleKey && isTitle {
				cell = quote(strings.ReplaceAll(lines.LinkCell(link), "_", " "))
			} else if stale && unquote(name) == titleKey {
				cell = quote(lines.LinkCell(link))
			} else if stale {
				cell = "null"
			}
			columns[i] = append(columns[i], cell)
		}
	}
	o.set(list(pairs), "spans")
	for i, name := range names {
		o.set(list(columns[i]), unquote(name))
	}
}

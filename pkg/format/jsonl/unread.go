package jsonl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// This file refuses annotation in a form that the reader would pass over, or misread.

func unreadSpans(place problem.Place, key string) error {
	return problem.At(place, "%q looks like annotation, in a form that gild does not read", key).
		Hint(`give the object a "text" and "spans": a list of objects with "start" and "end" in characters, and "label"`)
}

// unreadAnnotation returns the key of a member that looks like annotation, in an object that has no spans.
func unreadAnnotation(o object) string {
	if key := o.key("start_index", "mention", "mention_id", "surface_form"); key != "" { // the line is one mention
		return key
	}
	for _, m := range o {
		first := delimited.At(listOf(m.value), 0)
		_, placed := offsetsIn(first)
		if isAmong(m.key, placedKeys, stretchKeys, []string{"tokens", rejectedKey}) {
			continue
		}
		if placed && (objectOf(first).key(slices.Concat(typeKeys, linkKeys)...) != "" || len(listOf(first)) > 2) ||
			strings.HasPrefix(objectOf(m.value).get(beginKeys...), "[") {
			return m.key
		}
	}
	return ""
}

// asideKeys name the members that may well have links which are not those of the spans.
var asideKeys = []string{"options", "candidates", "predictions", "meta", "metadata", resultKey, formKey}

// holdsLinks reports whether a member is an object with a link, or a list that starts with one.
func holdsLinks(m member) bool {
	inner := objectOf(m.value)
	if inner == nil {
		inner = objectOf(delimited.At(listOf(m.value), 0))
	}
	return !isAmong(m.key, asideKeys, placedKeys) && slices.ContainsFunc(inner, func(part member) bool {
		return lines.NamesLink(part.key) || isAmong(part.key, []string{"link", "db_id"}) ||
			lines.HoldsLink(m.key+" "+part.key, unquote(part.value))
	})
}

// checkLinks refuses a span whose link is not a word or a list of words.
func checkLinks(place problem.Place, span object) error {
	if i := span.linkIndex(); i >= 0 && strings.HasPrefix(strings.TrimPrefix(span[i].value, "["), "{") {
		return unreadLinks(place, bareKey(span[i].key))
	}
	if i := slices.IndexFunc(span, holdsLinks); i >= 0 && len(span.links()) == 0 {
		return unreadLinks(place, span[i].key)
	}
	return nil
}

func unreadLinks(place problem.Place, key string) error {
	return problem.At(place, "%q looks like links, in a form that gild does not read", key).
		Hint(`give each span its link as a string under "kb_id"`)
}

// checkSpans refuses a document whose spans have their links elsewhere, or count tokens. key is that of its spans.
func checkSpans(place problem.Place, d *corpus.Document, o object, key string, marks []lines.Mark) error {
	spans := listOf(o.get(key))
	if len(spans) == 0 {
		return nil
	}
	first := spanObject(spans[0])
	markLink(first, "")
	if first.linkIndex() < 0 {
		if err := checkLists(place, o, key); err != nil {
			return err
		}
	}
	if countsTokens(d, listOf(o.get("tokens")), marks) {
		return problem.At(place, "the offsets in %q seem to count tokens, since as characters they cut words", o.key(key)).
			Hint(`give "start" and "end" in characters; if they are, state each span's words under "text"`)
	}
	return nil
}

// spanKey matches offsets as the key of an object, as spaCy has them for links.
var spanKey = regexp.MustCompile(`^\W*\d+\W+\d+\W*$`)

// checkLists refuses links in a member other than the tokens and the one that has been read.
func checkLists(place problem.Place, o object, read string) error {
	for _, m := range o {
		listed := strings.HasPrefix(m.value, "[{") && holdsLinks(m)
		bySpan := isAmong(m.key, linkKeys) && len(objectOf(m.value)) > 0 && spanKey.MatchString(objectOf(m.value)[0].key)
		if !isAmong(m.key, []string{read, "tokens"}) && (listed || bySpan) {
			return unreadLinks(place, m.key)
		}
	}
	return nil
}

// countsTokens reports whether spans with no stated words all fit a list of tokens, and some do not fit the text.
func countsTokens(d *corpus.Document, words []string, marks []lines.Mark) bool {
	fitsNoTokens := func(m lines.Mark) bool { return m.Anchor != "" || m.End > len(words) }
	if !strings.HasPrefix(delimited.At(words, 0), `"`) || slices.ContainsFunc(marks, fitsNoTokens) {
		return false
	}
	return slices.ContainsFunc(marks, func(m lines.Mark) bool {
		found := d.Words(m.Span)
		starts := func(word string) bool { return strings.HasPrefix(found, unquote(word)) }
		ends := func(word string) bool { return strings.HasSuffix(found, unquote(word)) }
		return !slices.ContainsFunc(words, starts) || !slices.ContainsFunc(words, ends)
	})
}

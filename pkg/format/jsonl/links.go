package jsonl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// This file finds a span's link and type under names that are not among linkKeys and typeKeys.

// While it is stored, such a member's key starts with one of these. A title is one of the English Wikipedia,
// and an item is a Wikidata id as a number, without its Q.
const linkMark, titleMark, itemMark, typeMark = "{link}", "{title}", "{item}", "{type}"

var (
	titleName = regexp.MustCompile(`(?i)^(wiki(pedia)?_?(title|name|page|link|url)?|(entity_?|page_?)?title)s?$`)
	typeName  = regexp.MustCompile(`(?i)^((entity|ner?|span)_?(type|group|label|tag|class)|ner|label_|class|category)s?$`)
	// numberedItem finds a member such as "qid":220.
	numberedItem = regexp.MustCompile(`(?i)"(qid|wikidata_?(?:q?id)?)":\d`)
	pageIDName   = regexp.MustCompile(`(?i)^(wiki(pedia)?|page)_?ids?$`)
)

// isUsual reports whether a span's member is known by its key, and needs no pattern tried on it.
func isUsual(m member) bool { return isAmong(m.key, beginKeys, endKeys, wordsKeys, typeKeys, linkKeys) }

func isLink(m member) bool {
	return strings.HasPrefix(m.key, linkMark) || strings.HasPrefix(m.key, titleMark) || strings.HasPrefix(m.key, itemMark)
}

func isType(m member) bool { return strings.HasPrefix(m.key, typeMark) }

func isMarked(m member) bool { return isLink(m) || isType(m) }

func bareKey(key string) string {
	for _, mark := range []string{linkMark, titleMark, itemMark, typeMark} {
		key = strings.TrimPrefix(key, mark)
	}
	return key
}

// MembersOf returns the keys under which a span, as a JSON object, has its link and its type. Either may be "".
func MembersOf(span string) (link, class string) {
	o := objectOf(span)
	markLink(o, unquote(o.get("word")))
	markType(o)
	if i := o.linkIndex(); i >= 0 {
		link = o[i].key
	}
	return bareKey(link), bareKey(o.key(o.typeKeys()...))
}

// markType marks the member that has a span's type in words.
func markType(span object) {
	if span.key(typeKeys...) != "" {
		return
	}
	i := slices.IndexFunc(span, func(m member) bool {
		_, numbered := number(m.value)
		return typeName.MatchString(m.key) && !numbered && !strings.HasPrefix(m.value, "{")
	})
	if i >= 0 {
		span[i].key = typeMark + span[i].key
	}
}

// typeKeys returns the keys that a span's type may be under.
func (o object) typeKeys() []string {
	if i := slices.IndexFunc(o, isType); i >= 0 {
		return []string{o[i].key}
	}
	return typeKeys
}

// unmarked returns a copy of an object with the keys that it came with.
func unmarked(o object) object {
	o = slices.Clone(o)
	for i, m := range o {
		o[i].key = bareKey(m.key)
	}
	return o
}

// markItem marks the member under a key that has Wikidata's numbers in this file, unless the span has a "kb_id".
func markItem(span object, key string) {
	if i := span.index(key); i >= 0 && span.key(linkKeys[0]) == "" {
		span[i].key = itemMark + span[i].key
	}
}

// markLink marks the member that has a span's link, by its name or else by what it holds. words are the span's.
func markLink(span object, words string) {
	if span.linkIndex() >= 0 {
		return
	}
	namedBy := func(fits func(string) bool) int {
		return slices.IndexFunc(span, func(m member) bool { return !isUsual(m) && fits(m.key) })
	}
	holdsEntity := func(m member) bool {
		first := delimited.At(values(m.value), 0)
		return lines.HoldsLink(m.key, first) && first != words && !isAmong(m.key, wordsKeys, typeKeys)
	}
	if i := namedBy(lines.NamesLink); i >= 0 {
		span[i].key = linkMark + span[i].key
	} else if i := namedBy(titleName.MatchString); i >= 0 {
		span[i].key = titleMark + span[i].key
	} else if i := slices.IndexFunc(span, holdsEntity); i >= 0 {
		span[i].key = linkMark + span[i].key
	}
}

// links returns what a span is linked to, with "NIL" for any NIL.
func (o object) links() []string {
	i := slices.IndexFunc(o, isLink)
	switch {
	case i < 0:
		return values(o.get(linkKeys...))
	case strings.HasPrefix(o[i].key, itemMark) && isItemNumber(o[i].value):
		return []string{"Q" + o[i].value}
	case !strings.HasPrefix(o[i].key, titleMark):
		return values(o[i].value)
	}
	titles := listOf(o[i].value)
	if !strings.HasPrefix(o[i].value, "[") {
		titles = []string{o[i].value}
	}
	var links []string
	for _, title := range titles {
		if link := linkOfTitle(title); link != "" {
			links = append(links, link)
		}
	}
	return links
}

// setLinks is the inverse of links. A title or page id beside them does not outlive the link that it went with.
func (o *object) setLinks(links []string) {
	for i, m := range *o {
		if !isUsual(m) && (lines.NamesLink(m.key) || titleName.MatchString(m.key) || pageIDName.MatchString(m.key)) {
			(*o)[i].value = "null"
		}
	}
	i := slices.IndexFunc(*o, isLink)
	if i < 0 {
		o.setValues(links, linkKeys...)
		return
	}
	link := &(*o)[i]
	if strings.HasPrefix(link.key, itemMark) && len(links) <= 1 {
		id := lines.Short(delimited.At(links, 0), "")
		if number := strings.TrimPrefix(id, "Q"); id == "" || number != id && isItemNumber(number) {
			link.value = cmp.Or(number, "null")
			return
		}
	}
	if strings.HasPrefix(link.key, titleMark) {
		links = titlesOf(links, *link)
		if len(links) > 1 { // a title may have a bar in it
			link.value = "[]"
		}
	}
	o.setValues(links, link.key)
}

// titlesOf spells links as a member did: as addresses, or as titles with spaces or without.
func titlesOf(links []string, like member) []string {
	asAddress := strings.Contains(like.value, "://") || strings.HasSuffix(strings.ToLower(like.key), "url")
	titles := make([]string, len(links))
	for i, link := range links {
		titles[i] = lines.LinkCell(link)
		switch {
		case link == "NIL" || asAddress && strings.Contains(link, "://"):
			titles[i] = link
		case strings.Contains(like.value, " ") && lines.PageOf(titles[i]) == link:
			titles[i] = strings.ReplaceAll(titles[i], "_", " ")
		}
	}
	return titles
}

func isItemNumber(value string) bool { return corpus.ParseEntity("Q"+value).KB != "" }

// linksKey names, in the form, a list that has a link for each span. Prodigy's "accept" is one.
const linksKey = "{links}"

// gatherLinks gives each span its link from such a list, and returns the list's key, or "".
func gatherLinks(o object) string {
	key := spansKey(o)
	if key == "" {
		return ""
	}
	i := slices.IndexFunc(o, func(m member) bool {
		return m.key != o.key("tokens") && strings.HasPrefix(m.value, `["`) && !isAmong(m.key, asideKeys) &&
			len(listOf(m.value)) == len(listOf(o.get(key))) &&
			(lines.NamesLink(m.key) || slices.ContainsFunc(values(m.value), func(v string) bool { return lines.HoldsLink(m.key, v) }))
	})
	if i < 0 {
		return ""
	}
	var spans []object
	links := listOf(o[i].value)
	for n, value := range listOf(o.get(key)) {
		span := spanObject(value)
		probe := slices.Clone(span)
		markLink(probe, "")
		if probe.linkIndex() >= 0 {
			return ""
		}
		spans = append(spans, append(span, member{linkKeys[0], links[n]}))
	}
	o.replace(spellSpans(spans), key)
	o[i].value = "[]"
	return o[i].key
}

// scatterLinks is the inverse of gatherLinks.
func scatterLinks(o object, key string) {
	var spans []object
	var links []string
	for _, value := range listOf(o.get(spansKey(o))) {
		span := spanObject(value)
		links = append(links, cmp.Or(span.get(linkKeys[0]), `""`))
		span.remove(linkKeys[0])
		spans = append(spans, span)
	}
	o.replace(spellSpans(spans), spansKey(o))
	o.replace(list(links), key)
}

package jsonl

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/text"
)

// This file has the lists in a document that point into its text: ELEVANT's hyperlinks and sections,
// Prodigy's tokens and relations, doccano's relations, and lists with a value for each token.

const (
	tokenStart, tokenEnd = "token_start", "token_end"
	fromID, toID         = "from_id", "to_id"
	headSpan, childSpan  = "head_span", "child_span"
)

// stretchKeys name the lists whose elements are parts of the text, and not words in it.
var stretchKeys = []string{"sections", "sentences", "sents", "paragraphs"}

// placedKeys name the lists that point into the text even while they are empty.
var placedKeys = []string{"relations", "hyperlinks", "title_synonyms", "sections"}

func isElement(f corpus.Fact) bool {
	return len(f.On) > 1 || len(f.On) == 1 && f.On[0].Kind != corpus.OnMention
}

// offsetsIn finds the span in {"start": 1, "end": 2}, {"span": [1, 2]}, [1, 2, …] or [[1, 2], …].
func offsetsIn(element string) (corpus.Span, bool) {
	o, items := objectOf(element), listOf(element)
	switch {
	case o.key(beginKeys...) != "":
		items = []string{o.get(beginKeys...), o.get(endKeys...)}
	case o != nil:
		items = listOf(o.get("span"))
	case len(listOf(delimited.At(items, 0))) == 2 && len(listOf(delimited.At(items, 1))) == 0:
		items = listOf(items[0])
	case len(items) > 2 && !strings.HasPrefix(items[2], `"`): // a row of numbers
		return corpus.Span{}, false
	}
	begin, beginOK := lines.Number(delimited.At(items, 0))
	end, endOK := lines.Number(delimited.At(items, 1))
	return corpus.Span{Begin: begin, End: end}, beginOK && endOK && begin <= end
}

// withOffsets is the inverse of offsetsIn. It also returns what else the element says.
func withOffsets(element string, s corpus.Span) (placed, rest string) {
	o, items := objectOf(element), listOf(element)
	begin, end := strconv.Itoa(s.Begin), strconv.Itoa(s.End)
	switch {
	case o != nil:
		if o.key(beginKeys...) == "" {
			o.set(spell(s), "span")
		}
		o.replace(begin, beginKeys...)
		o.replace(end, endKeys...)
		others := slices.DeleteFunc(slices.Clone(o), func(m member) bool {
			return isAmong(m.key, beginKeys, endKeys, []string{"span", "text", tokenStart, tokenEnd})
		})
		return o.String(), others.String()
	case strings.HasPrefix(items[0], "["):
		return list(append([]string{spell(s)}, items[1:]...)), unquote(strings.Join(items[1:], ","))
	}
	return list(append([]string{begin, end}, items[2:]...)), unquote(strings.Join(items[2:], ","))
}

// elementFacts returns a fact for each element of a member, if it is a list that points into the text.
func elementFacts(d *corpus.Document, o object, m member, spans map[string]corpus.Anchor) ([]corpus.Fact, bool) {
	elements := listOf(m.value)
	if len(elements) == 0 {
		return nil, m.value == "[]" && slices.Contains(placedKeys, m.key)
	}
	if isTagged(o) {
		return tokenValues(d, m.key, elements)
	}
	if m.key == "tokens" && isTokenization(d, elements) {
		return tokenFacts(elements), true
	}
	var facts []corpus.Fact
	for _, element := range elements {
		f := corpus.Fact{Key: m.key, Many: true, Spelling: element}
		switch e := objectOf(element); {
		case e.key(fromID) != "" && e.key(toID) != "":
			if !relateByID(&f, e, spans) {
				continue
			}
		case e.key(headSpan) != "" && e.key(childSpan) != "":
			if !relateBySpan(&f, e, d) {
				return nil, false
			}
		case !place(&f, d):
			return nil, false
		}
		facts = append(facts, f)
	}
	return facts, true
}

func place(f *corpus.Fact, d *corpus.Document) bool {
	s, ok := offsetsIn(f.Spelling)
	// A bare pair of numbers is a span only in a list that is known to hold them.
	isPair := len(listOf(f.Spelling)) == 2 && !strings.HasPrefix(f.Spelling, "[[")
	if !ok || s.End > d.Text.Len() ||
		isPair && !isAmong(f.Key, placedKeys, stretchKeys, []string{"offsets", "offset_mapping"}) {
		return false
	}
	f.On = []corpus.Anchor{{Span: s, Kind: corpus.OnWords}}
	if slices.Contains(stretchKeys, f.Key) {
		f.On[0].Kind = corpus.OnRange
	}
	_, rest := withOffsets(f.Spelling, s)
	f.Value = cmp.Or(rest, "yes")
	if e := objectOf(f.Spelling); e.get("text") == quote(d.Words(s)) {
		e.set(hole, "text")
		f.Spelling = e.String()
	}
	return true
}

// relateByID reports false for a relation whose span is gone.
func relateByID(f *corpus.Fact, relation object, spans map[string]corpus.Anchor) bool {
	for _, key := range []string{fromID, toID} {
		id := unquote(relation.get(key))
		at, exists := spans[id]
		if !exists {
			return false
		}
		f.On, f.Refs = append(f.On, at), append(f.Refs, spanID+id)
	}
	if id := unquote(relation.get("id")); id != "" {
		f.ID = relationID + id
	}
	f.Value = unquote(relation.get(typeKeys...))
	return true
}

func relateBySpan(f *corpus.Fact, relation object, d *corpus.Document) bool {
	for _, key := range []string{headSpan, childSpan} {
		s, ok := offsetsIn(relation.get(key))
		if !ok || objectOf(relation.get(key)) == nil {
			return false
		}
		at := corpus.Anchor{Span: s, Kind: corpus.OnWords}
		if _, isMention := d.Find(s); isMention {
			at.Kind = corpus.OnMention
		}
		f.On = append(f.On, at)
	}
	f.Value = unquote(relation.get(typeKeys...))
	return true
}

// tokenValues returns the facts of a list that has one value for each token.
func tokenValues(d *corpus.Document, key string, values []string) (facts []corpus.Fact, ok bool) {
	sheet := tokens.Of(d, "", nil)
	if len(values) != len(sheet.Rows) {
		return nil, false
	}
	for i, value := range values {
		if value != "null" {
			facts = append(facts, memberFact(member{key, value}, sheet.Token(i)))
		}
	}
	return facts, true
}

// isTokenization reports whether a list of Prodigy's tokens is just what storeTokens would write.
func isTokenization(d *corpus.Document, elements []string) bool {
	for _, element := range elements {
		if s, ok := offsetsIn(element); !ok || objectOf(element) == nil || s.Len() == 0 {
			return false
		}
	}
	return slices.Equal(storeTokens(d, tokenFacts(elements)), elements)
}

func tokenFacts(elements []string) []corpus.Fact {
	facts := make([]corpus.Fact, len(elements))
	for i, element := range elements {
		s, _ := offsetsIn(element)
		facts[i] = corpus.Fact{On: []corpus.Anchor{{Span: s, Kind: corpus.OnWords}}, Key: "tokens", Spelling: element,
			Silent: true}
	}
	return facts
}

// storeTokens numbers Prodigy's tokens, and cuts new words into tokens at white space.
func storeTokens(d *corpus.Document, facts []corpus.Fact) (elements []string) {
	slices.SortStableFunc(facts, func(a, b corpus.Fact) int { return a.On[0].Compare(b.On[0].Span) })
	end := 0
	add := func(model string, s corpus.Span) {
		placed, _ := withOffsets(model, s)
		token := objectOf(placed)
		token.replace(quote(d.Words(s)), "text")
		token.replace(strconv.Itoa(len(elements)), "id")
		token.replace(strconv.FormatBool(d.Text.At(s.End) == ' '), "ws")
		elements, end = append(elements, token.String()), s.End
	}
	fill := func(until int) {
		from := end
		for _, s := range text.New(d.Words(corpus.Span{Begin: from, End: until})).Tokens(text.Whitespace) {
			add(facts[0].Spelling, corpus.Span{Begin: from + s.Begin, End: from + s.End})
		}
	}
	for _, f := range facts {
		if f.On[0].Begin >= end {
			fill(f.On[0].Begin)
			add(f.Spelling, f.On[0].Span)
		}
	}
	fill(d.Text.Len())
	return elements
}

// storeElements fills in the lists of a document. Its tokens come first, since relations count them.
func storeElements(d *corpus.Document, o *object, facts []corpus.Fact, elements map[string][]corpus.Fact) {
	if own := elements["tokens"]; len(own) > 0 && own[0].Silent {
		o.set(list(storeTokens(d, own)), "tokens")
		delete(elements, "tokens")
	}
	numbering := tokenNumbering(*o)
	for _, f := range facts {
		own := elements[f.Key]
		if len(own) == 0 {
			continue
		}
		delete(elements, f.Key)
		if own[0].On[0].Kind == corpus.OnToken {
			o.set(list(storeTokenValues(d, own)), f.Key)
			continue
		}
		spelt := make([]string, len(own))
		for i, element := range own {
			spelt[i] = spellElement(d, element, numbering)
		}
		o.set(list(spelt), f.Key)
	}
}

func storeTokenValues(d *corpus.Document, facts []corpus.Fact) []string {
	sheet := tokens.Of(d, "", nil)
	values := slices.Repeat([]string{"null"}, len(sheet.Rows))
	for _, f := range facts {
		if i, ok := sheet.RowAt(f.On[0]); ok {
			values[i] = memberOf(f).value
		}
	}
	return values
}

func spellElement(d *corpus.Document, f corpus.Fact, numbering numbering) string {
	e := objectOf(f.Spelling)
	switch {
	case len(f.Refs) == 2:
		e.set(withID(e.get(fromID), f.Refs[0]), fromID)
		e.set(withID(e.get(toID), f.Refs[1]), toID)
		if f.ID != "" {
			e.set(withID(e.get("id"), f.ID), "id")
		}
		return e.String()
	case len(f.On) == 2:
		for i, key := range []string{headSpan, childSpan} {
			placed, _ := withOffsets(e.get(key), f.On[i].Span)
			span := objectOf(placed)
			if numbering.renumber(span, f.On[i].Span) {
				e.replace(span.get(tokenEnd), strings.TrimSuffix(key, "_span"))
			}
			e.set(span.String(), key)
		}
		return e.String()
	case e.get("text") == hole:
		e.set(quote(d.Words(f.On[0].Span)), "text")
		f.Spelling = e.String()
	}
	if stated, _ := offsetsIn(f.Spelling); stated == f.On[0].Span {
		return f.Spelling
	}
	placed, _ := withOffsets(f.Spelling, f.On[0].Span)
	return placed
}

// numbering holds the spans of the tokens that token_start and token_end count.
type numbering []corpus.Span

func tokenNumbering(document object) (n numbering) {
	for _, element := range listOf(document.get("tokens")) {
		s, ok := offsetsIn(element)
		if !ok {
			return nil
		}
		n = append(n, s)
	}
	return n
}

// renumber makes a span's token numbers follow its offsets, and reports whether it changed any. Prodigy's end is inclusive.
func (n numbering) renumber(span object, s corpus.Span) (changed bool) {
	first := sort.Search(len(n), func(i int) bool { return n[i].End > s.Begin })
	last := sort.Search(len(n), func(i int) bool { return n[i].Begin >= s.End }) - 1
	if last < first {
		return false
	}
	before := span.String()
	span.replace(strconv.Itoa(first), tokenStart)
	span.replace(strconv.Itoa(last), tokenEnd)
	return span.String() != before
}

// dropLooseRelations takes out the relations that name a span which a lens has removed.
func dropLooseRelations(document object, spans []object, losses lines.Losses) {
	known := map[string]bool{}
	for _, span := range spans {
		known[unquote(span.get("id"))] = true
	}
	relations := listOf(document.get("relations"))
	kept := slices.DeleteFunc(slices.Clone(relations), func(element string) bool {
		r := objectOf(element)
		return r.key(fromID) != "" && (!known[unquote(r.get(fromID))] || !known[unquote(r.get(toID))])
	})
	if len(kept) < len(relations) {
		d := losses.Document
		losses.Warnings.Add("relation left out, since its mention is gone", d.Context.Place, "document %s", d.Name)
		document.replace(list(kept), "relations")
	}
}

package jsonl

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// keeper turns the objects that are kept under a note into facts and back: one for each member
// of a document or a span, and one for each element of a list that points into the text.
type keeper struct{ note string }

func codecOf(note string) *corpus.Codec {
	k := keeper{note}
	return &corpus.Codec{
		Name: note, Notes: []string{note}, Facts: k.facts, Store: k.store, Rename: rename,
		Fields: func(d *corpus.Document) []corpus.Field {
			if d.Note(note) == "" && !k.hasSpanNotes(d) {
				return nil
			}
			return []corpus.Field{{Key: "*", On: corpus.OnMention}, {Key: "*", On: corpus.OnDocument}}
		},
	}
}

func (k keeper) hasSpanNotes(d *corpus.Document) bool {
	for _, a := range d.Anchored() {
		if a.Note(k.note) != "" {
			return true
		}
	}
	return false
}

// A member's Spelling says what kind of value it has. That of an element is the element.
const (
	asString = "string"
	asJSON   = "json"
	// asList is that of a list whose elements are facts of their own.
	asList = "list"
	// spanID starts the id of a span, and relationID that of a relation.
	spanID, relationID = "span ", "relation "
)

func memberFact(m member, on ...corpus.Anchor) corpus.Fact {
	if strings.HasPrefix(m.value, `"`) {
		return corpus.Fact{On: on, Key: m.key, Value: unquote(m.value), Spelling: asString}
	}
	return corpus.Fact{On: on, Key: m.key, Value: m.value, Spelling: asJSON}
}

// memberOf is the inverse of memberFact. A value that a user gave is a string unless it is JSON, or replaces one.
func memberOf(f corpus.Fact) member {
	if f.Spelling == asString || !json.Valid([]byte(f.Value)) {
		return member{f.Key, quote(f.Value)}
	}
	return member{f.Key, restyle(f.Value, format.Style{})}
}

func isAmong(key string, names ...[]string) bool {
	isKey := func(name string) bool { return strings.EqualFold(name, key) }
	return slices.ContainsFunc(names, func(some []string) bool { return slices.ContainsFunc(some, isKey) })
}

// modelledKeys are the members of a span that only spell what the model holds, or that follow from its offsets.
var modelledKeys = slices.Concat(beginKeys, endKeys, wordsKeys, typeKeys, linkKeys,
	[]string{asTuple, "nil_id", "coref", "non_entity", "span", "name", "children", "id", tokenStart, tokenEnd})

func (k keeper) facts(d *corpus.Document) []corpus.Fact {
	o := objectOf(d.Note(k.note))
	hasIDs := k.note == plainNote || o.key(predictions) == "" // a prediction's id is its entity
	spans := map[string]corpus.Anchor{}
	for at, a := range d.Anchored() {
		id := unquote(objectOf(a.Note(k.note)).get("id"))
		if _, taken := spans[id]; hasIDs && id != "" && !taken {
			spans[id] = at
		}
	}
	var facts []corpus.Fact
	for _, m := range o {
		f := memberFact(m)
		f.Silent = isAmong(m.key, idKeys) || m.value == hole && isAmong(m.key, spansKeys, holeKeys) ||
			m.key == predictions || m.key == formKey || isMarked(m) || isTagged(o) && m.key == o.key(tagsKeys...)
		elements, placed := elementFacts(d, o, m, spans)
		if placed {
			f.Value, f.Spelling, f.Silent = "[]", asList, true
		}
		facts = append(append(facts, f), elements...)
	}
	for at, a := range d.Anchored() {
		for _, m := range objectOf(a.Note(k.note)) {
			if f, stands := k.spanFact(at, m, spans); stands {
				facts = append(facts, f)
			}
		}
	}
	return facts
}

// holeKeys are the members of a document, beside its spans, that the model holds.
var holeKeys = []string{"text", "split", "tokens", "evaluation_span"}

func (k keeper) spanFact(at corpus.Anchor, m member, spans map[string]corpus.Anchor) (f corpus.Fact, stands bool) {
	f = memberFact(m, at)
	f.Silent = isAmong(m.key, modelledKeys) || isMarked(m)
	f.Refines = strings.HasPrefix(m.key, "in ") // of a parallel list
	switch {
	case m.key == "id" && m.value != "null" && spans[f.Value] == at:
		f.ID, f.Value = spanID+f.Value, ""
	case m.key == tokenStart || m.key == tokenEnd: // it holds while the span is this one
		f.Spelling = at.String()
	case m.key == "parent" && k.note == elevantNote && m.value == "null":
		f.Silent = true
	case m.key == "parent" && k.note == elevantNote:
		parent, exists := spans[f.Value]
		f.Refs, f.Value, f.To = []string{spanID + f.Value}, corpus.Slot, []corpus.Anchor{parent}
		return f, exists
	}
	return f, true
}

// rename rewrites ELEVANT's lists of children. All other ids are written from a fact's ID and Refs.
func rename(f corpus.Fact, to func(string) string) corpus.Fact {
	if f.Key != "children" || f.Format != elevantNote || !strings.HasPrefix(f.Value, "[") {
		return f
	}
	var children []string
	for _, child := range listOf(f.Value) {
		if id := to(spanID + unquote(child)); id != "" {
			children = append(children, withID(child, id))
		}
	}
	f.Value = list(children)
	return f
}

// withID spells an id as a string or as a number, as the value that it replaces is.
func withID(old, id string) string { return spellID(id, strings.HasPrefix(old, `"`)) }

func spellID(id string, quoted bool) string {
	_, id, _ = strings.Cut(id, " ")
	if quoted || !json.Valid([]byte(id)) {
		return quote(id)
	}
	return id
}

func (k keeper) store(d *corpus.Document, facts []corpus.Fact) {
	var o object
	elements := map[string][]corpus.Fact{}
	for _, f := range facts {
		switch {
		case len(f.On) == 0:
			o = append(o, memberOf(f))
		case isElement(f):
			elements[f.Key] = append(elements[f.Key], f)
		}
	}
	if len(o) > 0 && o.key("text", "tokens") == "" {
		o = append(k.usualDocument(d), o...)
	}
	storeElements(d, &o, facts, elements)
	if len(o) > 0 {
		d.SetNote(k.note, o.String())
	}
	k.storeSpans(d, o, corpus.ByAnnotation(facts))
}

func (k keeper) usualDocument(d *corpus.Document) object {
	if k.note == elevantNote {
		return usualArticle(d)
	}
	return usualDocument(d)
}

func (k keeper) storeSpans(d *corpus.Document, document object, facts map[corpus.Anchor][]corpus.Fact) {
	spans, children := map[corpus.Anchor]object{}, map[corpus.Anchor][]string{}
	var model object
	for at := range d.Anchored() {
		span := spanOfFacts(at, facts[at], document.key("tokens") != "")
		spans[at] = span
		if model == nil && span.key(beginKeys...) != "" {
			model = formOf(span)
		}
		for _, f := range facts[at] {
			if len(f.To) > 0 && span.get("id") != "" {
				children[f.To[0]] = append(children[f.To[0]], span.get("id"))
			}
		}
	}
	for at, a := range d.Anchored() {
		span := spans[at]
		if len(span) == 0 {
			continue
		}
		if span.key(beginKeys...) == "" && span.key("span") == "" { // gild added the mention
			span = k.completed(span, model, document.key(predictions) != "")
		}
		for _, child := range children[at] { // two sides of a merge may each have added one
			if listed := listOf(span.get("children")); len(listed) > 0 && !slices.Contains(listed, child) {
				span.set(list(append(listed, child)), "children")
			}
		}
		a.SetNote(k.note, span.String())
	}
}

func spanOfFacts(at corpus.Anchor, facts []corpus.Fact, hasTokens bool) (span object) {
	for _, f := range facts {
		m := memberOf(f)
		switch {
		case f.ID != "":
			m.value = spellID(f.ID, f.Spelling == asString)
		case len(f.Refs) > 0:
			m.value = spellID(f.Refs[0], f.Spelling == asString)
		case (f.Key == tokenStart || f.Key == tokenEnd) && f.Spelling != at.String() && !hasTokens:
			continue // nothing says what the number is now
		}
		span = append(span, m)
	}
	return span
}

// completed gives some members of a span the rest.
func (k keeper) completed(some, model object, system bool) object {
	whole := slices.Clone(model)
	switch {
	case k.note == elevantNote:
		whole = usualLabel(system)
	case model == nil:
		whole = usualSpan()
	}
	for _, m := range some {
		whole.set(m.value, m.key)
	}
	for i, m := range whole {
		whole[i].value = cmp.Or(m.value, "null") // the writer numbers it
	}
	return whole
}

// nextNumber returns a number that is above all that are among some JSON values.
func nextNumber(values []string) (next int) {
	for _, value := range values {
		if n, ok := lines.Number(unquote(value)); ok {
			next = max(next, n+1)
		}
	}
	return next
}

package lines

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// Holds says what a format can state about a mention.
type Holds uint

// What a format may hold.
const (
	Links Holds = 1 << iota
	SeveralLinks
	NILNames
	Types
	SeveralTypes
	Coreference
	NonEntities
)

// Item is an annotation with its meaning worked out, for a writer.
type Item struct {
	corpus.Span
	Annotation corpus.Annotation
	// Refs are links and NILs, with local nodes resolved.
	Refs, Types []string

	rank int
}

// Losses reports what a format cannot hold of one document.
type Losses struct {
	Document *corpus.Document
	Warnings *problem.Warnings
}

// Add reports a mention that loses something. remedy says what would settle it.
func (l Losses) Add(what, remedy string, s corpus.Span) {
	l.Warnings.Add(format.Loss+what+": "+remedy, problem.Place{}, "document %s, %s %.60q", l.Document.Name, s,
		l.Document.Words(s))
}

// Whole reports what the document as a whole loses.
func (l Losses) Whole(what, remedy string) {
	l.Warnings.Add(format.Loss+what+": "+remedy, problem.Place{}, "document %s", l.Document.Name)
}

// Overlap reports a mention that is left out because another overlaps it.
func (l Losses) Overlap(s corpus.Span) {
	l.Add("overlapping mentions", "these are left out; the lens +nomin or +nomax chooses among them", s)
}

// Items lists the document's annotations in span order, cut down to what a format holds.
func (l Losses) Items(holds Holds) []Item {
	d := l.Document
	items := make([]Item, 0, len(d.Mentions))
	for _, m := range d.Mentions {
		for _, a := range m.Annotations {
			if a.NonEntity && holds&NonEntities == 0 {
				l.Add("non-entities", "these are left out; jsonl and nif keep them", m.Span)
				continue
			}
			if a.Coref && holds&Coreference == 0 {
				l.Add("the mark of a coreference", "these become plain mentions; the lens +no-coref drops them", m.Span)
			}
			item := ItemOf(d, m.Span, a)
			item.Refs = l.cut(item.Refs, m.Span, "links", holds&Links != 0, holds&SeveralLinks != 0)
			item.Types = l.cut(item.Types, m.Span, "types", holds&Types != 0, holds&SeveralTypes != 0)
			if holds&NILNames == 0 && slices.ContainsFunc(item.Refs, func(ref string) bool { return NILName(ref) != "" }) {
				l.Add("the name of a NIL", "these become plain NILs; the lens +no-nil drops them", m.Span)
			}
			items = append(items, item)
		}
	}
	return items
}

func (l Losses) cut(values []string, s corpus.Span, what string, one, several bool) []string {
	switch {
	case len(values) > 0 && !one:
		l.Add(what, "these mentions go without; jsonl and nif keep them", s)
		return nil
	case len(values) > 1 && !several:
		l.Add("several "+what+" on one mention", "the first is written; jsonl and nif keep all", s)
		return values[:1]
	}
	return values
}

func refsOf(d *corpus.Document, a corpus.Annotation) []string {
	refs := d.Links(a)
	slices.Sort(refs)
	for _, ref := range a.Refs {
		if corpus.IsNILRef(ref) {
			refs = append(refs, ref)
		}
	}
	if len(refs) == 0 && d.Kind(a) == corpus.NIL {
		name := ""
		if len(a.Refs) > 0 && !strings.HasPrefix(a.Refs[0], "_:") {
			name = corpus.IDOf(a.Refs[0])
		}
		refs = append(refs, corpus.NILRef(name))
	}
	return slices.Compact(refs)
}

// Ref returns the item's first link or NIL, or "".
func (i Item) Ref() string { return delimited.At(i.Refs, 0) }

// Type returns the item's first type, or "".
func (i Item) Type() string { return delimited.At(i.Types, 0) }

// Anchor returns the words that an item's source stated, right or wrong, or else those of the text.
func (i Item) Anchor(d *corpus.Document) string {
	anchors, words := i.Annotation.Anchors(), d.Words(i.Span)
	if len(anchors) == 0 || slices.Contains(anchors, words) {
		return words
	}
	return anchors[0]
}

// NILName returns the name or cluster id in a NIL's ref, or "".
func NILName(ref string) string {
	_, name, _ := strings.Cut(ref, "/notInWiki/")
	return text.PercentDecode(name)
}

// Escape percent-encodes the control characters in s, and these others.
func Escape(s, others string) string {
	return text.PercentEncode(s, func(c byte) bool { return c < ' ' || strings.IndexByte(others, c) >= 0 })
}

// Short spells a Wikidata item as its bare id, a NIL as nilWord, and any other link as it is.
func Short(ref, nilWord string) string {
	if corpus.IsNILRef(ref) {
		return nilWord
	}
	if e := corpus.ParseEntity(ref); e.KB == "wikidata" {
		return e.ID
	}
	return ref
}

// Long is the inverse of Short, for a format whose ids are Wikidata's: it gives an item its IRI.
func Long(id string) string {
	if e := corpus.ParseEntity(id); e.KB == "wikidata" && e.ID == id {
		return rdf.WD + id
	}
	return id
}

// Label returns the last part of a type's IRI, or a label as it is, with no spaces.
func Label(class string) string {
	if strings.Contains(class, "/") && rdf.IsAbsolute(class) {
		class = cmp.Or(class[strings.LastIndexAny(class, "/#")+1:], class)
	}
	return strings.Join(strings.Fields(class), "_")
}

const wikipedia = "https://en.wikipedia.org/wiki/"

// titleSpaces are those that MediaWiki takes for an underscore, of the ones that editors put in.
var titleSpaces = strings.NewReplacer(" ", "_", "\u00A0", "_", "\u202F", "_", "\u3000", "_")

// PageOf returns the English Wikipedia's page with a title.
func PageOf(title string) string {
	return wikipedia + Escape(titleSpaces.Replace(title), "\"%<>?\\^`{|}")
}

// TitleOf returns the title of a link to the English Wikipedia or DBpedia.
func TitleOf(link string) (string, bool) {
	e := corpus.ParseEntity(link)
	return e.ID, e.KB == "wikipedia:en" && e.ID != ""
}

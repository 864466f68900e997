package jsonl

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// Plain is JSON Lines with "text" and "spans", as Hugging Face datasets, spaCy
// and Prodigy take it. It also reads doccano's names, and "tokens" with tags.
var Plain = format.Format{
	Name: "jsonl", Summary: "JSON Lines with text and spans, for Hugging Face datasets and spaCy",
	Extensions: []string{".jsonl", ".ndjson"}, Write: writePlain, Codec: codecOf(plainNote),
	Detect: func(name, head string) int {
		switch {
		case looksLikeLines(head, "text", "tokens"):
			return 80
		case hasExtension(name) && strings.TrimSpace(head) != "":
			return 55
		}
		return 0
	},
	Read: func(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
		return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
			var tagged taggedFile
			return scan(ctx, r, f, tagged.see, func(c lines.Chunk, o object) (*corpus.Document, error) {
				if isTagged(o) {
					return tagged.parse(c, o)
				}
				return parsePlain(c, o)
			})
		})
	},
}

const plainNote = "jsonl"

// The names that each member goes by. The first is written.
var (
	spansKeys = []string{"spans", "entities", "ents", "mentions", "annotations", "labels", "label"}
	beginKeys = []string{"start", "begin", "start_offset", "start_char"}
	endKeys   = []string{"end", "end_offset", "end_char"}
	wordsKeys = []string{"text", "mention", "surface"}
	typeKeys  = []string{"label", "type", "labels", "types", "tag"}
	linkKeys  = []string{"kb_id", "link", "links", "entity_id", "entity", "qid", "uri"}
)

// spansKey returns the member that lists the spans, or "".
func spansKey(o object) string {
	for _, name := range spansKeys {
		value := o.get(name)
		if value == hole || value == "[]" || strings.HasPrefix(value, "[{") || strings.HasPrefix(value, "[[") {
			return name
		}
	}
	return ""
}

// asTuple marks a span that was a list: start, end, label and entity.
const asTuple = "[]"

func spanObject(value string) object {
	tuple := listOf(value)
	if tuple == nil {
		return objectOf(value)
	}
	o := object{{asTuple, hole}}
	for i, key := range []string{"start", "end", "label", "kb_id"}[:min(4, len(tuple))] {
		o = append(o, member{key, tuple[i]})
	}
	return o
}

func usualSpan() object {
	return object{{"start", hole}, {"end", hole}, {"text", hole}, {"label", `""`}, {"kb_id", `""`}}
}

func usualDocument(d *corpus.Document) object {
	o := object{{"id", quote(d.ID)}}
	if d.Split != corpus.DefaultSplit {
		o.set(hole, "split")
	}
	return append(o, member{"text", hole}, member{"spans", hole})
}

func parsePlain(c lines.Chunk, o object) (*corpus.Document, error) {
	content, err := textOf(c, o)
	if err != nil {
		return nil, err
	}
	d, key := corpus.New(c.Name, content), spansKey(o)
	var marks []lines.Mark
	for _, value := range listOf(o.get(key)) {
		span := spanObject(value)
		m := lines.Mark{Line: c.Lines[0].N, Anchor: unquote(span.get(wordsKeys...))}
		if m.Span, err = spanOf(c, span.get(beginKeys...), span.get(endKeys...), value); err != nil {
			return nil, err
		}
		m.Refs, m.Classes = plainRefs(span), values(span.get(typeKeys...))
		m.Coref, m.NonEntity = span.get("coref") == "true", span.get("non_entity") == "true"
		for _, keys := range [][]string{beginKeys, endKeys, wordsKeys} {
			span.replace(hole, keys...)
		}
		usual := usualSpan()
		usual.state(lines.Item{Annotation: m.Annotation, Refs: slices.Sorted(slices.Values(m.Refs)),
			Types: slices.Sorted(slices.Values(m.Classes))})
		if !slices.Equal(span, usual) {
			m.SetNote(plainNote, span.String())
		}
		marks = append(marks, m)
	}
	if key == "" {
		c.Warnings.Add("document without spans", c.Place(c.Lines[0].N), `document %s has no "spans" or "entities"`, d.Name)
	}
	for _, name := range []string{"text", key} {
		o.replace(hole, name)
	}
	if unquote(o.get("split")) == d.Split {
		o.set(hole, "split")
	}
	if !slices.Equal(o, usualDocument(d)) {
		d.SetNote(plainNote, o.String())
	}
	c.Attach(d, marks)
	return d, nil
}

func plainRefs(span object) []string {
	refs, names := values(span.get(linkKeys...)), values(span.get("nil_id"))
	for i, ref := range refs {
		if strings.EqualFold(ref, "NIL") {
			refs[i], names = corpus.NILRef(delimited.At(names, 0)), names[min(1, len(names)):]
		}
	}
	return refs
}

// state writes an item's meaning into a span, where that differs from what it says.
func (o *object) state(item lines.Item) {
	if !lines.SameSet(values(o.get(typeKeys...)), item.Types) {
		o.setValues(item.Types, typeKeys...)
	}
	if !lines.SameSet(plainRefs(*o), item.Refs) {
		var links, names []string
		for _, ref := range item.Refs {
			if name := lines.NILName(ref); name != "" {
				names = append(names, name)
			}
			if corpus.IsNILRef(ref) {
				ref = "NIL"
			}
			links = append(links, strings.ReplaceAll(ref, "|", "%7C"))
		}
		o.setValues(links, linkKeys...)
		o.remove("nil_id")
		if len(names) > 0 {
			o.setValues(names, "nil_id")
		}
	}
	o.flag(item.Annotation.Coref, "coref")
	o.flag(item.Annotation.NonEntity, "non_entity")
}

func writePlain(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	several := len(c.Splits()) > 1
	return writeLines(ctx, w, c, lines.StyleOr(opts, format.Style{Separator: ", ", Ending: 1}),
		func(d *corpus.Document) object {
			losses, o := lines.Losses{Document: d, Warnings: opts.Warnings}, objectOf(d.Note(plainNote))
			if o == nil {
				o = usualDocument(d)
			}
			if o.get("split") == hole || several {
				o.set(quote(d.Split), "split")
			}
			if isTagged(o) {
				return renderTagged(o, losses)
			}
			o.set(quote(d.Text.String()), "text")
			spans := plainSpans(d, o, lines.Ordered(losses.Items(^lines.Holds(0))))
			dropLooseRelations(o, spans, losses)
			if key := spansKey(o); key != "" || len(spans) > 0 {
				o.set(spellSpans(spans), cmp.Or(key, "spans"))
			}
			return o
		})
}

func plainSpans(d *corpus.Document, document object, items []lines.Item) []object {
	model := usualSpan() // a new span takes the form of the document's others
	if i := slices.IndexFunc(items, func(item lines.Item) bool { return item.Annotation.Note(plainNote) != "" }); i >= 0 {
		model = formOf(objectOf(items[i].Annotation.Note(plainNote)))
	}
	spans, numbering := make([]object, len(items)), tokenNumbering(document)
	for i, item := range items {
		span := objectOf(item.Annotation.Note(plainNote))
		if span == nil {
			span = slices.Clone(model)
		}
		span.set(strconv.Itoa(item.Begin), beginKeys...)
		span.set(strconv.Itoa(item.End), endKeys...)
		span.replace(quote(item.Anchor(d)), wordsKeys...)
		span.state(item)
		numbering.renumber(span, item.Span)
		spans[i] = span
	}
	numberSpans(document, spans)
	return spans
}

// numberSpans gives each new span, in a document whose spans have ids, one that nothing else names.
func numberSpans(document object, spans []object) {
	var named []string
	for _, span := range spans {
		named = append(named, span.get("id"))
	}
	quoted := slices.ContainsFunc(named, func(id string) bool { return strings.HasPrefix(id, `"`) })
	hasIDs := slices.ContainsFunc(named, func(id string) bool { return unquote(id) != "" })
	for _, relation := range listOf(document.get("relations")) {
		named = append(named, objectOf(relation).get(fromID), objectOf(relation).get(toID))
	}
	next := nextNumber(named)
	for i, span := range spans {
		if hasIDs && span.key("id") != "" && unquote(span.get("id")) == "" {
			span.replace(spellID(spanID+strconv.Itoa(next), quoted), "id")
			next++
		}
		spans[i] = slices.DeleteFunc(span, func(m member) bool { return m.value == "" })
	}
}

func spellSpans(spans []object) string {
	spelt := make([]string, len(spans))
	for i, span := range spans {
		if span.key(asTuple) == "" {
			spelt[i] = span.String()
			continue
		}
		if span.key("kb_id") != "" && span.key("label") == "" {
			span.set(`""`, "label")
		}
		tuple := []string{span.get("start"), span.get("end"), span.get("label"), span.get("kb_id")}
		spelt[i] = list(slices.DeleteFunc(tuple, func(value string) bool { return value == "" }))
	}
	return list(spelt)
}

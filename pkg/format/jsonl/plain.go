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
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Plain is JSON Lines with "text" and "spans", as Hugging Face datasets, spaCy
// and Prodigy take it. It also reads doccano's names, and "tokens" with tags.
var Plain = format.Format{
	Name: "jsonl", Summary: "JSON Lines with text and spans, for Hugging Face datasets and spaCy",
	Extensions: []string{".jsonl", ".ndjson", ".json"}, Read: readPlain, Write: writePlain, Codec: codecOf(plainNote),
	Detect: func(name, head string) int {
		switch {
		case looksLikeLines(head, "text", "tokens", "words", "sentence", "data"):
			return 80
		case hasExtension(name) && strings.TrimSpace(head) != "":
			return 55
		}
		return 0
	},
}

func readPlain(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		file := &plainFile{opts: opts, file: f}
		err := scan(ctx, r, f, file.see, file.parse)
		r.Style.Labels, r.Style.Span = file.labels, file.spans.form()
		if file.tagged {
			opts.Tell("tokens with tags in " + strings.ToUpper(string(file.scheme())))
		} else {
			opts.Tell(format.OffsetsIn(opts.Offsets))
		}
		return cmp.Or(err, file.err)
	})
}

// plainFile is what holds for all of a file's objects.
type plainFile struct {
	opts format.ReadOptions
	file format.File
	// labels are the names of numbered tags, once they have been asked for. err says why they could not be read.
	labels []string
	asked  bool
	err    error
	// These are about tags: whether there are any, their prefixes, and whether some are bare types.
	tagged, bare bool
	survey       tokens.Survey
	spans        spanSurvey
}

func (p *plainFile) see(o object) {
	o, err := plainForm(o, p.opts.TagColumn, p.opts.Annotator)
	if err != nil { // parse meets it again, and knows its line
		return
	}
	if !p.asked && p.opts.Labels != nil {
		if key := numberedKey(o); key != "" {
			p.labels, p.err = p.opts.Labels(p.file, key)
			p.asked = true
		}
	}
	if isTagged(o) {
		p.seeTags(o)
	}
	p.spans.see(o.get(spansKey(o)))
}

func (p *plainFile) parse(c lines.Chunk, o object) (*corpus.Document, error) {
	o, err := plainForm(o, p.opts.TagColumn, p.opts.Annotator)
	if err == nil && p.labels != nil {
		err = nameTags(o, p.labels)
	}
	if err != nil {
		return nil, problem.At(c.Place(c.Lines[0].N), "%s", err).Hint("%s", problem.HintOf(err))
	}
	if isTagged(o) {
		return p.parseTagged(c, o)
	}
	return p.parsePlain(c, o)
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

func (p *plainFile) parsePlain(c lines.Chunk, o object) (*corpus.Document, error) {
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
		p.spans.mark(span, d.Words(m.Span))
		if err := checkLinks(c.Place(m.Line), span); err != nil {
			return nil, err
		}
		m.Refs, m.Classes = plainRefs(span), values(span.get(span.typeKeys()...))
		m.Coref, m.NonEntity = span.get("coref") == "true", isNonEntity(span)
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
	if err := checkSpans(c.Place(c.Lines[0].N), d, o, key, marks); err != nil {
		return nil, err
	}
	if key == "" && unreadAnnotation(o) != "" {
		return nil, unreadSpans(c.Place(c.Lines[0].N), unreadAnnotation(o))
	} else if o.key(rejectedKey) != "" {
		c.Warnings.Add("task that was not accepted", c.Place(c.Lines[0].N), "its spans are kept, and are no mentions")
	} else if key == "" {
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
	refs, names := span.links(), values(span.get("nil_id"))
	for i, ref := range refs {
		if strings.EqualFold(ref, "NIL") {
			refs[i], names = corpus.NILRef(delimited.At(names, 0)), names[min(1, len(names)):]
		}
	}
	return refs
}

// isNonEntity also reads Prodigy's verdict on one span.
func isNonEntity(span object) bool {
	return span.get("non_entity") == "true" || span.get("answer") == `"reject"`
}

// state writes an item's meaning into a span, where that differs from what it says.
func (o *object) state(item lines.Item) {
	if !lines.SameSet(values(o.get(o.typeKeys()...)), item.Types) {
		o.setValues(item.Types, o.typeKeys()...)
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
		o.setLinks(links)
		o.remove("nil_id")
		if len(names) > 0 {
			o.setValues(names, "nil_id")
		}
	}
	o.flag(item.Annotation.Coref, "coref")
	switch rejected := o.get("answer") == `"reject"`; {
	case rejected && !item.Annotation.NonEntity:
		o.set(`"accept"`, "answer")
	case !rejected:
		o.flag(item.Annotation.NonEntity, "non_entity")
	}
}

func writePlain(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	style := lines.StyleOr(opts, format.Style{Separator: ", ", Ending: 1})
	shared, err := schemaOf(ctx, c, opts)
	if err != nil {
		return err
	}
	return writeLines(ctx, w, c, style, func(d *corpus.Document) (_ object, err error) {
		losses := lines.Losses{Document: d, Warnings: opts.Warnings}
		o := plainObject(losses, shared)
		if style.Labels != nil {
			err = numberTags(o, style.Labels)
		}
		return ownForm(o, losses), err
	})
}

// plainObject returns a document in plain form.
func plainObject(losses lines.Losses, shared schema) object {
	d := losses.Document
	o := objectOf(d.Note(plainNote))
	if o == nil {
		o = usualDocument(d)
	}
	if o.get("split") == hole || shared.split {
		o.set(quote(d.Split), "split")
	}
	if isTagged(o) {
		return renderTagged(o, losses)
	}
	o.set(quote(d.Text.String()), "text")
	spans := plainSpans(d, o, shared.form, lines.Ordered(losses.Items(^lines.Holds(0))))
	shared.fill(spans)
	dropLooseRelations(o, spans, losses)
	if key := spansKey(o); key != "" || len(spans) > 0 {
		o.set(spellSpans(spans), cmp.Or(key, "spans"))
	}
	return o
}

func plainSpans(d *corpus.Document, document, fileForm object, items []lines.Item) []object {
	model := newSpan(items, fileForm)
	spans, numbering, ruler := make([]object, len(items)), tokenNumbering(document), lines.Ruler(d)
	for i, item := range items {
		span := objectOf(item.Annotation.Note(plainNote))
		if span == nil {
			span = slices.Clone(model)
		}
		counted := ruler.Count(item.Span)
		span.set(strconv.Itoa(counted.Begin), beginKeys...)
		span.set(strconv.Itoa(counted.End), endKeys...)
		span.replace(quote(item.Anchor(d)), wordsKeys...)
		span.complete(fileForm, len(item.Refs) > 0, len(item.Types) > 0)
		span.state(item)
		numbering.renumber(span, counted)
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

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

// Elevant is the format of ELEVANT's benchmarks. A file in which any line has
// "entity_mentions" is a system's output, and these are then its mentions.
var Elevant = format.Format{
	Name: "elevant", Summary: "ELEVANT's JSON Lines: benchmarks, and the outputs of systems",
	Offsets:    true,
	Extensions: []string{".jsonl"}, Read: readElevant, Write: writeElevant,
	Codec: codecOf(elevantNote),
	Detect: func(_, head string) int {
		if looksLikeLines(head, "entity_mentions", "evaluation_span") ||
			looksLikeLines(head, "entity_id") && looksLikeLines(head, "span") {
			return 90
		}
		return 0
	},
	Extra: func(d *corpus.Document) string {
		if d.Note(elevantNote) == "" {
			return ""
		}
		if s, _ := d.EvaluationSpan(); s.Len() != d.Text.Len() ||
			slices.ContainsFunc(Labels(d), func(l corpus.Label) bool { return l.Optional || l.Parent >= 0 }) {
			return "ELEVANT's evaluation span, optional labels and alternatives"
		}
		return ""
	},
}

const (
	elevantNote = corpus.LabelNote
	predictions = "entity_mentions"
	// absent is the hole for predictions in a line that did not have the member.
	absent = "1"
)

func readElevant(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		system := false
		return scan(ctx, r, f, func(o object) { system = system || o.key(predictions) != "" },
			func(c lines.Chunk, o object) (*corpus.Document, error) { return parseElevant(c, o, system) })
	})
}

func parseElevant(c lines.Chunk, o object, system bool) (*corpus.Document, error) {
	content, err := textOf(c, o)
	if err != nil {
		return nil, err
	}
	d, key := corpus.New(c.Name, content), "labels"
	if system {
		key = predictions
	}
	var marks []lines.Mark
	for _, value := range listOf(o.get(key)) {
		label := objectOf(value)
		span := listOf(label.get("span"))
		m := lines.Mark{Line: c.Lines[0].N}
		if m.Span, err = spanOf(c, delimited.At(span, 0), delimited.At(span, 1), value); err != nil {
			return nil, err
		}
		m.Refs, m.Classes, m.Coref = elevantRefs(label, system), values(label.get("type")), label.get("coref") == "true"
		label.set(hole, "span")
		m.SetNote(elevantNote, label.String())
		marks = append(marks, m)
	}
	if span := listOf(o.get("evaluation_span")); len(span) > 0 {
		s, err := spanOf(c, span[0], delimited.At(span, 1), o.get("evaluation_span"))
		if err != nil {
			return nil, err
		}
		d.SetEvaluationSpan(c.Offsets.Ruler(d.Text).Convert(s))
		o.set(hole, "evaluation_span")
	}
	o.set(hole, "text")
	if system && o.key(key) == "" {
		o = slices.Insert(o, o.index("text")+1, member{key, absent})
	} else {
		o.replace(hole, key)
	}
	d.SetNote(elevantNote, o.String())
	c.Attach(d, marks)
	return d, nil
}

func entityKey(system bool) string {
	if system {
		return "id"
	}
	return "entity_id"
}

func isValue(entity string) bool { return entity == "DATETIME" || entity == "QUANTITY" }

// elevantRefs reads a label's entity. Dates and quantities are unlinked, and a prediction with no entity is NIL.
func elevantRefs(label object, system bool) []string {
	switch entity := unquote(label.get(entityKey(system))); {
	case entity == "" && system:
		return []string{"<NIL>"}
	case entity == "" || isValue(entity):
		return nil
	case strings.HasPrefix(entity, "Unknown"):
		return []string{corpus.NILRef(entity)}
	default:
		return []string{lines.Long(entity)}
	}
}

func writeElevant(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	lines.WarnOfSplits(c, opts.Warnings)
	return writeLines(ctx, w, c, lines.StyleOr(opts, format.Style{Separator: ", ", ASCII: true, Ending: 1}),
		func(d *corpus.Document) (object, error) {
			o := objectOf(d.Note(elevantNote))
			if o == nil {
				o = usualArticle(d)
			}
			o.set(quote(d.Text.String()), "text")
			if s, _ := d.EvaluationSpan(); o.get("evaluation_span") == hole {
				o.set(spell(s), "evaluation_span")
			}
			holds := lines.Links | lines.Types | lines.SeveralTypes | lines.Coreference
			if d.Note(elevantNote) != "" {
				holds |= lines.NILNames
			}
			items := lines.Ordered(lines.Losses{Document: d, Warnings: opts.Warnings}.Items(holds))
			switch system := o.key(predictions) != ""; {
			case o.get(predictions) == absent && len(items) == 0:
				o.remove(predictions)
			case system:
				o.set(elevantLabels(items, true), predictions)
			case len(items) > 0 || o.key("labels") != "":
				o.set(elevantLabels(items, false), "labels")
			}
			return o, nil
		})
}

func usualArticle(d *corpus.Document) object {
	id := quote(d.ID)
	if n, ok := lines.Number(d.ID); ok && strconv.Itoa(n) == d.ID {
		id = d.ID
	}
	return object{{"id", id}, {"title", quote(d.ID)}, {"text", hole}, {"evaluation_span", hole}, {"labels", hole}}
}

// usualLabel returns a new label. In a benchmark, renumber gives its id a value.
func usualLabel(system bool) object {
	if system {
		return object{{"span", hole}, {"id", "null"}}
	}
	return object{{"id", ""}, {"span", hole}, {"entity_id", `""`}, {"name", `"Unknown"`}, {"type", `"OTHER"`}}
}

func spell(s corpus.Span) string { return list([]string{strconv.Itoa(s.Begin), strconv.Itoa(s.End)}) }

func elevantLabels(items []lines.Item, system bool) string {
	labels := make([]object, len(items))
	for i, item := range items {
		label := objectOf(item.Annotation.Note(elevantNote))
		fresh := label == nil
		if fresh {
			label = usualLabel(system)
		}
		label.set(spell(item.Span), "span")
		if fresh || !lines.SameSet(elevantRefs(label, system), item.Refs) {
			entity := lines.Short(item.Ref(), "<NIL>")
			if item.Ref() == "<NO_MAPPING>" || entity == "" && isValue(item.Type()) {
				entity = cmp.Or(item.Ref(), item.Type())
			}
			label.set(quote(entity), entityKey(system))
			label.replace(`"Unknown"`, "name") // ELEVANT looks the name up
		}
		if !lines.SameSet(values(label.get("type")), item.Types) && (len(item.Types) > 0 || !fresh) {
			label.setValues(item.Types, "type")
		}
		label.flag(item.Annotation.Coref, "coref")
		labels[i] = label
	}
	if !system {
		renumber(labels)
	}
	spelt := make([]string, len(labels))
	for i, label := range labels {
		spelt[i] = label.String()
	}
	return list(spelt)
}

// renumber gives each new label an id, and takes out references to labels that are gone.
func renumber(labels []object) {
	var named []string
	for _, label := range labels {
		named = append(append(named, listOf(label.get("children"))...), label.get("id"), label.get("parent"))
	}
	next, known := nextNumber(named), map[string]bool{}
	for _, label := range labels {
		if id := label.get("id"); id == "" || id == "null" || known[id] {
			label.replace(strconv.Itoa(next), "id")
			next++
		}
		known[label.get("id")] = true
	}
	for i := range labels {
		label := &labels[i]
		if parent := label.get("parent"); parent != "null" && !known[parent] {
			label.remove("parent")
		}
		if children := listOf(label.get("children")); len(children) > 0 {
			label.set(list(slices.DeleteFunc(children, func(id string) bool { return !known[id] })), "children")
		}
	}
}

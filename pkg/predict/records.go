package predict

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/text"
)

// The names that each member goes by.
var (
	idKeys    = []string{"id", "doc_id", "document_id"}
	spansKeys = []string{"predictions", "entity_mentions", "spans", "entities", "ents", "mentions", "annotations",
		"labels", "label"}
	predictedTagsKeys = []string{"predictions", "prediction", "pred_tags", "predicted_tags", "pred_ner_tags",
		"predicted_labels", "pred_labels", "predicted", "preds", "pred"}
	tagsKeys = []string{"ner_tags", "tags", "ner", "labels", "gold_tags", "true_labels", "references", "gold"}
)

// object is a JSON object, with its numbers as json.Number.
type object map[string]any

func (o object) get(keys ...string) any {
	for _, key := range keys {
		if value, ok := o[key]; ok {
			return value
		}
	}
	return nil
}

func (o object) has(keys ...string) bool { return o.get(keys...) != nil }

func listOf(value any) []any {
	list, _ := value.([]any)
	return list
}

// wordOf returns a string or number as it is written, and "" for anything else.
func wordOf(value any) string {
	if n, ok := value.(json.Number); ok {
		return n.String()
	}
	s, _ := value.(string)
	return s
}

// wordsOf reads a list of words, or one.
func wordsOf(value any) []string {
	var words []string
	for _, item := range append(slices.Clip(listOf(value)), value) {
		if word := wordOf(item); word != "" {
			words = append(words, word)
		}
	}
	return words
}

func isTagList(value any) bool { return len(listOf(value)) > 0 && wordOf(listOf(value)[0]) != "" }

// records are the documents or sentences of an output in JSON.
type records struct {
	file string
	list []object
	// fault is why the file could not be read to its end.
	fault error
}

func (r *records) refuse(i int, format string, args ...any) *problem.Error {
	return problem.At(problem.Place{File: r.file}, "record %d: %w", i+1, problem.New(format, args...))
}

// recordsOf returns nil for a file that is not JSON, or that the readers of corpora take.
func recordsOf(file format.File, head string, opts Options) *records {
	if trimmed := strings.TrimSpace(head); !strings.HasPrefix(trimmed, "{") && !strings.HasPrefix(trimmed, "[") {
		return nil
	}
	r := &records{file: file.Name}
	r.fault = file.ReadText(nil, func(in io.Reader) error {
		decoder := json.NewDecoder(in)
		decoder.UseNumber()
		for {
			var value any
			err := decoder.Decode(&value)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return r.refuse(len(r.list), "%w", err).Hint("the file may be cut off; each record is one JSON value")
			}
			if len(r.list) == 0 && isCorpus(value, head, opts) {
				return nil
			}
			r.add(value)
		}
	})
	if len(r.list) == 0 {
		return nil
	}
	return r
}

// isCorpus goes by the first object of a file, which may be in an array.
func isCorpus(value any, head string, opts Options) bool {
	if list := listOf(value); len(list) > 0 {
		value = list[0]
	}
	members, _ := value.(map[string]any)
	switch o := object(members); {
	case o.has("data") && o.has("annotations", "completions", "label", "labels"): // Label Studio and doccano
		return true
	case o.has(predictedTagsKeys...):
		return false
	case o.has("text"):
		return !opts.ranked() || o.has("evaluation_span") || !strings.Contains(head, `"candidates"`)
	default:
		return o.has("documents") || o.has("tokens") && len(opts.Labels) == 0
	}
}

func (r *records) add(value any) {
	o, isObject := value.(map[string]any)
	switch {
	case !isObject && (isTagList(value) || len(listOf(value)) == 0):
		r.list = append(r.list, object{"predictions": value})
	case !isObject:
		for _, item := range listOf(value) {
			r.add(item)
		}
	case len(o) == 0 || object(o).has(slices.Concat(idKeys, spansKeys, predictedTagsKeys, tagsKeys)...):
		r.list = append(r.list, o)
	default:
		for _, id := range slices.Sorted(maps.Keys(o)) {
			r.list = append(r.list, object{"id": id, "predictions": o[id], "by length": true})
		}
	}
}

// predicted reads the records as spans or as tags, whichever they hold.
func (r *records) predicted(unit text.Unit, opts Options) output {
	keys := tagsKeys
	if r.list[0].has(predictedTagsKeys...) {
		keys = predictedTagsKeys
	}
	tagged := slices.ContainsFunc(r.list, func(o object) bool { return isTagList(o.get(keys...)) })
	return func(ctx context.Context, gold score.Gold) (*corpus.Corpus, error) {
		switch {
		case r.fault != nil:
			return nil, r.fault
		case tagged && r.list[0].has("tokens"):
			return r.tagged(keys, opts)
		case tagged:
			return r.onTokensOf(ctx, gold, keys, opts)
		}
		return r.spanned(gold, unit, opts)
	}
}

func (r *records) spanned(gold score.Gold, unit text.Unit, opts Options) (*corpus.Corpus, error) {
	if !slices.ContainsFunc(r.list, func(o object) bool { return o.has(spansKeys...) }) {
		return nil, r.refuse(0, `it has no "spans", and nor has any other`).Hint("docs/scoring.md lists the shapes")
	}
	c, seen := corpus.Of(), map[corpus.Name]bool{}
	for i, o := range r.list {
		name := corpus.Name{Split: wordOf(o["split"]), ID: wordOf(o.get(idKeys...))}
		if name.Split == "" {
			name.Split = corpus.DefaultSplit
		} else if opts.Split != "" && name.Split != opts.Split {
			continue
		}
		if name.ID == "" && len(r.list) != len(gold.Corpus.Entries) {
			return nil, r.refuse(i, "it has no id, and there are %d records for the %d documents of %s", len(r.list),
				len(gold.Corpus.Entries), gold.Name).Hint(`give each an "id", or write one for each document, in order`)
		} else if name.ID == "" {
			name = gold.Corpus.Entries[i].Name
		}
		if seen[name] {
			return nil, r.refuse(i, "document %s comes twice", name).Hint("put all its spans into one record")
		}
		seen[name] = true
		d, err := documentOf(name, o, opts.ranked())
		if err != nil {
			return nil, r.refuse(i, "%w", err).
				Hint(`a span is {"start": 0, "end": 4, "kb_id": "Q90"}, with whole numbers and an exclusive end`)
		}
		d.SetNote(score.OffsetsNote, string(unit))
		c.Entries = append(c.Entries, corpus.Of(d).Entries...)
	}
	return c, nil
}

func documentOf(name corpus.Name, o object, ranked bool) (*corpus.Document, error) {
	d, spans := corpus.NewWithoutText(name), o.get(spansKeys...)
	if o.has("text") {
		d = corpus.New(name, wordOf(o["text"]))
	}
	if _, isList := spans.([]any); spans != nil && !isList {
		return nil, errors.New("its spans are no list")
	}
	for n, value := range listOf(spans) {
		span := spanObject(value, o.has("by length"))
		s, ok := offsetsOf(span)
		if !ok {
			return nil, problem.New("span %d has no start and end", n+1)
		}
		link, class := span.members()
		a := corpus.Annotation{Classes: wordsOf(span[class])}
		links, candidates := wordsOf(span[link]), wordsOf(span["candidates"])
		if o.has("entity_mentions") {
			links, candidates = wordsOf(span["id"]), nil // ELEVANT's candidates are not ranked
		}
		if len(links) == 0 {
			links = candidates[:min(1, len(candidates))]
		}
		for _, link := range links {
			a.Refs = append(a.Refs, refOf(link))
		}
		if words := wordOf(span.get("text", "mention", "surface")); words != "" {
			a.SetAnchor(words)
		}
		d.Add(s, a)
		if ranked {
			addCandidates(d, s, a.Refs, candidates)
		}
	}
	d.Settle()
	return d, nil
}

// members returns the keys of a span's link and type, as the reader of corpora would find them.
func (o object) members() (link, class string) {
	spelt, _ := json.Marshal(o) // it came from JSON
	return jsonl.MembersOf(string(spelt))
}

// spanObject names the items of [start, end, label, entity], or of [start, length, title] and REL's longer form.
func spanObject(value any, byLength bool) object {
	if o, ok := value.(map[string]any); ok {
		return o
	}
	o, tuple, keys := object{}, listOf(value), []string{"start", "end", "label", "kb_id"}
	if byLength && len(tuple) > 3 && json.Valid([]byte(wordOf(tuple[3]))) || byLength && len(tuple) <= 3 {
		keys = []string{"start", "length", "kb_id"}
	} else if byLength {
		keys = []string{"start", "length", "text", "kb_id"}
	}
	for i, item := range tuple[:min(len(tuple), len(keys))] {
		o[keys[i]] = item
	}
	return o
}

func offsetsOf(span object) (s corpus.Span, ok bool) {
	number := func(value any) int {
		n := -1
		_ = json.Unmarshal(bytes.TrimSuffix([]byte(wordOf(value)), []byte(".0")), &n) // anything else stays -1
		return n
	}
	s.Begin = number(span.get("start", "begin", "start_offset", "start_char"))
	s.End = number(span.get("end", "end_offset", "end_char"))
	if pair := listOf(span["span"]); len(pair) == 2 {
		s = corpus.Span{Begin: number(pair[0]), End: number(pair[1])}
	} else if s.End < 0 && span.has("length") {
		s.End = s.Begin + number(span["length"])
	}
	return s, 0 <= s.Begin && s.Begin <= s.End
}

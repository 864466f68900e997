package jsonl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Label Studio's task has its text under "data", and a list of results for each annotator.
const (
	// taskKey has, in the form, the index of the annotation that was read. textKey has the key of the text.
	taskKey, textKey = "annotation", "data key"
	// resultKey has, in a span, the result that it was the value of.
	resultKey = "result"
)

var workKeys = []string{"annotations", "completions"}

func isTask(o object) bool {
	return objectOf(o.get("data")) != nil && o.key("text") == "" && o.key("tokens") == ""
}

// chosenWork returns the index of the annotation to read, or -1 if there is none.
func chosenWork(works []string, annotator string) (int, error) {
	var open []int
	var users []string
	for i, value := range works {
		work := objectOf(value)
		by := work.get("completed_by")
		user := unquote(cmp.Or(objectOf(by).get("email", "id"), by))
		if work.get("was_cancelled") == "true" || annotator != "" && user != annotator {
			continue
		}
		if work.get("ground_truth") == "true" {
			return i, nil
		}
		open, users = append(open, i), append(users, user)
	}
	if len(open) > 1 {
		return 0, problem.New("the task has %d annotations, and none is the ground truth", len(open)).
			Hint("choose with --annotator: %s", strings.Join(users, ", "))
	}
	return append(open, -1)[0], nil
}

func fromTask(o object, annotator string) (object, error) {
	data, works := objectOf(o.get("data")), listOf(o.get(workKeys...))
	key := data.key("text", "ner", "content", "sentence")
	if key == "" && len(data) == 1 {
		key = data[0].key
	}
	if key == "" {
		return nil, problem.New(`the task's "data" has no "text"`).
			Hint(`rename the member that was annotated to "text"`)
	}
	chosen, err := chosenWork(works, annotator)
	if err != nil {
		return nil, err
	}
	var spans []object
	if chosen >= 0 {
		work := objectOf(works[chosen])
		results := listOf(work.get("result"))
		for i, value := range results {
			result := objectOf(value)
			if span := objectOf(result.get("value")); span.key("start") != "" && span.key("labels") != "" {
				result.set(hole, "value")
				spans, results[i] = append(spans, append(span, member{resultKey, result.String()})), hole
			}
		}
		work.set(list(results), "result")
		works[chosen] = work.String()
		o.set(list(works), workKeys...)
	}
	content := data.get(key)
	data.set(hole, key)
	o.set(data.String(), "data")
	form := object{{taskKey, strconv.Itoa(chosen)}, {textKey, quote(key)}}
	return append(o, member{"text", content}, member{"spans", spellSpans(spans)}, member{formKey, form.String()}), nil
}

// toTask is the inverse of fromTask.
func toTask(o, form object, losses lines.Losses) object {
	data, works, spans := objectOf(o.get("data")), listOf(o.get(workKeys...)), listOf(o.get("spans"))
	data.set(o.get("text"), unquote(form.get(textKey)))
	o.set(data.String(), "data")
	o.remove("text")
	o.remove("spans")
	chosen, exists := lines.Number(form.get(taskKey))
	if !exists || chosen >= len(works) {
		if len(spans) == 0 {
			return o
		}
		chosen, works = len(works), append(works, "{}")
	}
	work := objectOf(works[chosen])
	work.set(list(withResults(listOf(work.get("result")), resultsOf(spans, losses.Document))), "result")
	works[chosen] = work.String()
	o.set(list(works), workKeys...)
	return o
}

// resultsOf puts each span back into its result. A new one gets the names of the controls from another.
func resultsOf(spans []string, d *corpus.Document) []object {
	model := objectOf(`{"id":"","from_name":"label","to_name":"text","type":"labels","value":0}`)
	for _, value := range spans {
		for _, key := range []string{"from_name", "to_name"} {
			model.set(cmp.Or(objectOf(objectOf(value).get(resultKey)).get(key), model.get(key)), key)
		}
	}
	results := make([]object, len(spans))
	for i, value := range spans {
		span := objectOf(value)
		results[i] = objectOf(span.get(resultKey))
		if results[i] == nil {
			results[i] = slices.Clone(model)
			results[i].set(quote(corpus.ShortHash(d.ID+value)), "id")
		}
		span.remove(resultKey)
		if i := span.index("label"); i >= 0 && span.key("labels") == "" {
			types := values(span[i].value)
			span[i] = member{"labels", "[]"}
			span.setValues(types, "labels")
		}
		if span.get("kb_id") == `""` {
			span.remove("kb_id")
		}
		results[i].set(span.String(), "value")
	}
	return results
}

// withResults fills the holes among a task's results, and leaves out the relations whose span is gone.
func withResults(kept []string, results []object) (all []string) {
	known := map[string]bool{}
	for _, result := range results {
		known[result.get("id")] = true
	}
	for _, value := range kept {
		known[objectOf(value).get("id")] = true
	}
	for _, value := range kept {
		switch other := objectOf(value); {
		case value == hole && len(results) > 0:
			all, results = append(all, results[0].String()), results[1:]
		case value != hole && (other.key(fromID) == "" || known[other.get(fromID)] && known[other.get(toID)]):
			all = append(all, value)
		}
	}
	for _, result := range results {
		all = append(all, result.String())
	}
	return all
}

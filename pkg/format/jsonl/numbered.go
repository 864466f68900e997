package jsonl

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// LabelNames reads the names of the numbered tags under a key: from the features of a Hugging Face data set, from a
// map between names and numbers, or from a list. It is nil if the JSON has none.
func LabelNames(source, key string) []string {
	if !json.Valid([]byte(source)) {
		return nil
	}
	value := compact(source)
	if listOf(value) != nil {
		return values(value)
	}
	o := objectOf(value)
	if o.key("info") != "" {
		o = objectOf(o.get("info"))
	}
	if o.key("features") != "" {
		return featureNames(objectOf(o.get("features")).get(key))
	}
	names := make([]string, len(o))
	for _, m := range o {
		n, ok := number(m.value)
		name := m.key
		if !ok {
			n, ok = lines.Number(m.key)
			name = unquote(m.value)
		}
		if !ok || n >= len(names) || names[n] != "" {
			return nil
		}
		names[n] = name
	}
	if len(names) == 0 {
		return nil
	}
	return names
}

// featureNames finds the ClassLabel in a feature that is a list of them, or of spans that have one.
func featureNames(feature string) []string {
	o := objectOf(feature)
	switch elements := listOf(feature); {
	case len(elements) == 1:
		return featureNames(elements[0])
	case o.key("names") != "":
		return values(o.get("names"))
	case o.key("feature") != "":
		return featureNames(o.get("feature"))
	case o.key(typeKeys...) != "":
		return featureNames(o.get(typeKeys...))
	}
	return nil
}

// numberedKey returns the key under which an object in plain form has numbers for tags or types, as its file spells it.
func numberedKey(o object) (key string) {
	changeTags(slices.Clone(o), func(under, value string) string {
		if _, numbered := lines.Number(value); numbered {
			key = under
		}
		return value
	})
	if own := objectOf(o.get(formKey)).get(key); own != "" && key != "" {
		return unquote(own)
	}
	return key
}

// changeTags passes each tag of an object in plain form, or each type of its spans, through change.
func changeTags(o object, change func(key, value string) string) {
	key := spansKey(o)
	if isTagged(o) {
		key = o.key(tagsKeys...)
	}
	elements := listOf(o.get(key))
	for i, element := range elements {
		if span := objectOf(element); isTagged(o) {
			elements[i] = change(key, element)
		} else if span.key(typeKeys...) != "" {
			span.replace(change(key, span.get(typeKeys...)), typeKeys...)
			elements[i] = span.String()
		}
	}
	if len(elements) > 0 {
		o.replace(list(elements), key)
	}
}

// nameTags puts names for numbers.
func nameTags(o object, names []string) (err error) {
	changeTags(o, func(_, value string) string {
		switch n, numbered := lines.Number(value); {
		case numbered && n < len(names):
			return quote(names[n])
		case numbered:
			err = problem.New("the tag %d has no name, since there are %d names", n, len(names)).
				Hint("check the file of labels, or name the right one with --labels")
		case !slices.Contains(names, unquote(value)):
			err = problem.New("the tags are numbered, and %s is neither a number nor one of their names", value).
				Hint("write a number from 0 to %d, with no quotes", len(names)-1)
		}
		return value
	})
	return err
}

// numberTags is the inverse of nameTags.
func numberTags(o object, names []string) (err error) {
	changeTags(o, func(_, value string) string {
		n := slices.Index(names, unquote(value))
		if n < 0 {
			err = problem.New("the tag %s has no number among those of the imported file", value).
				Hint("give the mention one of the file's types, or export as parquet or conll")
		}
		return strconv.Itoa(n)
	})
	return err
}

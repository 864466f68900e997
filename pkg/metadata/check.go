package metadata

import (
	"errors"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Faults returns one error for each wrong value, with its line and what is allowed.
func (f *File) Faults() []*problem.Error {
	var faults []*problem.Error
	for _, e := range f.Clone().entries {
		if spec, known := specOf(e.key); known && e.value != nil && e.value != "" && !spec.valid(e.value) {
			faults = append(faults, problem.At(problem.Place{File: f.name, Line: e.line}, "%s is %q, but must be %s",
				e.key, Text(e.value), spec.allowed).
				Hint("correct it there, or with `gild meta %s VALUE`", e.key))
		}
	}
	return faults
}

// Check returns the Faults as one error, and warns about keys that look misspelt.
func (f *File) Check(warnings *problem.Warnings) error {
	for _, e := range f.Clone().entries {
		if meant := Misspelt(e.key); meant != "" {
			warnings.Add("unknown key", problem.Place{File: f.name, Line: e.line},
				"%s is kept, but has no meaning; did you mean %s?", e.key, meant)
		}
	}
	var faults []error
	for _, fault := range f.Faults() {
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// Misspelt returns the known key that an unknown one is probably meant to be, or "".
func Misspelt(key string) string {
	if _, known := specOf(CanonicalKey(key)); known {
		return ""
	}
	switch strings.ToLower(key) {
	case "name", "title":
		return CorpusName
	case "author", "authors":
		return Creator
	case "url":
		return CorpusURL
	case "style":
		return AnnotationStyle
	}
	return problem.Nearest(key, Keys())
}

// ParseValue reads what a user typed as the value of a key, and refuses a wrong one.
func ParseValue(key, typed string) (any, error) {
	key = CanonicalKey(key)
	spec, known := specOf(key)
	var value any = typed
	if structured := strings.HasPrefix(typed, "[") || strings.HasPrefix(typed, "{"); structured ||
		spec.shape == literalShape {
		if f, err := Parse("", []byte(scalar(key)+": "+typed)); err == nil && f.Get(key) != nil {
			value = f.Get(key)
		}
	} else if spec.shape == listShape {
		value = anyList(strings.Fields(strings.ReplaceAll(typed, ", ", " ")))
	}
	if truth, ok := boolOf(value); ok && spec.shape == literalShape {
		value = truth
	}
	switch {
	case !known || spec.valid(value):
		return value, nil
	case spec.shape == textShape && spec.valid(typed):
		return typed, nil
	}
	return nil, problem.New("%s cannot be %q", key, typed).Hint("it must be %s", spec.allowed)
}

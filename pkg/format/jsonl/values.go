package jsonl

import (
	"iter"

	"github.com/gild-corpus/gild/pkg/format"
)

// This file lets other formats in JSON keep their members' order and spelling. Values are valid, and have no spaces.

// Members yields the keys and values of an object.
func Members(value string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, m := range objectOf(value) {
			if !yield(m.key, m.value) {
				return
			}
		}
	}
}

// Elements returns the values in an array.
func Elements(value string) []string { return listOf(value) }

// Quote spells a string.
func Quote(s string) string { return quote(s) }

// Unquote returns the content of a string, any other value as it is spelt, and "" for null.
func Unquote(value string) string { return unquote(value) }

// Restyle spells valid JSON, which may have spaces, with a style's spaces and escapes.
func Restyle(value string, style format.Style) string { return restyle(value, style) }

package jsonl

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// object is a JSON object whose members keep their order, with each value as it is spelt.
type object []member

type member struct{ key, value string }

// hole is the value that a stored object has in place of what the model holds.
const hole = "0"

// parts cuts a valid JSON array or object that has no spaces into its values, or its keys and values in turn.
func parts(value string) []string {
	var found []string
	depth, start := 0, 1
	for i := 1; i < len(value); i++ {
		switch c := value[i]; {
		case c == '"':
			i = endOfString(value, i) - 1
		case c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ']' || c == '}'):
			depth--
		case depth == 0 && (c == ',' || c == ':' || c == ']' || c == '}') && i > start:
			found, start = append(found, value[start:i]), i+1
		}
	}
	return found
}

// endOfString returns the offset after the JSON string that starts at i.
func endOfString(s string, i int) int {
	for i++; i < len(s) && s[i] != '"'; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return min(i+1, len(s))
}

func parseLine(line string) (object, error) {
	if !json.Valid([]byte(line)) {
		return nil, json.Unmarshal([]byte(line), new(any))
	}
	line = restyle(line, format.Style{})
	if line[0] != '{' {
		return nil, errors.New("it is not an object")
	}
	return objectOf(line), nil
}

// objectOf takes apart a part of what parseLine has read, or a note. It is nil for what is no object.
func objectOf(value string) object {
	if !strings.HasPrefix(value, "{") {
		return nil
	}
	found := parts(value)
	o := make(object, 0, len(found)/2)
	for ; len(found) > 1; found = found[2:] {
		o = append(o, member{unquote(found[0]), found[1]})
	}
	return o
}

func listOf(value string) []string {
	if !strings.HasPrefix(value, "[") {
		return nil
	}
	return parts(value)
}

func list(values []string) string { return "[" + strings.Join(values, ",") + "]" }

// key returns the object's spelling of the first of these keys that it has, in any letter case, or "".
func (o object) key(names ...string) string {
	for _, name := range names {
		for _, m := range o {
			if strings.EqualFold(m.key, name) {
				return m.key
			}
		}
	}
	return ""
}

func (o object) index(names ...string) int {
	key := o.key(names...)
	return slices.IndexFunc(o, func(m member) bool { return m.key == key && key != "" })
}

// get returns the value of the first of these keys, or "".
func (o object) get(names ...string) string {
	if i := o.index(names...); i >= 0 {
		return o[i].value
	}
	return ""
}

// set changes the value of the first of these keys that o has, or else appends the first.
func (o *object) set(value string, names ...string) {
	if i := o.index(names...); i >= 0 {
		(*o)[i].value = value
	} else {
		*o = append(*o, member{names[0], value})
	}
}

// replace is set for a member that is written only if o has it.
func (o object) replace(value string, names ...string) {
	if i := o.index(names...); i >= 0 {
		o[i].value = value
	}
}

func (o *object) remove(name string) {
	*o = slices.DeleteFunc(*o, func(m member) bool { return strings.EqualFold(m.key, name) })
}

// flag sets a member that is left out while it has always been false.
func (o *object) flag(value bool, name string) {
	if value != (o.get(name) == "true") {
		o.set(strconv.FormatBool(value), name)
	}
}

func (o object) String() string {
	members := make([]string, len(o))
	for i, m := range o {
		members[i] = quote(m.key) + ":" + m.value
	}
	return "{" + strings.Join(members, ",") + "}"
}

// unquote returns the content of a string, a number as it is spelt, and "" for null.
func unquote(value string) string {
	switch {
	case value == "null":
		return ""
	case len(value) < 2 || value[0] != '"':
		return value
	case !strings.Contains(value, `\`):
		return value[1 : len(value)-1]
	}
	var s string
	_ = json.Unmarshal([]byte(value), &s) // the line was valid; a damaged note gives ""
	return s
}

func quote(s string) string { return string(appendQuoted(nil, s, false)) }

// appendQuoted spells a string as Python's json module does, which wrote most such files.
func appendQuoted(out []byte, s string, ascii bool) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch i := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case i >= 0:
			out = append(out, '\\', `"\nrtbf`[i])
		case r < ' ' || ascii && r > '~':
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// restyle spells valid JSON with a style's spaces and escapes.
func restyle(value string, style format.Style) string {
	out := make([]byte, 0, len(value)+len(value)/8)
	for i := 0; i < len(value); i++ {
		switch c := value[i]; c {
		case '"':
			s := value[i:endOfString(value, i)]
			i += len(s) - 1
			if style.ASCII || strings.Contains(s, `\`) {
				out = appendQuoted(out, unquote(s), style.ASCII)
			} else {
				out = append(out, s...)
			}
		case ' ', '\t', '\r', '\n':
		case ',', ':':
			out = append(append(out, c), strings.TrimPrefix(style.Separator, ",")...)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// number reads an offset, which may be spelt 12, 12.0 or "12".
func number(value string) (int, bool) { return lines.Number(unquote(value)) }

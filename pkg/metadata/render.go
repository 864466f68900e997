package metadata

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// render writes one top-level key. The layout is part of the stored form.
func render(key string, value any, comment string) string {
	var b strings.Builder
	writeField(&b, "", Field{key, value})
	if comment == "" {
		return b.String()
	}
	return strings.Replace(b.String(), "\n", " "+comment+"\n", 1)
}

func writeField(b *strings.Builder, indent string, f Field) {
	b.WriteString(scalar(f.Key) + ":")
	if f.Key == Date && isDate(f.Value) {
		b.WriteString(" " + Text(f.Value) + "\n")
		return
	}
	writeValue(b, indent+"  ", f.Value, "\n"+indent+"  ")
}

// writeValue writes what follows a key's colon or a list's dash. lead goes before a map or list.
func writeValue(b *strings.Builder, indent string, value any, lead string) {
	switch v := value.(type) {
	case Map:
		for _, f := range v {
			b.WriteString(lead)
			writeField(b, indent, f)
			lead = indent
		}
		if len(v) == 0 {
			b.WriteString(" {}\n")
		}
	case []any:
		for _, item := range v {
			b.WriteString(lead + "-")
			writeValue(b, indent+"  ", item, " ")
			lead = indent
		}
		if len(v) == 0 {
			b.WriteString(" []\n")
		}
	case nil:
		b.WriteString(" null\n")
	case string:
		b.WriteString(" " + scalar(v) + "\n")
	default:
		b.WriteString(" " + Text(v) + "\n")
	}
}

// scalar quotes every string that some YAML reader might take for something else.
func scalar(s string) string {
	plain := s != "" && ('a' <= s[0]|0x20 && s[0]|0x20 <= 'z' || s[0] >= 0xC3) &&
		!strings.Contains(s, ": ") && !strings.Contains(s, " #") && !strings.HasSuffix(s, ":") &&
		!strings.HasSuffix(s, " ") &&
		!strings.ContainsFunc(s, needsEscape) &&
		!slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(s))
	if plain {
		return s
	}
	return quote(s)
}

func needsEscape(r rune) bool {
	return r < ' ' || 0x7F <= r && r <= 0x9F || r == 0x2028 || r == 0x2029 || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF
}

func quote(s string) string {
	quoted := []byte{'"'}
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case r == '\n':
			quoted = append(quoted, `\n`...)
		case needsEscape(r):
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = append(quoted, string(r)...)
		}
	}
	return string(quoted) + `"`
}

// Text gives a value on one line, as a person would type it. nil is "".
func Text(value any) string {
	var parts []string
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		for _, item := range v {
			parts = append(parts, Text(item))
		}
	case Map:
		for _, f := range v {
			parts = append(parts, f.Key+": "+Text(f.Value))
		}
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(parts, ", ")
}

// Equal reports whether two values are the same.
func Equal(a, b any) bool { return render("", a, "") == render("", b, "") }

// MarshalJSON writes m as an object, in its order.
func (m Map) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	out.WriteByte('{')
	for i, f := range m {
		if i > 0 {
			out.WriteByte(',')
		}
		if n, ok := f.Value.(float64); ok && (math.IsNaN(n) || math.IsInf(n, 0)) {
			f.Value = Text(n)
		}
		if err := text.WriteJSON(&out, f.Key); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := text.WriteJSON(&out, f.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

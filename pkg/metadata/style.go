package metadata

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// Style is a way to annotate a name that holds other names, such as "Vienna, VA".
type Style string

// The styles of Weichselbraun et al. (2019).
const (
	// NOMIN has the fewest mentions: [Vienna, VA].
	NOMIN Style = "NOMIN"
	// NOMAX has the most without overlap: [Vienna], [VA].
	NOMAX Style = "NOMAX"
	// OMAX allows overlap: [Vienna, VA], [VA].
	OMAX Style = "OMAX"
)

// parseStyle reads a style in any of its spellings.
func parseStyle(s string) (Style, bool) {
	switch strings.ToUpper(strings.TrimSpace(s)) {
	case "NOMIN", "ØMIN", "∅MIN", "OMIN":
		return NOMIN, true
	case "NOMAX", "ØMAX", "∅MAX":
		return NOMAX, true
	case "OMAX":
		return OMAX, true
	}
	return "", false
}

// TypeStyle is the style of one entity type. Type "" stands for all others.
type TypeStyle struct {
	Type  string
	Style Style
}

// Styles is the declared annotation style.
type Styles []TypeStyle

// ParseStyles reads one style for all, or one for each type as a string, a map or a list.
func ParseStyles(value any) (Styles, bool) {
	var styles Styles
	for part := range strings.FieldsFuncSeq(Text(value), func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		colon := strings.LastIndexAny(part, ":=")
		style, ok := parseStyle(part[colon+1:])
		if !ok {
			return nil, false
		}
		key := strings.TrimSpace(part[:max(colon, 0)])
		if key == "*" || strings.EqualFold(key, "default") || strings.EqualFold(key, "all") {
			key = ""
		}
		styles = append(styles, TypeStyle{key, style})
	}
	return styles, len(styles) > 0
}

// Styles returns the declared style; it is empty if there is none.
func (f *File) Styles() Styles {
	styles, _ := ParseStyles(f.Get(AnnotationStyle))
	return styles
}

// For returns the style of a mention with these types, or "" if none is declared for it.
func (s Styles) For(types []string) Style {
	var others Style
	for _, rule := range s {
		if rule.Type == "" {
			others = rule.Style
		} else if slices.ContainsFunc(types, func(t string) bool { return TypeMatches(rule.Type, t) }) {
			return rule.Style
		}
	}
	return others
}

// String gives the styles as METADATA.yaml takes them.
func (s Styles) String() string {
	parts := make([]string, len(s))
	for i, rule := range s {
		parts[i] = rule.Type + ": " + string(rule.Style)
		if rule.Type == "" && len(s) > 1 {
			parts[i] = "default" + parts[i]
		}
	}
	return strings.TrimPrefix(strings.Join(parts, ", "), ": ")
}

// TypeMatches reports whether a key such as PER names a type such as dul:Person.
// PER, ORG, and GEO or LOC match the usual names and IRIs; any other key
// matches a type with that name or last part.
func TypeMatches(key, entityType string) bool {
	return key == entityType || typeFamily(key) == typeFamily(entityType)
}

func typeFamily(name string) string {
	name = text.Fold(name[strings.LastIndexAny(name, "/#:")+1:])
	coarse, _, _ := strings.Cut(name, ".") // HIPE: pers.author
	switch coarse {
	case "per", "pers", "person", "human", "q5", "q215627":
		return "per"
	case "org", "organization", "organisation", "company", "corporation", "q43229":
		return "org"
	case "geo", "loc", "gpe", "location", "place", "populatedplace", "city", "country", "q27096213", "q17334923",
		"q2221906":
		return "loc"
	}
	return name
}

package edit

import (
	"net/url"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// listSeparator stands between several links or types.
const listSeparator = " | "

// noTypes takes a mention's types away.
const noTypes = "none"

// Target is what a mention is to be linked to. The zero Target is unlinked.
type Target struct {
	Links []string
	// NILs holds the IRI of each NIL. One that is "" is named after the mention's words.
	NILs      []string
	NonEntity bool

	// doubtful holds the Links that are no web addresses and were not typed in angle brackets.
	doubtful []string
}

// ParseTarget reads a link as people type one: an IRI, a name with a common
// prefix (dbr:Berlin, wd:Q64), NIL, NIL:name, unlinked or non-entity. What stands
// in angle brackets is taken as it is. Several have " | " between them.
func ParseTarget(typed string) (Target, error) {
	var t Target
	parts := splitList(typed)
	if len(parts) == 0 {
		return t, problem.New("the link is empty").Hint("give an IRI, dbr:Name, wd:Q64, NIL or unlinked")
	}
	for _, part := range parts {
		lower := strings.ToLower(part)
		switch id, isNIL := nilOf(part); {
		case isNIL:
			t.NILs = append(t.NILs, id)
		case lower != corpus.Unlinked.String() && lower != corpus.NonEntity.String():
			link, exact, err := parseRef(part)
			if err != nil {
				return t, err
			}
			t.Links = append(t.Links, link)
			if !exact && !isWeb(link) {
				t.doubtful = append(t.doubtful, link)
			}
		case len(parts) > 1:
			return t, problem.New("%s does not go with another link", part)
		default:
			t.NonEntity = lower == corpus.NonEntity.String()
		}
	}
	return t, nil
}

// ParseTypes reads types as people type them: labels (PER), IRIs or names with
// a common prefix (dbo:Person), with " | " between them, or "none". The result is not nil.
func ParseTypes(typed string) ([]string, error) {
	types := []string{}
	if strings.EqualFold(strings.TrimSpace(typed), noTypes) {
		return types, nil
	}
	for _, part := range splitList(typed) {
		ref, _, err := parseRef(part)
		if err != nil {
			return nil, err
		}
		types = append(types, ref)
	}
	return types, nil
}

// splitList cuts at each bar that is not in angle brackets.
func splitList(typed string) []string {
	var parts []string
	open := false
	for part := range strings.SplitSeq(typed, "|") {
		if open {
			parts[len(parts)-1] += "|" + part
		} else {
			parts = append(parts, part)
		}
		last := strings.TrimSpace(parts[len(parts)-1])
		open = strings.HasPrefix(strings.TrimPrefix(last, "NIL "), "<") && !strings.HasSuffix(last, ">")
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func inBrackets(s string) (string, bool) {
	if len(s) > 2 && s[0] == '<' && s[len(s)-1] == '>' {
		return s[1 : len(s)-1], true
	}
	return s, false
}

// nilOf reads NIL, NIL:name, NIL0042, NIL <iri> and the usual spellings of NIL.
func nilOf(part string) (id string, isNIL bool) {
	if ref, _ := inBrackets(part); !strings.HasPrefix(part, "NIL <") && corpus.IsNILRef(ref) {
		if rdf.IsAbsolute(ref) {
			return ref, true
		}
		return "", true
	}
	if len(part) < 3 || !strings.EqualFold(part[:3], "NIL") {
		return "", false
	}
	rest := strings.TrimSpace(part[3:])
	if id, exact := inBrackets(rest); exact || rest == "" {
		return id, true
	}
	if name, named := strings.CutPrefix(rest, ":"); named {
		return corpus.NILRef(strings.TrimSpace(name)), true
	}
	return corpus.NILRef(part), strings.Trim(rest, "0123456789") == ""
}

func isWeb(ref string) bool {
	return strings.HasPrefix(ref, "http://") || strings.HasPrefix(ref, "https://")
}

// parseRef reads one link or type. A title of Wikipedia's may have its spaces and quotes.
func parseRef(typed string) (ref string, exact bool, err error) {
	ref, exact = inBrackets(typed)
	if exact {
		return ref, true, nil
	}
	ref = rdf.Expand(typed)
	e := corpus.ParseEntity(ref)
	if strings.HasPrefix(e.KB, "wikipedia:") && !strings.Contains(e.ID, "://") && !strings.Contains(e.ID, "_dbr:") {
		ref = strings.NewReplacer(" ", "_", `"`, url.QueryEscape(`"`), "^", url.QueryEscape("^"), "`",
			url.QueryEscape("`")).Replace(ref)
	}
	switch {
	case rdf.IsAbsolute(ref) && !rdf.IsValidIRI(ref):
		return "", false, problem.New("%q is not a valid IRI", typed).
			Hint("percent-encode its spaces and quotes; between several links, put %q", listSeparator)
	case e.KB != "" && e.ID == "", strings.HasSuffix(typed, ":"), ref == rdf.WD:
		return "", false, problem.New("%q has no name after its prefix", typed)
	case strings.HasPrefix(ref, "_:"):
		return "", false, problem.New("%q is a blank node, which names nothing outside its file", typed).
			Hint("write NIL, or give an IRI")
	}
	return ref, false, nil
}

// targetOf returns what a mention is linked to.
func targetOf(v corpus.View) Target {
	t := Target{Links: v.Links, NILs: v.NILs, NonEntity: v.NonEntity}
	if v.NIL && len(v.NILs) == 0 {
		t.NILs = []string{""}
	}
	return t
}

// String gives a target in full, as ParseTarget reads it.
func (t Target) String() string { return t.spelt(func(ref string) string { return ref }) }

// spelt gives a target with its IRIs in a spelling that parseRef undoes.
func (t Target) spelt(spell func(string) string) string {
	var parts []string
	for _, link := range t.Links {
		parts = append(parts, spellRef(link, spell))
		if !isWeb(link) {
			parts[len(parts)-1] = "<" + link + ">"
		}
	}
	for _, id := range t.NILs {
		switch name, named := strings.CutPrefix(id, corpus.NILRef("")); {
		case id == "":
			parts = append(parts, "NIL")
		case named && corpus.NILRef(name) == id:
			parts = append(parts, "NIL:"+name)
		default:
			parts = append(parts, "NIL <"+id+">")
		}
	}
	switch {
	case t.NonEntity:
		return corpus.NonEntity.String()
	case len(parts) == 0:
		return corpus.Unlinked.String()
	}
	return strings.Join(parts, listSeparator)
}

// spellRef puts a link or type in angle brackets if it would not be read back as it is.
func spellRef(ref string, spell func(string) string) string {
	spelt := spell(ref)
	if read, _, err := parseRef(spelt); err != nil || read != ref || !slices.Equal(splitList(spelt), []string{spelt}) ||
		strings.EqualFold(spelt, noTypes) {
		return "<" + ref + ">"
	}
	return spelt
}

func spellTypes(types []string, spell func(string) string) string {
	parts := make([]string, len(types))
	for i, t := range types {
		parts[i] = spellRef(t, spell)
	}
	return strings.Join(parts, listSeparator)
}

// Pattern chooses mentions by what they are linked to.
type Pattern struct {
	target Target
	keys   []string
}

// ParsePattern reads what ParseTarget does. A link stands for all of its
// spellings, NIL for any NIL, and a list for any of its items.
func ParsePattern(typed string) (*Pattern, error) {
	t, err := ParseTarget(typed)
	p := &Pattern{target: t}
	for _, link := range slices.Concat(t.Links, t.NILs) {
		p.keys = append(p.keys, corpus.EntityKey(link))
	}
	return p, err
}

func (p *Pattern) matchesRef(ref string) bool { return slices.Contains(p.keys, corpus.EntityKey(ref)) }

func (p *Pattern) matchesNIL(id string) bool { return p.matchesRef(id) || p.matchesRef("") }

// Matches reports whether a mention means what the pattern names.
func (p *Pattern) Matches(v corpus.View) bool {
	t := targetOf(v)
	if len(p.keys) == 0 {
		return len(t.Links)+len(t.NILs) == 0 && t.NonEntity == p.target.NonEntity
	}
	return slices.ContainsFunc(t.Links, p.matchesRef) || slices.ContainsFunc(t.NILs, p.matchesNIL)
}

// matchesAnnotation is Matches for one annotation, whose local node may be named too.
func (p *Pattern) matchesAnnotation(d *corpus.Document, a corpus.Annotation) bool {
	return slices.ContainsFunc(a.Refs, p.matchesRef) || p.Matches(viewOf(d, a))
}

// viewOf returns what one annotation means.
func viewOf(d *corpus.Document, a corpus.Annotation) corpus.View {
	return d.View(corpus.Mention{Annotations: []corpus.Annotation{a}})
}

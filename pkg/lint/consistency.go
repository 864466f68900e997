package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

func consistencyRules() []Rule {
	return inGroup(Consistency,
		Rule{Name: "unmarked-repeat", Severity: Warning,
			Summary: "a name is marked in one place of a document and not in another", check: unmarkedRepeat,
			readsText: true, compares: true},
		Rule{Name: "unmarked-name", Severity: Warning,
			Summary: "a name is marked in other documents and not in this one", check: unmarkedName, readsText: true,
			compares: true},
		Rule{Name: "unmarked-form", Severity: Warning,
			Summary: "a document marks a common noun or a name, but not a repeat in another form", check: unmarkedForm,
			readsText: true, compares: true},
		Rule{Name: systemRule, Severity: Warning, Summary: "a linker finds a mention where the corpus has none",
			check: systemOnly, needs: needsSystem},
		Rule{Name: "linked-and-nil", Severity: Warning, Summary: "a name is NIL here and linked elsewhere",
			check: linkedAndNIL, compares: true},
		Rule{Name: "two-links", Severity: Warning, Summary: "a document links one name to different entities",
			check: twoLinks},
		Rule{Name: "entity-spelling", Severity: Warning, Summary: "the link to one entity is spelt in two ways",
			check: entitySpelling, compares: true},
		Rule{Name: "entity-type", Severity: Warning, Summary: "one entity has two types that exclude each other",
			check: entityType, needs: needsEntityTypes, compares: true},
		Rule{Name: "nil-id-reused", Severity: Warning, Summary: "one NIL id stands for unrelated names",
			check: nilIDReused, compares: true},
	)
}

func linkedAndNIL(p *pass) {
	var here map[string]string // the link of each name in this document
	for m := range p.sound() {
		if m.kind != corpus.NIL || !m.isName() || !p.index.linkedAndNIL[m.words] {
			continue
		}
		use := p.index.names[m.words]
		if here == nil {
			here = map[string]string{}
			for other := range p.sound() {
				if len(other.links) == 1 && other.isName() {
					here[other.words] = other.links[0]
				}
			}
		}
		// Across documents one word, such as a surname, or a common noun may well mean someone else.
		if link, ok := here[m.words]; ok {
			p.report(m, relink(m, link), "it is NIL here, but %s elsewhere in this document", corpus.Display(link))
		} else if usual := use.links[0]; len(use.links) == 1 && looksProper(m.words) &&
			strings.ContainsFunc(m.words, func(r rune) bool { return r == ' ' || text.IsUnspaced(r) }) {
			p.report(m, relink(m, usual.value), "it is NIL here, but %s in %s", corpus.Display(usual.value), usual.first)
		}
	}
}

func twoLinks(p *pass) {
	counts, usual := map[[2]string]int{}, map[string]*mention{}
	key := func(m *mention) [2]string { return [2]string{m.words, corpus.EntityKey(m.links[0])} }
	var linked []*mention
	for m := range p.sound() {
		if len(m.links) != 1 || !m.isName() {
			continue
		}
		linked = append(linked, m)
		counts[key(m)]++
		if usual[m.words] == nil || counts[key(m)] > counts[key(usual[m.words])] {
			usual[m.words] = m
		}
	}
	for _, m := range linked {
		if other := usual[m.words]; key(m) != key(other) {
			p.report(m, relink(m, other.links[0]), "it is %s here, but %s elsewhere in this document",
				corpus.Display(m.links[0]), corpus.Display(other.links[0]))
		}
	}
}

func entitySpelling(p *pass) {
	for m := range p.sound() {
		for _, link := range m.links {
			if p.index.varying[link] == nil {
				continue
			}
			usual := p.index.varying[link].spellings[0]
			// A mention may well give its entity in two spellings at once, or point to a section of its page.
			if link == usual.value || slices.Contains(m.links, usual.value) ||
				strings.Contains(link, "#") != strings.Contains(usual.value, "#") {
				continue
			}
			var fix *Fix
			if len(m.links) == 1 {
				fix = relink(m, usual.value)
			}
			p.report(m, fix, "<%s> is spelt <%s> in %s", link, usual.value, usual.first)
		}
	}
}

func shareType(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return metadata.TypeMatches(x, y) })
	})
}

// needsEntityTypes stands back if more than one in five of the repeated entities has several types, and at least ten do.
func needsEntityTypes(r *run) string {
	repeated, mixed := 0, 0
	for _, use := range r.index.entities {
		if len(use.types) > 1 || len(use.types) == 1 && use.types[0].count > 1 {
			repeated++
		}
		if slices.ContainsFunc(use.types, func(v variant) bool { return !shareType(v.values, use.types[0].values) }) {
			mixed++
		}
	}
	if mixed >= 10 && 5*mixed > repeated {
		return "so many entities have several types that these seem to describe mentions"
	}
	return ""
}

func entityType(p *pass) {
	for m := range p.sound() {
		if len(m.links) != 1 || len(m.types) == 0 || p.index.varying[m.links[0]] == nil {
			continue
		}
		types := p.index.varying[m.links[0]].types
		if len(types) < 2 || shareType(m.types, types[0].values) {
			continue
		}
		usual := types[0]
		fix := newFix(false, "give it the type "+corpus.DisplayList(usual.values),
			changed(m.Mention, m.Span, diff.Retyped, func(a *corpus.Annotation) { a.Classes = usual.values }))
		p.report(m, fix, "%s is %s here, but %s in %s", corpus.Display(m.links[0]), corpus.DisplayList(m.types),
			corpus.DisplayList(usual.values), usual.first)
	}
}

// nilName returns the part of a NIL's id that tells it from other NILs, or "" for an id that all share.
func nilName(id string) string {
	if _, name, ok := strings.Cut(id, "/notInWiki"); ok {
		return strings.Trim(name, "/#")
	}
	if corpus.IsNILRef(id) {
		return ""
	}
	return id[strings.LastIndexAny(id, "/#")+1:]
}

func nilIDReused(p *pass) {
	for m := range p.sound() {
		for _, id := range m.nils {
			names := p.index.sharedNILs[id]
			if names == nil || !m.isName() || !looksProper(m.words) || nilName(id) == "" || slices.Contains(p.NILs, id) {
				continue
			}
			// The id's own name, where it has one, says which of its mentions are the odd ones.
			owner := max(0, slices.IndexFunc(*names, func(v variant) bool { return related(v.value, nilName(id)) }))
			if usual := (*names)[owner]; looksProper(usual.value) && !related(m.words, usual.value) &&
				!related(m.words, nilName(id)) {
				p.report(m, relink(m, corpus.NILRef(m.words)), "the NIL %s also stands for %q in %s", id, usual.value,
					usual.first)
			}
		}
	}
}

// related reports whether two names could be one: they share a word or its start, or one abbreviates or misspells the other.
func related(a, b string) bool {
	split := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
	}
	x, y := split(a), split(b)
	for _, v := range x {
		for _, w := range y {
			const stem = 4
			if v == w && !isFiller(v) || len(v) > stem && len(w) > stem && v[:stem] == w[:stem] && !isFiller(v) {
				return true
			}
		}
	}
	if len(strings.Join(x, "")) > len(strings.Join(y, "")) {
		x, y = y, x
	}
	short := strings.Join(x, "")
	for i := range y {
		if abbreviates(short, strings.Join(y[i:], "")) || abbreviates(lemma(short), strings.Join(y[i:], "")) {
			return true
		}
	}
	return strings.Contains(strings.Join(y, ""), short) || problem.Nearest(lemma(short), y) != ""
}

// isFiller knows words that unrelated names share.
func isFiller(word string) bool {
	return slices.Contains([]string{"the", "of", "and", "for", "de", "inc", "corp", "co", "ltd", "plc", "company",
		"corporation", "group"}, word)
}

// abbreviates reports whether long starts as short does, and has its letters in order.
func abbreviates(short, long string) bool {
	if firstRune(short) != firstRune(long) {
		return false
	}
	for _, r := range short {
		var found bool
		_, long, found = strings.Cut(long, string(r))
		if !found {
			return false
		}
	}
	return true
}

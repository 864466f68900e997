package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

func styleRules() []Rule {
	return inGroup(Style,
		Rule{Name: "overlap", Severity: Error, Summary: "mentions overlap where the declared style forbids it",
			check: overlap, needs: needsStyle},
		Rule{Name: "name-split", Severity: Warning, Summary: "one name is marked as two, against NOMIN",
			check: nameSplit, needs: needsStyle, readsText: true, compares: true},
		Rule{Name: "name-whole", Severity: Warning,
			Summary: "a name within a name is not marked, against NOMAX or OMAX", check: nameWhole, needs: needsStyle,
			readsText: true, compares: true},
		Rule{Name: "unused-style", Severity: Warning, Summary: "a style is declared for a type that no mention has",
			checkWhole: unusedStyle, needs: needsStyle, compares: true},
		Rule{Name: "crossing", Severity: Warning,
			Summary: "two mentions overlap and neither holds the other, or one word is shared between two",
			check:   crossing},
		Rule{Name: "adjacent", Severity: Off, Summary: "two mentions have nothing but white space between them",
			check: adjacent, readsText: true},
	)
}

func needsStyle(r *run) string {
	if len(r.Styles) == 0 {
		return "no annotation_style is declared"
	}
	return ""
}

// overlaps yields each mention that overlaps one that begins before it or is longer, with the one of those that reaches furthest.
func (p *pass) overlaps(among func(*mention) bool) iter.Seq2[*mention, *mention] {
	return func(yield func(inner, outer *mention) bool) {
		var all []*mention
		reach, found := 0, false
		for m := range p.sound() {
			found, reach = found || m.Begin < reach, max(reach, m.End)
		}
		if found {
			all = slices.SortedFunc(p.sound(), func(a, b *mention) int {
				return corpus.Span{Begin: a.Begin, End: b.End}.Compare(corpus.Span{Begin: b.Begin, End: a.End})
			})
		}
		var outer *mention
		for _, m := range all {
			if outer != nil && m.Begin < outer.End && !yield(m, outer) {
				return
			}
			if among(m) && (outer == nil || m.End > outer.End) {
				outer = m
			}
		}
	}
}

func anyMention(*mention) bool { return true }

func overlap(p *pass) {
	forbids := func(m *mention) bool {
		style := p.Styles.For(m.types)
		return style == metadata.NOMIN || style == metadata.NOMAX
	}
	for inner, outer := range p.overlaps(forbids) {
		style, lost := p.Styles.For(outer.types), inner
		if style == metadata.NOMAX && outer.Contains(inner.Span) {
			lost = outer
		}
		fix := newFix(false, fmt.Sprintf("remove %q", lost.words),
			diff.Change{Old: &lost.Mention, Kinds: []diff.Kind{diff.Removed}})
		p.report(inner, fix, "it overlaps %s %q, whose style %s allows no overlap", outer.Span, outer.words, style)
	}
}

// maxOpen bounds the mentions around one place that a new one is compared with.
const maxOpen = 64

func crossing(p *pass) {
	var open []*mention
	for m := range p.sound() {
		open = slices.DeleteFunc(open, func(o *mention) bool { return o.End < m.Begin })
		for _, o := range open {
			if o.Begin < m.Begin && m.Begin < o.End && o.End < m.End {
				p.report(m, nil, "it crosses %s %q: they overlap, and neither holds the other", o.Span, o.words)
			} else if o.End == m.Begin && p.Text.CutsWord(m.Begin) {
				p.report(m, nil, "it touches %s %q within one word", o.Span, o.words)
			}
		}
		open = append(open[max(0, len(open)-maxOpen):], m)
	}
}

// neighbours yields the mentions that follow each other with at most a comma and white space between them, and that gap.
func (p *pass) neighbours(yield func(a, b *mention, gap string)) {
	var last *mention
	for m := range p.sound() {
		if last != nil && last.End <= m.Begin && m.Begin-last.End <= 3 && last.isName() && m.isName() {
			gap := p.Words(corpus.Span{Begin: last.End, End: m.Begin})
			if rest := strings.TrimFunc(gap, text.IsSpace); (rest == "" || rest == ",") && !strings.Contains(gap, "\n") {
				yield(last, m, rest)
			}
		}
		if last == nil || m.End >= last.End {
			last = m
		}
	}
}

func joining(a, b *mention, refs []string) *Fix {
	whole := corpus.Span{Begin: a.Begin, End: b.End}
	if len(a.links) > 0 && slices.Equal(a.links, b.links) {
		refs = nil // what both parts say outweighs another document
	}
	grown := changed(a.Mention, whole, diff.Moved, func(annotation *corpus.Annotation) {
		if refs != nil {
			annotation.SetRefs(refs...)
		}
	})
	return newFix(false, "join the two", grown, diff.Change{Old: &b.Mention, Kinds: []diff.Kind{diff.Removed}})
}

func adjacent(p *pass) {
	p.neighbours(func(a, b *mention, gap string) {
		if gap == "" {
			p.report(a, joining(a, b, nil), "only white space parts it from %q", b.words)
		}
	})
}

// titleHoldsBoth reports whether the first mention's entity is named after both, as Vienna, Virginia is.
func titleHoldsBoth(a, b *mention) bool {
	if len(a.links) != 1 {
		return false
	}
	rest, ok := strings.CutPrefix(kb.Title(a.links[0]), a.words)
	rest = strings.TrimLeft(rest, ", ")
	return ok && rest != "" && (rest == b.words || len(b.links) == 1 && rest == kb.Title(b.links[0]))
}

func nameSplit(p *pass) {
	p.neighbours(func(a, b *mention, _ string) {
		whole := corpus.Span{Begin: a.Begin, End: b.End}
		if _, marked := p.Find(whole); marked {
			return
		}
		if use := p.index.names[p.Words(whole)]; use != nil && p.Styles.For(use.types) == metadata.NOMIN {
			p.reportSpan(whole, a.Annotations[0].Node.Place, joining(a, b, use.refs),
				"NOMIN marks this as one name, as %s does; here it is two", use.first)
		} else if p.Styles.For(a.types) == metadata.NOMIN && titleHoldsBoth(a, b) {
			p.reportSpan(whole, a.Annotations[0].Node.Place, joining(a, b, nil),
				"NOMIN marks this as one name, that of %s; here it is two", corpus.Display(a.links[0]))
		}
	})
}

func isPerson(types []string) bool {
	return slices.ContainsFunc(types, func(t string) bool { return metadata.TypeMatches("PER", t) })
}

// innerName returns the last name within a mention that the corpus links to another entity. A word that
// it also marks in lower case, such as University, is no name.
func (p *pass) innerName(m *mention) (s corpus.Span, inner *nameUse) {
	if len(firstWord(m.words)) == len(m.words) || !m.isName() || isPerson(m.types) {
		return corpus.Span{}, nil
	}
	start := p.Text.Byte(m.Begin)
	for at := 0; at < len(m.words); {
		word := firstWord(m.words[at:])
		n, use := p.index.longest(word, m.words[at:], len(m.words))
		if use != nil && len(use.links) == 1 && !isPerson(use.types) &&
			p.index.names[strings.ToLower(m.words[at:at+n])] == nil {
			same := slices.ContainsFunc(m.links, func(link string) bool {
				return p.index.links[link] == p.index.links[use.links[0].value]
			})
			// A name that only loses its last words, such as Ltd, is the same name, unless both are linked.
			if !same && (at > 0 || len(m.links) > 0) {
				s, inner = p.spanOfBytes(start+at, start+at+n), use
			}
		}
		at += max(1, len(word), n)
	}
	return s, inner
}

func nameWhole(p *pass) {
	holds := map[*mention]bool{}
	for _, outer := range p.overlaps(anyMention) {
		holds[outer] = true
	}
	for m := range p.sound() {
		style := p.Styles.For(m.types)
		if style != metadata.NOMAX && style != metadata.OMAX || holds[m] {
			continue
		}
		s, use := p.innerName(m)
		if _, marked := p.Find(s); use == nil || marked {
			continue
		}
		var fix *Fix
		if style == metadata.OMAX {
			fix = adding(s, []string{use.links[0].value}, use.types)
		}
		p.report(m, fix, "%s marks the names within a name, and %q is %s in %s", style, p.Words(s),
			corpus.Display(use.links[0].value), use.links[0].first)
	}
}

func unusedStyle(p *pass) error {
	for _, rule := range p.Styles {
		used := rule.Type == "" || len(p.index.names) == 0
		for t := range p.index.types {
			used = used || metadata.TypeMatches(rule.Type, t)
		}
		if !used {
			p.reportAt(rule.Type, problem.Place{File: metadata.Name}, nil,
				"a style is declared for %s, but no mention has that type", rule.Type)
		}
	}
	return nil
}

// Followed is the evidence for the style that a corpus follows.
type Followed struct {
	Style metadata.Style `json:"style"`
	// Overlapping counts the mentions that lie in or across another.
	Overlapping int `json:"overlapping"`
	// Split counts names that are marked in two parts, and Whole those such as "Vienna, VA" that are marked as one.
	Split int `json:"split"`
	Whole int `json:"whole"`

	mentions int
}

func (f *Followed) count(p *pass) {
	f.mentions += len(p.mentions)
	for range p.overlaps(anyMention) {
		f.Overlapping++
	}
	p.neighbours(func(a, b *mention, _ string) {
		if titleHoldsBoth(a, b) {
			f.Split++
		}
	})
	for m := range p.sound() {
		if len(m.links) == 1 && strings.Contains(m.words, ",") && strings.Contains(m.links[0], ",") {
			f.Whole++
		}
	}
}

// followed takes overlap for the style if one mention in a hundred has it, and for slips otherwise.
func (x *index) followed() *Followed {
	f := x.style
	switch {
	case f.mentions == 0:
		return nil
	case 100*f.Overlapping >= f.mentions:
		f.Style = metadata.OMAX
	case f.Split > f.Whole:
		f.Style = metadata.NOMAX
	default:
		f.Style = metadata.NOMIN
	}
	return &f
}

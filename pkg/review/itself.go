package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/text"
)

// use is a mention in its document.
type use struct {
	*page
	view corpus.View
}

func usesOf(pages []*page) (uses []use) {
	for _, p := range pages {
		for _, v := range p.views {
			if !v.Coref && !v.NonEntity && v.Text != "" && !text.IsPronoun(v.Text) {
				uses = append(uses, use{p, v})
			}
		}
	}
	return uses
}

// names holds what each name most often means.
type names map[string]corpus.View

func namesOf(pages []*page) names {
	known := names{}
	for _, same := range groups(usesOf(pages), func(u use) string { return u.view.Text }) {
		usual := largest(groups(same, func(u use) string { return u.view.Entities() + "\x00" + typesOf(u.view) }))
		known[same[0].view.Text] = usual[0].view
	}
	return known
}

// at returns a new mention for a span. It means what the longest of the mentions
// that it replaces does, or what its name does elsewhere if it adds to them or joins them.
func (n names) at(p *page, s corpus.Span, replaced []corpus.View) corpus.View {
	v, known := n[p.Words(s)]
	if len(replaced) == 1 || len(replaced) > 1 && (!known || len(v.Links) == 0) {
		v = slices.MaxFunc(replaced, func(a, b corpus.View) int {
			return cmp.Or(min(len(a.Links), 1)-min(len(b.Links), 1), a.Len()-b.Len())
		})
	}
	v.Span, v.Text = s, p.Words(s)
	return v
}

// parts returns new mentions for the spans that replace some. Of several, none inherits a link.
func (n names) parts(p *page, spans []corpus.Span, replaced []corpus.View) (now []corpus.View) {
	if len(spans) > 1 {
		replaced = nil
	}
	for _, s := range spans {
		now = append(now, n.at(p, s, replaced))
	}
	return now
}

// lead says from 0 to 1 how clearly a majority outweighs a minority.
func lead(most, fewer int) float64 {
	return max(0, float64(most-fewer)+0.25) / float64(most+2*fewer)
}

func (u use) neighbours() string {
	const reach = 30
	before := strings.Fields(u.Words(corpus.Span{Begin: max(0, u.view.Begin-reach), End: u.view.Begin}))
	after := strings.Fields(u.Words(corpus.Span{Begin: u.view.End, End: u.view.End + reach}))
	return fmt.Sprint(before[max(0, len(before)-1):], after[:min(1, len(after))])
}

// compareLabels finds mentions whose link or type differs from that of most which are like them.
func compareLabels(pages []*page) {
	uses := usesOf(pages)
	for _, likeness := range []struct {
		where      string
		key        func(use) string
		link, kind float64
	}{
		{"this name in this document", func(u use) string {
			return u.String() + "\x00" + strings.ToLower(u.view.Text)
		}, 0.9, 0.7},
		{"this name between the same words", func(u use) string { return u.view.Text + "\x00" + u.neighbours() }, 0.6, 0.6},
		{"this name", func(u use) string { return u.view.Text }, 0.35, 0.3},
		{"this entity", func(u use) string { return strings.Join(u.view.Links, " ") }, 0, 0.35},
	} {
		for _, alike := range groups(uses, likeness.key) {
			outvote(alike, likeness.where, likeness.kind, typesOf, func(v *corpus.View, usual corpus.View) {
				v.Types = usual.Types
			})
			outvote(alike, likeness.where, likeness.link, corpus.View.Entities, func(v *corpus.View, usual corpus.View) {
				if len(usual.Links) > 0 { // a link is not given up because others lack it
					v.Links, v.NIL, v.NILs = usual.Links, false, nil
				}
			})
		}
	}
}

func outvote(alike []use, where string, weight float64, label func(corpus.View) string,
	adopt func(*corpus.View, corpus.View)) {
	camps := groups(alike, func(u use) string { return label(u.view) })
	if len(camps) < 2 {
		return
	}
	usual := largest(camps)
	for _, u := range slices.Concat(camps...) {
		now := u.view
		adopt(&now, usual[0].view)
		if label(now) != label(u.view) {
			u.suspect([]edit.Step{{Old: &u.view, New: &now}}, "corpus", weight*lead(len(usual), len(alike)-len(usual)),
				"%d of %d mentions of %s have that", len(usual), len(alike), where)
		}
	}
}

// occurrence is a place where a name's words stand, with the mentions inside it.
type occurrence struct {
	*page
	span   corpus.Span
	inside []corpus.View
}

func (o occurrence) marking() string {
	key := "marked"
	for _, v := range o.inside {
		key += fmt.Sprint(" ", v.Begin-o.span.Begin, v.End-o.span.Begin)
	}
	return key
}

// occurrences leaves out those that are part of a longer mention, or cross one.
func (n names) occurrences(p *page) (found []occurrence) {
	const mostTokens = 8
	tokens := p.Tokens("")
	for i, first := range tokens {
		for _, last := range tokens[i:min(len(tokens), i+mostTokens)] {
			s := corpus.Span{Begin: first.Begin, End: last.End}
			if _, known := n[p.Words(s)]; !known || !p.annotated.Contains(s) {
				continue
			}
			inside := overlapping(p.views, s)
			if !slices.ContainsFunc(inside, func(v corpus.View) bool { return !s.Contains(v.Span) }) {
				found = append(found, occurrence{p, s, inside})
			}
		}
	}
	return found
}

// compareSpans finds words that are marked otherwise than the same words mostly are.
func compareSpans(pages []*page, known names) {
	var all []occurrence
	for _, p := range pages {
		all = append(all, known.occurrences(p)...)
	}
	for _, same := range groups(all, func(o occurrence) string { return o.Words(o.span) }) {
		camps := groups(same, occurrence.marking)
		usual := largest(camps)
		for _, o := range same {
			if o.marking() == usual[0].marking() {
				continue
			}
			var spans []corpus.Span
			for _, v := range usual[0].inside {
				shift := o.span.Begin - usual[0].span.Begin
				spans = append(spans, corpus.Span{Begin: v.Begin + shift, End: v.End + shift})
			}
			weight := 0.75
			if len(spans) == 0 {
				weight = 0.3 // a common word may well be a name once
			} else if words := o.Words(o.span); len(o.inside) == 0 && words == strings.ToLower(words) {
				weight = 0.4
			}
			o.suspect(withoutUnchanged(o.inside, known.parts(o.page, spans, o.inside)), "corpus",
				weight*lead(len(usual), len(same)-len(usual)),
				"these words are marked that way in %d of %d places", len(usual), len(same))
		}
	}
}

// withoutUnchanged is replacing for the mentions whose span only one side has.
func withoutUnchanged(old, now []corpus.View) []edit.Step {
	return replacing(lacking(old, now), lacking(now, old))
}

// lacking returns the mentions of some whose spans the others lack.
func lacking(some, others []corpus.View) []corpus.View {
	spans := make(map[corpus.Span]bool, len(others))
	for _, v := range others {
		spans[v.Span] = true
	}
	return slices.DeleteFunc(slices.Clone(some), func(v corpus.View) bool { return spans[v.Span] })
}

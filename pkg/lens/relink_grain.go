package lens

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
)

// soleLink returns the one link of a mention, and what has become of it.
func (w *relinking) soleLink(i int) (string, kb.Answer) {
	if m := w.d.Mentions[i]; len(m.Annotations) == 1 {
		if links := w.d.Links(m.Annotations[0]); len(links) == 1 {
			return links[0], w.answer(links[0])
		}
	}
	return "", kb.Answer{}
}

// splitFiner replaces a mention with one for each of its finer entities, if the words of each stand in it once.
func (w *relinking) splitFiner(i int) bool {
	link, a := w.soleLink(i)
	if a.Outcome != kb.Split {
		return false
	}
	m := w.d.Mentions[i]
	var parts []corpus.Mention
	placed := map[string]bool{}
	for _, row := range a.Parts {
		if key := kb.Key(row.To); !placed[key] {
			var part corpus.Mention
			part, placed[key] = w.place(m, row, link)
			if placed[key] {
				parts = append(parts, part)
			}
		}
	}
	slices.SortFunc(parts, func(a, b corpus.Mention) int { return a.Compare(b.Span) })
	var described []string
	for n, part := range parts {
		if n > 0 && parts[n-1].Overlaps(part.Span) {
			return false
		}
		described = append(described, quoted(w.d, part.Span)+" "+corpus.Display(part.Annotations[0].Refs[0]))
	}
	if len(parts) < len(placed) {
		return false
	}
	w.mention(i).Annotations = nil
	for _, part := range parts {
		w.document().Add(part.Span, part.Annotations...)
	}
	w.report.Note(w.called(kb.Split), w.d, m, corpus.Display(link)+" → "+strings.Join(described, ", "))
	return true
}

// place finds a finer entity in a mention: by its row's words, or else by its title.
func (w *relinking) place(m corpus.Mention, row kb.Row, link string) (corpus.Mention, bool) {
	title := titleOf(row.To)
	beforeComma, _, _ := strings.Cut(title, ", ")
	for _, words := range []string{row.Words, title, beforeComma} {
		if spans := occurrences(w.d, m.Span, words); len(spans) == 1 {
			row.To = w.spell(row.To, link)
			a := partAnnotation(row, w.d.Words(spans[0]))
			if a.Classes == nil {
				a.Classes = w.d.Types(m.Annotations[0])
			}
			return corpus.Mention{Span: spans[0], Annotations: []corpus.Annotation{a}}, true
		}
	}
	return corpus.Mention{}, false
}

// joinCoarser joins the mentions from i on that were different entities and are
// now one, if nothing but that entity's name stands between them. It returns their number, or 0.
func (w *relinking) joinCoarser(i int) int {
	link, first := w.soleLink(i)
	if !isSingle(first) {
		return 0
	}
	olds, absorbed, names := []string{link}, first.Outcome == kb.Absorbed, w.namesOfCoarser(link, first)
	for next := i + 1; next < len(w.d.Mentions); next++ {
		gap, near := gapBetween(w.d, w.d.Mentions[next-1].Span, w.d.Mentions[next].Span)
		if !near {
			break
		}
		other, a := w.soleLink(next)
		if !isSingle(a) || !absorbed && a.Outcome != kb.Absorbed || kb.Key(a.To) != kb.Key(first.To) ||
			slices.ContainsFunc(olds, func(old string) bool { return kb.Key(old) == kb.Key(other) }) {
			break
		}
		names = append(names, w.namesOfCoarser(other, a)...)
		if !among(wordsOf(gap), names...) {
			break
		}
		olds, absorbed = append(olds, other), true
	}
	if len(olds) == 1 {
		return 0
	}
	hull := corpus.Span{Begin: w.d.Mentions[i].Begin, End: w.d.Mentions[i+len(olds)-1].End}
	w.setRefs(i, 0, w.spell(first.To, link))
	w.mention(i).Span = hull
	for n, old := range olds {
		w.report.Note("joined", w.d, w.d.Mentions[i+n], arrow(old, first.To)+" as "+quoted(w.d, hull))
		if n > 0 {
			w.mention(i + n).Annotations = nil
		}
	}
	return len(olds)
}

func isSingle(a kb.Answer) bool {
	return a.Outcome == kb.Absorbed || a.Outcome == kb.Moved || a.Outcome == kb.Stays
}

func (w *relinking) namesOfCoarser(link string, a kb.Answer) []string {
	if a.Outcome != kb.Absorbed {
		return nil
	}
	names := []string{titleOf(a.To)}
	for _, row := range w.mapping.Of(link) {
		names = append(names, row.Words)
	}
	return names
}

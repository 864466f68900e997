package lens

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
)

// maxRun is the most mentions that are joined into one name in one step.
const maxRun = 8

// neighbour is a piece in a row of pieces that could be one name.
type neighbour struct {
	*piece
	// gap is what stands between it and the one before.
	gap      string
	gapWords []string
	words    []string
	entities []string
	titles   []string
}

// join widens each piece that is shown to be the head of a name to that whole
// name. It reports whether it widened any.
func (w *restyling) join() bool {
	var row []neighbour
	widened := false
	finish := func() {
		widened = len(row) > 1 && w.joinRow(row) || widened
		row = row[:0]
	}
	w.clusters(func(_ int, cluster []piece) {
		n, near := neighbour{piece: &cluster[0]}, false
		if len(row) > 0 && len(cluster) == 1 {
			n.gap, near = gapBetween(w.d, row[len(row)-1].Span, n.Span)
		}
		if !near {
			finish()
		}
		if len(cluster) == 1 {
			row = append(row, n)
		}
	})
	finish()
	if widened {
		w.sort()
	}
	return widened
}

func (w *restyling) joinRow(row []neighbour) bool {
	if !slices.ContainsFunc(row, func(n neighbour) bool { return joins(n.from, n.to) }) {
		return false
	}
	for i := range row {
		n := &row[i]
		for _, a := range n.Annotations {
			for _, link := range w.d.Links(a) {
				n.titles = append(n.titles, titleOf(link))
			}
		}
	}
	var heads []int
	var hulls []corpus.Span
	for head, n := range row {
		if !joins(n.from, n.to) {
			continue
		}
		first, last := w.nameAround(row, head)
		if hull := (corpus.Span{Begin: row[first].Begin, End: row[last].End}); first < last &&
			!slices.Contains(hulls[max(0, len(hulls)-maxRun):], hull) {
			heads, hulls = append(heads, head), append(hulls, hull)
		}
	}
	for i, head := range heads {
		w.report.Note("joined", w.d, row[head].Mention, "to "+quoted(w.d, hulls[i]))
		row[head].Span = hulls[i]
	}
	return len(heads) > 0
}

// read fills in the words of some neighbours, which most rows never need.
func (w *restyling) read(row []neighbour) {
	for i := range row {
		if n := &row[i]; n.words == nil {
			n.words, n.gapWords = wordsOf(w.d.Words(n.Span)), wordsOf(n.gap)
			if w.parts != nil {
				n.entities = entitiesOf(w.d, n.Mention)
			}
		}
	}
}

// nameAround returns the longest run around a head that is shown to be one name.
func (w *restyling) nameAround(row []neighbour, head int) (first, last int) {
	parts, names := w.partsOf(row[head].Mention), slices.Clone(row[head].titles)
	for _, part := range parts {
		names = append(names, part.Name)
	}
	own := w.d.Words(row[head].Span)
	if len(parts) == 0 && !slices.ContainsFunc(names, func(name string) bool {
		return len(name) > len(own) || strings.Contains(name, ", ")
	}) {
		return head, head
	}
	from, until := max(0, head-maxRun+1), min(len(row), head+maxRun)
	w.read(row[from:until])
	first, last = head, head
	for last+1 < until && (isPartOf(row[head:last+1], row[last+1], parts, names) ||
		last == head && isRegionOf(row[head], row[head+1], own)) {
		last++
	}
	for _, name := range names {
		words := wordsOf(name)
		for start := from; start <= head && len(words) > len(row[head].words); start++ {
			if end := start + spelt(words, row[start:until], head-start, true) - 1; end >= head && end-start > last-first {
				first, last = start, end
			}
		}
	}
	return first, last
}

// spelt returns how many neighbours spell out a name, with the words between
// them, or 0. Each but the head may stand in it by its entity's title: "VA" as "Virginia".
func spelt(name []string, row []neighbour, head int, atStart bool) int {
	if len(row) == 0 {
		return 0
	}
	n := row[0]
	if !atStart {
		if !startsWith(name, n.gapWords) {
			return 0
		}
		name = name[len(n.gapWords):]
	}
	forms := [][]string{n.words}
	for i := 0; i < len(n.titles) && head != 0; i++ {
		forms = append(forms, wordsOf(n.titles[i]))
	}
	for _, form := range forms {
		switch {
		case len(form) == 0 || !startsWith(name, form):
		case len(form) == len(name):
			return 1
		default:
			if more := spelt(name[len(form):], row[1:], head-1, false); more > 0 {
				return 1 + more
			}
		}
	}
	return 0
}

func startsWith(words, prefix []string) bool {
	return len(prefix) <= len(words) && slices.Equal(words[:len(prefix)], prefix)
}

// isRegionOf reports whether the head's title is "Place, Region" and the next
// mention is that region, however the place is written: "St. Paul, Minn.".
func isRegionOf(head, next neighbour, headWords string) bool {
	if strings.Trim(next.gap, ", \n") != "" || strings.Contains(headWords, ",") || among(next.words, headWords) {
		return false
	}
	return slices.ContainsFunc(head.titles, func(title string) bool {
		_, region, _ := strings.Cut(title, ", ")
		words := wordsOf(region)
		return len(words) > 0 && !among(words, headWords) &&
			(slices.Equal(words, next.words) || slices.ContainsFunc(next.titles, func(t string) bool {
				return slices.Equal(words, wordsOf(t))
			}))
	})
}

// isPartOf reports whether the table has the next mention as a part that the
// run still lacks, with no other words between them than the name's own.
func isPartOf(run []neighbour, next neighbour, parts []kb.Row, names []string) bool {
	var have []string
	for _, n := range run {
		have = append(have, n.words...)
	}
	sofar := strings.Join(have, " ")
	return len(parts) > 0 && among(next.gapWords, names...) && !among(next.words, sofar) &&
		slices.ContainsFunc(parts, func(part kb.Row) bool {
			if kb.IsNIL(part.To) {
				return slices.Equal(wordsOf(part.Words), next.words)
			}
			return slices.ContainsFunc(next.entities, func(entity string) bool { return kb.Key(entity) == kb.Key(part.To) })
		})
}

package edit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// placer finds the places of rows whose offsets count in a text that is spaced otherwise.
type placer struct {
	d *corpus.Document
	// dense is the text without white space, and offsets holds where each of its bytes stands in the text.
	dense   string
	offsets []int
}

// landmark is a row whose place is known, and how far that is from its offsets.
type landmark struct {
	row           *fix
	stated, drift int
}

// place moves each row whose words are not at its offsets, where its context or the drift of its neighbours leaves one place.
func place(d *corpus.Document, rows []*fix, warnings *problem.Warnings) {
	editsText := slices.ContainsFunc(rows, func(row *fix) bool { return row.action == actionText })
	var known []landmark
	var lost []*fix
	for _, row := range rows {
		switch {
		case row.err != nil || row.span == nil || row.words == "" || d.NoText || editsText:
		case fitsItsOffsets(d, row):
			known = append(known, landmark{row, row.span.Begin, 0})
		default:
			lost = append(lost, row)
		}
	}
	if len(lost) == 0 {
		return
	}
	p, candidates := newPlacer(d), map[*fix][]corpus.Span{}
	for _, row := range lost {
		candidates[row] = p.candidates(row)
		if found := candidates[row]; len(found) == 1 {
			known = append(known, landmark{row, row.span.Begin, found[0].Begin - row.span.Begin})
		}
	}
	slices.SortStableFunc(known, func(a, b landmark) int { return a.stated - b.stated })
	for _, row := range lost {
		found, how := candidates[row], "its context"
		if len(found) != 1 || row.before+row.after+row.context == "" {
			found, how = byDrift(row, found, known), "the drift of its neighbours"
		}
		if len(found) == 1 {
			row.moveTo(found[0], d)
			warnings.Add("rows placed where their offsets do not say", row.place, "at %s, by %s", found[0], how)
		}
	}
}

func fitsItsOffsets(d *corpus.Document, row *fix) bool {
	s := completed(*row.span, row.words)
	if i, ok := d.Find(s); ok && hasWords(d, d.Mentions[i], row.words) {
		return true
	}
	found := text.OneLine(d.Words(s))
	return found == text.OneLine(row.words) || found == strings.TrimSpace(found) && SameWords(found, row.words)
}

// moveTo gives a row its place. The span that it moves a mention to is then found by its words, or drifts along.
func (f *fix) moveTo(s corpus.Span, d *corpus.Document) {
	if f.newSpan != nil && f.newWords != "" {
		f.newSpan = nil
	} else if f.newSpan != nil {
		f.err = f.bad("its offsets count in another text, so new_start needs new_text beside it")
	}
	f.span, f.words = &s, d.Words(s)
}

func newPlacer(d *corpus.Document) placer {
	p, at := placer{d: d}, 0
	var dense []byte
	for _, r := range d.Text.String() {
		if !text.IsSpace(r) {
			dense = utf8.AppendRune(dense, r)
			for len(p.offsets) < len(dense) {
				p.offsets = append(p.offsets, at)
			}
		}
		at++
	}
	p.dense = string(dense)
	return p
}

// candidates returns the places that have a row's words whole, white space aside, and its context around them.
func (p placer) candidates(row *fix) (spans []corpus.Span) {
	bare := func(s string) string { return text.WithoutSpace(strings.Trim(s, " …")) }
	words, before, after, around := text.WithoutSpace(row.words), bare(row.before), bare(row.after), bare(row.context)
	for at := 0; words != ""; at++ {
		i := strings.Index(p.dense[at:], words)
		if i < 0 {
			break
		}
		at += i
		end := at + len(words)
		s := corpus.Span{Begin: p.offsets[at], End: p.offsets[end-1] + 1}
		window := p.dense[max(0, min(at, end-len(around))):min(len(p.dense), max(end, at+len(around)))]
		if isWhole(p.d.Text, s) && strings.HasSuffix(p.dense[:at], before) && strings.HasPrefix(p.dense[end:], after) &&
			strings.Contains(window, around) {
			spans = append(spans, s)
		}
	}
	return spans
}

// byDrift keeps the candidates whose drift is near that of the known rows on both sides. Spacing adds or takes
// at most one character in five. Where no neighbour has drifted, nothing says that the text is another.
func byDrift(row *fix, candidates []corpus.Span, known []landmark) []corpus.Span {
	at := row.span.Begin
	next, _ := slices.BinarySearchFunc(known, at, func(l landmark, at int) int { return l.stated - at })
	neighbours := slices.Clone(known[max(0, next-1):next])
	if i := slices.IndexFunc(known[next:], func(l landmark) bool { return l.stated > at }); i >= 0 {
		neighbours = append(neighbours, known[next+i])
	}
	if !slices.ContainsFunc(neighbours, func(l landmark) bool { return l.drift != 0 }) {
		return nil
	}
	distance := func(a, b int) int { return max(a-b, b-a) }
	return slices.DeleteFunc(slices.Clone(candidates), func(s corpus.Span) bool {
		return slices.ContainsFunc(append(neighbours, landmark{}), func(l landmark) bool {
			return distance(s.Begin-at, l.drift) > 2+distance(at, l.stated)/5
		})
	})
}

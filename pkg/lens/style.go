package lens

import (
	"context"
	"errors"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// PartsPath is the table that says which mentions a whole name holds, for each style lens that has none of its own.
const PartsPath = Folder + "/parts.tsv"

// styler turns one annotation style into another (Weichselbraun et al. 2019, Table 3).
type styler struct {
	from, to metadata.Styles
	// parts is nil if there is no table.
	parts *kb.Mapping
}

func oneStyle(style metadata.Style) preparer {
	return func(ctx context.Context, s setting) (*Lens, error) {
		return prepareStyle(ctx, s, metadata.Styles{{Style: style}}, nil)
	}
}

func prepareStyle(ctx context.Context, s setting, to metadata.Styles, own *table) (*Lens, error) {
	st := &styler{from: s.Meta.Styles(), to: to}
	l := &Lens{
		Kind: KindStyle, Algorithm: 1, Apply: st.apply,
		Settings: metadata.Map{{Key: "style", Value: to.String()}},
		Describe: func(meta *metadata.File) { meta.Set(metadata.AnnotationStyle, st.resulting().String()) },
	}
	if len(st.from) > 0 {
		l.Settings = append(l.Settings, metadata.Field{Key: "parent_style", Value: st.from.String()})
	}
	if own == nil && st.someType(func(from, to metadata.Style) bool { return splits(from, to) || joins(from, to) }) {
		data, shelf, err := s.find(PartsPath)
		if err == nil && data != nil {
			own, err = readTable(shelf, PartsPath, data)
			l.Inputs, l.Origin = map[string][]byte{PartsPath: data}, PartsPath+" from "+shelf.Name
		}
		if err != nil {
			return nil, err
		}
	}
	if own != nil {
		st.parts = own.Mapping
		return l, nil
	}
	return l, st.checkWithoutParts(ctx, s)
}

// splits reports whether a mention may hold parts that the corpus lacks and the result needs.
func splits(from, to metadata.Style) bool {
	return (from == metadata.NOMIN || from == "") && (to == metadata.NOMAX || to == metadata.OMAX)
}

// joins reports whether a mention may be a piece of a name that the result needs whole.
func joins(from, to metadata.Style) bool {
	return (from == metadata.NOMAX || from == "") && (to == metadata.NOMIN || to == metadata.OMAX)
}

// someType reports whether a test holds for a type that one of the styles names, or for all others.
func (st *styler) someType(test func(from, to metadata.Style) bool) bool {
	return slices.ContainsFunc(slices.Concat(st.from, st.to, metadata.Styles{{}}), func(rule metadata.TypeStyle) bool {
		return test(st.from.For([]string{rule.Type}), st.to.For([]string{rule.Type}))
	})
}

// resulting returns the lens's styles, and the parent's for the types that it leaves alone.
func (st *styler) resulting() metadata.Styles {
	styles := slices.Clone(st.to)
	for _, rule := range st.from {
		if st.to.For([]string{rule.Type}) == "" {
			styles = append(styles, rule)
		}
	}
	return styles
}

var errOverlap = errors.New("overlap")

// checkWithoutParts refuses to call a corpus NOMAX or OMAX whose inner mentions
// nobody has marked. One that declares no style shows by an overlap that they are there.
func (st *styler) checkWithoutParts(ctx context.Context, s setting) error {
	if !st.someType(splits) {
		return nil
	}
	const draft = "draft one with `gild lens suggest VERSION -o " + PartsPath + "` and review it"
	var refusal error
	mentions := 0
	err := s.Corpus.Each(ctx, func(d *corpus.Document) error {
		pieces := st.piecesOf(d)
		for i, p := range pieces {
			if p.from == metadata.NOMIN && splits(p.from, p.to) {
				return problem.New("%s needs a table of parts: the corpus is NOMIN, so its inner mentions are not in it", s.name).Hint(draft)
			}
			if splits(p.from, p.to) {
				mentions++
			}
			if i > 0 && pieces[i-1].Overlaps(p.Span) {
				refusal = errOverlap
			}
		}
		if len(st.from) == 0 {
			return refusal
		}
		return nil
	})
	switch {
	case errors.Is(err, errOverlap):
		return nil
	case err != nil || refusal != nil || mentions == 0:
		return err
	}
	return problem.New("%s needs a table of parts: no mentions overlap and no annotation_style is declared, so the corpus may be NOMIN, without its inner mentions", s.name).
		Hint(draft + "; or if the corpus is NOMAX, say so with `gild meta annotation_style NOMAX` and commit")
}

// piece is a mention while a document changes its style.
type piece struct {
	corpus.Mention
	// index is its place among the parent's mentions, or -1.
	index    int
	from, to metadata.Style
	dropped  bool
}

func (st *styler) newPiece(d *corpus.Document, m corpus.Mention, index int) piece {
	var types []string
	if hasType := func(rule metadata.TypeStyle) bool { return rule.Type != "" }; slices.ContainsFunc(st.from,
		hasType) || slices.ContainsFunc(st.to, hasType) {
		for _, a := range m.Annotations {
			types = append(types, d.Types(a)...)
		}
	}
	return piece{Mention: m, index: index, from: st.from.For(types), to: st.to.For(types)}
}

// piecesOf leaves out non-entities and empty spans, which no style is about.
func (st *styler) piecesOf(d *corpus.Document) []piece {
	pieces := make([]piece, 0, len(d.Mentions))
	for i, m := range d.Mentions {
		if m.Len() > 0 && slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool { return !a.NonEntity }) {
			pieces = append(pieces, st.newPiece(d, m, i))
		}
	}
	return pieces
}

// restyling is the work on one document.
type restyling struct {
	*styler
	revision
	d      *corpus.Document
	report *Report
	// pieces are in span order between the steps.
	pieces []piece
}

// apply first makes whole names and their parts explicit, as OMAX has them, and
// then takes away what each outer mention's style does not allow.
func (st *styler) apply(d *corpus.Document, report *Report) *corpus.Document {
	w := &restyling{styler: st, revision: revision{original: d}, d: d, report: report, pieces: st.piecesOf(d)}
	w.addParts()
	for w.flatten(); w.join(); {
		w.flatten()
	}
	for _, p := range w.pieces {
		if p.index < 0 {
			w.document().Add(p.Span, p.Annotations...)
		} else if p.Span != d.Mentions[p.index].Span {
			w.mention(p.index).Span = p.Span
		}
	}
	return w.result()
}

func (w *restyling) remove(p *piece) {
	p.dropped = true
	if p.index >= 0 {
		w.mention(p.index).Annotations = nil
	}
}

func (w *restyling) sort() {
	w.pieces = slices.DeleteFunc(w.pieces, func(p piece) bool { return p.dropped })
	slices.SortStableFunc(w.pieces, func(a, b piece) int { return a.Compare(b.Span) })
}

// clusters calls use with each run of pieces that are connected by overlaps; a piece that overlaps none is a run of one.
func (w *restyling) clusters(use func(first int, cluster []piece)) {
	for first := 0; first < len(w.pieces); {
		next, end := first+1, w.pieces[first].End
		for ; next < len(w.pieces) && w.pieces[next].Begin < end; next++ {
			end = max(end, w.pieces[next].End)
		}
		use(first, w.pieces[first:next])
		first = next
	}
}

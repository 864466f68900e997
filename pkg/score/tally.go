package score

import (
	"cmp"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// noType is the type under which mentions without one are counted.
const noType = "(none)"

// tally is what one measure finds in one document.
type tally struct {
	Counts
	split string
	// averaged is set if the document is among those of the macro average.
	averaged   bool
	byType     map[string]Counts
	boundaries *[len(boundaryNames)]MatchType
	misses     []Miss
}

func (m Measure) tally(p *page, verdicts []verdict, opts Options) tally {
	t := tally{Counts: countOf(verdicts), split: cmp.Or(p.goldDoc, p.systemDoc).Split}
	t.averaged = t.Counts != (Counts{})
	if m.fits == nil {
		t.averaged = len(p.gold) > 0
	}
	if opts.ByType {
		t.byType = byType(p, verdicts)
	}
	if opts.Errors {
		t.misses = m.misses(p, verdicts)
	}
	if m.Name == MatchTypes {
		t.boundaries = new([len(boundaryNames)]MatchType)
		for _, v := range verdicts {
			b := &t.boundaries[boundaryOf(v.gold, v.system)]
			b.Count++
			if v.outcome == truePositive && v.gold.kind == corpus.Linked {
				b.Linked++
				if v.gold.means(v.system.entities) {
					b.Correct++
				}
			}
		}
	}
	return t
}

// byType counts a verdict under each type of its gold mention. A false positive goes
// under the system's types, or if it gives none, under those of the gold at its span.
func byType(p *page, verdicts []verdict) map[string]Counts {
	counts := map[string]Counts{}
	for i, v := range verdicts {
		l := cmp.Or(v.gold, v.system)
		types := l.types
		if here := at(p.gold, l.Span); len(types) == 0 && v.gold == nil && len(here) > 0 {
			types = here[0].types
		}
		if len(types) == 0 {
			types = []string{noType}
		}
		for _, name := range types {
			counts[name] = counts[name].plus(countOf(verdicts[i : i+1]))
		}
	}
	return counts
}

// total adds up the tallies of one system and measure.
type total struct {
	Counts
	macro           Macro
	byType, bySplit map[string]Counts
	boundaries      [len(boundaryNames)]MatchType
	misses          []Miss
	// documents holds the counts of each, if they are to be resampled.
	documents []Counts
}

func (s *total) add(t tally, opts Options) {
	s.Counts = s.plus(t.Counts)
	if s.bySplit == nil {
		s.byType, s.bySplit = map[string]Counts{}, map[string]Counts{}
	}
	if m := &s.macro; t.averaged {
		*m = Macro{m.Documents + 1, m.TP + float64(t.TP), m.FP + float64(t.FP), m.FN + float64(t.FN),
			m.Precision + t.precision(), m.Recall + t.recall(), m.F1 + t.f1()}
	}
	s.bySplit[t.split] = s.bySplit[t.split].plus(t.Counts)
	for name, counts := range t.byType {
		s.byType[name] = s.byType[name].plus(counts)
	}
	if t.boundaries != nil {
		for i, b := range t.boundaries {
			sum := &s.boundaries[i]
			sum.Count, sum.Linked, sum.Correct = sum.Count+b.Count, sum.Linked+b.Linked, sum.Correct+b.Correct
		}
	}
	s.misses = append(s.misses, t.misses...)
	if opts.Intervals || opts.Significance {
		s.documents = append(s.documents, t.Counts)
	}
}

func (s *total) result(m Measure, opts Options) Result {
	r := Result{Measure: m.Name, NILCounted: m.NIL, Scores: s.scores(), Errors: s.misses, ByType: scoresOf(s.byType)}
	if opts.BySplit {
		r.BySplit = scoresOf(s.bySplit)
	}
	r.Macro = Macro{Documents: s.macro.Documents, Precision: undefined(), Recall: undefined(), F1: undefined()}
	if sum, n := s.macro, float64(s.macro.Documents); n > 0 && !r.Undefined {
		r.Macro = Macro{sum.Documents, sum.TP / n, sum.FP / n, sum.FN / n, sum.Precision / Ratio(n),
			sum.Recall / Ratio(n), sum.F1 / Ratio(n)}
	}
	if opts.Intervals && !r.Undefined {
		r.Interval = opts.bootstrap(s.documents)
	}
	if m.Name == MatchTypes {
		for i, b := range s.boundaries {
			b.Name, b.Share, b.Accuracy = boundaryNames[i], Ratio(b.Count)/Ratio(s.TP+s.FP+s.FN),
				Ratio(b.Correct)/Ratio(b.Linked) // 0/0 is undefined
			r.MatchTypes = append(r.MatchTypes, b)
		}
	}
	return r
}

func scoresOf(parts map[string]Counts) map[string]Scores {
	if len(parts) == 0 {
		return nil
	}
	scores := make(map[string]Scores, len(parts))
	for name, counts := range parts {
		scores[name] = counts.scores()
	}
	return scores
}

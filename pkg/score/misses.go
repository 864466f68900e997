package score

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// sentenceWidth is how many characters are kept on each side of a mention.
const sentenceWidth = 80

// misses lists a document's mistakes in the order of its text. A gold mention that was
// missed and a wrong one of the system's in its place make one entry.
func (m Measure) misses(p *page, verdicts []verdict) []Miss {
	var wrong []label
	for _, v := range verdicts {
		if v.outcome == falsePositive {
			wrong = append(wrong, *v.system)
			wrong[len(wrong)-1].index = len(wrong) - 1
		}
	}
	var misses []Miss
	near, told := neighboursOf(wrong), make([]bool, len(wrong))
	for _, v := range verdicts {
		if v.outcome != falseNegative {
			continue
		}
		var instead *label
		if found := slices.DeleteFunc(near.of(v.gold.Span), func(s *label) bool { return told[s.index] }); len(found) > 0 {
			instead = slices.MinFunc(found, func(a, b *label) int {
				return distance(v.gold.Span, a.Span) - distance(v.gold.Span, b.Span)
			})
			told[instead.index] = true
		} else if here := at(p.system, v.gold.Span); len(here) > 0 {
			instead = &here[0]
		}
		misses = append(misses, m.miss(p, v.gold, instead))
	}
	for i := range wrong {
		if here := at(p.gold, wrong[i].Span); !told[i] && len(here) > 0 {
			misses = append(misses, m.miss(p, &here[0], &wrong[i]))
		} else if !told[i] {
			misses = append(misses, m.miss(p, nil, &wrong[i]))
		}
	}
	slices.SortStableFunc(misses, func(a, b Miss) int {
		return cmp.Or(a.Gold, a.System).Compare(cmp.Or(b.Gold, b.System).Span)
	})
	return misses
}

func (m Measure) miss(p *page, gold, system *label) Miss {
	d := cmp.Or(p.goldDoc, p.systemDoc)
	miss := Miss{Document: d.ID, Split: d.Split}
	if d.NoText && p.systemDoc != nil {
		d = p.systemDoc
	}
	miss.Gold, miss.System, miss.Sentence = gold.view(d), system.view(d),
		d.Text.Excerpt(cmp.Or(gold, system).Span, sentenceWidth)
	switch {
	case gold == nil:
		miss.Kind = "spurious"
	case system == nil:
		miss.Kind = "missed"
	case gold.Span != system.Span:
		miss.Kind = "wrong_span"
	case m.Name == typedMatch:
		miss.Kind = "wrong_type"
	default:
		miss.Kind = "wrong_link"
	}
	return miss
}

func (l *label) view(d *corpus.Document) *corpus.View {
	if l == nil {
		return nil
	}
	return &corpus.View{Span: l.Span, Text: d.Words(l.Span), Links: append([]string{}, l.links...),
		Types: append([]string{}, l.types...), NIL: l.kind == corpus.NIL}
}

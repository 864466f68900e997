package edit

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// nearby returns a run of the document's mentions that holds all that touch a span, without a pass over the others.
func (s *session) nearby(span corpus.Span) []corpus.Mention {
	mentions := s.doc.Mentions
	if len(s.reach) != len(mentions) {
		s.reach = make([]int, len(mentions))
		furthest := 0
		for i, m := range mentions {
			furthest = max(furthest, m.End)
			s.reach[i] = furthest
		}
	}
	first, _ := slices.BinarySearch(s.reach, span.Begin)
	end := first
	for end < len(mentions) && mentions[end].Begin <= span.End {
		end++
	}
	return mentions[first:end]
}

package render

import (
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/text"
)

// PrintItems lists the queue of a review.
func (p *Printer) PrintItems(items []review.Item) {
	for _, i := range items {
		p.Printf("%s %.2f %s %s: %s", Yellow(i.ID), i.Score, i.Name(), i.Span, Bold(i.Proposal.Description))
		if i.Sentence.Words != "" {
			p.Printf("  %s[%s]%s", i.Sentence.Before, i.Sentence.Words, i.Sentence.After)
		}
		p.Printf("  %s", i.Reason)
	}
	p.Printf("%s to review.", text.Count(len(items), "item"))
}

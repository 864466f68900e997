package facts

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// matchLayouts gives each token and sentence at most one of To's, and no two the same.
func (c *Carrier) matchLayouts() {
	if c.tokens != nil {
		return
	}
	from, _ := c.From.Layout()
	to, _ := c.To.Layout()
	targets, sentenceOf := slices.Concat(to...), map[corpus.Span]corpus.Span{}
	for _, sentence := range to {
		for _, token := range sentence {
			sentenceOf[token] = hull(sentence)
		}
	}
	c.tokens, c.sentences = make(map[corpus.Span]corpus.Span, len(targets)), map[corpus.Span]corpus.Span{}
	taken := make(map[corpus.Span]bool, len(targets))
	tokens := slices.Concat(from...)
	for _, token := range tokens {
		s, survives := c.Shift.Words(token)
		if _, isToken := sentenceOf[s]; survives && !isToken { // it was cut, or joined with another
			heirs := overlapping(targets, s)
			survives = len(heirs) > 0
			if survives {
				s = heirs[max(0, c.namesake(token, heirs, taken))]
			}
		}
		if survives && !taken[s] {
			c.tokens[token], taken[s] = s, true
		}
	}
	c.matchInMentions(tokens, targets, taken)
	c.matchSentences(from, sentenceOf)
}

// overlapping returns those of some ordered tokens that a span overlaps.
func overlapping(tokens []corpus.Span, s corpus.Span) []corpus.Span {
	first, end := s.Among(tokens)
	return tokens[first:end]
}

// namesake returns the index of the first of To's tokens that is free and has the words of one of From's, or -1.
func (c *Carrier) namesake(former corpus.Span, tokens []corpus.Span, taken map[corpus.Span]bool) int {
	return slices.IndexFunc(tokens, func(t corpus.Span) bool { return !taken[t] && c.To.Words(t) == c.From.Words(former) })
}

// matchInMentions finds the words again that stay in a mention which was replaced as a whole.
func (c *Carrier) matchInMentions(tokens, targets []corpus.Span, taken map[corpus.Span]bool) {
	for _, m := range c.From.Mentions {
		span, remains := c.Mentions[m.Span]
		if !remains || c.From.Words(m.Span) == c.To.Words(span) {
			continue
		}
		heirs := overlapping(targets, span)
		for _, token := range overlapping(tokens, m.Span) {
			if _, matched := c.tokens[token]; matched {
				continue
			}
			if i := c.namesake(token, heirs, taken); i >= 0 {
				c.tokens[token], taken[heirs[i]] = heirs[i], true
			}
		}
	}
}

// matchSentences takes a sentence to the one that has its first remaining token, unless another has more tokens there.
func (c *Carrier) matchSentences(from corpus.Layout, sentenceOf map[corpus.Span]corpus.Span) {
	type claim struct {
		by     corpus.Span
		tokens int
	}
	claims := map[corpus.Span]claim{}
	for _, sentence := range from {
		var target corpus.Span
		n := 0
		for _, token := range sentence {
			if s, survives := c.tokens[token]; survives && (n == 0 || sentenceOf[s] == target) {
				target = sentenceOf[s]
				n++
			}
		}
		if n > claims[target].tokens {
			claims[target] = claim{hull(sentence), n}
		}
	}
	for target, winner := range claims {
		c.sentences[winner.by] = target
	}
}

func hull(tokens []corpus.Span) corpus.Span {
	return corpus.Span{Begin: tokens[0].Begin, End: tokens[len(tokens)-1].End}
}

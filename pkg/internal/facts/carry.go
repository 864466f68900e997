package facts

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/text"
)

// Carrier takes anchors from one state of a document to another. It is not safe for concurrent use.
type Carrier struct {
	From, To *corpus.Document
	// Shift makes From's text To's, and Mentions holds the span that each mention which remains has in To.
	Shift    *text.Shift
	Mentions map[corpus.Span]corpus.Span

	tokens, sentences map[corpus.Span]corpus.Span
	annotations       map[corpus.Span][]int
}

// Fact returns a fact with its anchors in To. It reports false if one of them is gone.
func (c *Carrier) Fact(f corpus.Fact) (corpus.Fact, bool) {
	var onStays, toStays bool
	f.On, onStays = c.Anchors(f.On)
	f.To, toStays = c.Anchors(f.To)
	return f, onStays && toStays
}

// Anchors carries several anchors, and reports false if one is gone.
func (c *Carrier) Anchors(anchors []corpus.Anchor) ([]corpus.Anchor, bool) {
	carried := slices.Clone(anchors)
	for i := range carried {
		var stays bool
		carried[i], stays = c.anchor(carried[i])
		if !stays {
			return nil, false
		}
	}
	return carried, true
}

func (c *Carrier) anchor(a corpus.Anchor) (_ corpus.Anchor, stays bool) {
	switch a.Kind {
	case corpus.OnMention:
		return c.annotation(a)
	case corpus.OnToken:
		c.matchLayouts()
		a.Span, stays = c.tokens[a.Span]
	case corpus.OnSentence:
		c.matchLayouts()
		a.Span, stays = c.sentences[a.Span]
	case corpus.OnRange:
		was := a.Len()
		a.Span = c.Shift.Range(a.Span)
		stays = a.Len() > 0 || was == 0
	default:
		a.Span, stays = c.Shift.Words(a.Span)
	}
	return a, stays
}

func (c *Carrier) annotation(a corpus.Anchor) (corpus.Anchor, bool) {
	span, remains := c.Mentions[a.Span]
	i, wasThere := c.From.Find(a.Span)
	j, isThere := c.To.Find(span)
	if !remains || !wasThere || !isThere {
		return a, false
	}
	if c.annotations == nil {
		c.annotations = map[corpus.Span][]int{}
	}
	if c.annotations[a.Span] == nil {
		c.annotations[a.Span] = align.Annotations(c.From, c.From.Mentions[i].Annotations, c.To,
			c.To.Mentions[j].Annotations)
	}
	n := c.annotations[a.Span][a.Annotation]
	return corpus.Anchor{Span: span, Kind: corpus.OnMention, Annotation: n}, n >= 0
}

// Follow gives To the facts of From that remain, at their new places. Each of the annotations
// that were added gets what its format needs, and the fields that it had in the document that
// brought carries it from, which may be nil. To is left alone if no fact has moved.
func (c *Carrier) Follow(added []corpus.Anchor, brought *Carrier) {
	changed := len(c.Shift.Edits) > 0
	var all []corpus.Fact
	for _, f := range Of(c.From) {
		carried, stays := c.Fact(f)
		changed = changed || !stays || !slices.Equal(carried.On, f.On) || !slices.Equal(carried.To, f.To)
		if stays {
			all = append(all, carried)
		}
	}
	more := brought.fields()
	for _, codec := range codecsOf(c.From) {
		if codec.Complete == nil || brought != nil {
			continue
		}
		for _, f := range codec.Complete(c.To, added) {
			f.Format = codec.Name
			more = append(more, f)
		}
	}
	hasLiterals := slices.ContainsFunc(added, func(at corpus.Anchor) bool {
		return slices.ContainsFunc(c.To.AnnotationAt(at).Node.Props, isOwned)
	})
	if changed || hasLiterals || len(more) > 0 {
		Store(c.To, overlaid(all, more))
	}
}

// fields returns the facts about single mentions that need no id, as To would have them.
func (c *Carrier) fields() (fields []corpus.Fact) {
	if c == nil {
		return nil
	}
	for _, f := range Of(c.From) {
		if len(f.On) != 1 || f.On[0].Kind != corpus.OnMention || f.ID != "" || len(f.Refs) > 0 {
			continue
		}
		if carried, stays := c.Fact(f); stays {
			fields = append(fields, carried)
		}
	}
	return fields
}

// overlaid returns all with more, which replaces what is said under the same key of the same place.
func overlaid(all, more []corpus.Fact) []corpus.Fact {
	for i, j := range Match(more, all, true) {
		if j < 0 {
			all = append(all, more[i])
		} else {
			all[j] = more[i]
		}
	}
	return all
}

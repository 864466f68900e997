package align

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Evidence is why two documents are taken for one.
type Evidence int

// The kinds of evidence.
const (
	// Unpaired is that of a document which only one corpus has.
	Unpaired Evidence = iota
	// SameText is the same text, white space aside.
	SameText
	// LikeText is a text that shares most of its words.
	LikeText
	// SameStream is a stretch of a text that the new corpus cuts into other documents.
	SameStream
	// NameAlone is the same id or place, where a side has no text or no text says otherwise.
	NameAlone
)

// Pair is one document in two corpora. It is nil in one that lacks it.
type Pair struct {
	Old, New *corpus.Entry
	By       Evidence
}

// Load reads both documents of a pair.
func (p Pair) Load() (before, after *corpus.Document, err error) {
	if p.Old != nil {
		before, err = p.Old.Load()
	}
	if p.New != nil && err == nil {
		after, err = p.New.Load()
	}
	return before, after, err
}

// Unchanged reports whether both sides are known to be the same, without reading them.
func (p Pair) Unchanged() bool {
	return p.Old != nil && p.New != nil && p.Old.Key != "" && p.Old.Key == p.New.Key && p.Old.Name == p.New.Name
}

// Options say how to pair documents.
type Options struct {
	// Recut allows for a new corpus that cuts the old one's text into other documents. Pair.New is
	// then a document that is made of the stretch of text which Pair.Old has, with its mentions.
	Recut bool
	// Established holds ids that other copies of the corpus use too. Unless some id has two texts, a
	// document with one of these is paired by it alone: two posts may well have one text.
	Established map[string]bool
}

// Documents pairs the documents of two corpora. Pairs are in the new corpus's order, and the
// documents that it lacks come last. Documents with equal keys are not read.
//
// The evidence, strongest first, is: the same id and text; the same text; the most alike text,
// where the same id counts in favour; the id alone. An id that gild made from a position counts
// only against a side that has no text.
func Documents(ctx context.Context, before, after *corpus.Corpus, opts Options) ([]Pair, error) {
	p := &pairing{olds: candidatesOf(before), news: candidatesOf(after)}
	if len(p.olds) > 0 && len(p.news) > 0 {
		if err := p.pair(ctx, opts); err != nil {
			return nil, err
		}
	}
	pairs := make([]Pair, 0, len(p.news))
	for _, c := range p.news {
		pair := Pair{New: c.Entry, By: c.by}
		if c.partner != nil {
			pair.Old = c.partner.Entry
		}
		pairs = append(pairs, pair)
	}
	for _, c := range alone(p.olds) {
		pairs = append(pairs, Pair{Old: c.Entry})
	}
	return pairs, nil
}

// candidate is a document that is being paired.
type candidate struct {
	*corpus.Entry
	sketch
	position int
	partner  *candidate
	by       Evidence
}

func candidatesOf(c *corpus.Corpus) []*candidate {
	all, pointers := make([]candidate, len(c.Entries)), make([]*candidate, len(c.Entries))
	for i := range all {
		all[i] = candidate{Entry: &c.Entries[i], position: i}
		pointers[i] = &all[i]
	}
	return pointers
}

func alone(candidates []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.partner != nil })
}

func join(a, b *candidate, by Evidence) {
	a.partner, a.by = b, by
	b.partner, b.by = a, by
}

type pairing struct{ olds, news []*candidate }

// key is what two candidates must share. The zero key pairs with nothing.
type key struct{ split, id, content string }

func (p *pairing) pair(ctx context.Context, opts Options) error {
	p.pairBy(SameText, func(c *candidate) key { return keyIf(c.Key != "", key{c.Split, c.ID, c.Key}) })
	olds, news := alone(p.olds), alone(p.news)
	if len(olds) == 0 || len(news) == 0 {
		return nil
	}
	if lacksText(olds) || lacksText(news) {
		p.pairByName(NameAlone, func(*candidate) (string, bool) { return "", true })
		return nil
	}
	all, next := slices.Concat(olds, news), 0
	err := corpus.Map(ctx, all, func(c *candidate) (sketch, error) { return sketchOf(c.Entry) }, func(s sketch) error {
		all[next].sketch = s
		next++
		return nil
	})
	if err != nil {
		return err
	}
	p.pairByName(SameText, func(c *candidate) (string, bool) { return c.hash, !c.Positional && !c.noText })
	p.setAside(opts.Established)
	p.pairBySameText()
	if opts.Recut {
		if err := p.recut(ctx); err != nil {
			return err
		}
	}
	p.pairByLikeText()
	p.pairByName(NameAlone, func(c *candidate) (string, bool) { return "", !c.Positional })
	p.pairBetweenNeighbours()
	return nil
}

// lacksText judges by the first and last document, since a system's output that has none is read once only.
func lacksText(candidates []*candidate) bool {
	for _, c := range []*candidate{candidates[0], candidates[len(candidates)-1]} {
		if d, err := c.Load(); err != nil || !d.NoText { // the sketch meets the error again
			return false
		}
	}
	return true
}

func keyIf(counts bool, k key) key {
	if !counts {
		return key{}
	}
	return k
}

// pairBy pairs the candidates that are alone and have one key, from the last to the first:
// of several splits that have an id or a text, a system is run on the last.
func (p *pairing) pairBy(by Evidence, keyOf func(*candidate) key) {
	waiting := map[key][]*candidate{}
	for _, c := range p.olds {
		if k := keyOf(c); c.partner == nil && k != (key{}) {
			waiting[k] = append(waiting[k], c)
		}
	}
	for _, c := range slices.Backward(p.news) {
		if c.partner != nil || len(waiting) == 0 {
			continue
		}
		k := keyOf(c)
		if queue := waiting[k]; len(queue) > 0 {
			join(queue[len(queue)-1], c, by)
			waiting[k] = queue[:len(queue)-1]
		}
	}
}

// pairByName pairs by split and id, and then by id alone, those that have the same content too.
func (p *pairing) pairByName(by Evidence, contentOf func(*candidate) (string, bool)) {
	p.pairBy(by, func(c *candidate) key {
		content, counts := contentOf(c)
		return keyIf(counts, key{c.Split, c.ID, content})
	})
	p.pairBy(by, func(c *candidate) key {
		content, counts := contentOf(c)
		return keyIf(counts, key{"", c.ID, content})
	})
}

// setAside keeps the documents with established ids from being paired by their texts, if the ids agree so far.
func (p *pairing) setAside(established map[string]bool) {
	if len(established) == 0 {
		return
	}
	shared, lone := p.sharedIDs(), slices.Concat(alone(p.olds), alone(p.news))
	if slices.ContainsFunc(lone, func(c *candidate) bool { return shared[c.ID] }) {
		return
	}
	for _, c := range lone {
		if established[c.ID] && !c.Positional {
			c.sketch = sketch{noText: true}
		}
	}
}

// pairBySameText goes by the order first, which tells apart the sentences that a corpus repeats.
func (p *pairing) pairBySameText() {
	hasText := func(c *candidate) bool { return !c.noText && (c.letters > 0 || c.Positional) }
	known := symbols[string]{}
	symbolsOf := func(candidates []*candidate) []symbol {
		list := make([]symbol, len(candidates))
		for i, c := range candidates {
			list[i] = known.of(c.hash)
		}
		return list
	}
	olds, news := alone(p.olds), alone(p.news)
	for i, j := range matchInOrder(symbolsOf(olds), symbolsOf(news)) {
		if j != none && hasText(olds[i]) && hasText(news[j]) {
			join(olds[i], news[j], SameText)
		}
	}
	p.pairBy(SameText, func(c *candidate) key { return keyIf(hasText(c), key{content: c.hash}) })
}

const (
	// Two texts are alike from this likeness on. With the same id, less is enough, or that one contains the other.
	likeEnough, likeEnoughWithID, contained = 0.6, 0.5, 0.8
	// likeEnoughDespiteIDs holds for two ids that only one corpus has each. These may be two reports of one event.
	likeEnoughDespiteIDs = 0.85
	// idBonus is what the same id adds to a likeness.
	idBonus = 0.1
	// maxSharing is how many documents may have a word that suggests them, and maxSuggested how many are compared with one.
	maxSharing, maxSuggested = 32, 8
)

// pairByLikeText compares each document with those that have its id or share its rare words, and pairs the most alike first.
func (p *pairing) pairByLikeText() {
	withWord, withID := map[uint32][]*candidate{}, map[string][]*candidate{}
	for _, c := range alone(p.olds) {
		withID[c.ID] = append(withID[c.ID], c)
		for _, word := range c.words {
			if len(withWord[word]) <= maxSharing {
				withWord[word] = append(withWord[word], c)
			}
		}
	}
	type offer struct {
		old, new *candidate
		score    float64
	}
	var offers []offer
	shared := p.sharedIDs()
	for _, c := range alone(p.news) {
		for _, old := range append(suggested(c, withWord), withID[c.ID]...) {
			score, containment := likeness(old.words, c.words)
			sameID := old.ID == c.ID && !old.Positional && !c.Positional
			switch {
			case sameID && (score >= likeEnoughWithID || containment >= contained):
				offers = append(offers, offer{old, c, max(score, likeEnough) + idBonus})
			case score >= likeEnoughDespiteIDs, score >= likeEnough &&
				(c.Positional || old.Positional || shared[c.ID] || shared[old.ID]):
				offers = append(offers, offer{old, c, score})
			}
		}
	}
	distance := func(o offer) int { return max(o.old.position-o.new.position, o.new.position-o.old.position) }
	slices.SortStableFunc(offers, func(a, b offer) int {
		return cmp.Or(cmp.Compare(b.score, a.score), distance(a)-distance(b))
	})
	for _, o := range offers {
		if o.old.partner == nil && o.new.partner == nil {
			join(o.old, o.new, LikeText)
		}
	}
}

func (p *pairing) sharedIDs() map[string]bool {
	inOld, shared := map[string]bool{}, map[string]bool{}
	for _, c := range p.olds {
		inOld[c.ID] = true
	}
	for _, c := range p.news {
		shared[c.ID] = inOld[c.ID]
	}
	return shared
}

// suggested returns the documents that share the most rare words with c.
func suggested(c *candidate, withWord map[uint32][]*candidate) []*candidate {
	votes := map[*candidate]int{}
	var found []*candidate
	for _, word := range c.words {
		if len(withWord[word]) > maxSharing {
			continue
		}
		for _, old := range withWord[word] {
			if votes[old] == 0 {
				found = append(found, old)
			}
			votes[old]++
		}
	}
	slices.SortStableFunc(found, func(a, b *candidate) int { return votes[b] - votes[a] })
	return found[:min(len(found), maxSuggested)]
}

// pairBetweenNeighbours pairs a document that has no id of its own and was rewritten, where
// those before and after it are paired with the neighbours of just one other.
func (p *pairing) pairBetweenNeighbours() {
	follows := func(i, j int) bool {
		if min(i, j) < 0 || i >= len(p.olds) || j >= len(p.news) {
			return i < 0 && j < 0 || i == len(p.olds) && j == len(p.news)
		}
		return p.olds[i].partner == p.news[j]
	}
	for j, c := range p.news {
		if c.partner != nil || !c.Positional || j > 0 && p.news[j-1].partner == nil {
			continue
		}
		i := 0
		if j > 0 {
			i = p.news[j-1].partner.position + 1
		}
		if i < len(p.olds) && p.olds[i].partner == nil && follows(i+1, j+1) {
			join(p.olds[i], c, NameAlone)
		}
	}
}

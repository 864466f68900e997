package nif

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// partition gives each subject to the document that it is or names as its context.
func (g *graph) partition(ctx context.Context) error {
	owners := map[key]*share{} // of blank nodes and their users only
	for blank, users := range g.users {
		owners[blank] = nil
		for _, user := range users {
			owners[user] = nil
		}
	}
	g.userRefs = map[key][]spool.Ref{}
	give := func(s *share, run []record) {
		if s == nil {
			g.loose[run[0].subject] = &looseNode{refs: appendRefs(nil, run)}
		} else {
			s.members = appendRefs(s.members, run)
		}
		if _, wanted := owners[run[0].subject]; wanted {
			owners[run[0].subject], g.userRefs[run[0].subject] = s, appendRefs(nil, run)
		}
	}
	var strays [][]record
	buckets := make([]*[]record, len(g.buckets))
	for i := range buckets {
		buckets[i] = &g.buckets[i]
	}
	err := corpus.Map(ctx, buckets, g.place, func(subjects []placed) error {
		for _, p := range subjects {
			if p.stray {
				strays = append(strays, slices.Clone(p.run))
			} else {
				give(p.share, p.run)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	homes := stems{graph: g}
	for _, run := range strays {
		s, err := homes.find(appendRefs(nil, run))
		if err != nil {
			return err
		}
		give(s, run)
	}
	g.findSharedBlanks(owners)
	return nil
}

// placed is a subject's records with their document, which is nil for a loose node. For a stray that takes a closer look.
type placed struct {
	run   []record
	share *share
	stray bool
}

// place finds the document of each subject in a bucket, and empties that.
func (g *graph) place(bucket *[]record) ([]placed, error) {
	subjects := make([]placed, 0, len(*bucket))
	for run := range runs(*bucket) {
		p := placed{run: run, share: g.byKey[run[0].subject]}
		if p.share == nil {
			context, doubtful := contextOf(run)
			p.share = g.byKey[context]
			p.stray = doubtful || p.share == nil && context != noContext
		}
		subjects = append(subjects, p)
	}
	*bucket = nil
	return subjects, nil
}

// contextOf returns the context that a subject's records name, and whether it takes a closer look to be sure.
func contextOf(run []record) (context key, doubtful bool) {
	for _, r := range run {
		if r.context == unclear {
			doubtful = true
		} else if r.context != noContext && r.context != context {
			context, doubtful = r.context, doubtful || context != noContext
		}
	}
	return context, doubtful
}

// stems finds documents for nodes that name no context, a missing one, or several.
type stems struct {
	*graph
	byStem map[string][]*share
}

// find returns the document of the node with these records. A mention that fits none gets
// a document with no text; any other node gets nil.
func (h *stems) find(refs []spool.Ref) (*share, error) {
	n, err := h.node(refs)
	if err != nil {
		return nil, err
	}
	var candidates []*share
	for _, context := range n.All(referenceContext) {
		if s := h.byKey[h.key(context)]; s != nil && !s.implied {
			candidates = append(candidates, s)
		}
	}
	if len(candidates) == 0 && !isPlacedMention(n) {
		return nil, nil
	}
	context := namedContext(n)
	if len(candidates) == 0 {
		candidates = h.withStem(n.Subject.Value)
	}
	if len(candidates) == 0 {
		candidates = h.withStem(context.Value)
	}
	if len(candidates) > 0 {
		return h.bestFit(n, candidates)
	}
	if s := h.byKey[h.key(context)]; s != nil {
		return s, nil
	}
	s := h.addDocument(context, context.Value)
	s.implied = true
	if described := h.loose[h.key(context)]; described != nil {
		s.members = append(s.members, described.refs...)
		delete(h.loose, h.key(context))
	}
	return s, nil
}

func (h *stems) withStem(iri string) []*share {
	if h.byStem == nil {
		h.byStem = map[string][]*share{}
		for _, s := range h.documents {
			stem := corpus.ParseFragment(s.iri).Stem
			h.byStem[stem] = append(h.byStem[stem], s)
		}
	}
	return h.byStem[corpus.ParseFragment(iri).Stem]
}

// bestFit returns the first candidate, by IRI, that has n's anchor at n's offsets, or else the first.
func (h *stems) bestFit(n rdf.Node, candidates []*share) (*share, error) {
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	slices.SortFunc(candidates, func(a, b *share) int { return cmp.Compare(a.iri, b.iri) })
	for _, s := range candidates {
		t, err := h.textOf(s)
		if err != nil {
			return nil, err
		}
		if span, ok := corpus.StatedSpan(n, t); ok && slices.Contains(corpus.Annotation{Node: n}.Anchors(), t.Slice(span)) {
			return s, nil
		}
	}
	return candidates[0], nil
}

func (h *stems) textOf(s *share) (text.Text, error) {
	var b batch
	err := h.unpack(&b, s.members)
	for _, n := range rdf.Merge(b.nodes) {
		if content, ok := n.First(isString); ok {
			return text.New(content.Value), err
		}
	}
	return text.Text{}, err
}

// findSharedBlanks marks the blank nodes that are used from more than one
// document. A copy in each would be a different node, so they, and the triples
// that use them, go with the triples that belong to no document.
func (g *graph) findSharedBlanks(owners map[key]*share) {
	var ownerOf func(k key, depth int) *share
	ownerOf = func(k key, depth int) *share {
		if users := g.users[k]; owners[k] == nil && len(users) > 0 && depth < rdf.MaxDepth {
			return ownerOf(users[0], depth+1)
		}
		return owners[k]
	}
	g.shared = map[key]bool{}
	for blank, users := range g.users {
		if len(users) < 2 || owners[blank] != nil {
			continue
		}
		owner := ownerOf(users[0], 0)
		if owner == nil || slices.ContainsFunc(users, func(user key) bool { return ownerOf(user, 0) != owner }) {
			g.shared[blank] = true
		}
	}
}

package nif

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// partition gives each subject to the document that it is or names as its context.
func (g *graph) partition() error {
	var strays []int
	owners := map[key]*share{} // of blank nodes and their users only
	for blank, users := range g.users {
		owners[blank] = nil
		for _, user := range users {
			owners[user] = nil
		}
	}
	give := func(s *share, first int) {
		s.members = append(s.members, int32(first))
		if _, wanted := owners[g.list[first].subject]; wanted {
			owners[g.list[first].subject] = s
		}
	}
	for first, end := 0, 0; first < len(g.list); first = end {
		subject, context, mention := g.list[first].subject, noContext, false
		for end = first; end < len(g.list) && g.list[end].subject == subject; end++ {
			if c := g.list[end].context; c == unclear {
				mention = true
			} else if c != noContext && c != context {
				context, mention = c, mention || context != noContext
			}
		}
		if s := g.byKey[subject]; s != nil {
			give(s, first)
		} else if s := g.byKey[context]; s != nil && !mention {
			give(s, first)
		} else if mention || context != noContext {
			strays = append(strays, first)
		} else {
			g.loose[subject] = &looseNode{first: first}
		}
	}
	homes := stems{graph: g}
	for _, first := range strays {
		s, err := homes.find(first)
		if err != nil {
			return err
		}
		if s != nil {
			give(s, first)
		} else {
			g.loose[g.list[first].subject] = &looseNode{first: first}
		}
	}
	g.findSharedBlanks(owners)
	return nil
}

// stems finds documents for nodes that name no context, a missing one, or several.
type stems struct {
	*graph
	byStem map[string][]*share
}

// find returns the document of the node at first. A mention that fits none gets
// a document with no text; any other node gets nil.
func (h *stems) find(first int) (*share, error) {
	n, err := h.node(first)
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
		s.members = append(s.members, int32(described.first))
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
		first, _ := slices.BinarySearchFunc(h.list, h.key(s.context), func(r record, k key) int { return cmp.Compare(r.subject, k) })
		context, err := h.node(first)
		if err != nil {
			return nil, err
		}
		content, _ := context.First(isString)
		t := text.New(content.Value)
		if span, ok := corpus.StatedSpan(n, t); ok && slices.Contains(corpus.Annotation{Node: n}.Anchors(), t.Slice(span)) {
			return s, nil
		}
	}
	return candidates[0], nil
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

// load assembles a document: its own nodes, its share of each collection, and a
// copy of each local node that it links to.
func (g *graph) load(s *share) (*corpus.Document, error) {
	b := batch{make([]rdf.Node, 0, len(s.members)+2), make([]rdf.Prop, 0, 7*len(s.members)+4)}
	for _, first := range s.members {
		if err := g.unpack(&b, int(first)); err != nil {
			return nil, err
		}
	}
	if len(g.loose) > 0 || len(g.shared) > 0 {
		if err := g.addCopies(&b, s); err != nil {
			return nil, err
		}
	}
	d := corpus.FromGraph(s.name, s.context, rdf.Merge(b.nodes))
	if !s.loaded.Swap(true) {
		check(d, g.warnings)
	}
	return d, nil
}

func (g *graph) addCopies(b *batch, s *share) error {
	var added []key
	add := func(k key) error {
		n := g.loose[k]
		if n == nil || slices.Contains(added, k) {
			return nil
		}
		added = append(added, k)
		n.copied.Store(true)
		return g.unpack(b, n.first)
	}
	own := len(b.nodes)
	if err := add(membership(g.key(s.context))); err != nil {
		return err
	}
	for _, collection := range b.nodes[own:] {
		if err := add(g.key(collection.Subject)); err != nil {
			return err
		}
	}
	for i := 0; i < len(b.nodes); i++ {
		if len(g.shared) > 0 {
			b.nodes[i].Props = slices.DeleteFunc(b.nodes[i].Props, g.usesShared)
		}
		for _, p := range b.nodes[i].Props {
			if p.Object.IsBlank() || p.Predicate == identRef || p.Predicate == classRef || p.Predicate == annotationUnit {
				if err := add(g.key(p.Object)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (g *graph) usesShared(p rdf.Prop) bool { return p.Object.IsBlank() && g.shared[g.key(p.Object)] }

// other returns the triples that no document holds.
func (g *graph) other() ([]rdf.Node, error) {
	if len(g.loose) == 0 && len(g.shared) == 0 {
		return nil, nil
	}
	for _, s := range g.documents {
		if !s.loaded.Load() { // which loose nodes it copies is known only then
			if _, err := g.load(s); err != nil {
				return nil, err
			}
		}
	}
	var b batch
	for blank := range g.shared {
		for _, user := range g.users[blank] {
			first, _ := slices.BinarySearchFunc(g.list, user, func(r record, k key) int { return cmp.Compare(r.subject, k) })
			n, err := g.node(first)
			if err != nil {
				return nil, err
			}
			n.Props = slices.DeleteFunc(n.Props, func(p rdf.Prop) bool { return !g.usesShared(p) })
			b.nodes = append(b.nodes, n)
		}
	}
	for _, n := range g.loose {
		if !n.copied.Load() {
			if err := g.unpack(&b, n.first); err != nil {
				return nil, err
			}
		}
	}
	return canonicalOther(b.nodes), nil
}

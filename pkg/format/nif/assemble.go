package nif

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// load assembles a document: its own nodes, its share of each collection, and a
// copy of each local node that it links to.
func (g *graph) load(s *share) (*corpus.Document, error) {
	if len(s.members) > format.MaxDocumentParts {
		first, err := g.node(s.members[:1])
		return nil, cmp.Or(err, tooManyStatements(first.Place, "document "+s.name.String()))
	}
	b := batch{make([]rdf.Node, 0, len(s.members)+2), make([]rdf.Prop, 0, 7*len(s.members)+4)}
	if err := g.unpack(&b, s.members); err != nil {
		return nil, err
	}
	if len(g.loose) > 0 || len(g.shared) > 0 {
		if err := g.addCopies(&b, s); err != nil {
			return nil, err
		}
	}
	nodes := rdf.Merge(b.nodes)
	if err := checkBlanks(nodes); err != nil {
		return nil, err
	}
	spelt := anchorLength(nodes)
	d := corpus.FromGraph(s.name, s.context, nodes)
	format.ConvertOffsets(d, g.offsets)
	if err := format.CheckMentionText(d, spelt, d.Context.Place); err != nil {
		return nil, err
	}
	if !s.loaded.Swap(true) {
		check(d, g.warnings)
	}
	return d, nil
}

func anchorLength(nodes []rdf.Node) (total int) {
	for i := range nodes {
		for _, p := range nodes[i].Props {
			if p.Predicate == anchorOf {
				total += len(p.Object.Value)
			}
		}
	}
	return total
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
		return g.copyInto(b, n)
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

// copyInto adds a loose node to a document's batch.
func (g *graph) copyInto(b *batch, n *looseNode) error {
	const fewRecords = 4
	if len(n.refs) <= fewRecords {
		return g.unpack(b, n.refs)
	}
	merged := n.merged.Load()
	if merged == nil {
		var all batch
		if err := g.unpack(&all, n.refs); err != nil {
			return err
		}
		nodes := rdf.Merge(all.nodes)
		if len(nodes) > 1 { // a document's memberships of several collections are filed together
			b.nodes = append(b.nodes, nodes...)
			return nil
		}
		merged = &nodes[0]
		n.merged.Store(merged)
	}
	own := *merged
	own.Props = slices.Clone(own.Props)
	b.nodes = append(b.nodes, own)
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
			n, err := g.node(g.userRefs[user])
			if err != nil {
				return nil, err
			}
			n.Props = slices.DeleteFunc(n.Props, func(p rdf.Prop) bool { return !g.usesShared(p) })
			b.nodes = append(b.nodes, n)
		}
	}
	for _, n := range g.loose {
		if !n.copied.Load() {
			if len(b.nodes)+len(n.refs) > format.MaxDocumentParts {
				first, err := g.node(n.refs[:1])
				return nil, cmp.Or(err, tooManyStatements(first.Place, "what belongs to no document"))
			}
			if err := g.unpack(&b, n.refs); err != nil {
				return nil, err
			}
		}
	}
	if err := checkBlanks(b.nodes); err != nil {
		return nil, err
	}
	return canonicalOther(b.nodes), nil
}

func tooManyStatements(place problem.Place, what string) error {
	return problem.At(place, "%s has more than %d million statements", what, format.MaxDocumentParts/1_000_000).
		Hint("cut it into several documents, or leave some out")
}

func checkBlanks(nodes []rdf.Node) error {
	if rdf.CanLabel(nodes) {
		return nil
	}
	first := slices.IndexFunc(nodes, func(n rdf.Node) bool { return n.Subject.IsBlank() })
	return problem.At(nodes[max(first, 0)].Place,
		"too many blank nodes hang together and look alike, as in a long list of equal items").Hint("give these nodes IRIs")
}

package diff

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Apply returns a settled copy of d with changes made to its mentions, all at
// once, so that two mentions may swap places. Every span counts in d's text.
//
// A change's Old is found by its span alone, and must be there. Its New is a
// mention of from, whose local nodes come along; from is nil if it is d. A New
// whose span has a mention already is joined with it. Facts follow their mentions and words.
func Apply(d, from *corpus.Document, changes []Change) (*corpus.Document, error) {
	return ApplyWithText(d, from, nil, changes)
}

// ApplyWithText is Apply with edits to the text as well. The span of each Old
// counts in the text before the edits, and that of each New in the text after.
func ApplyWithText(d, from *corpus.Document, edits []corpus.TextEdit, changes []Change) (*corpus.Document, error) {
	result := d.Clone()
	for _, c := range changes {
		if c.Old == nil {
			continue
		}
		i, ok := d.Find(c.Old.Span)
		if !ok {
			return nil, problem.New("document %s has no mention at %s", d.Name, c.Old.Span)
		}
		result.Mentions[i].Annotations = nil
	}
	if len(edits) > 0 {
		result.ReplaceText(edits...)
	}
	carrier := newCarrier(result, from)
	for _, c := range changes {
		if c.New != nil {
			result.Add(c.New.Span, carrier.carry(c)...)
		}
	}
	carrier.finish()
	result.Settle()
	if facts.Any(d) || facts.Any(result) {
		carryFacts(d, from, result, edits, changes)
	}
	return result, nil
}

// carryFacts moves what a format knows beyond mentions along with the edits and changes that made result of d.
func carryFacts(d, from, result *corpus.Document, edits []corpus.TextEdit, changes []Change) {
	c := &facts.Carrier{From: d, To: result, Shift: d.Text.Edited(edits), Mentions: map[corpus.Span]corpus.Span{}}
	for _, m := range d.Mentions {
		if s, survives := c.Shift.Words(m.Span); survives {
			c.Mentions[m.Span] = s
		}
	}
	var added []corpus.Anchor
	arrived := map[corpus.Span]corpus.Span{}
	for _, change := range changes {
		if change.Old != nil {
			delete(c.Mentions, change.Old.Span)
		}
		if change.New == nil || len(change.New.Annotations) == 0 {
			continue
		}
		arrived[change.New.Span] = change.New.Span
		if change.Old != nil {
			c.Mentions[change.Old.Span] = change.New.Span
		} else {
			added = append(added, corpus.Anchor{Span: change.New.Span, Kind: corpus.OnMention})
		}
	}
	var brought *facts.Carrier
	if from != nil && from != d {
		brought = &facts.Carrier{From: from, To: result, Shift: from.Text.Edited(nil), Mentions: arrived}
	}
	c.Follow(added, brought)
}

// carrier brings annotations, and the nodes that they need, from one state of a document into another.
type carrier struct {
	to, from *corpus.Document
	// inUse holds the refs of the mentions that no change touches.
	inUse map[string]bool
	nodes map[rdf.Term]rdf.Node
}

func newCarrier(to, from *corpus.Document) *carrier {
	c := &carrier{to: to, from: from, inUse: map[string]bool{}, nodes: map[rdf.Term]rdf.Node{}}
	if from != nil && len(from.Nodes) > 0 {
		for _, m := range to.Mentions {
			for _, ref := range refsOf(&m) {
				c.inUse[ref] = true
			}
		}
	}
	return c
}

func refsOf(m *corpus.Mention) []string {
	var refs []string
	for i := 0; m != nil && i < len(m.Annotations); i++ {
		refs = append(refs, m.Annotations[i].Refs...)
	}
	return refs
}

func (c *carrier) carry(change Change) []corpus.Annotation {
	annotations := slices.Clone(change.New.Annotations)
	if c.from == nil {
		return annotations
	}
	meaningChanged := slices.ContainsFunc(change.Kinds, func(k Kind) bool {
		return k == Relinked || k == Retyped || k == Respelt
	})
	for i := range annotations {
		a := &annotations[i]
		for _, ref := range a.Refs {
			// A node that both have stays as it is, unless the change lies in it or nothing else means it.
			c.bring(corpus.RefTerm(ref), !c.inUse[ref] || meaningChanged && slices.Contains(refsOf(change.Old), ref))
		}
		for _, p := range a.Node.Props {
			c.bring(p.Object, strings.HasSuffix(p.Predicate, "#annotationUnit"))
		}
		if c.from.Context.Subject != c.to.Context.Subject {
			if stem(c.from) != stem(c.to) || a.Node.Subject == c.from.Context.Subject {
				a.Restate()
			}
			a.Node = a.Node.Repoint(map[rdf.Term]rdf.Term{c.from.Context.Subject: c.to.Context.Subject})
		}
	}
	return annotations
}

// bring takes a node of from's, with the nodes that it refers to. Words and sentences stay behind.
func (c *carrier) bring(subject rdf.Term, replace bool) {
	node, described := c.from.Node(subject)
	_, brought := c.nodes[subject]
	_, present := c.to.Node(subject)
	if !described || brought || present && !replace {
		return
	}
	if _, structural := node.First(rdf.NIF + "referenceContext"); structural {
		return
	}
	c.nodes[subject] = node
	for _, p := range node.Props {
		c.bring(p.Object, false)
	}
}

func (c *carrier) finish() {
	c.to.Nodes = slices.DeleteFunc(c.to.Nodes, func(n rdf.Node) bool {
		_, replaced := c.nodes[n.Subject]
		return replaced
	})
	for _, n := range c.nodes {
		c.to.Nodes = append(c.to.Nodes, n)
	}
	rdf.SortNodes(c.to.Nodes)
}

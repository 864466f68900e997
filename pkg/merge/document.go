package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// documentMerger is one merge of a document that both sides have.
type documentMerger struct {
	merger
	// read holds the documents as they were given, and carried their copies with the merged text and IRI.
	read, carried trio[*corpus.Document]
	// shifts make the base text each side's, and changes say what each side made of the mentions.
	shifts  trio[*text.Shift]
	changes trio[[]diff.Change]
	facts   factMerger
	result  *corpus.Document
	// renamed holds the IRIs that mentions had on one side and have lost.
	renamed map[rdf.Term]rdf.Term
}

// Documents merges what ours and theirs have made of a document. Each of the
// three, and the result, is nil where there is no such document. None is changed.
func Documents(ancestor, our, their *corpus.Document, opts Options) (*corpus.Document, []Conflict) {
	m := &documentMerger{merger: merger{Options: opts}, read: trio[*corpus.Document]{ancestor, our, their},
		renamed: map[rdf.Term]rdf.Term{}}
	if whole, done := m.mergeWhole(); done {
		return whole, m.conflicts
	}
	m.takeFacts()
	m.shifts[base] = m.read[base].Text.Edited(nil)
	for _, side := range []int{ours, theirs} {
		m.shifts[side] = align.Shift(m.read[base].Text, m.read[side].Text)
		m.changes[side] = diff.PairMentions(m.read[base], m.read[side], m.shifts[side])
		m.compareFacts(side)
	}
	toMerged := m.mergeText()
	held := m.carry(toMerged)
	m.result = m.carried[ours].Clone()
	m.result.Name, m.result.Mentions = m.mergeName(), nil
	units := m.unitsOf(held)
	m.mergeMentions(units)
	m.mergeNodes()
	m.result.Settle()
	m.mergeFacts(toMerged, units)
	return m.result, m.conflicts
}

// mergeWhole deals with the documents that cannot be merged part by part.
func (m *documentMerger) mergeWhole() (*corpus.Document, bool) {
	b, o, t := m.read[base], m.read[ours], m.read[theirs]
	switch {
	case o == nil && t == nil:
		return nil, true
	case o == nil || t == nil:
		if kept := cmp.Or(o, t); b == nil {
			return kept, true
		} else if diff.Documents(b, kept).Empty() {
			return nil, true
		}
	case b != nil && b.NoText == o.NoText && b.NoText == t.NoText:
		return nil, false
	case b != nil: // nothing says that offsets without a text count in the other side's
		if side, ok := changed(each(m.read, func(d *corpus.Document) string {
			return fmt.Sprintf("%s\n%s", d.Name, nif.Encode(d))
		})); ok {
			return m.read[side], true
		}
	case o.NoText == t.NoText && o.Text.String() == t.Text.String():
		model := m.read[least(trio[string]{"", o.IRI(), t.IRI()})]
		empty := model.Clone()
		empty.Mentions, empty.Nodes, empty.Context.Props = nil, nil, nil
		m.read[base] = empty
		return nil, false
	}
	return m.read[m.settle(Conflict{Key: "document", Kind: DocumentConflict}, each(m.read, describeDocument)).place()], true
}

func describeDocument(d *corpus.Document) *State {
	if d == nil {
		return nil
	}
	return valueState(fmt.Sprintf("%s (characters: %d, mentions: %d)", d.Name, d.Text.Len(), len(d.Mentions)))
}

func (m *documentMerger) mergeName() corpus.Name {
	names := each(m.read, func(d *corpus.Document) corpus.Name { return d.Name })
	split, splitOK := changed(each(names, func(n corpus.Name) string { return n.Split }))
	id, idOK := changed(each(names, func(n corpus.Name) string { return n.ID }))
	if splitOK && idOK {
		return corpus.Name{Split: names[split].Split, ID: names[id].ID}
	}
	states := each(names, func(n corpus.Name) *State { return valueState(n.String()) })
	return names[m.settle(Conflict{Key: "name", Kind: DocumentConflict, About: "name"}, states).place()]
}

// carry gives each side the merged text and IRI, and returns its mentions there, by the ones that were read.
func (m *documentMerger) carry(toMerged trio[*text.Shift]) (held trio[map[*corpus.Mention]*mention]) {
	for side, d := range m.read {
		c := d.Clone()
		for i, read := range c.Mentions {
			for j := range read.Annotations {
				read.Annotations[j].Handle = i
			}
		}
		if edits := toMerged[side].Edits; len(edits) > 0 {
			c.ReplaceText(edits...)
		}
		m.carried[side] = c
	}
	m.shareIRI()
	for side, d := range m.read {
		held[side] = make(map[*corpus.Mention]*mention, len(d.Mentions))
		for i := range d.Mentions {
			held[side][&d.Mentions[i]] = &mention{read: &d.Mentions[i],
				Mention: corpus.Mention{Span: nowhere, Annotations: d.Mentions[i].Annotations}}
		}
		for _, carried := range m.carried[side].Mentions {
			for _, a := range carried.Annotations {
				h := held[side][&d.Mentions[a.Handle]]
				a.Handle = 0
				if h.Span == nowhere {
					h.Mention = corpus.Mention{Span: carried.Span}
				}
				h.Annotations = append(h.Annotations, a)
			}
		}
		for _, c := range m.changes[side] {
			if c.Old == nil && undoes(toMerged[side], c) { // it was meant for words that lost a conflict
				held[side][c.New].Span = nowhere
			}
		}
	}
	return held
}

func stemOf(d *corpus.Document) string { return corpus.ParseFragment(d.IRI()).Stem }

func (m *documentMerger) shareIRI() {
	iris := each(m.carried, (*corpus.Document).IRI)
	taken := least(iris)
	if side, ok := changed(each(m.carried, stemOf)); !ok {
		taken = m.settle(Conflict{Key: "iri", Kind: DocumentConflict, About: "IRI"}, each(iris, valueState)).place()
	} else if stemOf(m.carried[side]) != stemOf(m.carried[taken]) {
		taken = side
	}
	for side, d := range m.carried {
		if iris[side] != iris[taken] && !d.Context.Subject.IsBlank() && !m.carried[taken].Context.Subject.IsBlank() {
			d.SetIRI(iris[taken])
		}
	}
}

// mergeNodes merges the context and the kept nodes, and mends what refers to them.
func (m *documentMerger) mergeNodes() {
	d, context := m.result, m.result.Context.Subject
	m.shareLayout()
	graphs := each(m.carried, func(side *corpus.Document) []rdf.Node {
		return rdf.Rename(append([]rdf.Node{side.Context}, side.Nodes...),
			map[rdf.Term]rdf.Term{side.Context.Subject: context})
	})
	d.Context.Props, d.Nodes = nil, nil
	for _, n := range m.mergeGraphs(graphs, context) {
		if n.Subject == context {
			d.Context = n
		} else {
			d.Nodes = append(d.Nodes, n)
		}
	}
	m.followRenamed()
	m.mendNodes()
}

// followRenamed makes what one side said about a mention follow the IRI that the other gave it.
func (m *documentMerger) followRenamed() {
	d := m.result
	delete(m.renamed, d.Context.Subject)
	for _, kept := range d.Mentions {
		for _, a := range kept.Annotations {
			delete(m.renamed, a.Node.Subject)
		}
	}
	d.Context = d.Context.Repoint(m.renamed)
	for i := range d.Nodes {
		d.Nodes[i] = d.Nodes[i].Repoint(m.renamed)
	}
	for _, kept := range d.Mentions {
		for i := range kept.Annotations {
			kept.Annotations[i].Node = kept.Annotations[i].Node.Repoint(m.renamed)
		}
	}
}

// mendNodes brings back a node that one side dropped and the other has come to
// use, and drops the blank nodes that only the losing side of a conflict used.
func (m *documentMerger) mendNodes() {
	d := m.result
	if len(m.carried[ours].Nodes)+len(m.carried[theirs].Nodes) == 0 {
		return
	}
	before := each(m.read, usedBy)
	for mended := true; mended; {
		used, n := usedBy(d), len(d.Nodes)
		d.Nodes = slices.DeleteFunc(d.Nodes, func(n rdf.Node) bool {
			return n.Subject.IsBlank() && !used[n.Subject] && (before[ours][n.Subject] || before[theirs][n.Subject])
		})
		mended = len(d.Nodes) < n
		var missing []rdf.Node
		for _, side := range []int{ours, theirs} {
			for _, n := range m.carried[side].Nodes {
				if _, has := d.Node(n.Subject); !has && used[n.Subject] && !before[other(side)][n.Subject] {
					missing = append(missing, n)
				}
			}
		}
		d.Nodes, mended = rdf.Merge(append(d.Nodes, missing...)), mended || len(missing) > 0
		rdf.SortNodes(d.Nodes)
	}
}

// usedBy returns all that d's triples point to.
func usedBy(d *corpus.Document) map[rdf.Term]bool {
	used := map[rdf.Term]bool{}
	for _, n := range d.Graph() {
		for _, p := range n.Props {
			used[p.Object] = true
		}
	}
	return used
}

package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Label is what is to be said about a mention. A part that is nil stays as it is.
type Label struct {
	Target *Target
	Types  []string
	Coref  *bool
}

// labeller gives annotations their labels. Its document is a clone, whose local nodes it may change.
type labeller struct {
	doc *corpus.Document
	// hasIDs and hasAddresses say which sorts of link the document has. Its own IRI counts as an address.
	hasIDs, hasAddresses bool
	// uses counts the annotations that have, or have had, each ref.
	uses map[string]int
}

func newLabeller(d *corpus.Document) *labeller {
	l := &labeller{doc: d.Clone(), hasAddresses: isWeb(d.IRI()), uses: map[string]int{}}
	for _, m := range d.Mentions {
		for _, a := range m.Annotations {
			l.count(a.Refs)
			for _, link := range d.Links(a) {
				l.hasAddresses, l.hasIDs = l.hasAddresses || isWeb(link), l.hasIDs || !isWeb(link)
			}
		}
	}
	return l
}

func (l *labeller) count(refs []string) {
	for _, ref := range refs {
		l.uses[ref]++
	}
}

// mention labels a mention, which may be new. With a Target, several annotations become one that has all their types.
func (l *labeller) mention(annotations []corpus.Annotation, words string, label Label) ([]corpus.Annotation, error) {
	annotations = slices.Clone(annotations)
	if len(annotations) == 0 {
		annotations = []corpus.Annotation{{}}
	}
	if len(annotations) > 1 && label.Target != nil {
		if label.Types == nil {
			label.Types = l.doc.View(corpus.Mention{Annotations: annotations}).Types
		}
		annotations = annotations[:1]
	}
	for i := range annotations {
		if err := l.annotation(&annotations[i], words, label); err != nil {
			return nil, err
		}
	}
	return annotations, nil
}

// annotation changes only what differs. The types stay, also those that came from a local node which it leaves.
func (l *labeller) annotation(a *corpus.Annotation, words string, label Label) error {
	was := viewOf(l.doc, *a)
	if label.Target != nil {
		t, err := l.settled(*label.Target)
		if err != nil {
			return err
		}
		if !t.isThatOf(was) {
			l.link(a, t, words, true)
		}
	}
	types := label.Types
	if types == nil && len(was.Types) > 0 {
		types = was.Types
	}
	if types != nil && !sameSet(l.doc.Types(*a), types) {
		a.Classes = slices.Clone(types)
		if !sameSet(l.doc.Types(*a), types) {
			l.link(a, targetOf(viewOf(l.doc, *a)), words, false)
		}
	}
	if label.Coref != nil {
		a.Coref = *label.Coref
	}
	return nil
}

// settled reads a bare Q42 as Wikidata's, and refuses any other bare name where all links are web addresses.
func (l *labeller) settled(t Target) (Target, error) {
	t.Links = slices.Clone(t.Links)
	for i, link := range t.Links {
		switch {
		case l.hasIDs || !slices.Contains(t.doubtful, link):
		case corpus.ParseEntity(link).KB == "wikidata":
			t.Links[i] = rdf.WD + link
		case l.hasAddresses:
			return t, problem.New("%q is no web address, unlike the other links here", link).
				Hint("write it in full or with a prefix, as in dbr:Berlin or wd:Q64; '<%s>' takes it as it is", link)
		}
	}
	return t, nil
}

// isThatOf reports whether a mention has this target already. A NIL with no name is any NIL.
func (t Target) isThatOf(v corpus.View) bool {
	had := targetOf(v)
	anyNIL := slices.Equal(t.NILs, []string{""}) && len(had.NILs) > 0
	return t.NonEntity == had.NonEntity && sameSet(t.Links, had.Links) && (anyNIL || sameSet(t.NILs, had.NILs))
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}

// link repoints an annotation: with viaNodes, at the local node that stands for just these links, if the document has one.
func (l *labeller) link(a *corpus.Annotation, t Target, words string, viaNodes bool) {
	refs := slices.Clone(t.Links)
	for i := 0; viaNodes && len(t.Links) > 0 && i < len(l.doc.Nodes); i++ {
		n := l.doc.Nodes[i]
		if local := []string{n.Subject.Value}; n.Subject.IsIRI() && isLocalNode(n) &&
			sameSet(l.doc.Links(corpus.Annotation{Refs: local}), t.Links) {
			refs = local
			break
		}
	}
	for _, id := range t.NILs {
		if l.uses[id] == 1 && slices.Contains(a.Refs, id) {
			l.dropTargets(id)
		}
		if id == "" || !corpus.IsNILRef(id) && !l.makeNIL(id, viaNodes) {
			id = corpus.NILRef(cmp.Or(id[strings.LastIndexAny(id, "/#")+1:], words))
		}
		refs = append(refs, id)
	}
	l.count(refs)
	a.SetRefs(refs...)
	a.NonEntity = t.NonEntity
}

// dropTargets makes a local node a NIL.
func (l *labeller) dropTargets(id string) {
	for i, n := range l.doc.Nodes {
		if n.Subject == corpus.RefTerm(id) && len(n.Props) > len(n.All(rdf.OWL+"sameAs")) {
			l.doc.Nodes[i] = n.With(rdf.OWL + "sameAs")
		}
	}
}

// makeNIL reports whether an IRI is a NIL in the document, and adds a local node if that makes it one.
func (l *labeller) makeNIL(id string, typesAllowed bool) bool {
	a := corpus.Annotation{Refs: []string{id}}
	if _, described := l.doc.Node(corpus.RefTerm(id)); described {
		return l.doc.Kind(a) == corpus.NIL && (typesAllowed || len(l.doc.Types(a)) == 0)
	}
	without := l.doc.Nodes
	l.doc.Nodes = nil
	byName := l.doc.Kind(a) == corpus.NIL
	l.doc.Nodes = append(slices.Clone(without),
		rdf.Node{Subject: corpus.RefTerm(id)}.With(rdf.Type, rdf.IRI(rdf.OWL+"Individual")))
	rdf.SortNodes(l.doc.Nodes)
	asNode := l.doc.Kind(a) == corpus.NIL
	if byName || !asNode {
		l.doc.Nodes = without
	}
	return asNode
}

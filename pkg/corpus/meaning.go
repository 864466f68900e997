package corpus

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
)

// Kind says what an annotation claims. A mention is of the first kind that one of its annotations has.
type Kind int

// The kinds of annotation.
const (
	// Linked names an entity in a knowledge base.
	Linked Kind = iota
	// NIL names an entity that the knowledge base lacks.
	NIL
	// Unlinked is a mention that nobody tried to link.
	Unlinked
	// NonEntity is a span that was judged to name no entity.
	NonEntity
)

func (k Kind) String() string { return [...]string{"linked", "NIL", "unlinked", "non-entity"}[k] }

// Kind returns what an annotation of d claims.
func (d *Document) Kind(a Annotation) Kind {
	if a.NonEntity {
		return NonEntity
	}
	refs := d.refs(a)
	for _, ref := range refs {
		if targets, isNIL := d.resolve(ref); !isNIL || len(targets) > 0 {
			return Linked
		}
	}
	if len(refs) > 0 {
		return NIL
	}
	return Unlinked
}

// Links returns the entities that an annotation of d means, as they are spelt.
// A local node stands for its owl:sameAs targets. A NIL has no links.
func (d *Document) Links(a Annotation) []string { return d.AppendLinks(nil, a) }

// AppendLinks appends what Links returns.
func (d *Document) AppendLinks(links []string, a Annotation) []string {
	if a.NonEntity {
		return links
	}
	for _, ref := range d.refs(a) {
		if targets, isNIL := d.resolve(ref); len(targets) > 0 {
			links = append(links, targets...)
		} else if !isNIL {
			links = append(links, ref)
		}
	}
	return links
}

// Types returns the types of an annotation of d: its own, or if it has none,
// those that the document gives to the nodes that it links to.
func (d *Document) Types(a Annotation) []string {
	if len(a.Classes) > 0 || len(d.Nodes) == 0 {
		return a.Classes
	}
	types := d.viaUnits(a, classRef, bareTypes)
	for _, ref := range d.refs(a) {
		node, _ := d.Node(refTerm(ref, bareIDs))
		for _, p := range node.Props {
			typed := p.Predicate == rdf.Type || strings.HasSuffix(p.Predicate, "entityType")
			if v := p.Object.Value; typed && p.Object.IsIRI() && v != rdf.OWL+"Individual" &&
				v != rdf.OWL+"NamedIndividual" {
				types = append(types, termRef(p.Object, bareTypes))
			}
		}
	}
	return sortedSet(types)
}

// Meaning returns a new annotation that means what one of d does, in any document: its local
// nodes are resolved, and a NIL has no name.
func (d *Document) Meaning(a Annotation) Annotation {
	plain := Annotation{Refs: d.Links(a), Classes: slices.Clone(d.Types(a)), Coref: a.Coref, NonEntity: a.NonEntity}
	if d.Kind(a) == NIL {
		plain.Refs = []string{NILRef("")}
	}
	return plain
}

// WithoutText returns what may be passed on of a document whose text may not: its id, and the offsets,
// links and types of its mentions. It is built anew, since any kept triple or IRI may hold words.
func (d *Document) WithoutText() *Document {
	bare := NewWithoutText(d.Name)
	for _, m := range d.Mentions {
		for _, a := range m.Annotations {
			bare.Add(m.Span, d.Meaning(a))
		}
	}
	bare.Settle()
	return bare
}

// refs returns a's Refs. Without any, it falls back on the rarer ways to state
// a link: as a literal, and in a NIF 2.1 annotation unit.
func (d *Document) refs(a Annotation) []string {
	if len(a.Refs) > 0 {
		return a.Refs
	}
	refs := d.viaUnits(a, identRef, bareIDs)
	for _, literal := range a.Node.All(identRef) {
		if literal.Value != "" {
			refs = append(refs, literal.Value)
		}
	}
	return refs
}

func (d *Document) viaUnits(a Annotation, predicate, namespace string) []string {
	var refs []string
	for _, subject := range a.Node.All(annotationUnit) {
		unit, _ := d.Node(subject)
		for _, t := range unit.All(predicate) {
			refs = append(refs, termRef(t, namespace))
		}
	}
	return refs
}

// resolve returns the targets of a ref that is a local node, and whether it is NIL without them.
func (d *Document) resolve(ref string) (targets []string, isNIL bool) {
	if d.isNILRef(ref) {
		return nil, true
	}
	blank := strings.HasPrefix(ref, "_:")
	if len(d.Nodes) == 0 {
		return nil, blank
	}
	node, described := d.Node(refTerm(ref, bareIDs))
	if !described {
		return nil, blank || d.amongLocalNodes(ref)
	}
	if ParseEntity(ref).KB != "" {
		return nil, false
	}
	sameAs := node.All(rdf.OWL + "sameAs")
	for _, t := range sameAs {
		if !t.IsBlank() && !d.isNILRef(t.Value) {
			targets = append(targets, termRef(t, bareIDs))
		}
	}
	return targets, blank || len(sameAs) > 0 || hostOf(ref) == hostOf(d.IRI())
}

// amongLocalNodes reports whether a ref that d says nothing about lies in the
// namespace of d's individuals, and so is a local node that lacks its triples.
func (d *Document) amongLocalNodes(ref string) bool {
	namespace := ref[:strings.LastIndexAny(ref, "/#")+1]
	return namespace != "" && strings.HasPrefix(d.IRI(), namespace) && slices.ContainsFunc(d.Nodes, func(n rdf.Node) bool {
		return strings.HasPrefix(n.Subject.Value, namespace) &&
			slices.Contains(n.All(rdf.Type), rdf.IRI(rdf.OWL+"Individual"))
	})
}

func (d *Document) isNILRef(ref string) bool {
	return IsNILRef(ref) || slices.ContainsFunc(d.NILs, func(prefix string) bool { return strings.HasPrefix(ref, prefix) })
}

// KindOf returns the first kind that one of a mention's annotations has.
func (d *Document) KindOf(m Mention) Kind {
	kind := NonEntity
	for _, a := range m.Annotations {
		kind = min(kind, d.Kind(a))
	}
	return kind
}

// View is a mention as people and JSON output see it.
type View struct {
	Span
	Text  string   `json:"text"`
	Links []string `json:"links"`
	Types []string `json:"types"`
	NIL   bool     `json:"nil"`
	// NILs holds the IRIs or cluster ids of the NIL annotations.
	NILs      []string `json:"nil_ids,omitempty"`
	Coref     bool     `json:"coreference,omitempty"`
	NonEntity bool     `json:"non_entity,omitempty"`
}

// View sums up what the annotations of a mention of d mean.
func (d *Document) View(m Mention) View {
	kind := d.KindOf(m)
	v := View{Span: m.Span, Text: d.Surface(m), Links: []string{}, Types: []string{}, NIL: kind == NIL,
		NonEntity: kind == NonEntity}
	for _, a := range m.Annotations {
		v.Links = append(v.Links, d.Links(a)...)
		v.Types = append(v.Types, d.Types(a)...)
		v.Coref = v.Coref || a.Coref
		if d.Kind(a) == NIL {
			v.NILs = append(v.NILs, slices.DeleteFunc(slices.Clone(d.refs(a)),
				func(ref string) bool { return strings.HasPrefix(ref, "_:") })...)
		}
	}
	v.Links, v.Types, v.NILs = sortedSet(v.Links), sortedSet(v.Types), sortedSet(v.NILs)
	return v
}

// DropText takes out the words, and the names of NILs, which are made of them.
func (v *View) DropText() {
	if v == nil { // a type that embeds a View may have none
		return
	}
	v.Text = ""
	if len(v.NILs) > 0 {
		v.NILs = []string{NILRef("")}
	}
}

// Entities returns a string that is equal for two mentions that mean the same
// entities, however these are spelt and whatever a NIL is called.
func (v View) Entities() string {
	if len(v.Links) == 0 {
		return v.Target()
	}
	keys := make([]string, len(v.Links))
	for i, link := range v.Links {
		keys[i] = EntityKey(link)
	}
	if len(v.NILs) > 0 {
		keys = append(keys, NIL.String())
	}
	return "\n" + strings.Join(sortedSet(keys), "\n")
}

// Target says in short what a mention is linked to: "dbr:Berlin", "NIL", "unlinked".
func (v View) Target() string {
	switch {
	case v.NIL:
		return NIL.String()
	case v.NonEntity:
		return NonEntity.String()
	case len(v.Links) == 0:
		return Unlinked.String()
	case len(v.NILs) > 0:
		return DisplayList(v.Links) + ", " + NIL.String()
	}
	return DisplayList(v.Links)
}

// DisplayList shortens and joins links or types.
func DisplayList(refs []string) string {
	short := make([]string, len(refs))
	for i, ref := range refs {
		short[i] = Display(ref)
	}
	return strings.Join(short, ", ")
}

// sortedSet sorts s in place and drops repeats.
func sortedSet(s []string) []string {
	slices.Sort(s)
	return slices.Compact(s)
}

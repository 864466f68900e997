package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// isPlace reports whether a predicate says where a mention is.
func isPlace(predicate string) bool {
	name, inNIF := strings.CutPrefix(predicate, rdf.NIF)
	return inNIF && (name == "anchorOf" || name == "beginIndex" || name == "endIndex" || name == "referenceContext")
}

// isTarget reports whether a predicate that stays in an annotation's node says what it links to.
func isTarget(predicate string) bool {
	return predicate == rdf.ITSRDF+"taIdentRef" || predicate == rdf.NIF+"annotationUnit"
}

func isOther(predicate string) bool { return !isPlace(predicate) && !isTarget(predicate) }

func propsWhere(n rdf.Node, wanted func(predicate string) bool) []rdf.Prop {
	return slices.DeleteFunc(slices.Clone(n.Props), func(p rdf.Prop) bool { return !wanted(p.Predicate) })
}

func targetKey(a corpus.Annotation) string {
	return fmt.Sprint(slices.Sorted(slices.Values(a.Refs)), a.NonEntity, propsWhere(a.Node, isTarget))
}

func classKey(a corpus.Annotation) string {
	return strings.Join(slices.Sorted(slices.Values(a.Classes)), "\n")
}

// contentKey is equal for two lists of annotations that state the same, wherever they are.
func contentKey(annotations []corpus.Annotation) string {
	keys := make([]string, len(annotations))
	for i, a := range annotations {
		keys[i] = fmt.Sprint(targetKey(a), classKey(a), a.Coref, propsWhere(a.Node, isOther))
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

// meaningIn is equal for annotations that mean the same, however they are spelt.
func meaningIn(d *corpus.Document, annotations []corpus.Annotation) string {
	v := d.View(corpus.Mention{Annotations: annotations})
	return fmt.Sprint(v.Entities(), v.Types, v.Coref)
}

// meaning is meaningIn for merged annotations, whose local nodes may be either side's.
func (m *documentMerger) meaning(annotations []corpus.Annotation) string {
	return meaningIn(m.read[ours], annotations) + meaningIn(m.read[theirs], annotations)
}

// unite returns the annotations of a, and those of b that say something else.
func (m *documentMerger) unite(a, b []corpus.Annotation) []corpus.Annotation {
	if m.meaning(a) == m.meaning(b) && contentKey(b) < contentKey(a) {
		a, b = b, a
	}
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(x corpus.Annotation) bool {
		return slices.ContainsFunc(a, func(y corpus.Annotation) bool {
			return m.meaning([]corpus.Annotation{x}) == m.meaning([]corpus.Annotation{y})
		})
	}))
}

// unitMerger merges one mention. Where the sides clash it takes the preferred one, and notes the first clash.
type unitMerger struct {
	*documentMerger
	preferred int
	clash     Kind
}

func (m *unitMerger) clashOn(kind Kind) int {
	m.clash = cmp.Or(m.clash, kind)
	return m.preferred
}

func (m *unitMerger) choose(kind Kind, values trio[string]) int {
	if side, ok := changed(values); ok {
		return side
	}
	return m.clashOn(kind)
}

// mergeUnit returns what becomes of a mention, or nil for none.
func (m *documentMerger) mergeUnit(u *unit, prefer Side) (*corpus.Mention, Kind) {
	um := &unitMerger{documentMerger: m, preferred: prefer.place()}
	if u.sides[ours] != nil && u.sides[theirs] != nil {
		merged := um.mergeBoth(u.sides)
		if merged.Span == nowhere && um.clash != SpanConflict {
			return nil, ""
		}
		return merged, um.clash
	}
	side := ours
	if u.sides[ours] == nil {
		side = theirs
	}
	switch b, h := u.sides[base], u.sides[side]; {
	case h == nil || h == b || h.Span == nowhere:
		return nil, ""
	case b == nil && m.Disputed:
		side = um.clashOn(PresenceConflict)
	case b == nil:
	case h.placed || meaningIn(m.read[base], b.read.Annotations) != meaningIn(m.read[side], h.read.Annotations):
		side = um.clashOn(RemovalConflict)
	case m.facts.concern(side, h.read), !slices.Equal(statedBeyondPlace(b), statedBeyondPlace(h)):
		side = um.clashOn(RemovalConflict)
	default:
		return nil, ""
	}
	if u.sides[side] == nil {
		return nil, um.clash
	}
	return new(u.sides[side].Mention), um.clash
}

// statedBeyondPlace lists what a mention states, less what changes when others move: its place, and what points to them.
func statedBeyondPlace(h *mention) []string {
	var stated []string
	for _, a := range h.Annotations {
		stated = append(stated, slices.DeleteFunc(slices.Clone(a.Refs),
			func(ref string) bool { return strings.HasPrefix(ref, "_:") })...)
		for _, p := range propsWhere(a.Node, isOther) {
			if p.Object.IsLiteral() {
				stated = append(stated, p.Predicate, p.Object.Value)
			}
		}
	}
	return stated
}

// mergeBoth merges a mention that both sides have: its span, then its annotations.
func (m *unitMerger) mergeBoth(sides trio[*mention]) *corpus.Mention {
	o, t := sides[ours], sides[theirs]
	isNew := sides[base] == nil
	if isNew {
		sides[base] = &mention{Mention: corpus.Mention{Span: o.Span,
			Annotations: make([]corpus.Annotation, len(o.Annotations))}}
	}
	placer := least(each(sides, func(h *mention) string { return h.String() }))
	switch {
	case o.Span == t.Span:
	case o.placed && t.placed:
		placer = m.clashOn(SpanConflict)
	case o.placed:
		placer = ours
	case t.placed, o.Span == nowhere:
		placer = theirs
	case t.Span == nowhere:
		placer = ours
	}
	if !isNew && (m.linksAnotherName(sides, ours) || m.linksAnotherName(sides, theirs)) {
		return m.mergeRivals(sides)
	}
	merged := &corpus.Mention{Span: sides[placer].Span}
	if n := len(o.Annotations); n != len(t.Annotations) || n != len(sides[base].Annotations) || n > 1 {
		merged.Annotations = m.mergeLists(sides, placer, isNew)
		return merged
	}
	if o.Span == t.Span {
		placer = -1
	}
	merged.Annotations = []corpus.Annotation{m.mergeAnnotation(each(sides,
		func(h *mention) corpus.Annotation { return h.Annotations[0] }), placer, isNew)}
	return merged
}

// chooseList takes the annotations of a span that has several from one side.
func (m *unitMerger) chooseList(sides trio[*mention], placer int) int {
	keys := each(sides, func(h *mention) string { return contentKey(h.Annotations) })
	switch _, ok := changed(keys); {
	case keys[ours] == keys[theirs] && sides[ours].Span != sides[theirs].Span:
		return placer
	case keys[ours] == keys[theirs]:
		return least(each(sides, func(h *mention) string { return fmt.Sprint(unplaced(h.Annotations)) }))
	case !ok && meaningIn(m.read[ours], sides[ours].Annotations) == meaningIn(m.read[theirs], sides[theirs].Annotations):
		return least(keys)
	}
	return m.choose(LinkConflict, keys)
}

// unplaced returns the nodes of annotations without the places in files where they were read.
func unplaced(annotations []corpus.Annotation) []rdf.Node {
	nodes := make([]rdf.Node, len(annotations))
	for i, a := range annotations {
		nodes[i] = rdf.Node{Subject: a.Node.Subject, Props: a.Node.Props}
	}
	return nodes
}

// mergeAnnotation merges field by field. The place comes from placer, or with -1, from whoever restated it.
func (m *unitMerger) mergeAnnotation(sides trio[corpus.Annotation], placer int, isNew bool) corpus.Annotation {
	if placer < 0 {
		placer = least(each(sides, func(a corpus.Annotation) string {
			return fmt.Sprint(a.Node.Subject, propsWhere(a.Node, isPlace))
		}))
	}
	merged, linker := sides[placer], sides[m.chooseTarget(sides)]
	merged.Refs, merged.NonEntity = linker.Refs, linker.NonEntity
	merged.Classes = sides[m.choose(TypeConflict, each(sides, classKey))].Classes
	coref, _ := changed(each(sides, func(a corpus.Annotation) bool { return a.Coref }))
	merged.Coref = sides[coref].Coref
	if m.Disputed && isNew && m.clash == "" &&
		meaningIn(m.read[ours], sides[ours:theirs]) != meaningIn(m.read[theirs], sides[theirs:]) {
		m.clashOn(AnnotationConflict)
	}
	if m.Disputed && m.clash != "" {
		return sides[m.preferred]
	}
	others := mergeProps(each(sides, func(a corpus.Annotation) []rdf.Prop { return propsWhere(a.Node, isOther) }),
		func(_ string, objects trio[[]rdf.Term]) []rdf.Term {
			if isNew && meaningIn(m.read[ours], sides[ours:theirs]) == meaningIn(m.read[theirs], sides[theirs:]) {
				return mergeSets(objects) // the same fix, with a note from each
			}
			return objects[m.clashOn(AnnotationConflict)]
		})
	merged.Node.Props = rdf.SortProps(slices.Concat(propsWhere(merged.Node, isPlace), propsWhere(linker.Node, isTarget),
		others))
	return merged
}

// chooseTarget returns the side whose link holds. A new entity outweighs a new spelling, and two spellings of one do not clash.
func (m *unitMerger) chooseTarget(sides trio[corpus.Annotation]) int {
	var entities trio[string]
	for side := range sides {
		entities[side] = m.read[side].View(corpus.Mention{Annotations: sides[side : side+1]}).Entities()
	}
	keys := each(sides, targetKey)
	side, ok := changed(entities)
	_, spelt := changed(keys)
	switch {
	case keys[ours] == keys[theirs]:
		return ours
	case !ok || !spelt && entities == trio[string]{corpus.NIL.String(), corpus.NIL.String(), corpus.NIL.String()}:
		return m.clashOn(LinkConflict)
	case entities[ours] == entities[theirs] || spelt:
		return least(keys)
	}
	return side
}

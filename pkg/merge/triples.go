package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
)

// mergeProps merges what is said about one subject. The objects of a predicate
// merge as sets; where it has one object at most and the sides differ, clash decides.
func mergeProps(props trio[[]rdf.Prop], clash func(predicate string, objects trio[[]rdf.Term]) []rdf.Term) []rdf.Prop {
	if slices.Equal(props[ours], props[theirs]) || slices.Equal(props[base], props[theirs]) {
		return props[ours]
	}
	if slices.Equal(props[base], props[ours]) {
		return props[theirs]
	}
	byPredicate := map[string]trio[[]rdf.Term]{}
	for side := range props {
		for _, p := range props[side] {
			objects := byPredicate[p.Predicate]
			objects[side] = append(objects[side], p.Object)
			byPredicate[p.Predicate] = objects
		}
	}
	var merged []rdf.Prop
	for _, predicate := range slices.Sorted(maps.Keys(byPredicate)) {
		objects := byPredicate[predicate]
		kept := mergeSets(objects)
		isSet := max(len(objects[base]), len(objects[ours]), len(objects[theirs])) > 1 ||
			len(objects[base]) == 0 && isListed(predicate)
		if _, ok := changed(each(objects, describeObjects)); !ok && !isSet {
			kept = clash(predicate, objects)
		}
		for _, object := range kept {
			merged = append(merged, rdf.Prop{Predicate: predicate, Object: object})
		}
	}
	return rdf.SortProps(merged)
}

// isListed reports whether a predicate is known to take many objects.
func isListed(predicate string) bool {
	return predicate == rdf.Type || predicate == rdf.NIF+"hasContext"
}

func describeObjects(objects []rdf.Term) string {
	words := make([]string, len(objects))
	for i, t := range objects {
		words[i] = t.String()
	}
	return strings.Join(words, ", ")
}

// mergeGraphs merges triples, and returns the nodes in order. Conflicts call the context "the document", since its IRI may hold the text's length.
func (m *merger) mergeGraphs(graphs trio[[]rdf.Node], context rdf.Term) []rdf.Node {
	bySubject := map[rdf.Term]trio[[]rdf.Prop]{}
	for side := range graphs {
		for _, n := range graphs[side] {
			props := bySubject[n.Subject]
			props[side] = rdf.SortProps(slices.Concat(props[side], n.Props))
			bySubject[n.Subject] = props
		}
	}
	var merged []rdf.Node
	for _, subject := range slices.SortedFunc(maps.Keys(bySubject), rdf.Term.Compare) {
		props := mergeProps(bySubject[subject], func(predicate string, objects trio[[]rdf.Term]) []rdf.Term {
			values, about := each(objects, describeObjects), subject.String()
			if subject == context {
				about = "the document"
			}
			about += " " + rdf.IRI(predicate).String()
			side := m.settle(Conflict{Key: "triple " + about, Kind: TripleConflict, About: about}, each(values, valueState))
			if side == Both {
				return slices.Concat(objects[ours], objects[theirs])
			}
			return objects[side.place()]
		})
		if len(props) > 0 {
			merged = append(merged, rdf.Node{Subject: subject, Props: props})
		}
	}
	return merged
}

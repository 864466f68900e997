package lint

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
)

// localNodes returns the nodes that the document describes and its mentions link to.
func (p *pass) localNodes() (nodes []rdf.Node) {
	if len(p.Nodes) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, m := range p.Mentions {
		for _, a := range m.Annotations {
			for _, ref := range a.Refs {
				if n, ok := p.Node(rdf.IRI(ref)); ok && !seen[ref] {
					nodes, seen[ref] = append(nodes, n), true
				}
			}
		}
	}
	return nodes
}

// statementsOf leaves out the labels of blank nodes, which depend on the document around them.
func statementsOf(n rdf.Node) []string {
	statements := make([]string, len(n.Props))
	for i, prop := range n.Props {
		object := "[]"
		if !prop.Object.IsBlank() {
			object = prop.Object.String()
		}
		statements[i] = rdf.Shorten(prop.Predicate) + " " + object
	}
	return statements
}

func withoutLabels(statements []string) []string {
	return slices.DeleteFunc(slices.Clone(statements), func(s string) bool { return strings.HasPrefix(s, "rdfs:label ") })
}

func localNodeConflict(p *pass) {
	for _, n := range p.localNodes() {
		copies, own := *p.index.nodes[n.Subject.Value], statementsOf(n)
		usual := copies[0]
		if slices.Equal(own, usual.values) {
			continue
		}
		var differences []string
		for _, side := range []struct {
			verb     string
			in, from []string
		}{{"has", own, usual.values}, {"lacks", usual.values, own}} {
			if only := slices.DeleteFunc(slices.Clone(side.in),
				func(s string) bool { return slices.Contains(side.from, s) }); len(only) > 0 {
				differences = append(differences, side.verb+" "+strings.Join(only, ", "))
			}
		}
		// Splits that were published as files of their own often label one node in two ways, which changes no link.
		severity := p.rule.Severity
		if usual.first.Split != p.Split && slices.Equal(withoutLabels(own), withoutLabels(usual.values)) {
			p.rule.Severity = Warning
		}
		p.reportAt(n.Subject.Value, n.Place, nil, "unlike the copy in %s, this copy of %s %s", usual.first, n.Subject,
			strings.Join(differences, " and "))
		p.rule.Severity = severity
	}
}

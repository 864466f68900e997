package web

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/repo"
)

// WriteTreeDOT writes the tree that WriteTreeSVG draws in the language of Graphviz.
func WriteTreeDOT(w io.Writer, entries []*repo.LogEntry) error {
	nodes, _ := layOut(entries)
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	var b strings.Builder
	b.WriteString("digraph versions {\n  rankdir=BT; nodesep=0.3; ranksep=0.35;\n  node [fontname=Helvetica, fontsize=10, style=filled, penwidth=1.5, margin=\"0.12,0.07\"];\n  edge [color=\"#98a0ad\", arrowsize=0.6];\n")
	shown := map[string]bool{}
	for _, n := range nodes {
		shown[n.Commit.String()] = true
	}
	for _, n := range nodes {
		title, subject, _ := n.labels()
		lines := slices.DeleteFunc([]string{title + " (" + string(n.kind) + ")", shortened(subject, 50),
			shortened(n.changes(), 50)}, func(line string) bool { return line == "" })
		for i, line := range lines {
			lines[i] = quote.Replace(line)
		}
		s := styleOf(n.kind)
		fmt.Fprintf(&b, "  %q [class=%s, %s, color=%q, fillcolor=%q, label=\"%s\"];\n",
			n.Commit, n.kind, s.dotShape, s.stroke, s.stroke+"18", strings.Join(lines, `\n`))
		for _, parent := range n.Parents {
			if shown[parent.String()] {
				fmt.Fprintf(&b, "  %q -> %q%s;\n", parent, n.Commit,
					map[bool]string{true: " [style=dashed]"}[isDerived(n.LogEntry)])
			}
		}
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}

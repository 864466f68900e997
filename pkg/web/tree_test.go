package web

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

func entry(n byte, message, tag string, parents ...byte) *repo.LogEntry {
	e := &repo.LogEntry{Commit: store.ID{n}, Message: message, Tags: strings.Fields(tag), Author: "Tester <tester@example.org>"}
	for _, parent := range parents {
		e.Parents = append(e.Parents, store.ID{parent})
	}
	return e
}

func TestTreeTellsKindsApart(t *testing.T) {
	entries := []*repo.LogEntry{
		entry(9, "Release", "v2", 8), entry(8, "Merge", "", 6, 7), entry(7, "Fork\x01 <&\"", "", 1), entry(6, "Fix", "", 1),
		entry(5, "noise-l10-i1", "v1+noise-l10-i1", 1), entry(4, "no-nil", "v1+no-nil", 1), entry(3, "noise-l20-i1", "v1+noise-l20-i1", 1), entry(1, "Import", ""),
	}
	nodes, _ := layOut(entries)
	var kinds []nodeKind
	for _, n := range nodes {
		kinds = append(kinds, n.kind)
	}
	if want := []nodeKind{releaseNode, mergeNode, forkNode, fixNode, noiseNode, lensNode, startNode}; !slices.Equal(kinds, want) {
		t.Errorf("the kinds are %v, want %v", kinds, want)
	}
	var picture strings.Builder
	check(t, WriteTreeSVG(&picture, entries))
	check(t, xml.Unmarshal([]byte(picture.String()), new(struct{})))
	if !strings.Contains(picture.String(), "2 variants at levels 10 to 20") {
		t.Errorf("the grid is not folded in %s", &picture)
	}
}

// Following the lines down from a version leads to its parents and to nothing else, and no line runs through a node.
func TestLinesLeadToParents(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		entries := []*repo.LogEntry{entry(1, "Import", "")}
		for n := byte(2); n < 16; n++ {
			parents := slices.Compact([]byte{1 + byte(random.IntN(int(n-1))), 1 + byte(random.IntN(int(n-1)))})
			entries = slices.Insert(entries, 0, []*repo.LogEntry{
				entry(n, "Merge", "", parents...), entry(n, "Fix", "", parents[0]), entry(n, "no-nil", "v+no-nil", parents[0]), entry(n, "Other root", ""),
			}[random.IntN(4)])
		}
		nodes, _ := layOut(entries)
		has := func(edges []edge, column int) bool {
			return slices.ContainsFunc(edges, func(e edge) bool { return e.column == column })
		}
		for i, n := range nodes {
			var reached []store.ID
			for _, e := range n.out {
				row := i + 1
				for row < len(nodes) && has(nodes[row].through, e.column) {
					row++
				}
				if row < len(nodes) && has(nodes[row].in, e.column) {
					reached = append(reached, nodes[row].Commit)
				}
			}
			if !slices.Equal(reached, n.Parents) || has(n.through, n.column) {
				t.Fatalf("row %d in column %d reaches %v, want %v", i, n.column, reached, n.Parents)
			}
		}
	}
}

func ExampleWriteTreeDOT() {
	first := &repo.LogEntry{Commit: store.ID{1}, Tags: []string{"v1.0"}, Message: "Import"}
	lens := &repo.LogEntry{Commit: store.ID{2}, Parents: []store.ID{first.Commit}, Tags: []string{"v1.0+no-nil"}, Message: "no-nil"}
	var graph strings.Builder
	if err := WriteTreeDOT(&graph, []*repo.LogEntry{lens, first}); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	for line := range strings.Lines(graph.String()) {
		if strings.Contains(line, "->") {
			fmt.Print(line)
		}
	}
	// Output:
	//   "0100000000000000000000000000000000000000" -> "0200000000000000000000000000000000000000" [style=dashed];
}

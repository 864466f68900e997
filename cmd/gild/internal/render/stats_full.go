package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/stats"
	"github.com/gild-corpus/gild/pkg/text"
)

// shownTypes is how many types of a split are printed.
const shownTypes = 12

// BoldRow makes each cell bold.
func BoldRow(cells ...string) []string {
	for i := range cells {
		cells[i] = Bold(cells[i])
	}
	return cells
}

// PrintProfile prints what `stats --full` adds, or else says that it would.
func (out *Printer) PrintProfile(p *stats.Profile) {
	if p == nil {
		out.Printf("%s", Dim("--full reads each document again for types, overlaps, likely missing mentions and ambiguity."))
		return
	}
	oneSplit := len(p.Names) == 2 // the whole corpus would say the same again
	out.printTypeRows(slices.DeleteFunc(slices.Clone(p.Rows), func(r stats.Row) bool { return oneSplit && r.Split == "" }))
	rows := [][]string{BoldRow("split", "names", "entities", "ambiguous", "confusability", "dominance", "most confusable")}
	for _, n := range p.Names {
		var most []string
		for _, name := range n.MostConfusable[:min(3, len(n.MostConfusable))] {
			most = append(most, fmt.Sprintf("%q (%d)", name.Words, name.Entities))
		}
		if !oneSplit || n.Split != "" {
			rows = append(rows, []string{cmp.Or(n.Split, "total"), text.Number(n.Names), text.Number(n.Entities),
				text.Number(n.Ambiguous),
				fmt.Sprintf("%.3f", n.Confusability), fmt.Sprintf("%.3f", n.Dominance), strings.Join(most, ", ")})
		}
	}
	out.Printf("")
	out.PrintTable("", rows)
	if len(p.Overlap) == 0 {
		return
	}
	rows = [][]string{BoldRow("split", "with", "shared entities", "of its entities", "of its links")}
	for _, o := range p.Overlap {
		rows = append(rows, []string{o.Split, o.With, text.Number(o.Shared), fmt.Sprintf("%.1f%%", 100*o.EntityShare),
			fmt.Sprintf("%.1f%%", 100*o.MentionShare)})
	}
	out.Printf("")
	out.PrintTable("", rows)
}

func (out *Printer) printTypeRows(all []stats.Row) {
	if len(all) == 0 {
		return
	}
	rows := [][]string{BoldRow("split", "type", "annotations", "NIL", "overlaps", "likely missing")}
	if all[0].NILAfterLens != nil {
		rows[0] = append(rows[0], Bold("NIL after lens"))
	}
	typed := slices.ContainsFunc(all, func(r stats.Row) bool { return r.Type != "" && r.Type != stats.Untyped })
	rank, hidden := 0, 0
	for _, r := range all {
		row := []string{"", corpus.Display(r.Type), text.Number(r.Annotations), text.Number(r.NIL), text.Number(r.Overlaps),
			text.Number(r.LikelyMissing)}
		if r.NILAfterLens != nil {
			row = append(row, text.Number(*r.NILAfterLens))
		}
		rank++
		if r.Type == "" {
			rank, row[0], row[1] = 0, cmp.Or(r.Split, "total"), "(all)"
		}
		if rank > shownTypes {
			hidden++
		} else if rank == 0 || typed {
			rows = append(rows, row)
		}
	}
	out.Printf("")
	out.PrintTable("", rows)
	if hidden > 0 {
		out.Printf("%s", Dim("--json has "+text.Count(hidden, "more row")+" for rarer types."))
	}
}

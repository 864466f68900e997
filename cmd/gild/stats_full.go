package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/stats"
)

func (e *env) profile(s *source.Source) (*stats.Profile, error) {
	judged, err := lint.OptionsOf(s.Meta, s.File)
	if err != nil {
		return nil, err
	}
	documents, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	var afterLens *corpus.Corpus
	for step := range strings.FieldsFuncSeq(e.cli.String("lens"), func(r rune) bool { return r == '+' }) {
		if s, err = s.Through(e.cli.Context, step); err == nil {
			afterLens, err = s.Corpus()
		}
		if err != nil {
			return nil, err
		}
	}
	judged.Progress = e.progress
	return stats.Describe(e.cli.Context, documents, afterLens, judged)
}

// shownTypes is how many types of a split are printed.
const shownTypes = 12

func boldRow(cells ...string) []string {
	for i := range cells {
		cells[i] = bold(cells[i])
	}
	return cells
}

func (e *env) printProfile(p *stats.Profile) {
	if p == nil {
		e.printf("%s", dim("--full reads each document again for types, overlaps, likely missing mentions and ambiguity."))
		return
	}
	oneSplit := len(p.Names) == 2 // the whole corpus would say the same again
	e.printTypeRows(slices.DeleteFunc(slices.Clone(p.Rows), func(r stats.Row) bool { return oneSplit && r.Split == "" }))
	rows := [][]string{boldRow("split", "names", "entities", "ambiguous", "confusability", "dominance", "most confusable")}
	for _, n := range p.Names {
		var most []string
		for _, name := range n.MostConfusable[:min(3, len(n.MostConfusable))] {
			most = append(most, fmt.Sprintf("%q (%d)", name.Words, name.Entities))
		}
		if !oneSplit || n.Split != "" {
			rows = append(rows, []string{cmp.Or(n.Split, "total"), number(n.Names), number(n.Entities), number(n.Ambiguous),
				fmt.Sprintf("%.3f", n.Confusability), fmt.Sprintf("%.3f", n.Dominance), strings.Join(most, ", ")})
		}
	}
	e.printf("")
	e.printTable("", rows)
	if len(p.Overlap) == 0 {
		return
	}
	rows = [][]string{boldRow("split", "with", "shared entities", "of its entities", "of its links")}
	for _, o := range p.Overlap {
		rows = append(rows, []string{o.Split, o.With, number(o.Shared), fmt.Sprintf("%.1f%%", 100*o.EntityShare), fmt.Sprintf("%.1f%%", 100*o.MentionShare)})
	}
	e.printf("")
	e.printTable("", rows)
}

func (e *env) printTypeRows(all []stats.Row) {
	rows := [][]string{boldRow("split", "type", "annotations", "NIL", "overlaps", "likely missing")}
	if all[0].NILAfterLens != nil {
		rows[0] = append(rows[0], bold("NIL after lens"))
	}
	typed := slices.ContainsFunc(all, func(r stats.Row) bool { return r.Type != "" && r.Type != stats.Untyped })
	rank, hidden := 0, 0
	for _, r := range all {
		row := []string{"", corpus.Display(r.Type), number(r.Annotations), number(r.NIL), number(r.Overlaps), number(r.LikelyMissing)}
		if r.NILAfterLens != nil {
			row = append(row, number(*r.NILAfterLens))
		}
		if rank++; r.Type == "" {
			rank, row[0], row[1] = 0, cmp.Or(r.Split, "total"), "(all)"
		}
		if rank > shownTypes {
			hidden++
		} else if rank == 0 || typed {
			rows = append(rows, row)
		}
	}
	e.printf("")
	e.printTable("", rows)
	if hidden > 0 {
		e.printf("%s", dim("--json has "+count(hidden, "more row")+" for rarer types."))
	}
}

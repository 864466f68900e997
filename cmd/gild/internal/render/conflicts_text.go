package render

import (
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

// ListedConflicts is how many conflicts merge and status show.
const ListedConflicts = 20

// PrintConflicts shows at most limit conflicts, and says what to do next.
func (out *Printer) PrintConflicts(conflicts []repo.Conflict, limit int) {
	if len(conflicts) == 0 {
		out.Printf("No conflict is open: `gild commit` records the result.")
		return
	}
	for _, c := range conflicts[:min(len(conflicts), limit)] {
		out.PrintConflict(c)
	}
	out.Printf("")
	if len(conflicts) > limit {
		out.Printf("`gild resolve` lists all of them.")
	}
	out.Printf("%s open. `gild resolve [NUMBER] --ours|--theirs|--base|--both` settles one or all, and `gild merge --abort` goes back.", text.Count(len(conflicts), "conflict"))
}

// PrintConflict prints one conflict with its three sides.
func (out *Printer) PrintConflict(c repo.Conflict) {
	out.Printf("\n%s in %s: %s", Red("conflict "+strconv.Itoa(c.Number)), Bold(c.Place()),
		DescribeConflict(c.Conflict)+Dim(" ("+string(c.Kind)+")"))
	out.PrintSides(c.Conflict)
}

// DescribeConflict says in a few words what the sides disagree on.
func DescribeConflict(c merge.Conflict) string {
	switch {
	case c.About != "":
		return c.About
	case c.Kind == merge.RemovalConflict ||
		(c.Kind == merge.DocumentConflict || c.Kind == merge.FileConflict) && (c.Ours == nil || c.Theirs == nil):
		return "changed on one side, removed on the other"
	}
	return map[merge.Kind]string{
		merge.LinkConflict:       "two links for one mention",
		merge.TypeConflict:       "two types for one mention",
		merge.SpanConflict:       "two spans for one mention",
		merge.AnnotationConflict: "two different statements about one mention",
		merge.OverlapConflict:    "new spans that cannot stand together",
		merge.PresenceConflict:   "a mention that only one side has",
		merge.TextConflict:       "a change to the text meets the other side's work there",
		merge.DocumentConflict:   "two texts under one name",
		merge.FileConflict:       "both changed a file that is not UTF-8 text",
	}[c.Kind]
}

// PrintSides prints the base, ours and theirs.
func (out *Printer) PrintSides(c merge.Conflict) {
	for i, first := range []*merge.State{c.Base, c.Ours, c.Theirs} {
		label, style := []string{"base  ", "ours  ", "theirs"}[i], []func(string) string{Dim, Green, Cyan}[i]
		if first == nil {
			out.Printf("  %s  (nothing)", style(label))
			continue
		}
		for _, s := range append([]*merge.State{first}, first.More...) {
			for _, line := range describeState(c.Kind, s, style) {
				out.Printf("  %s  %s", style(label), line)
				label = "      "
			}
		}
	}
}

// shownLines is how many lines of one side of a conflict are printed.
const shownLines = 10

func describeState(kind merge.Kind, s *merge.State, style func(string) string) []string {
	if s.View == nil {
		lines := strings.Split(strings.TrimRight(strings.ReplaceAll(s.Value, "\r\n", "\n"), "\n"), "\n")
		if len(lines) > shownLines {
			lines = append(lines[:shownLines], Dim("and "+text.Count(len(lines)-shownLines, "more line")))
		}
		if s.Sentence != nil {
			lines = append(lines, s.Sentence.Before+style("["+s.Sentence.Words+"]")+s.Sentence.After)
		}
		return lines
	}
	head := s.String() + " " + strconv.Quote(s.Text)
	if kind != merge.TextConflict {
		head += ": " + s.Target()
	}
	if s.NIL && kind == merge.LinkConflict && len(s.NILs) > 0 {
		head += " " + corpus.DisplayList(s.NILs)
	}
	if len(s.Types) > 0 {
		head += " (" + corpus.DisplayList(s.Types) + ")"
	}
	if s.Sentence == nil {
		return []string{head}
	}
	return []string{head, s.Sentence.Before + style("["+s.Sentence.Words+"]") + s.Sentence.After}
}

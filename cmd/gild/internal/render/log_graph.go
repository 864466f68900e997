package render

import (
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

// lanes holds, for each column of the drawing, the commit that its line leads down to.
type lanes []store.ID

// DrawLog draws versions, each above its parents. One that has no children and
// whose parent has a line already hangs from that line, so a noise grid stays narrow.
func (out *Printer) DrawLog(entries []*repo.LogEntry) {
	var l lanes
	for _, entry := range entries {
		lines, node := logLines(entry), '●'
		if entry.Lens != "" {
			node = '◇'
		}
		column := slices.Index(l, entry.Commit)
		if column < 0 && len(entry.Parents) == 1 && slices.Contains(l, entry.Parents[0]) {
			out.drawLines(l.link(slices.Index(l, entry.Parents[0]), len(l), '├', node), string(l.bars())+"  ", lines)
			continue
		}
		if column < 0 {
			column = l.open(entry.Commit)
		}
		row := l.bars()
		row[2*column], l[column] = node, store.ID{}
		var joins []string
		for i, parent := range entry.Parents {
			if join := l.lead(column, parent, i == 0, len(entry.Parents) == 1); join != "" {
				joins = append(joins, join)
			}
		}
		below := slices.Clone(row)
		below[2*column] = '│'
		if len(entry.Parents) == 0 {
			below[2*column] = ' '
		}
		out.drawLines(string(row), string(below), lines)
		for _, join := range joins {
			out.Printf("%s", strings.TrimRight(join, " "))
		}
		for len(l) > 0 && l[len(l)-1].IsZero() {
			l = l[:len(l)-1]
		}
	}
}

func (out *Printer) drawLines(first, rest string, lines []string) {
	for _, line := range lines {
		out.Printf("%s%s", first, line)
		first = rest
	}
}

// lead continues the line in a column to a parent, and returns the row that shows a turn, if there is one.
func (l *lanes) lead(column int, parent store.ID, first, only bool) string {
	target := slices.Index(*l, parent)
	switch {
	case first && (target < 0 || !only):
		(*l)[column] = parent
		if target < 0 {
			return ""
		}
		fallthrough
	case first && target > column:
		(*l)[column], (*l)[target] = parent, store.ID{}
		return l.link(column, target, '├', turn(column, target, '╯', '╰'))
	case first:
		return l.link(target, column, '├', '╯')
	case target < 0:
		target = l.open(parent)
		return l.link(column, target, '├', turn(column, target, '╮', '╭'))
	}
	return l.link(column, target, '├', '┤')
}

func turn(from, to int, rightwards, leftwards rune) rune {
	if to < from {
		return leftwards
	}
	return rightwards
}

// open gives a commit the first free column.
func (l *lanes) open(commit store.ID) int {
	column := slices.Index(*l, store.ID{})
	if column < 0 {
		column, *l = len(*l), append(*l, commit)
	}
	(*l)[column] = commit
	return column
}

func (l *lanes) bars() []rune {
	row := []rune(strings.Repeat("  ", len(*l)))
	for i, commit := range *l {
		if !commit.IsZero() {
			row[2*i] = '│'
		}
	}
	return row
}

// link returns a row with a line across from one column to another.
func (l *lanes) link(from, to int, start, end rune) string {
	row := l.bars()
	if to == len(*l) {
		row = append(row, ' ', ' ')
	}
	for i := 2 * min(from, to); i < 2*max(from, to); i++ {
		if row[i] == ' ' {
			row[i] = '─'
		}
	}
	if to < from {
		start = '┤'
		if end == '┤' {
			end = '├'
		}
	}
	row[2*from], row[2*to] = start, end
	return string(row)
}

// logLines describes a version: a derived one on one line, any other on two.
func logLines(entry *repo.LogEntry) []string {
	title := []string{Yellow(entry.Commit.Short())}
	for _, tag := range entry.Tags {
		title = append(title, Bold(tag))
	}
	for _, branch := range entry.Branches {
		title = append(title, Green(branch))
	}
	if entry.Head {
		title = append(title, Cyan("(checked out)"))
	}
	subject, _, _ := strings.Cut(entry.Message, "\n")
	lines := []string{strings.Join(title, " ") + "  "}
	if entry.Lens != "" {
		lines[0] += Dim("lens " + entry.Lens + ": " + lens.DescribeCounts(entry.LensCounts))
	} else {
		name, _, _ := strings.Cut(entry.Author, " <")
		changes := "cannot be read: " + entry.Error
		if entry.Error == "" {
			changes = entry.Changes.String()
		}
		lines = []string{lines[0] + subject, Dim(name + ", " + entry.Date.Format(time.DateOnly) + ": " + changes)}
	}
	for _, g := range entry.Matching[:min(len(entry.Matching), shownMatches)] {
		lines = append(lines, strings.TrimSuffix(KindName(g.Kind)+": "+g.String(), ": 1"))
	}
	if more := len(entry.Matching) - shownMatches; more > 0 {
		lines = append(lines, Dim("and "+text.Number(more)+" more"))
	}
	for _, p := range entry.Publications {
		lines = append(lines, "published at "+p.URL)
	}
	return lines
}

// shownMatches is how many groups of changes a filtered log shows for one version.
const shownMatches = 5

package inplace

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/text"
)

// hunk is some lines of one text, and those that another has in their place.
type hunk struct {
	begin, end int
	with       []string
}

func linesOf(s string) []string { return slices.Collect(strings.Lines(s)) }

func hunksOf(before, after string) []hunk {
	whole, line, at := text.New(before), 0, 0
	lineAt := func(offset int) int {
		line += len(linesOf(whole.Slice(text.Span{Begin: at, End: offset})))
		at = offset
		return line
	}
	var hunks []hunk
	for _, e := range align.Lines(before, after) {
		hunks = append(hunks, hunk{lineAt(e.Begin), lineAt(e.End), linesOf(e.With)})
	}
	return hunks
}

// carryLines makes the change from before to after in own, which says the same as before and may spell it otherwise.
func carryLines(before, after, own string) string {
	if before == own {
		return after
	}
	// spelt holds own's spelling of each of before's lines, and above the lines that own alone has in front of it.
	spelt := linesOf(before)
	above, changes := make([]string, len(spelt)+1), hunksOf(before, after)
	for _, h := range hunksOf(before, own) {
		touches := func(c hunk) bool { return c.begin < h.end && h.begin < c.end }
		switch {
		case len(h.with) == h.end-h.begin:
			copy(spelt[h.begin:], h.with)
		case h.begin == h.end:
			above[h.begin] = strings.Join(h.with, "")
		case !slices.ContainsFunc(changes, touches): // else the writer's spelling of the whole stretch stands
			clear(spelt[h.begin:h.end])
			spelt[h.begin] = strings.Join(h.with, "")
		}
	}
	for _, c := range changes {
		clear(spelt[c.begin:c.end])
		above[c.begin] += strings.Join(c.with, "")
	}
	var out strings.Builder
	for i, line := range append(spelt, "") {
		out.WriteString(above[i] + line)
	}
	return out.String()
}

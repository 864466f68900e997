package web

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

// A row's node stands at nodeY, and its lines have turned by rowHeight.
const (
	columnWidth = 22
	nodeY       = 24
	rowHeight   = 48
)

// nodeStyle is a kind's look. Pages take their colours from the style sheet instead.
type nodeStyle struct{ path, fill, stroke, dotShape string }

func styleOf(kind nodeKind) nodeStyle {
	const disc = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"
	switch kind {
	case startNode:
		return nodeStyle{"M-5-5h10v10h-10z", "#4a5568", "#4a5568", "shape=box"}
	case forkNode:
		return nodeStyle{"M0-6.5L6.5 5h-13z", "#13795b", "#13795b", "shape=tab"}
	case mergeNode:
		return nodeStyle{"M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0", "#ffffff", "#2b63c6",
			`shape=box, style="filled,rounded", peripheries=2`}
	case lensNode:
		return nodeStyle{"M0-7L7 0L0 7L-7 0z", "#ffffff", "#7c4dcc", `shape=box, style="filled,dashed"`}
	case noiseNode:
		return nodeStyle{"M-7-7h14v14h-14zM0-7v14M-7 0h14", "#ffffff", "#7c4dcc", "shape=box3d"}
	case releaseNode:
		return nodeStyle{"M0-9l2.6 5.6 6.1.7-4.5 4.2 1.2 6L0 4.5l-5.4 3 1.2-6-4.5-4.2 6.1-.7z", "#f2b930", "#94650a",
			"shape=note, penwidth=2.5"}
	}
	return nodeStyle{disc, "#2b63c6", "#2b63c6", `shape=box, style="filled,rounded"`}
}

func columnX(column int) int { return columnWidth/2 + column*columnWidth }

func drawShape(kind nodeKind, x, y int) string {
	s := styleOf(kind)
	return fmt.Sprintf(`<path class="node %s" transform="translate(%d %d)" d="%s" fill="%s" stroke="%s" stroke-width="1.8" stroke-linejoin="round"/>`, kind, x, y, s.path, s.fill, s.stroke)
}

// draw returns a row's lines and node. The lines end at bottom, which in a page is "100%" of a row of any height.
func (n *node) draw(bottom string) string {
	var b strings.Builder
	dashes := map[bool]string{true: ` stroke-dasharray="3 3"`}
	down := func(e edge, from int) {
		fmt.Fprintf(&b, `<line x1="%d" y1="%d" x2="%[1]d" y2="%[3]s"%s/>`, columnX(e.column), from, bottom,
			dashes[e.dashed])
	}
	curve := func(e edge, fromColumn, fromY, toColumn, toY int) {
		fmt.Fprintf(&b, `<path d="M%d %dC%[1]d %[3]d %d %[3]d %[4]d %d"%s/>`, columnX(fromColumn), fromY, (fromY+toY)/2,
			columnX(toColumn), toY, dashes[e.dashed])
	}
	b.WriteString(`<g class="edges" fill="none" stroke="#98a0ad" stroke-width="2">`)
	for _, e := range n.through {
		down(e, 0)
	}
	for _, e := range n.in {
		curve(e, e.column, 0, n.column, nodeY)
	}
	for _, e := range n.out {
		curve(e, n.column, nodeY, e.column, rowHeight)
		down(e, rowHeight)
	}
	return b.String() + "</g>" + drawShape(n.kind, columnX(n.column), nodeY)
}

// title is what a row is called.
func (n *node) title() string {
	if n.kind == noiseNode {
		name := nameOf(n.LogEntry)
		return name[:strings.LastIndexByte(name, '+')+1] + "noise-*"
	}
	return cmp.Or(strings.Join(n.Tags, ", "), n.Commit.Short())
}

// changes says what a described version changed.
func (n *node) changes() string {
	switch {
	case n.kind == noiseNode:
		first, _ := noiseSettings(n.grid[0])
		last, _ := noiseSettings(n.grid[len(n.grid)-1])
		if first == last {
			return text.Count(len(n.grid), "variant") + " at level " + first
		}
		return text.Count(len(n.grid), "variant") + " at levels " + first + " to " + last
	case n.Error != "":
		return "cannot be read: " + n.Error
	case n.Changes != nil:
		return n.Changes.String()
	case n.Lens != "":
		return lens.DescribeCounts(n.LensCounts)
	}
	return ""
}

// byline says who made a version and when; a derived one has only its parent's.
func byline(e *repo.LogEntry) string {
	if isDerived(e) {
		return ""
	}
	return metadata.ParsePerson(e.Author).Name + ", " + e.Date.Format(time.DateOnly)
}

// labels returns a row's title, and its two lines of text, for a picture.
func (n *node) labels() (title, subject, detail string) {
	const longest = 90
	if !isDerived(n.LogEntry) {
		subject = subjectOf(n.LogEntry)
	}
	parts := []string{byline(n.LogEntry), n.changes()}
	for _, p := range n.Publications {
		parts = append(parts, "published at "+cmp.Or(p.DOI, p.URL))
	}
	detail = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
	return n.title(), shortened(subject, longest), shortened(detail, longest*3/2)
}

// shortened returns s on one line of at most n code points and an ellipsis.
func shortened(s string, n int) string {
	if runes := []rune(s); len(runes) > n {
		s = string(runes[:n]) + "…"
	}
	return text.OneLine(s)
}

// WriteTreeSVG draws a log, newest first, as a picture for a paper. Entries that were described show their changes.
func WriteTreeSVG(w io.Writer, entries []*repo.LogEntry) error {
	const margin, legendHeight, legendStep = 12, 36, 84
	nodes, columns := layOut(entries)
	left, width := columns*columnWidth+margin, 0
	var body bytes.Buffer
	used := map[nodeKind]bool{}
	for i, n := range nodes {
		title, subject, detail := n.labels()
		used[n.kind], width = true, max(width, left+textWidth(title+"  "+subject, 14), left+textWidth(detail, 12))
		fmt.Fprintf(&body, `<g transform="translate(0 %d)">%s`, i*rowHeight, n.draw(fmt.Sprint(rowHeight)))
		fmt.Fprintf(&body, `<text x="%d" y="%d" font-size="14" fill="#1c2230"><tspan font-weight="bold">%s</tspan><tspan dx="8">%s</tspan></text>`, left, nodeY-1, text.XML(title), text.XML(subject))
		fmt.Fprintf(&body, `<text x="%d" y="%d" font-size="12" fill="#5b6472">%s</text></g>`+"\n", left, nodeY+15,
			text.XML(detail))
	}
	height := len(nodes)*rowHeight + legendHeight
	for i, kind := range slices.DeleteFunc(slices.Clone(nodeKinds), func(kind nodeKind) bool { return !used[kind] }) {
		x := columnX(0) + i*legendStep
		fmt.Fprintf(&body, `%s<text x="%d" y="%d" font-size="12" fill="#5b6472">%s</text>`+"\n",
			drawShape(kind, x, height-margin), x+14, height-margin+4, kind)
		width = max(width, x+legendStep)
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="%d 0 %[1]d %[2]d" font-family="Helvetica, Arial, sans-serif" role="img"><title>The tree of versions</title>
<rect x="%[3]d" width="100%%" height="100%%" fill="#ffffff"/>
%s</svg>
`, width+2*margin, height+margin, -margin, &body)
	return err
}

// textWidth estimates, generously, the pixels that s takes in a font of a size.
func textWidth(s string, size float64) int {
	ems := 0.0
	for _, r := range s {
		ems += 0.56
		if r >= 0x2E80 { // the scripts of East Asia are square
			ems += 0.44
		}
	}
	return int(ems * size)
}

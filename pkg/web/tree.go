package web

import (
	"cmp"
	"html/template"
	"slices"

	"github.com/gild-corpus/gild/pkg/repo"
)

// treeRow is a node as the page shows it.
type treeRow struct {
	Kind            nodeKind
	Drawing         template.HTML
	Title, Changes  link
	Subject, Byline string
	Tagged, Head    bool
	Branches        []string
	// Tags each lead to their own page.
	Tags, Published []link
	Grid            []gridRow
}

// gridRow is the instances of one level of noise.
type gridRow struct {
	Level     string
	Instances []link
}

type legendItem struct {
	Kind  nodeKind
	Shape template.HTML
}

const rowsPerPage = 100

func (q *request) treePage() (*page, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	all, columns := layOut(h.entries)
	nodes, pager, err := paged(q, all, rowsPerPage)
	if err != nil {
		return nil, err
	}
	rows := make([]treeRow, len(nodes))
	for i, n := range slices.Backward(nodes) { // each builds on what was read of its parent
		if n.kind != noiseNode {
			if n.LogEntry, err = q.described(n.LogEntry); err != nil {
				return nil, err
			}
		}
		rows[i] = q.treeRow(h, n)
	}
	var legend []legendItem
	for _, kind := range nodeKinds {
		legend = append(legend, legendItem{kind, template.HTML(drawShape(kind, 10, 10))})
	}
	return &page{Template: "tree", Title: "Versions", Data: map[string]any{
		"Rows": rows, "Pager": pager, "Legend": legend, "Width": columns * columnWidth, "Versions": len(h.entries),
	}}, nil
}

func (q *request) treeRow(h *history, n *node) treeRow {
	row := treeRow{Kind: n.kind, Drawing: template.HTML(n.draw("100%")), Title: link{Text: n.title()},
		Changes: link{Text: n.changes()}}
	if n.kind == noiseNode {
		for _, e := range n.grid {
			level, instance := noiseSettings(e)
			if len(row.Grid) == 0 || row.Grid[len(row.Grid)-1].Level != level {
				row.Grid = append(row.Grid, gridRow{Level: level})
			}
			last := &row.Grid[len(row.Grid)-1]
			last.Instances = append(last.Instances, q.link(instance, versionRoute(nameOf(e))))
		}
		return row
	}
	name := nameOf(n.LogEntry)
	row.Title.Href, row.Byline, row.Published = q.href(versionRoute(name)), byline(n.LogEntry), publishedAt(n.LogEntry)
	row.Tagged, row.Head, row.Branches = len(n.Tags) > 0, n.Head, n.Branches
	for _, tag := range n.Tags {
		row.Tags = append(row.Tags, q.link(tag, versionRoute(tag)))
	}
	if !isDerived(n.LogEntry) {
		row.Subject = subjectOf(n.LogEntry)
	}
	if len(n.Parents) > 0 && n.Error == "" {
		parent := nameOf(h.byCommit[n.Parents[0]])
		row.Changes.Href = q.href(changesRoute(parent, name))
		if row.Tagged && !isDerived(n.LogEntry) {
			row.Changes.Text += " since " + parent
		}
	}
	return row
}

func publishedAt(e *repo.LogEntry) []link {
	var links []link
	for _, p := range e.Publications {
		links = append(links, outside(cmp.Or(p.DOI, p.Host), p.URL))
	}
	return links
}

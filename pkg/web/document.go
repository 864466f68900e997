package web

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

type documentRow struct {
	Name    link
	Opening string
	corpus.Counts
}

func (q *request) documentsPage(v *version) (*page, error) {
	all := v.corpus.Entries
	if q.at.item != "" {
		all = v.splits[q.at.item]
		if all == nil {
			return nil, problem.New("%w: %s has no split %q", errNoPage, v.name, q.at.item)
		}
	}
	entries, pager, err := paged(q, all, perPage)
	if err != nil {
		return nil, err
	}
	var rows []documentRow
	err = (&corpus.Corpus{Entries: entries}).Each(q.ctx, func(d *corpus.Document) error {
		const opening = 160
		row := documentRow{Name: q.link(d.String(), documentRoute(v.name, d.Name)), Counts: d.Counts()}
		if !q.NoText {
			row.Opening = shortened(d.Words(corpus.Span{End: opening + 1}), opening)
		}
		rows = append(rows, row)
		return nil
	})
	var splits []link
	if len(v.splits) > 1 {
		splits = append(splits, q.link("all splits", route{view: documentsView, version: v.name}))
		for _, split := range v.splitNames() {
			splits = append(splits, q.link(split, route{view: documentsView, version: v.name, item: split}))
		}
	}
	return &page{Template: "documents", Title: "Documents", Data: map[string]any{
		"Rows": rows, "Pager": pager, "Splits": splits, "Language": v.language,
	}}, err
}

// card is all that is known about one mention of a document.
type card struct {
	*mention
	// Entities lead to the other mentions of what it means.
	Entities []link
	Blame    []blame
	Findings []finding
}

func (q *request) documentPage(v *version) (*page, error) {
	position, ok := v.positions[corpus.Name{Split: q.at.item, ID: q.at.part}]
	if !ok { // as people type it
		position, ok = v.positions[corpus.Name{Split: q.at.item, ID: slug(q.at.part)}]
	}
	if !ok {
		return nil, problem.New("%w: %s has no document %q", errNoPage, v.name, q.at.part).
			Hint("the version's page leads to a list of its documents")
	}
	d, err := v.corpus.Entries[position].Load()
	if err != nil {
		return nil, err
	}
	q.at.part = slug(d.ID)
	mentions, cards := make([]*mention, len(d.Mentions)), make([]card, len(d.Mentions))
	for i, m := range d.Mentions {
		view := d.View(m)
		mentions[i] = mentionOf(view, q.NoText)
		cards[i].mention = mentions[i]
		for _, name := range entitiesOf(view, q.NoText) {
			cards[i].Entities = append(cards[i].Entities, q.link(name.label(), entityRoute(v.name, name.Key)))
		}
	}
	findings := q.addFindings(v, d, cards)
	if err := q.addBlame(v, d, cards); err != nil {
		return nil, err
	}
	lenses, err := q.lensSwitch(v, d.Name)
	if err != nil {
		return nil, err
	}
	marked, changes, err := q.markLensChanges(v, d, mentions)
	text, depth := markUp(d, marked, q.NoText)
	data := map[string]any{
		"Changes": changes, "Notice": q.notice,
		"Name": d.String(), "Counts": d.Counts(), "Text": text, "Depth": depth, "Language": v.language,
		"Cards": cardsHTML(cards, v.language), "Findings": findings, "Lenses": lenses, "Legend": legendOf(mentions),
		"NoText": q.NoText || d.NoText,
	}
	for key, i := range map[string]int{"Previous": position - 1, "Next": position + 1} {
		if 0 <= i && i < len(v.corpus.Entries) {
			data[key] = q.link(v.corpus.Entries[i].ID, documentRoute(v.name, v.corpus.Entries[i].Name))
		}
	}
	return &page{Template: "document", Title: "Document " + d.String(), Data: data,
		Scripts: []string{q.root() + "assets/document.js"}}, err
}

type legendMark struct{ Class, Text string }

// legendOf explains the colours and outlines that a document uses.
func legendOf(mentions []*mention) []legendMark {
	var types, states []legendMark
	add := func(to *[]legendMark, mark legendMark) {
		if !slices.Contains(*to, mark) {
			*to = append(*to, mark)
		}
	}
	for _, m := range mentions {
		hue, _, _ := strings.Cut(m.Class, " ")
		if len(m.Types) > 0 {
			add(&types, legendMark{hue, m.Types[0]})
		}
		if m.State != "" {
			if len(m.Types) > 0 {
				hue = "plain"
			}
			if !slices.ContainsFunc(states, func(mark legendMark) bool { return mark.Text == m.State }) {
				add(&states, legendMark{hue + " " + strings.ToLower(m.State), m.State})
			}
		} else if len(m.Types) == 0 {
			add(&types, legendMark{hue, "linked"})
		}
		if m.Coref {
			add(&states, legendMark{"plain coref", "coreference"})
		}
	}
	return append(types, states...)
}

package web

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// hitRow is a span in its sentence, with the mention that it lies in, if any.
type hitRow struct {
	Document link
	Span     corpus.Span
	Excerpt  *excerpt
	Mention  *mention
}

// hitRows reads the documents of a page of hits.
func (q *request) hitRows(v *version, hits []hit) (hitList, error) {
	rows := make(hitList, len(hits))
	var d *corpus.Document
	for i, h := range hits {
		if i == 0 || h.document != hits[i-1].document {
			var err error
			if d, err = v.corpus.Entries[h.document].Load(); err != nil {
				return nil, err
			}
		}
		row, target, class := hitRow{Span: h.Span}, h.Span, "found"
		if m, ok := mentionAround(d, h.Span); ok {
			row.Mention = mentionOf(d.View(m), q.NoText)
			target = m.Span
			if m.Span == h.Span {
				class = row.Mention.Class
			}
		}
		row.Document = link{Text: d.String(), Href: q.mentionHref(v.name, d.Name, target)}
		row.Excerpt = excerptOf(d, h.Span, class, v.language, q.NoText)
		rows[i] = row
	}
	return rows, nil
}

// mentionAround returns the mention with a span, or else the shortest that overlaps it.
func mentionAround(d *corpus.Document, s corpus.Span) (found corpus.Mention, ok bool) {
	if i, exact := d.Find(s); exact {
		return d.Mentions[i], true
	}
	for _, m := range d.Mentions {
		if m.Overlaps(s) && (!ok || m.Len() < found.Len()) {
			found, ok = m, true
		}
	}
	return found, ok
}

const maxFoundEntities = 12

// matches reports whether a query is part of the entity's name, or one of its spellings.
func (e *entity) matches(query, folded, key string) bool {
	return strings.Contains(e.folded, folded) || e.Key == key ||
		strings.Contains(query, ":") && corpus.Display(e.Ref) == query
}

func (q *request) searchPage(v *version) (*page, error) {
	data := map[string]any{"Query": q.query, "Version": v.name, "NoText": q.NoText, "Static": q.site != nil,
		"Limit": maxHits}
	p := &page{Template: "search", Title: strings.TrimSpace("Search " + q.query), Data: data}
	if q.site != nil {
		p.Scripts = []string{searchData, q.root() + "assets/search.js"}
	}
	if q.query == "" {
		return p, nil
	}
	x, err := q.indexOf(v)
	if err != nil {
		return nil, err
	}
	words := foldText(q.query)
	all, err := q.searches.get(v.key+"\n"+words, func() ([]hit, error) {
		return wholeWordsFirst(x.texts, find(x.texts, words)), nil
	})
	if err != nil {
		return nil, err
	}
	entities, err := q.foundEntities(x, all)
	if err != nil {
		return nil, err
	}
	hits, pager, err := paged(q, all, perPage)
	if err != nil {
		return nil, err
	}
	data["Entities"], data["Pager"] = q.entityRows(v, entities), pager
	data["Hits"], err = q.hitRows(v, hits)
	return p, err
}

// searchData is the script that holds what a site's search page looks through.
// It is a script because a page on a disk may not fetch a file.
const searchData = "search-data.js"

// putSearchData writes the searchData of the request's version, in the form that assets/search.js reads.
func (q *request) putSearchData(put func(string, []byte) error) error {
	v, err := q.open(q.at.version)
	if err != nil {
		return err
	}
	x, err := q.indexOf(v)
	if err != nil {
		return err
	}
	documents, entities := [][]any{}, [][]any{}
	former, err := q.formerEntities(x)
	if err != nil {
		return err
	}
	for _, e := range slices.Concat(x.entities, former) {
		entities = append(entities,
			[]any{e.label(), q.href(entityRoute(v.name, e.Key)), len(e.hits), e.Ref, corpus.Display(e.Ref)})
	}
	err = v.corpus.Each(q.ctx, func(d *corpus.Document) error {
		mentions := [][]any{}
		for _, m := range d.Mentions {
			mentions = append(mentions, []any{m.Begin, m.End, d.View(m).Target()})
		}
		if !q.NoText {
			documents = append(documents,
				[]any{d.String(), q.href(documentRoute(v.name, d.Name)), d.Text.String(), mentions})
		}
		return nil
	})
	if err != nil {
		return err
	}
	script := bytes.NewBufferString("const corpus = ")
	if err := json.NewEncoder(script).Encode(map[string]any{"documents": documents, "entities": entities,
		"language": v.language}); err != nil {
		return err
	}
	return put(strings.TrimSuffix(q.at.path(), string(searchView)+".html")+searchData, script.Bytes())
}

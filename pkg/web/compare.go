package web

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// comparison says which documents differ between two versions, so that a page compares only its own.
type comparison struct {
	source.Comparison
	counts map[diff.Kind]int
	// documents holds the documents with each kind of change, and under "" with any. A side that lacks one has no name.
	documents map[diff.Kind][][2]corpus.Name
}

func (b *browser) compare(from, to *version) (*comparison, error) {
	return b.comparisons.get(from.key+" "+to.key, func() (c *comparison, err error) {
		c = &comparison{counts: map[diff.Kind]int{}, documents: map[diff.Kind][][2]corpus.Name{}}
		c.Comparison, err = source.Compare(b.ctx, from.source, to.source, func(d *diff.Document) error {
			var names [2]corpus.Name
			for i, side := range []*corpus.Document{d.Old, d.New} {
				if side != nil {
					names[i] = side.Name
				}
			}
			counts := map[diff.Kind]int{"": 0}
			countKinds(counts, d)
			for kind, n := range counts {
				c.counts[kind], c.documents[kind] = c.counts[kind]+n, append(c.documents[kind], names)
			}
			return nil
		})
		return c, err
	})
}

// changesData is what the template "changes" shows.
type changesData struct {
	From, To, Swap link
	Summary        string
	Filters        []filter
	Metadata       []keyChange
	Documents      []changedDocument
	Pager          pager
	// Targets are set in a single file, which filters with style alone.
	Targets bool
}

const changedPerPage = 25

func (q *request) changesPage(to *version) (*page, error) {
	from, err := q.open(q.at.item)
	if err != nil {
		return nil, err
	}
	only := diff.Kind(q.at.part)
	if only != "" && !slices.Contains(changeKinds, only) {
		return nil, problem.New("%w: %q is no kind of change", errNoPage, only)
	}
	c, err := q.compare(from, to)
	if err != nil {
		return nil, err
	}
	data := changesData{
		From: q.link(from.name, versionRoute(from.name)), To: q.link(to.name, versionRoute(to.name)),
		Swap: q.link("Swap", changesRoute(to.name, from.name)), Summary: c.Summary.String(),
		Filters: filtersOf(c.counts, c.Comparison, only, func(kind diff.Kind) string {
			return q.href(route{view: changesView, version: to.name, item: from.name, part: string(kind)})
		}),
	}
	w := changeWriter{to.language, q.NoText, only,
		func(old bool, name corpus.Name, span *corpus.Span) string {
			version := map[bool]string{true: from.name, false: to.name}[old]
			if span == nil {
				return q.href(documentRoute(version, name))
			}
			return q.mentionHref(version, name, *span)
		}}
	pairs, pager, err := paged(q, c.documents[only], changedPerPage)
	if err != nil {
		return nil, err
	}
	err = corpus.Map(q.ctx, pairs, func(names [2]corpus.Name) (*diff.Document, error) {
		before, after, err := align.Pair{Old: from.entry(names[0]), New: to.entry(names[1])}.Load()
		if err != nil {
			return nil, err
		}
		return diff.Documents(before, after), nil
	}, func(d *diff.Document) error {
		data.Documents = append(data.Documents, w.document(d))
		return nil
	})
	data.Pager = pager
	if pager.Last == pager.Total {
		data.Documents = append(data.Documents, w.rest(c.Comparison)...)
	}
	if only == "" && q.at.page == 0 {
		data.Metadata = keyChanges(c.Comparison)
	}
	return &page{Template: "changes", Title: "Changes since " + from.name, Data: data}, err
}

// comparePage asks for two versions. A site cannot compute, so it lists the comparisons that it has.
func (q *request) comparePage() (*page, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	names := h.named()
	var routes []route
	if q.site != nil {
		routes = slices.SortedFunc(maps.Keys(q.site.changes), func(a, b route) int {
			return cmp.Or(corpus.CompareIDs(b.version, a.version), corpus.CompareIDs(b.item, a.item))
		})
	} else {
		for _, e := range h.entries {
			if (len(e.Tags) > 0 || len(e.Branches) > 0) && len(e.Parents) > 0 && !isNoise(e) {
				routes = append(routes, changesRoute(h.namedBefore(e), nameOf(e)))
			}
			names = append(names, e.Branches...)
		}
	}
	routes, pager, err := paged(q, routes, perPage)
	links := make([]link, len(routes))
	for i, r := range routes {
		links[i] = q.link(r.item+" → "+r.version, r)
	}
	data := map[string]any{"Form": q.site == nil, "Names": names, "Links": links, "Pager": pager, "From": "",
		"To": h.latest}
	if len(names) > 0 {
		data["From"] = names[0]
	}
	return &page{Template: "compare", Title: "Compare", Data: data}, err
}

// WriteDiff writes the differences between two sources as one HTML file that
// loads nothing. compare passes them on as source.Compare does, or only some.
func WriteDiff(w io.Writer, from, to *source.Source,
	compare func(use func(*diff.Document) error) (source.Comparison, error), opts Options) error {
	writer := changeWriter{language: languageOf(to.Meta), noText: opts.NoText,
		href: func(bool, corpus.Name, *corpus.Span) string { return "" }}
	data, counts := changesData{From: link{Text: from.Name}, To: link{Text: to.Name}, Targets: true}, map[diff.Kind]int{}
	c, err := compare(func(d *diff.Document) error {
		countKinds(counts, d)
		data.Documents = append(data.Documents, writer.document(d))
		return nil
	})
	if err != nil {
		return err
	}
	data.Summary, data.Metadata, data.Documents = c.Summary.String(), keyChanges(c),
		append(data.Documents, writer.rest(c)...)
	data.Filters = filtersOf(counts, c, "", func(kind diff.Kind) string { return "#only-" + string(kind) })
	p := page{Template: "changes", Title: from.Name + " → " + to.Name, Data: data, TextLeftOut: opts.NoText,
		Corpus: link{Text: to.Meta.Text(metadata.CorpusName)}}
	return p.writeAlone(w)
}

package web

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strconv"
	"sync"

	"golang.org/x/text/language"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

//go:embed templates assets
var embedded embed.FS

// assets are the files that pages load.
var assets = []string{"assets/style.css", "assets/document.js", "assets/search.js"}

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"number": text.Number, "count": text.Count}
	return template.Must(template.New("").Funcs(functions).ParseFS(embedded, "templates/*.html"))
})

// page is what the layout is filled with.
type page struct {
	// Template names the template that makes the main part of the page from Data.
	Template string
	Data     any
	Title    string
	Scripts  []string

	// The rest is filled in by frame or writeAlone.
	Corpus, Version link
	Menu, Tabs      []link
	Root, Search    string
	Query, Policy   string
	// style is the style sheet of a page that stands alone.
	style       []byte
	TextLeftOut bool
}

// policy lets a page load these pages' own style and scripts, and nothing else.
// A page that is read from a disk has no origin, hence "file:".
const policy = "default-src 'none'; style-src 'self' file:; script-src 'self' file:; img-src data:; form-action 'self' file:; base-uri 'none'"

// frame puts a page between the menus. v is nil for a page that is about no version.
func (q *request) frame(p *page, v *version) ([]byte, error) {
	p.Root, p.Policy, p.Query, p.TextLeftOut = q.root(), policy, q.query, q.NoText
	p.Corpus = link{Text: "gild", Href: q.href(route{view: treeView})}
	p.Menu = []link{q.link("Versions", route{view: treeView}), q.link("Compare", route{view: compareView})}
	if q.Scores != nil {
		p.Menu = append(p.Menu, link{Text: "Scores", Href: q.href(route{view: scoresView}),
			Current: q.at.view == scoresView || q.at.view == errorsView})
	}
	if q.Study != nil {
		p.Menu = append(p.Menu, q.link("Study", route{view: studyView}))
	}
	searched := ""
	if h, err := q.history(); err == nil { // a page that reports this very error is framed too
		p.Corpus.Text, searched = cmp.Or(h.corpusName, p.Corpus.Text), h.latest
	}
	if v != nil {
		searched, p.Version = v.name, q.link(v.name, versionRoute(v.name))
		p.Title += " · " + v.name
		p.Tabs = []link{q.link("Overview", versionRoute(v.name))}
		for _, tab := range []struct {
			text      string
			list, one view
		}{{"Documents", documentsView, documentView}, {"Entities", entitiesView, entityView}} {
			if href := q.href(route{view: tab.list, version: v.name}); href != "" {
				p.Tabs = append(p.Tabs, link{Text: tab.text, Href: href, Current: q.at.view == tab.list ||
					q.at.view == tab.one})
			}
		}
		if changes := q.link("Changes", changesRoute(v.parent, v.name)); v.parent != "" && changes.Href != "" {
			changes.Current = q.at.view == changesView
			p.Tabs = append(p.Tabs, changes)
		}
	}
	if searched != "" {
		p.Search = q.href(route{view: searchView, version: searched})
	}
	return p.bytes()
}

// writeAlone writes a page as one file that loads nothing and runs no script.
func (p *page) writeAlone(w io.Writer) error {
	style, err := embedded.ReadFile(assets[0])
	if err != nil {
		return err
	}
	sum := sha256.Sum256(style)
	p.style, p.Corpus.Text = style, cmp.Or(p.Corpus.Text, "gild")
	p.Policy = "default-src 'none'; img-src data:; base-uri 'none'; style-src 'sha256-" +
		base64.StdEncoding.EncodeToString(sum[:]) + "'"
	content, err := p.bytes()
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

// perPage is the length of a list's page.
const perPage = 50

// pager leads to the other pages of a list.
type pager struct {
	First, Last, Total int
	Links              []link
}

// paged returns the request's page of a list, in pages of a size.
func paged[T any](q *request, all []T, size int) ([]T, pager, error) {
	current, last := q.at.page, max(len(all)-1, 0)/size
	if current > last {
		return nil, pager{}, problem.New("%w: this list ends on page %d", errNoPage, last+1)
	}
	p := pager{First: current*size + 1, Last: min((current+1)*size, len(all)), Total: len(all)}
	add := func(label string, page int) {
		href := q.href(q.at.withPage(page))
		if q.query != "" {
			href += "?q=" + template.URLQueryEscaper(q.query)
		}
		p.Links = append(p.Links, link{Text: label, Href: href, Current: page == current})
	}
	if current > 0 {
		add("Previous", current-1)
	}
	for page := 0; page <= last && last > 0; page++ {
		switch {
		case page == 0 || page == last || max(page-current, current-page) <= 2:
			add(strconv.Itoa(page+1), page)
		case page < current:
			p.Links, page = append(p.Links, link{Text: "…"}), current-3
		default:
			p.Links, page = append(p.Links, link{Text: "…"}), last-1
		}
	}
	if current < last {
		add("Next", current+1)
	}
	return all[p.First-1 : p.Last], p, nil
}

// languageOf returns the tag that tells a browser which fonts suit a corpus, or "".
func languageOf(meta *metadata.File) string {
	if tag, err := language.Parse(meta.Text(metadata.Language)); err == nil {
		return tag.String()
	}
	return ""
}

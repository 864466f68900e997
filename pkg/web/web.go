// Package web shows a repository in a browser: served on loopback, written as
// a static site, or as single files to send. Only the review page changes anything.
//
// Every page is a function of a route, and a route is a relative path that ends
// in .html. So the server and the site have the same pages under the same names.
package web

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/study"
)

// Options say what the pages show.
type Options struct {
	// NoText leaves out the documents' text, and all that quotes it.
	NoText bool
	// Scores and Study are results to show beside the versions. Either may be nil.
	Scores *score.Report
	Study  *study.Study
	// Secret, if it is not "", is what a server asks of each request.
	Secret string
}

// browser makes the pages of one repository. It is safe for concurrent use.
type browser struct {
	// ctx is that of the server or the site, not of a request, since requests share their work.
	ctx context.Context
	// repo reports no warnings and no progress.
	repo *repo.Repo
	Options
	// site is nil in a server.
	site *site

	versions    *cache[*version]
	indexes     *cache[*index]
	comparisons *cache[*comparison]
	searches    *cache[[]hit]
	findings    *cache[map[corpus.Name][]lint.Finding]
	blames      *cache[*repo.Blame]
	timelines   *cache[*timeline]
	// documents holds those that were read last, since each is on many pages.
	documents *cache[*corpus.Document]
	// facts holds what is small and costs a pass over a version or its history.
	facts *cache[any]
}

func newBrowser(ctx context.Context, r *repo.Repo, opts Options) *browser {
	return &browser{
		ctx: ctx, repo: r.Silent(), Options: opts,
		versions: newCache[*version](8), indexes: newCache[*index](3), comparisons: newCache[*comparison](8),
		searches: newCache[[]hit](16), findings: newCache[map[corpus.Name][]lint.Finding](8),
		blames: newCache[*repo.Blame](256), facts: newCache[any](8192),
		timelines: newCache[*timeline](4), documents: newCache[*corpus.Document](2048),
	}
}

// request is one page while it is being made.
type request struct {
	*browser
	at route
	// depth is the number of folders in its path.
	depth int
	// query is what was typed into the search box.
	query string
	// notice says why the page is not quite the one that was asked for.
	notice  string
	history func() (*history, error)
	// linked collects the routes that the page links to.
	linked []route
}

func (b *browser) request(at route, query string) *request {
	q := &request{browser: b, at: at, depth: strings.Count(at.path(), "/"), query: query,
		history: sync.OnceValues(b.readHistory)}
	if b.site != nil {
		q.history = func() (*history, error) { return b.site.history, nil }
	}
	return q
}

// errNoPage is in the chain of the error for a URL that names nothing.
var errNoPage = errors.New("there is no such page")

// render returns the content of the request's file.
func (q *request) render() ([]byte, error) {
	ofRepository := map[view]func() (*page, error){
		treeView: q.treePage, compareView: q.comparePage, scoresView: q.scoresPage, errorsView: q.errorsPage,
		studyView: q.studyPage,
	}
	ofVersion := map[view]func(*version) (*page, error){
		versionView: q.versionPage, documentsView: q.documentsPage, documentView: q.documentPage,
		entitiesView: q.entitiesPage, entityView: q.entityPage, searchView: q.searchPage, changesView: q.changesPage,
	}
	var p *page
	var v *version
	var err error
	switch {
	case q.at.version == "" && ofRepository[q.at.view] != nil:
		p, err = ofRepository[q.at.view]()
	case q.at.version != "" && ofVersion[q.at.view] != nil:
		if v, err = q.open(q.at.version); err != nil {
			v, err = q.withoutLastLens(err)
		}
		if err == nil {
			p, err = ofVersion[q.at.view](v)
		}
	default:
		err = errNoPage
	}
	if err != nil {
		return nil, err
	}
	return q.frame(p, v)
}

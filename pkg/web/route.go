package web

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
)

// view is a kind of page, and the part of its path that says so.
type view string

// The views of the repository, then those of one version.
const (
	treeView    view = "tree"
	compareView view = "compare"
	scoresView  view = "scores"
	errorsView  view = "errors" // item numbers the system, and part the gold
	studyView   view = "study"

	versionView   view = "index"
	documentsView view = "documents" // item is a split, or ""
	documentView  view = "document"  // item is the split, and part the id's slug
	entitiesView  view = "entities"
	entityView    view = "entity" // item is the entity's slug
	searchView    view = "search"
	changesView   view = "since" // item is the older version, and part a kind of change, or ""
)

// route names a page. Its path is [v/VERSION/]VIEW[/ITEM[/PART]][,PAGE].html.
type route struct {
	view                view
	version, item, part string
	// page counts from 0.
	page int
}

func versionRoute(name string) route { return route{view: versionView, version: name} }

func documentRoute(version string, name corpus.Name) route {
	return route{view: documentView, version: version, item: name.Split, part: slug(name.ID)}
}

func entityRoute(version, key string) route {
	return route{view: entityView, version: version, item: slug(key)}
}

func changesRoute(from, to string) route { return route{view: changesView, version: to, item: from} }

const homePath = "index.html"

func (r route) path() string {
	if r == (route{view: treeView}) {
		return homePath
	}
	path := string(r.view)
	if r.version != "" {
		path = "v/" + encode(r.version) + "/" + path
	}
	for _, segment := range []string{r.item, r.part} {
		if segment != "" {
			path += "/" + encode(segment)
		}
	}
	if r.page > 0 {
		path += "," + strconv.Itoa(r.page+1)
	}
	return path + ".html"
}

// parseRoute reads a path that has no leading slash. It also takes spellings
// that people type, so the route's own path may differ.
func parseRoute(path string) (r route, ok bool) {
	if path == "" || path == homePath {
		return route{view: treeView}, true
	}
	if rest, inVersion := strings.CutPrefix(path, "v/"); inVersion {
		r.version, path, _ = strings.Cut(rest, "/")
		if path == "" {
			path = homePath
		}
		r.version = decode(r.version)
	}
	path, ok = strings.CutSuffix(path, ".html")
	if rest, digits, paged := strings.Cut(path, ","); paged {
		n, err := strconv.ParseInt(digits, 10, 32)
		path, r.page, ok = rest, int(n)-1, ok && err == nil && n > 0
	}
	segments := append(strings.Split(path, "/"), "", "")
	r.view, r.item, r.part = view(segments[0]), decode(segments[1]), decode(segments[2])
	isWord := r.view != "" && strings.Trim(segments[0], "abcdefghijklmnopqrstuvwxyz") == ""
	return r, ok && isWord && len(segments) <= 5 && (r.item != "" || r.part == "") &&
		(r.view != versionView || r.version != "")
}

// encode makes a name one segment of a path that needs no escaping in a URL or
// on a disk. It is percent-encoding with "=" for "%".
func encode(name string) string {
	var b strings.Builder
	b.Grow(len(name))
	for i, c := range []byte(name) {
		if isAlphanumeric(rune(c)) || strings.IndexByte("+-_~", c) >= 0 || c == '.' && i > 0 && i < len(name)-1 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "=%02X", c)
		}
	}
	return b.String()
}

func decode(segment string) string {
	if name, err := url.PathUnescape(strings.ReplaceAll(segment, "=", "%")); err == nil {
		return name
	}
	return segment
}

func isAlphanumeric(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// slug gives an id or an entity a short file name that no other has, even on a
// case-blind disk. Where that changes the name, a hash of it follows.
func slug(name string) string {
	const longest = 48
	plain := strings.Join(strings.FieldsFunc(strings.ToLower(name),
		func(r rune) bool { return !isAlphanumeric(r) && r != '_' }), "-")
	if plain == name && len(name) <= longest && tree.CheckSplit(name) == nil { // every system allows that name
		return name
	}
	return plain[:min(len(plain), longest)] + "~" + corpus.ShortHash(name)
}

// link is a text that may lead somewhere. With no Href it is shown as text.
type link struct {
	Text, Href string
	// Current marks the link to the page itself, and Outside one that leaves these pages.
	Current, Outside bool
}

// root returns the way from the request's page to the top folder.
func (q *request) root() string { return strings.Repeat("../", q.depth) }

// href returns the way to a page, or "" if a site does not have it.
func (q *request) href(to route) string {
	if q.site != nil && !q.site.has(to) {
		return ""
	}
	q.linked = append(q.linked, to)
	return q.root() + to.path()
}

func (q *request) link(text string, to route) link {
	return link{Text: text, Href: q.href(to), Current: to.withPage(0) == q.at.withPage(0)}
}

func (r route) withPage(page int) route {
	r.page = page
	return r
}

// mentionHref returns the way to a mention in its document.
func (q *request) mentionHref(version string, name corpus.Name, s corpus.Span) string {
	if href := q.href(documentRoute(version, name)); href != "" {
		return href + "#" + mentionID(s)
	}
	return ""
}

func mentionID(s corpus.Span) string { return "m" + strconv.Itoa(s.Begin) + "_" + strconv.Itoa(s.End) }

// outside links to a URL from a corpus, if it is http or https.
func outside(text, target string) link {
	if u, err := url.Parse(target); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return link{Text: text}
	}
	return link{Text: text, Href: target, Outside: true}
}

// knowledgeBaseLink leads to an entity's page in its knowledge base.
func knowledgeBaseLink(ref string) link {
	if entity := corpus.ParseEntity(ref); entity.KB == "wikidata" && entity.ID == ref {
		return outside(ref, "https://www.wikidata.org/wiki/"+ref)
	}
	return outside(corpus.Display(ref), ref)
}

package web

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/source"
)

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func written(t *testing.T, write func(io.Writer) error) string {
	name := filepath.Join(t.TempDir(), "page.html")
	check(t, archive.WriteFile(name, write))
	return fileURL(name)
}

func TestInChromium(t *testing.T) {
	ctx, r, dir := startChromium(t), fixture(t), filepath.Join(t.TempDir(), "site")
	opts := results(t, r)
	server := serve(t, r, opts)
	_, err := WriteSite(t.Context(), r, dir, nil, opts)
	check(t, err)

	t.Run("server", func(t *testing.T) { tour(tab{t, ctx}, server+"/") })
	t.Run("site on a disk, narrow and dark", func(t *testing.T) {
		b := tab{t, ctx}
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
		check(t, err)
		b.do(chromedp.EmulateViewport(360, 740))
		tour(b, fileURL(filepath.Join(dir, homePath)))
		b.is("getComputedStyle(document.body).backgroundColor", "rgb(18, 21, 28)")
		b.do(chromedp.EmulateViewport(1200, 800))
	})
	t.Run("any two versions", func(t *testing.T) {
		b := tab{t, ctx}
		b.visit(server + "/compare.html")
		b.eval(`Object.assign(document.forms[1].from, {value: "HEAD~1"}) && Object.assign(document.forms[1].to, {value: "v1+no-nil"})`)
		b.follow("button", "Compare")
		b.shows("h1", "HEAD~1 → v1+no-nil")
		b.shows(".change.removed", "Zephyrhof")
		b.shows(".change.relinked", "dbr:Vienna,_Virginia")
	})
	t.Run("a lens that is not recorded", func(t *testing.T) {
		b := tab{t, ctx}
		b.visit(server + "/v/v1/document/all/nested.html")
		b.follow("#lenses a", "nomin")
		b.shows("#lenses [aria-current]", "nomin")
		b.visible("#text mark:not(.gone) mark:not(.gone)", 0)
		b.follow(".tabs a", "Changes")
		b.shows(".change.removed mark", "University of Vienna")
	})
	t.Run("keyboard and shared mention", func(t *testing.T) {
		b := tab{t, ctx}
		b.visit(server + "/v/v2/document/all/trip.html#m21_27")
		b.shows("mark.chosen", "Vienna")
		b.do(chromedp.KeyEvent("j"))
		b.is("location.hash + ' ' + document.activeElement.id", "#m32_37 m32_37")
		b.do(chromedp.KeyEvent(kb.Escape))
		b.visible(".chosen", 0)
		b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
		b.shows("li.chosen", "Zephyrhof", "NIL")
		b.leave(func() { b.do(chromedp.KeyEvent("p")) })
		b.shows("h1", "Document nested")
	})
	t.Run("a comparison in one file", func(t *testing.T) {
		b := tab{t, ctx}
		from, err := source.Open(t.Context(), "v1", r.Options())
		check(t, err)
		to, err := source.Open(t.Context(), "v2+no-nil", r.Options())
		check(t, err)
		b.visit(written(t, func(w io.Writer) error {
			return WriteDiff(w, from, to, func(use func(*diff.Document) error) (source.Comparison, error) {
				return source.Compare(t.Context(), from, to, use)
			}, Options{})
		}))
		b.visible(".change", 7)
		b.click("#filters a", "removed")
		b.visible(".change", 3)
		b.click("#filters a.moved", "moved")
		b.shows(".change", "by the Danube river")
		b.visible(".changed-document", 1)
	})
	t.Run("scores and a study in one file", func(t *testing.T) {
		b := tab{t, ctx}
		b.visit(written(t, func(w io.Writer) error { return WriteScores(w, opts.Scores, Options{}) }))
		b.visible(".change", 0)
		b.click(".heat a", "0.839")
		b.shows(".change", "we left Vienna for Linz")
		b.visit(written(t, func(w io.Writer) error { return WriteStudy(w, opts.Study) }))
		b.visible(".figure svg", 2)
	})
}

// tour clicks through the views that the server and a site both have.
func tour(b tab, home string) {
	b.visit(home)
	b.shows(".tree", "v2+no-nil", "4 variants at levels 10 to 50", markup, "1 relinked")
	b.visible(".grid a", 0)
	b.click("summary", "v2+noise-*")
	b.visible(".grid a", 4)
	b.follow(".grid a", "i2")
	b.shows("h1", "v2+noise-l10-i2")
	b.follow("#lineage a", "v2")
	b.shows("main", markup, "gild checkout v2 --to ../v2", "How to cite it", `Tester "&amp;"`, "javascript:window.ran=1", "Mentions by type")
	b.is("document.getElementById('fingerprint').textContent.length", "64")

	b.follow(".tabs a", "Documents")
	b.follow(".documents a", "<i>/?#..")
	b.is("document.getElementById('text').textContent", markup)
	b.is("[...document.querySelectorAll('a.outside')].map(a => a.href)", "https://example.org/a?b=c&d")
	b.shows(".cards", "javascript:window.ran=1")
	b.follow("a[rel=next]", "arabic")
	b.is("getComputedStyle(document.querySelector('#text p')).direction", "rtl")
	b.is("document.querySelector('a.outside').href", "https://www.wikidata.org/wiki/Q7176")
	b.follow("a[rel=next]", "chinese")
	b.shows("#text mark", "鲁迅 | 北京大学 | 上海")
	b.follow("a[rel=next]", "nested")
	b.shows("#text mark mark mark", "Vienna")
	b.click("mark.cut-start", "Square")
	b.shows("mark.chosen", "Times |", "Square")
	b.is("document.querySelector('mark.coref .tag').dataset.tag", "PER · NIL · coref")

	b.follow("a[rel=next]", "trip")
	b.shows(".cards .finding", "warning")
	b.click("#text mark", "Vienna")
	b.shows("li.chosen .blame", "Relinked from dbr:Vienna,_Virginia", markup, "Added in v1")
	b.visible("#text mark.nil", 1)
	b.follow("#lenses a", "no-nil")
	b.visible("#text mark.nil", 0)
	b.follow("li.chosen a.entity", "Vienna")
	b.shows(".hits", "we left Vienna for Linz", "University of Vienna Library")
	b.shows("#history tbody tr", "v2 2", "2 1 gained", "v1 1")

	b.follow("#history a", "v2")
	b.search("<IMG src=x")
	b.shows(".hits mark", "<img src=x")
	b.search("北京")
	b.follow(".hits a", "chinese")
	b.shows("mark.chosen", "北京大学")
	b.search("dbr:Danube")
	b.follow("#entities a", "Danube")
	b.shows(".hits mark", "Danube river")

	b.follow(".menu a", "Compare")
	b.follow(".links a", "v1 → v2")
	b.visible(".change", 4)
	b.follow("#filters a", "relinked")
	b.visible(".change", 1)
	b.shows(".change", "we left Vienna for Linz", "dbr:Vienna,_Virginia")
	b.follow(".change .where a", "21")
	b.shows("mark.chosen", "Vienna")

	b.follow(".menu a", "Scores")
	b.shows(".heat", markup, "1.000", "0.839") // 13 right of 15, against 16
	b.follow(".heat a", "0.839")
	b.follow("#filters a", "wrong link")
	b.shows(".change", "we left Vienna for Linz", "dbr:Vienna,_Virginia")
	b.follow(".change .where a", "trip")
	b.shows("mark.chosen", "Vienna")
	b.follow(".menu a", "Study")
	b.visible(".figure svg", 2)
	b.is("document.querySelector('.figure').textContent.includes("+quoted(markup)+")", "true")
}

package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/source"
)

// doubtful has one odd link in each of four documents. Those of 1 and 2 are alike.
func doubtful(t *testing.T) *repo.Repo {
	t.Setenv("GIT_AUTHOR_NAME", "Tester")
	t.Setenv("GIT_AUTHOR_EMAIL", "tester@example.org")
	r := newRepo(t)
	var documents []*corpus.Document
	for i, name := range []string{"Ilva", "Ilva", "=1+1", "<br>"} {
		d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: fmt.Sprint("0", i+1)}, "😀 "+name+" a "+name+" b "+name+" in Ulm Ost")
		for j, ref := range []string{"Q1", "Q1", "Q9"} {
			d.Add(corpus.Span{Begin: 2 + 7*j, End: 6 + 7*j}, corpus.Annotation{Refs: []string{ref}})
		}
		d.Settle()
		documents = append(documents, d)
	}
	commit(t, r, "Import", "v1", documents...)
	return r
}

func queueOf(t *testing.T, r *repo.Repo) []review.Item {
	work, err := r.Work()
	check(t, err)
	items, err := judge.Queue(t.Context(), r, work, judge.QueueOptions{})
	check(t, err)
	return items
}

func reviewServer(t *testing.T, r *repo.Repo) *httptest.Server {
	server := httptest.NewServer(reviewHandler(t.Context(), r, queueOf(t, r), "sesame"))
	t.Cleanup(server.Close)
	return server
}

// idle waits until the page has its answers, and wants some words on it.
func (b tab) idle(words string) {
	b.t.Helper()
	const done = `new Promise(done => { const look = () => document.body.ariaBusy == "false" ? done(true) : setTimeout(look, 5); look() })`
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](done, chromedp.EvalAwaitPromise))
	check(b.t, err)
	if page := b.eval("document.body.innerText"); !strings.Contains(page, words) {
		b.t.Fatalf("the page lacks %q:\n%s", words, page)
	}
}

func (b tab) press(keys, words string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
	b.idle(words)
}

func (b tab) review(server *httptest.Server, words string) {
	b.t.Helper()
	b.do(chromedp.Navigate(server.URL + "/?secret=sesame"))
	b.idle(words)
}

func TestReviewRound(t *testing.T) {
	r := doubtful(t)
	b := tab{t, startChromium(t)}
	b.review(reviewServer(t, r), "4 open")
	b.press("a", "3 open")
	b.press("b", "4 open")
	b.press("A", "2 open")
	b.press("s", "<br>")
	b.press("w", "2 open")
	b.press("as meant\r", "Rejected")
	selectLast := func(n int) {
		b.eval(fmt.Sprintf(`(t => { const w = document.createTreeWalker(t, 4); let n; while (w.nextNode()) n = w.currentNode;
			getSelection().setBaseAndExtent(n, n.length - %d, n, n.length); t.dispatchEvent(new MouseEvent("mouseup")) })($("text"))`, n))
	}
	selectLast(7)
	b.eval(`fields.link.focus()`)
	b.press("Q3012\r", "Saved")
	b.click("#text mark", "Ulm Ost")
	selectLast(3)
	b.eval(`fields.type.focus()`)
	b.press("LOC\r", "Saved")
	b.press("c", "1 mention added, 2 relinked")
	b.eval(`$("commit").elements.message.focus()`)
	b.press("Reviewed\r", "Committed")

	head, err := source.Open(t.Context(), "HEAD", r.Options())
	check(t, err)
	entry, err := head.Find("03")
	check(t, err)
	d, err := entry.Load()
	check(t, err)
	if v := d.View(d.Mentions[3]); v.Text != "Ost" || fmt.Sprint(v.Links, v.Types) != "[Q3012] [LOC]" {
		t.Errorf("the new mention is %#v", v)
	}
	left := slices.DeleteFunc(queueOf(t, r), func(i review.Item) bool { return i.Text == "Ost" })
	if len(left) != 1 || left[0].Document != "03" {
		t.Errorf("only the skipped item should be left: %v", left)
	}
}

func TestReviewInTwoTabsAndAfterAStop(t *testing.T) {
	r := doubtful(t)
	server, first := reviewServer(t, r), tab{t, startChromium(t)}
	ctx, cancel := chromedp.NewContext(first.ctx)
	defer cancel()
	check(t, chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	second := tab{t, ctx}
	first.review(server, "4 open")
	second.review(server, "4 open")
	first.press("a", "Accepted")
	second.press("r", "has changed since")
	second.press("r", "Rejected")
	first.press("a", "has been rejected")

	server.Close()
	first.press("a", "gild does not answer")
	first.review(reviewServer(t, r), "2 open")
}

func TestReviewWantsItsSecretAndOrigin(t *testing.T) {
	h := reviewHandler(t.Context(), doubtful(t), nil, "sesame")
	for _, c := range []struct {
		url, origin string
		status      int
	}{
		{"http://localhost/review/queue?secret=sesame", "http://localhost", http.StatusOK},
		{"http://localhost/review/queue", "", http.StatusForbidden},
		{"http://localhost/review/queue?secret=other", "", http.StatusForbidden},
		{"http://localhost/review/queue?secret=sesame", "http://localhost:81", http.StatusForbidden},
		{"http://example.org/review/queue?secret=sesame", "", http.StatusMisdirectedRequest},
	} {
		w, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, c.url, strings.NewReader("{}"))
		request.Header.Set("Origin", c.origin)
		if h.ServeHTTP(w, request); w.Code != c.status {
			t.Errorf("%v: status %d", c, w.Code)
		}
	}
}

func TestBannedTextNeedsASecret(t *testing.T) {
	r := doubtful(t)
	for _, free := range []bool{true, false} {
		check(t, r.SetMeta(t.Context(), "text_redistributable", free))
		if secret, err := SecretFor(r, Options{}); err != nil || (secret == "") != free {
			t.Errorf("text_redistributable: %v gives the secret %q, %v", free, secret, err)
		}
	}
}

func TestSheetSurvivesLibreOffice(t *testing.T) {
	office, r, dir := testenv.Program(t, "soffice"), doubtful(t), t.TempDir()
	var sheet bytes.Buffer
	check(t, review.WriteSheet(&sheet, queueOf(t, r), true))
	book, err := excelize.OpenReader(&sheet)
	check(t, err)
	check(t, book.SetSheetCol("Sheet1", "B2", &[]string{"yes", "", "No", "accept"}))
	check(t, book.SaveAs(filepath.Join(dir, "in.xlsx")))
	convert := exec.CommandContext(t.Context(), office, "-env:UserInstallation="+fileURL(dir), "--headless",
		"--convert-to", "xlsx", "--outdir", filepath.Join(dir, "out"), filepath.Join(dir, "in.xlsx"))
	check(t, convert.Run())
	fixes, err := edit.ReadFixes(format.OnDisk(filepath.Join(dir, "out", "in.xlsx"), "in.xlsx"), nil)
	check(t, err)
	check(t, judge.Decide(t.Context(), r, fixes.Verdicts))
	if left := queueOf(t, r); len(left) != 1 || left[0].Document != "02" {
		t.Errorf("only the undecided item should be left: %v", left)
	}
}

func TestPagesExplainLensesTagsAndLostEntities(t *testing.T) {
	r := fixture(t)
	_, err := r.Tag(t.Context(), "latest", "v2")
	check(t, err)
	h := handler(t.Context(), r, Options{})
	trip := corpus.Name{Split: corpus.DefaultSplit, ID: "trip"}
	for path, wanted := range map[string]string{
		documentRoute("v2+no-nil", trip).path():                            `data-tag="removed"`,
		"v/v1+no-nil/index.html":                                           "ersion v1&#43;no-nil",
		"v/v2/search.html?q=Virginia":                                      "Vienna, Virginia",
		"v/v2/search.html?q=lodged":                                        "#m42_48",
		entityRoute("v2", corpus.EntityKey(dbr+"Vienna,_Virginia")).path(): "1 lost",
		homePath: `v/latest/index.html`,
	} {
		if status, body := get(t, h, "/"+path); status != http.StatusOK || !strings.Contains(body, wanted) {
			t.Errorf("%s has status %d, or lacks %q", path, status, wanted)
		}
	}
	if site, _ := writeSite(t, r, Options{}); !slices.Contains(site.Versions, "v2") || !slices.Contains(site.Versions, "latest") {
		t.Errorf("the site has %v", site.Versions)
	}
}

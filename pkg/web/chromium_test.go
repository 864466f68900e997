package web

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

// tab is a page of headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func startChromium(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.WindowSize(1200, 800),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 { // it does not start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	check(t, chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	return ctx
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	check(b.t, chromedp.Do(ctx, actions...))
}

func (b tab) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	check(b.t, err)
	return value
}

func quoted(s string) string {
	data, _ := json.Marshal(s) // a string always can be
	return string(data)
}

func (b tab) visit(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
	b.inspect()
}

// click clicks, with the mouse, the first element of a selector whose text holds some words.
func (b tab) click(selector, words string) {
	b.t.Helper()
	var x, y float64
	place := b.eval(fmt.Sprintf(`(e => { if (!e) return "missing"; e.scrollIntoView({block: "center"}); const r = e.getClientRects()[0]; return r ? (r.x + 6) + " " + (r.y + r.height / 2) : "hidden" })(
		[...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s)))`, quoted(selector), quoted(words)))
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		b.t.Fatalf("%s: %s with %q is %s", b.eval("location"), selector, words, place)
	}
	b.do(chromedp.MouseClickXY(x, y))
}

// leave does something that leads to another page, and waits for that.
func (b tab) leave(action func()) {
	b.t.Helper()
	b.eval("window.left = true")
	action()
	for range 1500 {
		if loaded, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!window.left && document.readyState == "complete"`)); loaded { // it fails between two pages
			b.inspect()
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	b.t.Fatalf("still on %s", b.eval("location"))
}

func (b tab) follow(selector, words string) {
	b.t.Helper()
	b.leave(func() { b.click(selector, words) })
}

func (b tab) search(words string) {
	b.t.Helper()
	b.eval(`(e => { e.value = ` + quoted(words) + `; e.focus() })(document.querySelector("input[name=q]"))`)
	b.leave(func() { b.do(chromedp.KeyEvent("\r")) })
}

// inspect checks what must hold of every page.
func (b tab) inspect() {
	b.t.Helper()
	const settled = `new Promise(done => { const after = n => n ? requestAnimationFrame(() => after(n - 1)) : done(true); after(3) })`
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](settled, chromedp.EvalAwaitPromise))
	check(b.t, err)
	faults := b.eval(`[
		window.ran && "a corpus's script ran",
		document.querySelector("img, body script, main b:empty, main i:not(.target)") && "a corpus's markup became elements",
		[...document.querySelectorAll("a[href]")].some(a => !["http:", "https:", location.protocol].includes(a.protocol)) && "a link is not http",
		performance.getEntriesByType("resource").some(r => new URL(r.name).host != location.host) && "something came from elsewhere",
		getComputedStyle(document.body).margin != "0px" && "the style did not load",
		document.documentElement.scrollWidth > document.documentElement.clientWidth && "it is wider than the window",
	].filter(Boolean)`)
	if faults != "" {
		b.t.Errorf("%s: %s", b.eval("location"), faults)
	}
}

// shows checks the text of the visible elements of a selector.
func (b tab) shows(selector string, wants ...string) {
	b.t.Helper()
	got := b.eval(`[...document.querySelectorAll(` + quoted(selector) + `)].filter(e => e.checkVisibility()).map(e => e.innerText).join(" | ").replace(/\s+/g, " ")`)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			b.t.Errorf("%s: %s lacks %q in %q", b.eval("location"), selector, want, got)
		}
	}
}

func (b tab) is(script, want string) {
	b.t.Helper()
	if got := b.eval(script); got != want {
		b.t.Errorf("%s: %s is %q, want %q", b.eval("location"), script, got, want)
	}
}

// visible checks how many elements of a selector can be seen.
func (b tab) visible(selector string, want int) {
	b.t.Helper()
	b.is(`[...document.querySelectorAll(`+quoted(selector)+`)].filter(e => e.checkVisibility()).length`, fmt.Sprint(want))
}

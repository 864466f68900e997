package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
)

// Serve answers on a listener until ctx is done. The listener belongs on loopback.
func Serve(ctx context.Context, listener net.Listener, r *repo.Repo, opts Options) error {
	return listenUntil(ctx, listener, guarded(opts.Secret, handler(ctx, r, opts)))
}

func listenUntil(ctx context.Context, listener net.Listener, h http.Handler) error {
	server := &http.Server{Handler: h, ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = server.Shutdown(grace) // a browser keeps connections open on which it never asks
		return server.Close()
	}
}

// handler returns the pages of a repository, which follow its branches and tags
// as they change. It answers only requests that name a loopback host, so that
// no other site can read them by pointing its own name here. Work stops with ctx.
func handler(ctx context.Context, r *repo.Repo, opts Options) http.Handler {
	return http.HandlerFunc(newBrowser(ctx, r, opts).serve)
}

func (b *browser) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-cache")
	path, form := strings.TrimPrefix(r.URL.Path, "/"), r.URL.Query()
	at, known := parseRoute(path)
	switch from, to := strings.TrimSpace(form.Get("from")), strings.TrimSpace(form.Get("to")); {
	case !isLoopback(r.Host):
		http.Error(w, "gild answers only as localhost or 127.0.0.1", http.StatusMisdirectedRequest)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "these pages can only be read", http.StatusMethodNotAllowed)
	case slices.Contains(assets, path):
		http.ServeFileFS(w, r, embedded, path)
	case !known:
		b.request(route{view: treeView}, "").fail(w, path, errNoPage)
	case at.view == compareView && from != "" && to != "":
		http.Redirect(w, r, "/"+changesRoute(from, to).path(), http.StatusFound)
	case path != at.path() && path != "":
		http.Redirect(w, r, (&url.URL{Path: "/" + at.path(), RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
	default:
		q := b.request(at, strings.TrimSpace(form.Get("q")))
		if content, err := q.render(); err != nil {
			q.fail(w, path, err)
		} else {
			send(w, http.StatusOK, content)
		}
	}
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// fail answers with a page that says what went wrong.
func (q *request) fail(w http.ResponseWriter, path string, cause error) {
	status, data := http.StatusNotFound,
		struct{ Title, Cause, Hint string }{"Not found", cause.Error(), problem.HintOf(cause)}
	data.Cause = strings.TrimPrefix(data.Cause, errNoPage.Error()+": ")
	if !errors.Is(cause, errNoPage) {
		status, data.Title = http.StatusInternalServerError, "This cannot be shown"
		if q.NoText {
			data.Cause, data.Hint = "the cause may quote the text, which is left out", "`gild fsck` checks the versions"
		}
	}
	q.depth = strings.Count(path, "/")
	content, err := q.frame(&page{Template: "failure", Title: data.Title, Data: data}, nil)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, status, content)
}

func send(w http.ResponseWriter, status int, content []byte) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(content) // the reader has left
}

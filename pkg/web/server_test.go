package web

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

func TestAnswersOnlyAsLoopbackAndOnlyReads(t *testing.T) {
	h := handler(t.Context(), newRepo(t), Options{})
	for request, want := range map[string]int{
		"GET localhost:4453": 200, "GET 127.0.0.1:1": 200, "GET [::1]:80": 200, "HEAD LOCALHOST": 200,
		"GET example.org": 421, "GET localhost.example.org": 421, "GET 127.0.0.1.example.org:4453": 421, "GET ": 421,
		"POST localhost": 405, "DELETE localhost": 405,
	} {
		method, host, _ := strings.Cut(request, " ")
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, "/", nil)
		r.Host = host
		h.ServeHTTP(w, r)
		if w.Code != want {
			t.Errorf("%s: %d, want %d", request, w.Code, want)
		}
	}
}

func TestServesNothingOutsideTheVersions(t *testing.T) {
	r := fixture(t)
	secret := document("secret", "Unpublishable words.")
	check(t, r.Edit(t.Context(), "edit", func(_ *source.Source, draft *repo.Draft) error { return draft.Put(secret) }))
	var dropped store.ID // a commit that only a private ref leads to
	check(t, r.Update(t.Context(), "stash", func(tx *store.Tx) error {
		work, err := r.Work()
		if err == nil {
			dropped, err = tx.PutCommit(store.Commit{Tree: work.Tree, Message: "dropped"})
		}
		if err != nil {
			return err
		}
		return tx.SetRef("refs/stash", dropped)
	}))
	t.Chdir(r.Root())
	file := filepath.Join("corpus", "all", "secret.ttl")
	_, err := os.Stat(file)
	check(t, err)
	h := handler(t.Context(), r, Options{})
	paths := []string{"/" + file, "/.git/HEAD", "/METADATA.yaml", "/assets/", "/templates/layout.html", "/assets/../../.git/HEAD", "/v//documents.html",
		"/v/v2/document/all/secret.html", "/v/v2/documents,2.html", "/v/v2/documents,0.html", "/v/v2/since/v1/odd.html", "/v/v2/entity/none.html", "/errors/1.html"}
	for _, name := range []string{file, filepath.Join(r.Root(), file), ".", "corpus", "-", "+no-nil", "v2+../METADATA", "stash", dropped.String(), "v2" + strings.Repeat("+no-nil", 9)} {
		paths = append(paths, "/"+route{view: documentsView, version: name}.path(), "/"+changesRoute(name, "v1").path())
	}
	for _, path := range paths {
		if status, body := get(t, h, path); status != http.StatusNotFound || strings.Contains(body, "Unpublishable") {
			t.Errorf("%s: %d", path, status)
		}
	}
}

func TestFollowsNewCommitsAndPagesLists(t *testing.T) {
	r := newRepo(t)
	h := handler(t.Context(), r, Options{})
	if _, body := get(t, h, "/"); !strings.Contains(body, "There is no version yet") {
		t.Errorf("an empty repository shows %s", body)
	}
	var before, after []*corpus.Document
	for i := range 2*perPage + 1 {
		before = append(before, document(fmt.Sprint(i+1), "We saw Linz."))
		after = append(after, document(fmt.Sprint(i+1), "We saw Linz.", at{"Linz", dbr + "Linz", ""}))
	}
	commit(t, r, "Import", "v1", before...)
	get(t, h, "/v/main/search.html?q=linz")
	commit(t, r, "Link", "", after...)
	linz := entityRoute("main", corpus.EntityKey(dbr+"Linz"))
	for path, want := range map[string]int{
		"/v/main/": 0, "/v/main/documents.html": perPage, "/v/main/documents,3.html": 1, "/v/main/search,2.html?q=linz": perPage, "/v/main/search,3.html?q=SAW+linz": 1,
		"/" + linz.path(): perPage, "/" + linz.withPage(2).path(): 1, "/v/main/since/v1/added,5.html": 2, "/v/main/since/v1/removed.html": 0,
	} {
		if status, body := get(t, h, path); status != http.StatusOK || strings.Count(body, "/document/all/") != want {
			t.Errorf("%s: %d, with %d links to documents, want %d", path, status, strings.Count(body, "/document/all/"), want)
		}
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	r, ended := newRepo(t), make(chan error)
	go func() { ended <- Serve(ctx, listener, r, Options{}) }()
	response, err := http.Get("http://" + listener.Addr().String() + "/assets/style.css")
	check(t, err)
	_, err = io.Copy(io.Discard, response.Body)
	check(t, err)
	check(t, response.Body.Close())
	if kind := response.Header.Get("Content-Type"); !strings.HasPrefix(kind, "text/css") {
		t.Errorf("the style sheet is %s", kind)
	}
	stop()
	check(t, <-ended)
}

func FuzzRoute(f *testing.F) {
	for _, seed := range []string{"", "v/v1.0+no-nil/document/all/3.html", "v/a=2Fb/since/HEAD~2/added,3.html", "tree,2.html", "v/../index.html", "v/x/", "//a.html"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, path string) {
		r, ok := parseRoute(path)
		if !ok {
			return
		}
		if again, ok := parseRoute(r.path()); !ok || again != r || !filepath.IsLocal("x/"+r.path()) || strings.HasPrefix(r.path(), "/") || strings.Contains(r.path(), "/../") {
			t.Errorf("%q is %+v, whose path %q is %+v", path, r, r.path(), again)
		}
	})
}

func TestSlugsDifferOnCaseBlindDisks(t *testing.T) {
	seen := map[string]string{}
	for _, name := range []string{"a", "A", "a b", "a-b", "a/b", "", "..", "con", "北京", "上海", strings.Repeat("x", 300), strings.Repeat("x", 301)} {
		s := strings.ToLower(slug(name))
		if other, taken := seen[s]; taken || encode(s) != s || len(s) > 100 || s == "con" {
			t.Errorf("%q has the slug %q (and %q)", name, s, other)
		}
		seen[s] = name
	}
}

func TestNamedLensesComeOnlyFromVersions(t *testing.T) {
	r := newRepo(t)
	define := func(name string) {
		check(t, r.Edit(t.Context(), "edit", func(_ *source.Source, draft *repo.Draft) error {
			draft.SetFile(lens.DefinitionPath(name), []byte("kind: style\nstyle: NOMIN\n"))
			return nil
		}))
	}
	define("kept")
	commit(t, r, "Import", "v1", document("1", "We saw Linz."))
	define("draft")
	h := handler(t.Context(), r, Options{})
	if _, body := get(t, h, "/v/v1/document/all/1.html"); !strings.Contains(body, ">kept<") || strings.Contains(body, ">draft<") {
		t.Errorf("the switch is wrong in %s", body)
	}
	for name, want := range map[string]int{"kept": http.StatusOK, "draft": http.StatusNotFound} {
		if status, body := get(t, h, "/v/v1+"+name+"/document/all/1.html"); status != want {
			t.Errorf("%s: %d, want %d: %s", name, status, want, body)
		}
	}
}

package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// SecretFor returns a new secret if the pages would show a text that may not be passed on, and else "".
func SecretFor(r *repo.Repo, opts Options) (string, error) {
	entries, err := r.Log()
	gate := new(source.Gate)
	r.ShowTo(gate)
	for _, e := range entries {
		if !e.Head && len(e.Tags)+len(e.Branches) == 0 {
			continue
		}
		if s, err := r.Silent().Version(e.Commit); err == nil { // one that cannot be opened shows no text
			gate.See(s)
		}
	}
	if opts.NoText || !gate.Withholds() {
		return "", err
	}
	return rand.Text(), err
}

// guarded lets in only requests that have the secret, in their address or in the cookie that
// such an address sets, and that come from no other origin. With no secret it lets in all.
func guarded(secret string, next http.Handler) http.Handler {
	if secret == "" {
		return next
	}
	name := "gild-" + corpus.ShortHash(secret) // servers on several ports share their cookies
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := r.URL.Query().Get("secret")
		if cookie, err := r.Cookie(name); err == nil && given == "" {
			given = cookie.Value
		}
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback(r.Host):
			http.Error(w, "gild answers only as localhost or 127.0.0.1", http.StatusMisdirectedRequest)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "gild answers only its own pages", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(given), []byte(secret)) != 1:
			http.Error(w, "open the whole address that gild printed, with its secret", http.StatusForbidden)
		default:
			http.SetCookie(w, &http.Cookie{Name: name, Value: secret, Path: "/", HttpOnly: true,
				SameSite: http.SameSiteStrictMode})
			next.ServeHTTP(w, r)
		}
	})
}

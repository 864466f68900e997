package kb

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Endpoint is a SPARQL endpoint. It is asked one query at a time, in batches.
type Endpoint struct {
	URL string
	// Version is gild's, for the User-Agent.
	Version string
	// AbsentIsDeleted takes an entity of which the endpoint says nothing for deleted. It is right
	// only for an endpoint that has the whole knowledge base.
	AbsentIsDeleted bool
	// Progress is told how many of a round's terms have been answered. It may be nil.
	Progress func(done, total int)

	// homes holds the knowledge bases of which the endpoint has shown an entity.
	homes map[string]bool
}

// The limits of asking.
const (
	batchSize    = 100
	maxTries     = 6
	maxWait      = 5 * time.Minute
	queryTimeout = 150 * time.Second
	maxReply     = 64 << 20
)

// errIncomplete is a reply that may lack rows. It is never read as "no match".
var errIncomplete = errors.New("its reply was incomplete")

// binding is one row of a reply: ?key is the term that was asked about.
type binding struct {
	Key, Other struct {
		Type, Value string
	}
}

// each asks for the rows of a pattern with ?key bound to each of the terms.
func (e *Endpoint) each(ctx context.Context, terms []string, pattern string, use func(binding)) error {
	for done := 0; done < len(terms); {
		batch := terms[done:min(done+batchSize, len(terms))]
		if err := e.batch(ctx, batch, pattern, use); err != nil {
			return err
		}
		done += len(batch)
		if e.Progress != nil {
			e.Progress(done, len(terms))
		}
	}
	return nil
}

// batch halves its terms until the replies are whole.
func (e *Endpoint) batch(ctx context.Context, terms []string, pattern string, use func(binding)) error {
	variables := "?key"
	if strings.Contains(pattern, "?other") {
		variables += " ?other"
	}
	rows, err := e.ask(ctx, "SELECT DISTINCT "+variables+" WHERE { VALUES ?key { "+strings.Join(terms, " ")+" } "+
		pattern+" }")
	switch half := len(terms) / 2; {
	case errors.Is(err, errIncomplete) && half > 0:
		if err := e.batch(ctx, terms[:half], pattern, use); err != nil {
			return err
		}
		return e.batch(ctx, terms[half:], pattern, use)
	case errors.Is(err, errIncomplete):
		return problem.New("%s was asked about %s alone, and %w", e.Public(), terms[0], err).
			Hint("nothing was saved; try again later, or give a dump with --map")
	}
	for _, row := range rows {
		use(row)
	}
	return err
}

// Public returns the URL without a user, a password or a query, which may hold a key.
func (e *Endpoint) Public() string {
	u, err := url.Parse(e.URL)
	if err != nil {
		return "the endpoint"
	}
	u.User, u.RawQuery = nil, ""
	return u.String()
}

// ask sends a query, and waits as long as a busy endpoint says.
func (e *Endpoint) ask(ctx context.Context, query string) ([]binding, error) {
	if u, err := url.Parse(e.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, problem.New("%q is no URL of an endpoint", e.Public()).
			Hint("give one such as https://dbpedia.org/sparql")
	}
	var reply httpclient.Reply
	err := httpclient.Retry{Tries: maxTries, LongestWait: maxWait}.Run(ctx, func() (err error) {
		reply, err = e.post(ctx, query)
		if reply.StatusCode == http.StatusTooManyRequests || reply.StatusCode == http.StatusServiceUnavailable {
			return &httpclient.Error{Status: reply.StatusCode, Passing: true, Wait: httpclient.AskedWait(reply.Header)}
		}
		return err
	})
	if httpclient.StatusOf(err) != 0 {
		return nil, problem.New("%s is busy (%s)", e.Public(), reply.Status).Hint("nothing was saved; try again later")
	}
	if err != nil {
		return nil, err
	}
	return e.read(reply)
}

func (e *Endpoint) post(ctx context.Context, query string) (httpclient.Reply, error) {
	client := httpclient.Client{Version: e.Version, NoRedirects: true, Timeout: queryTimeout, Headers: map[string]string{
		"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/sparql-results+json",
	}}
	reply, err := client.Post(ctx, e.URL, []byte(url.Values{"query": {query}}.Encode()), maxReply)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return reply, problem.New("cannot ask %s: %w", e.Public(), cause.Err).
			Hint("check the URL and the network; nothing was saved")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return reply, errIncomplete
	}
	return reply, err
}

func (e *Endpoint) read(reply httpclient.Reply) ([]binding, error) {
	body := reply.Body
	start := text.OneLine(strings.ToValidUTF8(strings.TrimSpace(string(body[:min(len(body), 200)])), ""))
	switch code := reply.StatusCode; {
	case code == http.StatusPartialContent, code >= http.StatusInternalServerError,
		code == http.StatusRequestEntityTooLarge,
		reply.Header.Get("X-SPARQL-MaxRows") != "", reply.Header.Get("X-SQL-State") == "S1TAT":
		return nil, problem.New("%w (%s)", errIncomplete, reply.Status)
	case reply.Header.Get("Location") != "" && code != http.StatusOK:
		return nil, problem.New("%s has moved", e.Public()).Hint("try --sparql %s", reply.Header.Get("Location"))
	case code != http.StatusOK:
		return nil, problem.New("%s refuses the query (%s): %s", e.Public(), reply.Status, start).
			Hint("check that this is the URL of a SPARQL 1.1 endpoint")
	}
	var results struct {
		Results *struct{ Bindings []binding }
	}
	err := json.Unmarshal(body, &results)
	switch {
	case err != nil && (start == "" || start[0] == '{'):
		return nil, errIncomplete
	case err != nil || results.Results == nil:
		return nil, problem.New("%s does not answer with SPARQL results: %s", e.Public(), start).
			Hint("check the URL; it often ends in /sparql")
	}
	return results.Results.Bindings, nil
}

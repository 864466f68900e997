package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

const (
	// longestWait is the longest pause that a host may ask for; past it the run ends, to be repeated later.
	longestWait = 2 * time.Minute
	maxAnswer   = 32 << 20
)

// Network says how to reach hosts. Its zero value is ready.
type Network struct {
	// API is the base URL of an InvenioRDM or a forge, in place of the public one.
	API string
	// Version is gild's, for the User-Agent.
	Version string
	// Tries is how often a step is tried while its fault may pass; 0 means four times.
	Tries uint
	// Waiting is told of each pause before another try. It may be nil.
	Waiting func(why error, pause time.Duration)
}

// client talks to one API in JSON.
type client struct {
	httpclient.Client
	network Network
	base    string
}

func (n Network) client() *client {
	return &client{Client: httpclient.Client{Version: n.Version}, network: n}
}

func isGone(err error) bool {
	return httpclient.StatusOf(err) == http.StatusNotFound || httpclient.StatusOf(err) == http.StatusGone
}

func (n Network) retrying(ctx context.Context, procedure func() error) error {
	return httpclient.Retry{Tries: cmp.Or(n.Tries, 4), LongestWait: longestWait, Waiting: n.Waiting}.Run(ctx, procedure)
}

// send makes one request, and returns an answer that is a success.
func (c *client) send(ctx context.Context, method, link string, body any) (*http.Response, error) {
	if strings.HasPrefix(link, "/") {
		link = c.base + link
	}
	request, err := http.NewRequestWithContext(ctx, method, link, nil)
	if err == nil {
		err = setBody(request, body)
	}
	if err != nil {
		return nil, err
	}
	response, err := c.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // the status is the news
	_ = response.Body.Close()
	message := fmt.Sprintf("%s %s: %s%s", method, request.URL.Redacted(), response.Status, reasonIn(answer))
	e := &httpclient.Error{Status: response.StatusCode, Message: c.Redact(message)}
	exhausted := response.Header.Get("X-RateLimit-Remaining") == "0"
	// GitHub throttles with 403 too. Retry-After alone does not show that, since Zenodo sends it with every answer.
	throttled := e.Status == http.StatusForbidden && (exhausted || bytes.Contains(answer, []byte("rate limit")))
	if throttled || e.Status == http.StatusTooManyRequests {
		e.Wait = httpclient.AskedWait(response.Header)
	}
	e.Passing = e.Status >= 500 || e.Status == http.StatusTooManyRequests || throttled
	return nil, e
}

// rawBody is a request's bytes with their type.
type rawBody struct {
	contentType string
	data        []byte
}

// setBody gives a request a file's bytes, or a value as JSON.
func setBody(request *http.Request, body any) (err error) {
	switch file := body.(type) {
	case nil:
		return nil
	case *packed:
		request.Header.Set("Content-Type", "application/octet-stream")
		request.ContentLength, request.GetBody = file.Size, func() (io.ReadCloser, error) { return os.Open(file.path) }
	case rawBody:
		request.Header.Set("Content-Type", file.contentType)
		request.ContentLength = int64(len(file.data))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file.data)), nil }
	default:
		data, err := json.Marshal(body)
		if err != nil {
			return err
		}
		return setBody(request, rawBody{"application/json", data})
	}
	request.Body, err = request.GetBody()
	return err
}

// call makes one request, and reads its JSON answer into result, unless that is nil.
func (c *client) call(ctx context.Context, method, link string, body, result any) error {
	response, err := c.send(ctx, method, link, body)
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err = errors.Join(err, response.Body.Close()); err == nil && result != nil {
		err = json.Unmarshal(answer, result)
	}
	if err != nil {
		return httpclient.Passing("%s %s: the answer is cut off, or not what this API gives: %s", method,
			response.Request.URL.Redacted(), c.Redact(err.Error()))
	}
	return nil
}

// reasonIn returns what an error's body says, if it is JSON.
func reasonIn(answer []byte) string {
	var body struct{ Message, Error, Errors json.RawMessage }
	reason := ""
	if json.Unmarshal(answer, &body) == nil {
		for _, part := range []json.RawMessage{body.Message, body.Error, body.Errors} {
			if len(part) > 0 {
				reason += ": " + strings.Trim(string(part), `"`)
			}
		}
	}
	return reason
}

// checkAPI returns a base URL with no slash at its end, and refuses one that would expose a token.
func checkAPI(api string, withToken bool) (string, error) {
	u, err := url.Parse(api)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" || u.RawQuery != "" || u.User != nil:
		return "", problem.New("--api takes a plain URL, with no user name or query").Hint("write it as https://HOST/api")
	case withToken && u.Scheme == "http" && !httpclient.IsLoopback(u):
		return "", problem.New("%s is not encrypted, and the token would travel in the open", api).Hint("use https")
	}
	return strings.TrimRight(api, "/"), nil
}

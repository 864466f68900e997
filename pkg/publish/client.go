package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/problem"
)

const (
	// silence is how long a host may send and take nothing.
	silence = 3 * time.Minute
	// longestWait is the longest pause that a host may ask for; past it the run ends, to be repeated later.
	longestWait = 2 * time.Minute
	attempts    = 4
	maxAnswer   = 32 << 20
)

// Network says how to reach hosts. Its zero value is ready.
type Network struct {
	// API is the base URL of an InvenioRDM or a forge, in place of the public one.
	API string
	// Version is gild's, for the User-Agent.
	Version string
	// Pause waits before a retry; nil sleeps.
	Pause func(ctx context.Context, d time.Duration, why error) error
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// client talks to one API. Its token goes to that API's origin, and to no other.
type client struct {
	Network
	base    string
	headers map[string]string
	// tokenHeader carries tokenPrefix and token, to the origins that are trusted.
	tokenHeader, tokenPrefix, token string
	trusted                         map[string]bool
}

func originOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

// RoundTrip adds the token to each request by itself, so that no redirect carries it away.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if c.token != "" && c.trusted[originOf(request.URL.String())] {
		request.Header.Set(c.tokenHeader, c.tokenPrefix+c.token)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DisableCompression: true, DialContext: dial}
	return transport.RoundTrip(request)
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatient{conn}, nil
}

// impatient is a connection that gives up after silence, however long a transfer takes as a whole.
type impatient struct{ net.Conn }

func (c impatient) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(silence)) // Read reports a closed connection
	return c.Conn.Read(p)
}

func (c impatient) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(silence)) // Write reports a closed connection
	return c.Conn.Write(p)
}

// hostError is an answer other than success, or with status 0, the lack of one.
type hostError struct {
	status  int
	message string
	// passing is set if trying again may help, after wait.
	passing bool
	wait    time.Duration
}

func (e *hostError) Error() string { return e.message }

func passing(format string, args ...any) error {
	return &hostError{message: fmt.Sprintf(format, args...), passing: true}
}

func statusOf(err error) int {
	if e, ok := errors.AsType[*hostError](err); ok {
		return e.status
	}
	return 0
}

func isGone(err error) bool {
	return statusOf(err) == http.StatusNotFound || statusOf(err) == http.StatusGone
}

// retrying runs a procedure until it works or fails for good. It must be safe to start again from any point.
func (n Network) retrying(ctx context.Context, procedure func() error) error {
	for attempt := 1; ; attempt++ {
		err := procedure()
		e, ok := errors.AsType[*hostError](err)
		if !ok || !e.passing || attempt == attempts || e.wait > longestWait || ctx.Err() != nil {
			return err
		}
		wait := max(e.wait, time.Second<<(attempt-1))
		if n.Pause != nil {
			err = n.Pause(ctx, wait, err)
		} else {
			err = Sleep(ctx, wait)
		}
		if err != nil {
			return err
		}
	}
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
	request.Header.Set("User-Agent", "gild/"+cmp.Or(strings.Trim(c.Version, "()"), "devel")+" (+https://github.com/gild-corpus/gild)")
	for key, value := range c.headers {
		request.Header.Set(key, value)
	}
	response, err := (&http.Client{Transport: c}).Do(request)
	if err != nil {
		op, _ := errors.AsType[*net.OpError](err)
		return nil, &hostError{message: c.redact(err.Error()), passing: op == nil || op.Op != "dial"}
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // the status is the news
	_ = response.Body.Close()
	e := &hostError{status: response.StatusCode, message: c.redact(fmt.Sprintf("%s %s: %s%s", method, request.URL.Redacted(), response.Status, reasonIn(answer)))}
	exhausted := response.Header.Get("X-RateLimit-Remaining") == "0"
	// GitHub throttles with 403 too. Retry-After alone does not show that, since Zenodo sends it with every answer.
	throttled := e.status == http.StatusForbidden && (exhausted || bytes.Contains(answer, []byte("rate limit")))
	e.passing = e.status >= 500 || e.status == http.StatusTooManyRequests || throttled
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil && e.status < 500 {
		e.wait = time.Duration(seconds) * time.Second
	} else if reset, err := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil && exhausted {
		e.wait = time.Until(time.Unix(reset, 0))
	}
	return nil, e
}

// setBody gives a request a file's bytes, or a value as JSON.
func setBody(request *http.Request, body any) (err error) {
	switch file := body.(type) {
	case nil:
		return nil
	case *packed:
		request.Header.Set("Content-Type", "application/octet-stream")
		request.ContentLength, request.GetBody = file.Size, func() (io.ReadCloser, error) { return os.Open(file.path) }
	default:
		data, err := json.Marshal(body)
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.ContentLength, request.GetBody = int64(len(data)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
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
		return passing("%s %s: the answer is cut off, or not what this API gives: %s", method, response.Request.URL.Redacted(), c.redact(err.Error()))
	}
	return nil
}

// redact keeps the token out of what a host echoes.
func (c *client) redact(s string) string {
	if c.token == "" {
		return s
	}
	return strings.ReplaceAll(s, c.token, "[token]")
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
	case withToken && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return "", problem.New("%s is not encrypted, and the token would travel in the open", api).Hint("use https")
	}
	return strings.TrimRight(api, "/"), nil
}

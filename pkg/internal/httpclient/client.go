// Package httpclient is how gild speaks HTTP: with its name, a limit on silence, a token that goes
// only to its own origin, and retries that wait as long as a host asks.
package httpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// silence is how long a host may send and take nothing.
const silence = 3 * time.Minute

// Client makes requests. Its zero value is ready.
type Client struct {
	// Version is gild's, for the User-Agent.
	Version string
	Headers map[string]string
	// TokenHeader carries TokenPrefix and Token, to the origins that are Trusted and to no other.
	TokenHeader, TokenPrefix, Token string
	Trusted                         map[string]bool
	// NoRedirects is for a POST, which a redirect would turn into a GET with no body.
	NoRedirects bool
	// Timeout bounds a whole exchange, unless it is 0.
	Timeout time.Duration
}

// Origin returns the scheme and host of a URL.
func Origin(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

// IsLoopback reports whether a URL names this machine.
func IsLoopback(u *url.URL) bool {
	return u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

// Do makes one request, and returns the answer whatever its status.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	version := cmp.Or(strings.Trim(c.Version, "()"), "devel")
	request.Header.Set("User-Agent", "gild/"+version+" (+https://github.com/gild-corpus/gild)")
	for key, value := range c.Headers {
		request.Header.Set(key, value)
	}
	client := &http.Client{Transport: c, Timeout: c.Timeout}
	if c.NoRedirects {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if err != nil {
		op, _ := errors.AsType[*net.OpError](err)
		return nil, &Error{Message: c.Redact(err.Error()), Passing: op == nil || op.Op != "dial", cause: err}
	}
	return response, nil
}

// Reply is an answer that has been read.
type Reply struct {
	Status     string
	StatusCode int
	Header     http.Header
	Body       []byte
}

// Post sends a body, and reads at most limit bytes of the answer. If that breaks off, the error is io.ErrUnexpectedEOF.
func (c *Client) Post(ctx context.Context, link string, body []byte, limit int64) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, link, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	response, err := c.Do(request)
	if err != nil {
		return Reply{}, err
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, limit))
	if errors.Join(err, response.Body.Close()) != nil {
		return Reply{}, cmp.Or(ctx.Err(), io.ErrUnexpectedEOF)
	}
	return Reply{response.Status, response.StatusCode, response.Header, answer}, nil
}

// RoundTrip adds the token to each request by itself, so that no redirect carries it away.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if c.Token != "" && c.Trusted[Origin(request.URL.String())] {
		request.Header.Set(c.TokenHeader, c.TokenPrefix+c.Token)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DisableCompression: true,
		DialContext: dial}
	return transport.RoundTrip(request)
}

// Redact keeps the token out of what a host echoes.
func (c *Client) Redact(s string) string {
	if c.Token == "" {
		return s
	}
	return strings.ReplaceAll(s, c.Token, "[token]")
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

package httpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Error is an answer other than success, or with Status 0, the lack of one.
type Error struct {
	Status  int
	Message string
	// Passing is set if trying again may help.
	Passing bool
	// Wait is the pause that the host asks for, or nil.
	Wait *time.Duration

	cause error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// Passing returns an error after which Retry tries again.
func Passing(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Passing: true}
}

// StatusOf returns the HTTP status behind an error, or 0.
func StatusOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}

// AskedWait returns the pause that an answer's headers ask for, or nil.
func AskedWait(header http.Header) *time.Duration {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return new(time.Duration(seconds) * time.Second)
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return new(max(0, time.Until(at)))
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return new(max(0, time.Until(time.Unix(reset, 0))))
	}
	return nil
}

// Retry says how often to try. The pauses start at a second and double, unless the host asks for another.
type Retry struct {
	Tries uint
	// LongestWait is the longest pause that a host may ask for.
	LongestWait time.Duration
	// Waiting is told of each pause. It may be nil.
	Waiting func(why error, pause time.Duration)
}

// Run repeats a procedure until it works or fails for good. It must be safe to start again from any point.
func (r Retry) Run(ctx context.Context, procedure func() error) error {
	var last error
	try := func() (_ struct{}, err error) {
		last = procedure()
		e, ok := errors.AsType[*Error](last)
		switch {
		case !ok || !e.Passing || e.Wait != nil && *e.Wait > r.LongestWait:
			err = backoff.Permanent(last)
		case e.Wait != nil:
			err = &backoff.RetryAfterError{Duration: *e.Wait}
		default:
			err = last
		}
		return struct{}{}, err
	}
	notify := func(_ error, pause time.Duration) {
		if r.Waiting != nil {
			r.Waiting(last, pause)
		}
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: r.LongestWait}
	_, err := backoff.Retry(ctx, try, backoff.WithBackOff(pauses), backoff.WithMaxTries(r.Tries),
		backoff.WithMaxElapsedTime(0), backoff.WithNotify(notify))
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return last
}

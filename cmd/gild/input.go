package main

import (
	"context"
	"io"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
)

// interruptible is a reader that Ctrl-C ends, though a terminal or a pipe keeps it waiting.
type interruptible struct {
	ctx     context.Context
	r       io.Reader
	printer *render.Printer
}

// input returns standard input, for gild itself to read.
func (e *env) input() io.Reader {
	if e.stdin == nil {
		return nil
	}
	return interruptible{e.cli.Context, e.stdin, e.Printer}
}

func (in interruptible) Read(p []byte) (n int, err error) {
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	if render.IsTerminal(in.r) {
		defer in.printer.Pause()()
	}
	type result struct {
		n   int
		err error
	}
	own, done := make([]byte, min(len(p), 1<<16)), make(chan result, 1) // p is the caller's again after Ctrl-C
	go func() {
		n, err := in.r.Read(own)
		done <- result{n, err}
	}()
	select {
	case read := <-done:
		return copy(p, own[:read.n]), read.err
	case <-in.ctx.Done():
		return 0, in.ctx.Err()
	}
}

package main

import (
	"io"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/web"
)

// The formats of other commands that pkg/web writes.

func (*env) writeDiffHTML(w io.Writer, c *comparison) error {
	return web.WriteDiff(w, c.before, c.after, c.each, web.Options{NoText: c.noText})
}

func (*env) writeLogSVG(w io.Writer, entries []*repo.LogEntry) error {
	return web.WriteTreeSVG(w, entries)
}

func (*env) writeLogDOT(w io.Writer, entries []*repo.LogEntry) error {
	return web.WriteTreeDOT(w, entries)
}

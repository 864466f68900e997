package main

import (
	"io"
	"path/filepath"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/study"
	"github.com/gild-corpus/gild/pkg/web"
)

// The formats of other commands that pkg/web writes.

func (*env) writeDiffHTML(w io.Writer, c *render.Comparison) error {
	return web.WriteDiff(w, c.Before, c.After, c.Each, web.Options{NoText: c.NoText})
}

func (*env) writeLogSVG(w io.Writer, entries []*repo.LogEntry) error {
	return web.WriteTreeSVG(w, entries)
}

func (*env) writeLogDOT(w io.Writer, entries []*repo.LogEntry) error {
	return web.WriteTreeDOT(w, entries)
}

// writeScoresHTML gets a report from which a text that may not be passed on has been dropped.
func (*env) writeScoresHTML(w io.Writer, r *score.Report) error {
	return web.WriteScores(w, r, web.Options{})
}

func writeStudyHTML(dir string, s *study.Study) error {
	return archive.WriteFile(filepath.Join(dir, "study.html"), func(w io.Writer) error { return web.WriteStudy(w, s) })
}

// Package render prints results for people: it keeps control characters off the terminal, shows progress,
// and lays out tables, differences, conflicts, findings, scores and the graph of versions.
package render

import (
	"cmp"
	"io"
	"os"
	"time"
)

// Printer is a command's two streams and its status line.
type Printer struct {
	// Results takes results and notes takes warnings and progress; both keep control characters off the terminal.
	Results, Notes *screen
	line           statusLine
	stopClock      func()
}

// NewPrinter starts the status line if stderr is a terminal.
func NewPrinter(stdout, stderr io.Writer) *Printer {
	out := &Printer{stopClock: func() {}}
	out.Results, out.Notes = newScreen(stdout, &out.line), newScreen(stderr, &out.line)
	if os.Getenv("GILD_PROGRESS") == "lines" {
		out.line.lines, out.line.changed = stderr, time.Now()
	}
	if out.Notes.Terminal {
		out.line.target = stderr
		if !isPipe(stdout) { // behind which a pager may have the terminal
			out.stopClock = out.line.startClock()
		}
	}
	return out
}

func isPipe(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// Finish clears the status line, and reports the first error of any write.
func (out *Printer) Finish() error {
	out.stopClock()
	out.line.pause()
	return out.Results.Flush()
}

// Pause keeps the status line off the terminal until resume is called.
func (out *Printer) Pause() (resume func()) { return out.line.pause() }

// Redirect has what show prints go to w, with no colour.
func (out *Printer) Redirect(w io.Writer, show func() error) error {
	if w == io.Writer(out.Results.Raw) {
		return show()
	}
	terminal := out.Results
	defer func() { out.Results = terminal }()
	out.Results = newScreen(w, &out.line)
	out.Results.colour = false
	return cmp.Or(show(), out.Results.Flush())
}

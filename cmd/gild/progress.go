package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// quietTime is how long work may take before it gets a bar.
const quietTime = 300 * time.Millisecond

type progressBar struct {
	task    string
	started time.Time
	bar     *progressbar.ProgressBar
}

// progress shows how far a task has come, on a terminal only. One goroutine calls it at a time.
func (e *env) progress(task string, done, total int) {
	p := &e.bar
	if !e.err.terminal {
		return
	}
	if task != p.task {
		p.clear()
		p.task, p.started = task, time.Now()
	}
	if p.bar == nil && time.Since(p.started) > quietTime {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(task),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(done) // a bar that cannot be drawn stops nothing
	}
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

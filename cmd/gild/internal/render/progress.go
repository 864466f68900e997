package render

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	// quietTime is how long a task may take before it gets a bar.
	quietTime = 300 * time.Millisecond
	// idleTime is how long the terminal may stand still before it says that gild is at work.
	idleTime = time.Second
)

// statusLine is the terminal's last line while gild works. It has a bar for
// a task whose size is known, and else the time so far. The zero one shows nothing.
type statusLine struct {
	mu     sync.Mutex
	target io.Writer
	// lines takes the progress in the place of a terminal.
	lines io.Writer

	task    string
	started time.Time
	bar     *progressbar.ProgressBar

	// changed is when the terminal last did, and clock is the text that tick has put there.
	changed time.Time
	clock   string
	midLine bool
	pauses  int
}

// Progress shows how far a task has come.
func (out *Printer) Progress(task string, done, total int) {
	s := &out.line
	if s.target == nil {
		out.progressLine(task, done, total)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if task != s.task {
		s.task, s.started = task, time.Now()
		s.clearBar()
	}
	if s.bar == nil && done < total && time.Since(s.started) > quietTime {
		s.clearClock()
		s.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(s.target), progressbar.OptionSetDescription(task),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	if s.bar != nil {
		_ = s.bar.Set(done)
		if done >= total { // a bar that cannot be drawn stops nothing
			s.clearBar()
		}
	}
}

// progressLine is for a program that runs gild with GILD_PROGRESS=lines, and shows the progress itself.
func (out *Printer) progressLine(task string, done, total int) {
	s := &out.line
	if s.lines == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.changed) > idleTime {
		s.changed = time.Now()
		_, _ = fmt.Fprintf(s.lines, "progress: %s %d/%d\n", task, done, total)
	}
}

// startClock has the line show the time whenever nothing else happens, until stop is called.
func (s *statusLine) startClock() (stop func()) {
	began, ticker, stopped := time.Now(), time.NewTicker(idleTime/4), make(chan struct{})
	s.changed = began
	go func() {
		for {
			select {
			case <-ticker.C:
				s.tick(time.Since(began))
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(stopped)
	}
}

func (s *statusLine) tick(elapsed time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if clock := "working, " + elapsed.Truncate(time.Second).String(); clock != s.clock && s.bar == nil &&
		s.pauses == 0 && !s.midLine && time.Since(s.changed) >= idleTime {
		s.clock = fmt.Sprintf("%-*s", len(s.clock), clock)
		_, _ = io.WriteString(s.target, "\r"+s.clock)
	}
}

// pause clears the line, and keeps the clock off it while gild waits for the user.
func (s *statusLine) pause() (resume func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clearBar()
	s.clearClock()
	s.pauses++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pauses, s.changed = s.pauses-1, time.Now()
	}
}

func (s *statusLine) clearBar() {
	if s.bar != nil {
		_ = s.bar.Clear()
		s.bar = nil
	}
}

func (s *statusLine) clearClock() {
	if s.clock != "" {
		_, _ = io.WriteString(s.target, "\r"+strings.Repeat(" ", len(s.clock))+"\r")
		s.clock = ""
	}
}

// aboveStatus writes to a terminal, after clearing its status line.
type aboveStatus struct {
	terminal io.Writer
	line     *statusLine
}

func (w aboveStatus) Write(p []byte) (int, error) {
	defer w.line.pause()()
	if len(p) > 0 {
		w.line.mu.Lock()
		w.line.midLine = p[len(p)-1] != '\n'
		w.line.mu.Unlock()
	}
	return w.terminal.Write(p)
}

package render

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The clock in this test is synctest's, so no time passes.
func TestLongWorkShowsOnATerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal bytes.Buffer
		out := &Printer{line: statusLine{target: &terminal}}
		defer out.line.startClock()()
		after := func(d time.Duration) string {
			time.Sleep(d)
			synctest.Wait()
			out.line.mu.Lock()
			defer out.line.mu.Unlock()
			defer terminal.Reset()
			return terminal.String()
		}
		expect := func(d time.Duration, want string) {
			t.Helper()
			if got := after(d); got != want {
				t.Errorf("the terminal got %q, want %q", got, want)
			}
		}
		expect(900*time.Millisecond, "")
		expect(1500*time.Millisecond, "\rworking, 1s\rworking, 2s")
		_, _ = io.WriteString(aboveStatus{&terminal, &out.line}, "a result\n")
		resume := out.line.pause()
		expect(time.Minute, "\r           \ra result\n")
		resume()
		out.Progress("importing", 1, 4)
		expect(500*time.Millisecond, "")
		out.Progress("importing", 2, 4)
		if got := after(time.Minute); !strings.Contains(got, "importing") || !strings.Contains(got, "2/4") || strings.Contains(got, "working") {
			t.Errorf("the terminal got %q, want a bar alone", got)
		}
		out.Progress("importing", 4, 4)
		if got := after(time.Second); !strings.HasSuffix(got, "\rworking, 2m3s") {
			t.Errorf("the terminal got %q, want the clock after the bar", got)
		}
	})
}

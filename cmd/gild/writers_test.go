package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

// TestTwentyWritersLoseNoCommit has gild and plain git commit to one branch at once.
// A commit is known by its author, since gits that run side by side share one file for their messages.
func TestTwentyWritersLoseNoCommit(t *testing.T) {
	testenv.Program(t, "git")
	dir := t.TempDir()
	run := func(args ...string) (string, error) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
			"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=t@example.org", "GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=t@example.org")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	must := func(args ...string) string {
		out, err := run(args...)
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return out
	}
	must("gild", "init")
	must("gild", "commit", "-m", "First")
	var writers sync.WaitGroup
	var acknowledged sync.Map
	for writer := range 20 {
		writers.Go(func() {
			for round := range 2 {
				name := fmt.Sprintf("writer-%d-%d.txt", writer, round)
				commit := []string{"gild", "commit", "-m", "Write", "--author", name + " <t@example.org>"}
				if writer%4 == 0 {
					commit = append([]string{"git", "commit", "--allow-empty", "--allow-empty-message"}, commit[2:]...)
				} else if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o666); err != nil {
					t.Error(err)
				}
				out, err := run(commit...)
				for err != nil && (strings.Contains(out, "lock") || strings.Contains(out, "run the command again")) { // git does not wait
					time.Sleep(20 * time.Millisecond)
					out, err = run(commit...)
				}
				if err == nil {
					acknowledged.Store(name, true)
				} else if !strings.Contains(out, "nothing to commit") { // another writer has taken the file along
					t.Errorf("%v: %s", commit, out)
				}
			}
		})
	}
	writers.Wait()
	log := must("git", "log", "--format=%an")
	for name := range acknowledged.Range {
		if !strings.Contains(log, fmt.Sprint(name)) {
			t.Errorf("the commit %s is lost", name)
		}
	}
	if files := strings.Count(must("git", "ls-tree", "HEAD"), "writer-"); files != 30 || must("git", "status", "--porcelain") != "" {
		t.Errorf("HEAD has %d of 30 files; status: %s", files, must("git", "status", "--porcelain"))
	}
	must("git", "fsck", "--strict")
}

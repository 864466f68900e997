//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// workplace is a folder with the repository "r", and room for outputs beside it.
type workplace struct {
	*testing.T
	dir string
}

func (w workplace) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gild", args...)
	cmd.Dir, cmd.Env = filepath.Join(w.dir, "r"), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "TMPDIR="+w.dir,
		"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=t@example.org", "GIT_AUTHOR_DATE=2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	return cmd
}

func (w workplace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workplace) run(args ...string) string {
	out, err := w.command(args...).CombinedOutput()
	w.Helper()
	if err != nil {
		w.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

// state lists the files first, so that what the next command would clear away is seen.
func (w workplace) state() string {
	var files []string
	w.check(fs.WalkDir(os.DirFS(w.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (!strings.Contains(path, ".git/") || strings.HasSuffix(path, ".lock") || strings.Contains(path, "/refs/")) {
			files = append(files, path)
		}
		return err
	}))
	return fmt.Sprint(files, w.run("status"), w.run("log", "--all"))
}

func (w workplace) copied() workplace {
	to := workplace{w.T, w.TempDir()}
	w.check(os.CopyFS(to.dir, os.DirFS(w.dir)))
	return to
}

// newWorkplace has v1, and enough documents that the work takes a moment.
func newWorkplace(t *testing.T) workplace {
	w := workplace{t, t.TempDir()}
	var documents bytes.Buffer
	for n := range 80 {
		fmt.Fprintf(&documents, `{"id": "%d", "text": "%s", "spans": [{"start": 4, "end": 8, "kb_id": "Q220"}]}`+"\n", n, strings.Repeat("Old Rome stands. ", 50))
	}
	w.check(errors.Join(os.Mkdir(filepath.Join(w.dir, "r"), 0o777), os.WriteFile(filepath.Join(w.dir, "in.jsonl"), documents.Bytes(), 0o666)))
	w.run("init", "--name", "c")
	w.run("meta", "creator", "Tester")
	w.run("meta", "annotation_style", "NOMIN")
	w.run("import", "../in.jsonl")
	w.run("commit", "-m", "First", "--tag", "v1")
	return w
}

// Whenever Ctrl-C comes, the command has done all or nothing, says which, and leaves no lock or temporary file.
func TestCtrlCIsClean(t *testing.T) {
	start, random := newWorkplace(t), rand.New(rand.NewPCG(1, 2))
	start.run("meta", "description", "Changed")
	before := start.state()
	for _, line := range []string{
		"import ../in.jsonl --split test", "commit -m Second --tag v2", "noise v1 --levels 50 --instances 3",
		"export v1 -o ../out.ttl", "export v1 -o ../out --format brat", "checkout v1 --to ../out", "release v1 -o ../out.zip", "clone . ../out",
	} {
		args, whole := strings.Fields(line), start.copied()
		began := time.Now()
		whole.run(args...)
		took, after := time.Since(began), whole.state()
		for range 4 {
			w, stderr := start.copied(), new(bytes.Buffer)
			cmd := w.command(args...)
			cmd.Stderr = stderr
			w.check(cmd.Start())
			time.Sleep(time.Duration(random.Int64N(int64(took))))
			_, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait()
			want, known := map[int]string{exitDone: after, exitInterrupted: before, -1: before}[cmd.ProcessState.ExitCode()] // -1 is before main
			if got := w.state(); !known || got != want {
				t.Fatalf("%s: %s, %s\nleft %s\nwant %s", line, cmd.ProcessState, stderr, got, want)
			}
		}
	}
}

func TestCtrlCEndsTheWaitForInput(t *testing.T) {
	w := newWorkplace(t)
	before := w.state()
	for _, name := range []string{"import", "apply", "stats"} {
		cmd, stderr := w.command(name, "-"), new(bytes.Buffer)
		cmd.Stderr = stderr
		pipe, err := cmd.StdinPipe()
		w.check(errors.Join(err, cmd.Start()))
		_, err = pipe.Write(slices.Repeat([]byte("\n"), 1<<21)) // more than a pipe holds, so gild is reading
		w.check(errors.Join(err, cmd.Process.Signal(os.Interrupt)))
		stuck := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		_, _ = cmd.Wait(), stuck.Stop()
		if cmd.ProcessState.ExitCode() != exitInterrupted || stderr.String() != "gild: interrupted\n" || w.state() != before {
			t.Errorf("%s: %s, %q", name, cmd.ProcessState, stderr)
		}
	}
}

//go:build !windows

package study

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"github.com/gild-corpus/gild/pkg/problem"
)

// shell gives the command a process group of its own, so that all that it started ends with it.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "sh", "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

// quote has nothing to do, since aliasOf gives plain paths.
func quote(path string) string { return path }

func isPlain(path string) bool {
	return !strings.ContainsFunc(path, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+,", r)
	})
}

// aliasOf returns a path to dir that means nothing to a shell, within whatever quotes it is put.
func aliasOf(dir string) (alias string, remove func(), err error) {
	if isPlain(dir) {
		return dir, func() {}, nil
	}
	alias = filepath.Join(os.TempDir(), "gild-run-"+rand.Text())
	if !isPlain(alias) {
		return "", nil, problem.New("the shell would misread the path %s", dir).
			Hint("give -o, or TMPDIR, a path of letters and digits")
	}
	return alias, func() { _ = os.Remove(alias) }, os.Symlink(dir, alias)
}

package study

import (
	"context"
	"os/exec"
	"syscall"
)

// shell passes the line as it is, since cmd.exe does not undo Go's quoting.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return command
}

func quote(path string) string { return `"` + path + `"` }

// aliasOf returns dir itself, which quote protects.
func aliasOf(dir string) (alias string, remove func(), err error) { return dir, func() {}, nil }

// Command gild is version control for entity-linking corpora.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// version is set when a release is built.
var version string

func main() {
	tuneMemory(os.Args[1:])
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		signal.Ignore(syscall.SIGHUP) // a closing terminal and its shell each send one
		stop()                        // a second Ctrl-C ends gild at once, which the journal allows for
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// The sections of the help, in order.
const (
	recordCategory  = "1. Record versions"
	lookCategory    = "2. Look at a corpus"
	fixCategory     = "3. Fix it together"
	deriveCategory  = "4. Derive versions"
	judgeCategory   = "5. Judge corpora and systems"
	publishCategory = "6. Publish"
	careCategory    = "7. Look after a repository"
)

// commands holds a maker for each command. Each command's file registers its own.
var commands []func(*env) *cli.Command

func register(makers ...func(*env) *cli.Command) { commands = append(commands, makers...) }

func newApp(e *env) *cli.App {
	app := &cli.App{
		Name:    "gild",
		Usage:   "version control for entity-linking corpora",
		Version: buildVersion(),
		Description: "A VERSION is a tag, a branch, a commit id, a fingerprint or HEAD~2, followed by any number of +LENS.\n" +
			"A SOURCE is a VERSION, or a file, folder or archive; without one, the working tree is meant.\n" +
			"`gild demo DIR` plays a short tour.",
		Flags:                     []cli.Flag{&cli.StringFlag{Name: "C", Usage: "run as if started in `DIR`"}},
		Reader:                    e.stdin,
		Writer:                    e.Results,
		ErrWriter:                 e.Notes,
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // run decides the exit code
		OnUsageError:              usageError,
		Action:                    unknownCommand,
	}
	for _, newCommand := range commands {
		app.Commands = append(app.Commands, newCommand(e))
	}
	prepare(e, app.Commands)
	return app
}

// prepare gives every command the same handling of its context and of wrong usage.
func prepare(e *env, commands []*cli.Command) {
	for _, c := range commands {
		c.OnUsageError, c.HideHelpCommand, c.BashComplete = usageError, true, e.complete(c)
		c.Before = func(ctx *cli.Context) error {
			e.cli, e.gate.Allow = ctx, ctx.Bool("allow-text")
			return checkOutputs(ctx)
		}
		if c.Action == nil {
			c.Action = unknownCommand
		}
		prepare(e, c.Subcommands)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Exit codes.
const (
	exitDone = iota
	// exitNo says that the answer is no: lint errors, conflicts, a failed verification.
	exitNo
	exitFault
	exitInterrupted = 130
)

// errNo ends a command that has printed its answer with exitNo. Wrapped by answerNo, it has a message too.
var errNo = errors.New("")

func answerNo(err error) error { return errors.Join(errNo, err) }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	e := newEnv(stdin, stdout, stderr)
	app := newApp(e)
	args, dirs := arrange(app, args)
	err := changeFolder(dirs)
	if err == nil {
		err = app.RunContext(store.OnPrompt(ctx, e.Pause), slices.Insert(args, 0, app.Name))
	}
	err = errors.Join(err, e.close())
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		e.Notef("gild: interrupted")
		return exitInterrupted
	}
	e.PrintError(err)
	if errors.Is(err, errNo) {
		return exitNo
	}
	return exitFault
}

func changeFolder(dirs []string) error {
	for _, dir := range dirs {
		if err := os.Chdir(dir); err != nil {
			return problem.New("-C: %w", err).Hint("name a folder that exists")
		}
	}
	return nil
}

package main

import (
	"errors"
	"io"
	"os"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// env is what every command works with.
type env struct {
	cli   *cli.Context
	stdin io.Reader
	// out takes results and err takes warnings and progress; both keep control characters off the terminal.
	out, err *screen
	// warnings are printed, by kind, when the command ends.
	warnings *problem.Warnings
	// gate sees every source that is opened, and decides whether results may quote the text.
	gate         *source.Gate
	saidWithheld bool
	// repo opens the repository around the current folder, once.
	repo      func() (*repo.Repo, error)
	opened    *repo.Repo
	line      statusLine
	stopClock func()
}

func newEnv(stdin io.Reader, stdout, stderr io.Writer) *env {
	e := &env{stdin: stdin, warnings: new(problem.Warnings), gate: new(source.Gate), stopClock: func() {}}
	if e.out, e.err = newScreen(stdout, &e.line), newScreen(stderr, &e.line); e.err.terminal {
		if e.line.target = stderr; !isPipe(stdout) { // behind which a pager may have the terminal
			e.stopClock = e.line.startClock()
		}
	}
	e.repo = sync.OnceValues(func() (*repo.Repo, error) {
		r, err := repo.Open(".")
		if err != nil {
			return nil, err
		}
		return e.adopt(r), nil
	})
	return e
}

func isPipe(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// adopt connects a repository to the terminal, and closes it when the command ends.
func (e *env) adopt(r *repo.Repo) *repo.Repo {
	r.Warnings, r.Progress, r.Gate = e.warnings, e.progress, e.gate
	e.opened = r
	return r
}

// inRepo makes the action of a command that needs a repository and has from least to most arguments.
func (e *env) inRepo(least, most int, action func(*cli.Context, *repo.Repo) error) cli.ActionFunc {
	return arguments(least, most, func(c *cli.Context) error {
		r, err := e.repo()
		if err != nil {
			return err
		}
		e.gate.SeeRepository(r.Store)
		return action(c, r)
	})
}

// sourceOptions follows the flags that readFlags gives a command.
func (e *env) sourceOptions() source.Options {
	return source.Options{
		Store: func() (*store.Store, error) {
			r, err := e.repo()
			if err != nil {
				return nil, err
			}
			return r.Store, nil
		},
		Format: e.cli.String("input-format"), Split: e.cli.String("split"), Strict: e.cli.Bool("strict"),
		Offsets: e.cli.String("offsets"), TagColumn: e.cli.String("tag-column"), CoNLL: e.cli.StringSlice("conll"),
		Stdin: e.input(), Warnings: e.warnings, Gate: e.gate, FoundLens: e.sayOrigin,
	}
}

// open opens a SOURCE; "" is the working tree.
func (e *env) open(spec string) (*source.Source, error) {
	return source.Open(e.cli.Context, spec, e.sourceOptions())
}

// refusal is the error that --strict makes of the warnings so far, if any.
func (e *env) refusal() error {
	if e.cli.Bool("strict") {
		return e.warnings.Refusal()
	}
	return nil
}

// shownWarnings is how many warnings of one kind are printed.
const shownWarnings = 5

// printWarnings prints the warnings so far, once.
func (e *env) printWarnings() {
	for _, g := range e.warnings.Take() {
		if g.Count == 1 {
			e.notef("%s %s", yellow("warning:"), g.Kind)
		} else {
			e.notef("%s %s (%d)", yellow("warning:"), g.Kind, g.Count)
		}
		for _, w := range g.Examples[:min(len(g.Examples), shownWarnings)] {
			e.notef("  %s", problem.At(w.Place, "%s", w.Message))
		}
		if g.Count > shownWarnings {
			e.notef("  and %d more", g.Count-shownWarnings)
		}
	}
}

func (e *env) close() error {
	e.stopClock()
	e.line.pause()
	err := e.out.Flush()
	e.printWarnings()
	if e.opened != nil {
		err = errors.Join(err, e.opened.Close())
	}
	return err
}

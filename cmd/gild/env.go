package main

import (
	"errors"
	"io"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// env is what every command works with.
type env struct {
	*render.Printer
	cli   *cli.Context
	stdin io.Reader
	// warnings are printed, by kind, when the command ends.
	warnings *problem.Warnings
	// gate sees every source that is opened, and decides whether results may quote the text.
	gate         *source.Gate
	saidWithheld bool
	// repo opens the repository around the current folder, once.
	repo   func() (*repo.Repo, error)
	opened *repo.Repo
}

func newEnv(stdin io.Reader, stdout, stderr io.Writer) *env {
	e := &env{Printer: render.NewPrinter(stdout, stderr), stdin: stdin, warnings: new(problem.Warnings),
		gate: new(source.Gate)}
	e.repo = sync.OnceValues(func() (*repo.Repo, error) {
		r, err := repo.Open(".")
		if err != nil {
			return nil, err
		}
		return e.adopt(r), nil
	})
	return e
}

// adopt connects a repository to the terminal, and closes it when the command ends.
func (e *env) adopt(r *repo.Repo) *repo.Repo {
	r.Warnings, r.Progress, r.Gate = e.warnings, e.Progress, e.gate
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
		r.ShowTo(e.gate)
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
			return r.Options().Store()
		},
		Format: e.cli.String("input-format"), Split: e.cli.String("split"), Strict: e.cli.Bool("strict"),
		Offsets: e.cli.String("offsets"), TagColumn: e.cli.String("tag-column"), CoNLL: e.cli.StringSlice("conll"),
		Columns: e.cli.String("columns"), Annotator: e.cli.String("annotator"), Labels: e.cli.String("labels"),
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

func (e *env) close() error {
	err := e.Finish()
	e.printWarnings()
	if e.opened != nil {
		err = errors.Join(err, e.opened.Close())
	}
	return err
}

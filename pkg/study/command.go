package study

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/predict"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
)

// Command is a system that the shell runs.
type Command struct {
	Name string
	// Line may hold {train}, {dev}, {level}, {instance} and {seed}, and must hold {test} and {out}.
	Line string
	// Format is that of the files that it gets. What it writes may be in any.
	Format format.Format
	// Timeout ends a run that takes longer, unless it is zero.
	Timeout time.Duration
}

// System checks the command line, and returns it as a system.
func (c Command) System() (System, error) {
	if !strings.Contains(c.Line, "{test}") || !strings.Contains(c.Line, "{out}") {
		return System{}, problem.New("the command %q lacks {test} or {out}", c.Line).
			Hint("write it as 'COMMAND {train} {dev} {test} {out}'")
	}
	if c.Format.Write == nil && c.Format.WriteFolder == nil {
		return System{}, problem.New("gild cannot write %s", c.Format.Name).
			Hint("choose another format for the system's files, such as jsonl or conll")
	}
	return System{Name: c.Name, Key: c.Line + "\n" + c.Format.Name + "\n" + scriptsOf(c.Line), Run: c.run}, nil
}

func (c Command) run(ctx context.Context, t Task) ([]score.System, error) {
	dir, err := filepath.Abs(t.Dir)
	if err != nil {
		return nil, err
	}
	// What an earlier try left must not pass for this one's output.
	if err := cmp.Or(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	alias, remove, err := aliasOf(dir)
	if err != nil {
		return nil, err
	}
	defer remove()
	file := func(name string) string {
		if c.Format.Write == nil {
			return name
		}
		return name + cmp.Or(c.Format.Extensions...)
	}
	path := func(name string) string { return filepath.Join(dir, file(name)) }
	argument := func(name string) string { return quote(filepath.Join(alias, file(name))) }
	inputs := map[string][]*corpus.Document{"train": t.Train, "dev": t.Dev, "test": t.Test}
	values := []string{"{out}", argument("out"), "{level}", strconv.Itoa(t.Noise.Level), "{instance}",
		strconv.Itoa(t.Noise.Instance), "{seed}", strconv.Itoa(t.Seed())}
	for name, documents := range inputs {
		values = append(values, "{"+name+"}", argument(name))
		if strings.Contains(c.Line, "{"+name+"}") {
			if err := c.write(ctx, path(name), corpus.Of(documents...), t); err != nil {
				return nil, err
			}
		}
	}
	line := strings.NewReplacer(values...).Replace(quotedPath.ReplaceAllString(c.Line, "$1"))
	if err := c.execute(ctx, line, filepath.Join(t.Dir, "log.txt")); err != nil {
		return nil, err
	}
	if _, err := os.Stat(path("out")); err != nil {
		return nil, problem.New("the command wrote nothing to {out}; its messages are in %s",
			filepath.Join(t.Dir, "log.txt"))
	}
	output, err := predict.Open(ctx, path("out"), predict.Options{Options: source.Options{Warnings: t.Warnings}})
	output.Name = c.Name
	for name := range inputs {
		err = cmp.Or(err, os.RemoveAll(path(name)))
	}
	return []score.System{output}, err
}

func (c Command) write(ctx context.Context, path string, documents *corpus.Corpus, t Task) error {
	opts := format.WriteOptions{Meta: t.Meta, Warnings: t.Warnings}
	if c.Format.Write == nil {
		return archive.WriteFolder(path, func(put func(string, []byte) error) error {
			return c.Format.WriteFolder(ctx, put, documents, opts)
		})
	}
	return archive.WriteFile(path, func(w io.Writer) error { return c.Format.Write(ctx, w, documents, opts) })
}

func (c Command) execute(ctx context.Context, line, logPath string) error {
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	command := shell(ctx, line)
	command.Stdout, command.Stderr = log, log
	err = cmp.Or(command.Run(), log.Close())
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return problem.New("the command took more than %s; its messages are in %s", c.Timeout, logPath)
	}
	return problem.New("the command failed (%w); its messages are in %s", err, logPath)
}

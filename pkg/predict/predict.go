// Package predict opens what systems emit: files in the shapes that only outputs have, any corpus,
// a folder with an output for each gold standard, or a linker that answers over HTTP.
package predict

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// Options say how to open outputs. Split narrows only an output that has that split.
type Options struct {
	source.Options
	// Labels names numbered tags, from 0.
	Labels []string
	// Measures are those that will be scored.
	Measures []score.Measure
	// Timeout limits one answer of a linker, and Reuse takes those that an earlier run saved.
	Timeout time.Duration
	Reuse   bool
	// Version is gild's, for the User-Agent.
	Version string
	// Progress is told how many documents a linker has been asked about. It may be nil.
	Progress func(done, total int)
}

func (o Options) ranked() bool {
	return slices.ContainsFunc(o.Measures, func(m score.Measure) bool { return m.Candidates > 1 })
}

// output gives a system's documents for a gold standard.
type output = func(context.Context, score.Gold) (*corpus.Corpus, error)

// Open opens a FILE, FOLDER, version or URL, each of which may have NAME= before it.
func Open(ctx context.Context, arg string, opts Options) (score.System, error) {
	name, spec := Named(arg)
	if isURL(spec) {
		l, err := newLinker(name, spec, opts)
		if err != nil {
			return score.System{}, err
		}
		return score.System{Name: l.name, On: l.annotate}, nil
	}
	if entries, err := os.ReadDir(spec); err == nil {
		return score.System{Name: name, On: inFolder(ctx, spec, entries, opts)}, nil
	}
	on, err := open(ctx, spec, opts)
	return score.System{Name: name, On: on}, err
}

// Named takes NAME=SOURCE apart. Without a name, both are the argument.
func Named(arg string) (name, spec string) {
	name, spec, _ = strings.Cut(arg, "=")
	if _, err := os.Stat(arg); err == nil || name == "" || spec == "" || isURL(arg) {
		return arg, arg
	}
	return name, spec
}

// inFolder takes the file that is named after the gold. A folder that has none is one output.
func inFolder(ctx context.Context, dir string, entries []os.DirEntry, opts Options) output {
	whole := sync.OnceValues(func() (output, error) { return open(ctx, dir, opts) })
	var named, unnamed string
	return func(ctx context.Context, gold score.Gold) (*corpus.Corpus, error) {
		stem, _, _ := strings.Cut(score.ShortName(gold.Name), "+")
		files := slices.DeleteFunc(slices.Clone(entries), func(e os.DirEntry) bool {
			return e.IsDir() || !strings.HasSuffix("."+score.ShortName(e.Name()), "."+stem)
		})
		if len(files) == 0 {
			unnamed = stem
		} else {
			named = stem
		}
		place, opener := problem.Place{File: dir}, whole
		switch {
		case len(files) > 1:
			return nil, problem.At(place, "both %s and %s are named after %s", files[0].Name(), files[1].Name(), stem).
				Hint("keep one system's outputs in a folder")
		case named != "" && unnamed != "":
			return nil, problem.At(place, "there is an output for %s, but none for %s", named, unnamed).
				Hint("name each after its gold, as in %s.jsonl", unnamed)
		case len(files) == 1:
			opener = func() (output, error) { return open(ctx, filepath.Join(dir, files[0].Name()), opts) }
		}
		on, err := opener()
		if err != nil {
			return nil, err
		}
		return on(ctx, gold)
	}
}

// plainFile returns the file with a name and its start, or "" for anything that is no text file.
func plainFile(name string) (format.File, string) {
	file := format.OnDisk(name, filepath.Base(name))
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return file, ""
	}
	head, _ := file.Head() // whichever reader follows meets the error again
	return file, head
}

func open(ctx context.Context, spec string, opts Options) (output, error) {
	unit, err := text.ParseUnit(opts.Offsets)
	if err != nil {
		return nil, err
	}
	file, head := plainFile(spec)
	if opts.Format == "" || opts.Format == "jsonl" {
		if records := recordsOf(file, head, opts); records != nil {
			return records.predicted(unit, opts), nil
		}
	}
	if columns := tagColumnsOf(head); len(columns.numbers) > 1 && opts.TagColumn+opts.Columns == "" {
		if columns.predicted == "" {
			return nil, problem.At(problem.Place{File: spec}, "it has tags in the columns %s, and one may be the gold's",
				strings.Join(columns.numbers, " and ")).
				Hint("name the system's, as in --tag-column %s; without --gold, the last column is scored on the one before",
					columns.numbers[len(columns.numbers)-1])
		}
		opts.TagColumn = columns.predicted
	}
	c, err := readCorpus(ctx, spec, unit, opts)
	return func(context.Context, score.Gold) (*corpus.Corpus, error) { return c, nil }, err
}

func readCorpus(ctx context.Context, spec string, unit text.Unit, opts Options) (*corpus.Corpus, error) {
	reading := opts.Options
	reading.Split, reading.MentionsOnly = "", !opts.ranked()
	s, err := source.Open(ctx, spec, reading)
	if err != nil {
		return nil, err
	}
	c, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	if slices.Contains(c.Splits(), opts.Split) {
		c = c.Only(opts.Split)
	}
	if s.Format != "neleval" || unit == text.CodePoints && !opts.ranked() {
		return c, nil
	}
	opts.Warnings.Drop("offsets not converted") // scoring does that, on the gold's text
	return c.Transform(func(d *corpus.Document) (*corpus.Document, error) {
		d = withNelevalCandidates(d)
		d.SetNote(score.OffsetsNote, string(unit))
		return d, nil
	}), nil
}

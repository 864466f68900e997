// Package inplace changes a corpus in its own file, and touches only the lines of the change.
// No file is replaced before its new content has been read back and found to mean what was intended.
package inplace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// File is a corpus in one file, or in the files of a format that writes a folder.
type File struct {
	Source *source.Source

	opts   source.Options
	format format.Format
	files  []format.File
}

// Open reads a file or folder that is to be changed.
func Open(ctx context.Context, path string, opts source.Options) (*File, error) {
	place := problem.Place{File: path}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return nil, problem.At(place, "this is no file or folder that could be changed").Hint("check the path")
	}
	files, err := source.FilesAt(path, opts)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if _, err := os.Stat(f.Name); err != nil {
			return nil, problem.At(place, "an archive cannot be changed in place").Hint("unpack it first")
		}
	}
	return ofFiles(ctx, path, files, opts)
}

func ofFiles(ctx context.Context, name string, files []format.File, opts source.Options) (*File, error) {
	opts.Split = "" // the whole file is written, so the whole is read
	s, err := source.OfFiles(ctx, name, files, opts)
	if err != nil {
		return nil, err
	}
	place := problem.Place{File: name}
	if s.Format == "" {
		return nil, problem.At(place, "this is a version in gild's own layout").Hint("change it in its repository")
	}
	f := &File{Source: s, opts: opts, files: files}
	f.format, err = source.FormatNamed(s.Format)
	switch {
	case err != nil:
		return nil, err
	case f.format.Write == nil && f.format.WriteFolder == nil:
		return nil, problem.At(place, "gild reads %s, but does not write it", s.Format).
			Hint("bring it in with `gild import`")
	case len(files) > 1 && f.format.WriteFolder == nil:
		return nil, problem.At(place, "each file of this folder is a corpus of its own").Hint("name one of them")
	}
	return f, nil
}

// Rewrite changes documents as repo.Repo.Rewrite does in a working tree.
func (f *File) Rewrite(ctx context.Context, rewrite repo.Rewrite) error {
	before, err := f.Source.Corpus()
	if err != nil {
		return err
	}
	replaced, added := map[corpus.Name]*corpus.Document{}, []*corpus.Document{}
	err = rewrite.Change(before, func(old, changed *corpus.Document) error {
		if old == changed {
			return nil
		}
		if d := diff.Documents(old, changed); !d.Empty() {
			rewrite.Changed(d)
		}
		if old == nil {
			added = append(added, changed)
		} else {
			replaced[old.Name] = changed
		}
		return nil
	})
	if err != nil || len(replaced)+len(added) == 0 {
		return err
	}
	after := &corpus.Corpus{LoadOther: before.LoadOther}
	for _, e := range before.Entries {
		if d, changed := replaced[e.Name]; !changed {
			after.Entries = append(after.Entries, e)
		} else if d != nil {
			after.Entries = append(after.Entries, entryOf(d, e.Positional))
		}
	}
	for _, d := range added {
		after.Entries = append(after.Entries, entryOf(d, false))
	}
	contents, err := f.contents(ctx, after, after)
	if err != nil || rewrite.DryRun {
		return err
	}
	return f.save(contents)
}

func entryOf(d *corpus.Document, positional bool) corpus.Entry {
	return corpus.Entry{Name: d.Name, Positional: positional, Load: func() (*corpus.Document, error) { return d, nil }}
}

// contents returns, by the paths of f's files, the new bytes of those that change when they are to hold a corpus.
// They have been read back, and mean the same as intended.
func (f *File) contents(ctx context.Context, after, intended *corpus.Corpus) (map[string][]byte, error) {
	contents, err := f.patched(ctx, after)
	if err != nil {
		return nil, err
	}
	result, err := f.readWith(ctx, contents)
	if err != nil {
		return nil, problem.At(problem.Place{File: f.Source.Name}, "with this change it could not be read: %v", err).
			Hint("%s", viaRepository)
	}
	return contents, f.check(ctx, intended, result)
}

const viaRepository = "nothing was changed; `gild import` brings the file into a repository, which holds all"

// readWith reads f's files, some of them with other contents.
func (f *File) readWith(ctx context.Context, contents map[string][]byte) (*corpus.Corpus, error) {
	files := slices.Clone(f.files)
	for i, file := range files {
		if data, ok := contents[file.Path]; ok {
			files[i] = format.InMemory(file.Path, data)
		}
	}
	opts := f.opts
	opts.Warnings, opts.Strict = nil, false
	s, err := source.OfFiles(ctx, f.Source.Name, files, opts)
	if err != nil {
		return nil, err
	}
	return s.Corpus()
}

// check lets pass what a format spells in its own way: links, the names of NILs, spaces between tokens, and fields.
func (f *File) check(ctx context.Context, intended, result *corpus.Corpus) error {
	_, err := diff.Corpora(ctx, intended, result, func(d *diff.Document) error {
		what := ""
		switch {
		case d.Old == nil || d.New == nil:
			what = "the document would be missing or doubled"
		case text.WithoutSpace(d.Old.Text.String()) != text.WithoutSpace(d.New.Text.String()):
			what = "its text would be another"
		}
		for _, r := range d.Records() {
			if what == "" && slices.Contains([]diff.Kind{diff.Added, diff.Removed, diff.Moved, diff.Relinked,
				diff.Retyped}, r.Kind) {
				what = fmt.Sprintf("the mention at %s would come back %s", cmp.Or(r.Old, r.New).Span, r.Kind)
			}
		}
		if what == "" {
			return nil
		}
		return problem.At(problem.Place{File: f.Source.Name}, "as %s it cannot hold this change: in document %s, %s",
			f.format.Name, d.Name(), what).Hint("%s", viaRepository)
	})
	return err
}

func (f *File) save(contents map[string][]byte) error {
	for _, file := range f.files {
		data, changed := contents[file.Path]
		if !changed {
			continue
		}
		err := archive.WriteFile(file.Name, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Package export writes a version in any format, with a small file beside it that says which version it is.
package export

import (
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// Options say how to export.
type Options struct {
	// Scheme names the tag scheme of CoNLL columns.
	Scheme string
	// Strict refuses to write what gives a warning, and so to lose anything.
	Strict   bool
	Warnings *problem.Warnings
}

// FormatFor returns the format that a path's extension asks for. Where formats
// share one, it is that which the corpus came in. With no extension it is NIF.
func FormatFor(s *source.Source, path string) (format.Format, error) {
	ext := strings.ToLower(filepath.Ext(format.File{Path: path}.PlainPath()))
	fitting := slices.DeleteFunc(source.Formats(), func(f format.Format) bool {
		return !slices.Contains(f.Extensions, ext)
	})
	origin, err := s.Origin()
	var names []string
	for _, f := range fitting {
		names = append(names, f.Name)
		if origin != nil && origin.Format == f.Name {
			return f, nil
		}
	}
	switch {
	case err != nil || len(fitting) == 0 && (!isExtension(ext) || archive.Extension(path) != ""):
		return nif.Format, err
	case len(fitting) == 0:
		return format.Format{}, problem.New("gild writes no format that ends in %s", ext).
			Hint("give the file another ending, or choose with --format")
	case len(fitting) > 1 && ext != "."+fitting[0].Name:
		return format.Format{}, problem.New("several formats end in %s", ext).
			Hint("choose with --format: %s", strings.Join(names, ", "))
	}
	return fitting[0], nil
}

// isExtension tells an ending from the last part of a version, as in corpus-v1.0.
func isExtension(ext string) bool { return len(ext) > 1 && unicode.IsLetter(rune(ext[1])) }

// Extension returns the ending for an export that gild names, which is none for a folder.
func Extension(f format.Format) string {
	if f.WriteFolder != nil {
		return ""
	}
	return cmp.Or(f.Extensions...)
}

// job is one export.
type job struct {
	Options
	target    format.Format
	documents *corpus.Corpus
	write     format.WriteOptions
}

func newJob(s *source.Source, target format.Format, opts Options) (*job, error) {
	if target.Write == nil && target.WriteFolder == nil {
		return nil, problem.New("gild reads %s, but does not write it", target.Name).Hint("choose another --format")
	}
	if opts.Scheme != "" && target.Name != "conll" {
		return nil, problem.New("%s has no tag scheme to choose", target.Name).Hint("--scheme goes with --format conll")
	}
	documents, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	j := &job{opts, target, documents, format.WriteOptions{Meta: s.Meta, Scheme: opts.Scheme, Warnings: opts.Warnings}}
	j.write.Whole, err = s.Whole().Corpus()
	if err != nil {
		return nil, err
	}
	j.write.Style, err = s.StyleIn(target)
	if target.Name != nif.Format.Name && target.Name != nif.NTriples.Name {
		j.documents = lines.InStyle(j.warningOfExtras(documents), j.write.Style)
	}
	return j, err
}

// warningOfExtras reports what the documents hold that only another format can write.
func (j *job) warningOfExtras(c *corpus.Corpus) *corpus.Corpus {
	others := slices.DeleteFunc(source.Formats(), func(f format.Format) bool {
		return f.Extra == nil || f.Name == j.target.Name
	})
	var seen sync.Map
	return c.Transform(func(d *corpus.Document) (*corpus.Document, error) {
		if _, again := seen.LoadOrStore(d.Name, true); !again {
			for _, f := range others {
				if what := f.Extra(d); what != "" {
					j.Warnings.Add(format.Loss+what+": "+f.Name+" and nif keep that", problem.Place{}, "document %s",
						d.Name)
				}
			}
		}
		return d, nil
	})
}

func (j *job) refusal() error {
	if j.Strict {
		return j.Warnings.Refusal()
	}
	return nil
}

// To writes a corpus to a stream. Under Strict it writes nothing unless it can write all.
func To(ctx context.Context, w io.Writer, s *source.Source, target format.Format, opts Options) error {
	j, err := newJob(s, target, opts)
	if err != nil {
		return err
	}
	if target.Write == nil {
		return problem.New("%s is a folder of files, and cannot go to standard output", target.Name).
			Hint("give -o the name of a folder")
	}
	if opts.Strict {
		if err := cmp.Or(target.Write(ctx, io.Discard, j.documents, j.write), j.refusal()); err != nil {
			return err
		}
	}
	return target.Write(ctx, w, j.documents, j.write)
}

// Write writes a corpus to a file, a folder or an archive, whole or not at all, and then its label.
func Write(ctx context.Context, path string, s *source.Source, target format.Format, opts Options) (source.Label, error) {
	j, err := newJob(s, target, opts)
	if err != nil {
		return source.Label{}, err
	}
	label, err := s.Label(ctx, target.Name)
	if err != nil {
		return label, err
	}
	before := opts.Warnings.Groups()
	if err := j.run(ctx, path); err != nil {
		return label, err
	}
	for _, g := range opts.Warnings.Groups() {
		if i := slices.IndexFunc(before, func(b problem.Group) bool { return b.Kind == g.Kind }); i >= 0 {
			g.Count -= before[i].Count
		}
		if kind, isLoss := strings.CutPrefix(g.Kind, format.Loss); isLoss && g.Count > 0 {
			what, _, _ := strings.Cut(kind, ": ")
			label.Lost[what] += g.Count
		}
	}
	return label, writeLabel(label, path)
}

func (j *job) run(ctx context.Context, path string) error {
	oneFile := j.target.WriteFolder == nil ||
		j.target.Write != nil && slices.Contains(j.target.Extensions, strings.ToLower(filepath.Ext(path)))
	fill := func(put func(string, []byte) error) error {
		return cmp.Or(j.target.WriteFolder(ctx, put, j.documents, j.write), j.refusal())
	}
	write := func(w io.Writer) error { return cmp.Or(j.target.Write(ctx, w, j.documents, j.write), j.refusal()) }
	switch packed := archive.Extension(path) != ""; {
	case packed && oneFile:
		return problem.At(problem.Place{File: path}, "%s is one file, and this names an archive", j.target.Name).
			Hint("a name that ends in .gz compresses it; `gild release` makes an archive of a version")
	case packed:
		var files []format.File
		if err := fill(func(name string, data []byte) error {
			files = append(files, format.InMemory(name, data))
			return nil
		}); err != nil {
			return err
		}
		return archive.Write(ctx, path, files)
	case !oneFile:
		return archive.WriteFolder(path, fill)
	case strings.HasSuffix(strings.ToLower(path), ".gz"):
		return archive.WriteFile(path, func(w io.Writer) error {
			compressor := gzip.NewWriter(w)
			return cmp.Or(write(compressor), compressor.Close())
		})
	}
	return archive.WriteFile(path, write)
}

func writeLabel(l source.Label, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() && !info.IsDir() { // a pipe or a device has nothing beside it
		return err
	}
	return archive.WriteFile(path+source.LabelSuffix, func(w io.Writer) error {
		return text.WriteJSON(w, l)
	})
}

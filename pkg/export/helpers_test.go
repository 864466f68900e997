package export_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) string { return filepath.Join(testenv.Root(), "fixtures", "formats", name) }

// filesAt reads a file, or those of a folder, by their names.
func filesAt(path string) map[string]string {
	names := must(filepath.Glob(filepath.Join(path, "*")))
	if len(names) == 0 {
		names = []string{path}
	}
	files := map[string]string{}
	for _, name := range names {
		files[filepath.Base(name)] = string(must(os.ReadFile(name)))
	}
	return files
}

// loaded is a corpus as a repository would give it back.
type loaded struct {
	format    format.Format
	style     *format.Style
	documents []*corpus.Document
	warnings  *problem.Warnings
}

func tryRead(t testing.TB, files map[string]string, opts source.Options) (loaded, error) {
	var list []format.File
	for name, content := range files {
		list = append(list, format.InMemory(name, []byte(content)))
	}
	l := loaded{warnings: new(problem.Warnings)}
	opts.Warnings = l.warnings
	s, err := source.OfFiles(t.Context(), "input", list, opts)
	if err != nil {
		return l, err
	}
	l.format = must(source.FormatNamed(s.Format))
	if must(s.Origin()) != nil {
		l.style = &must(s.Origin()).Style
	}
	return l, must(s.Corpus()).Each(t.Context(), func(d *corpus.Document) error {
		stored, err := nif.Decode(d.Name, "stored", nif.Encode(d), nil)
		l.documents = append(l.documents, stored)
		return err
	})
}

func read(t testing.TB, files map[string]string) loaded {
	t.Helper()
	l, err := tryRead(t, files, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// write exports into files; a format with one file gets this name.
func (l loaded) write(t testing.TB, f format.Format, name string) map[string]string {
	t.Helper()
	files, opts := map[string]string{}, format.WriteOptions{Warnings: l.warnings}
	if f.Name == l.format.Name {
		opts.Style = l.style
	}
	var err error
	if f.WriteFolder != nil {
		err = f.WriteFolder(t.Context(), func(path string, data []byte) error { files[path] = string(data); return nil }, corpus.Of(l.documents...), opts)
	} else {
		var out strings.Builder
		err = f.Write(t.Context(), io.Writer(&out), corpus.Of(l.documents...), opts)
		files[name] = out.String()
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// mentions lists each mention as "words → target types".
func (l loaded) mentions() []string {
	var all []string
	for _, d := range l.documents {
		for _, m := range d.Mentions {
			v := d.View(m)
			words := v.Text
			if words == "" {
				words = m.String()
			}
			all = append(all, strings.TrimSpace(fmt.Sprintf("%s → %s %s", words, v.Target(), strings.Join(v.Types, "|"))))
		}
	}
	return all
}

func (l loaded) warned(kind string) int {
	n := 0
	for _, g := range l.warnings.Groups() {
		if strings.Contains(g.Kind, kind) {
			n += g.Count
		}
	}
	return n
}

// changedLines returns the lines that only one of two sets of files has.
func changedLines(before, after map[string]string) (removed, added []string) {
	for name := range before {
		old, current := strings.Split(before[name], "\n"), strings.Split(after[name], "\n")
		for len(old) > 0 && len(current) > 0 && old[len(old)-1] == current[len(current)-1] {
			old, current = old[:len(old)-1], current[:len(current)-1]
		}
		for _, line := range old {
			if i := slices.Index(current, line); i >= 0 {
				current = slices.Delete(current, i, i+1)
			} else {
				removed = append(removed, line)
			}
		}
		added = append(added, current...)
	}
	return removed, added
}

func writable() []format.Format {
	return slices.DeleteFunc(source.Formats(), func(f format.Format) bool { return f.Write == nil && f.WriteFolder == nil })
}

func same[T comparable](t testing.TB, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

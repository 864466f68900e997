package inplace

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// patched returns, by path, the bytes of those of f's files that change.
func (f *File) patched(ctx context.Context, after *corpus.Corpus) (map[string][]byte, error) {
	before, err := f.Source.Corpus()
	if err != nil {
		return nil, err
	}
	if f.isNIF() {
		patch, err := graphPatch(ctx, before, after)
		if err != nil {
			return nil, err
		}
		data, err := rewritten(f.files[0], patch.Apply)
		return map[string][]byte{f.files[0].Path: data}, err
	}
	olds, err := f.written(ctx, before, nil)
	if err != nil {
		return nil, err
	}
	news, err := f.written(ctx, after, nil)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(slices.Sorted(maps.Keys(olds)), slices.Sorted(maps.Keys(news))) {
		return nil, problem.At(problem.Place{File: f.Source.Name}, "this change adds or removes files").
			Hint("nothing was changed; write a new folder with `gild export`")
	}
	contents := map[string][]byte{}
	for _, file := range f.files {
		old, changed := olds[file.Path], news[file.Path]
		switch {
		case bytes.Equal(old, changed):
		case !utf8.Valid(changed): // a binary format has no lines to keep
			contents[file.Path] = changed
		default:
			contents[file.Path], err = rewritten(file, func(own string) (string, error) {
				return carryLines(string(old), string(changed), own), nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}

func (f *File) isNIF() bool {
	return f.format.Name == nif.Format.Name || f.format.Name == nif.NTriples.Name
}

// written returns what the format's writer makes of a corpus, by the paths of f's files where they have such a file.
func (f *File) written(ctx context.Context, c *corpus.Corpus, losses *problem.Warnings) (map[string][]byte, error) {
	style, err := f.Source.StyleIn(f.format)
	if err != nil {
		return nil, err
	}
	opts := format.WriteOptions{Meta: f.Source.Meta, Style: style, Warnings: losses}
	c = lines.InStyle(c, opts.Style)
	if len(f.files) == 1 && f.format.Write != nil {
		var out bytes.Buffer
		err := f.format.Write(ctx, &out, c, opts)
		return map[string][]byte{f.files[0].Path: out.Bytes()}, err
	}
	own := map[string]string{}
	for _, file := range f.files {
		own[path.Base(file.Path)], own[file.Path] = file.Path, file.Path
	}
	files := map[string][]byte{}
	err = f.format.WriteFolder(ctx, func(name string, data []byte) error {
		if path.Ext(name) != ".conf" { // a tool's settings are the user's
			files[cmp.Or(own[name], own[path.Base(name)], name)] = data
		}
		return nil
	}, c, opts)
	return files, err
}

// rewritten changes a file's text, and saves that in the file's own encoding and compression.
func rewritten(file format.File, change func(string) (string, error)) ([]byte, error) {
	place := problem.Place{File: file.Name}
	stored, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	unpacked, err := file.Unpacked()
	if err != nil {
		return nil, err
	}
	plain, err := file.ReadWhole(unpacked)
	if err = errors.Join(err, unpacked.Close()); err != nil {
		return nil, err
	}
	content, encoding, err := text.Decode(plain)
	if err == nil {
		content, err = change(content)
	}
	if err != nil {
		return nil, err
	}
	data, err := encoded(content, encoding, plain)
	switch {
	case err != nil:
		return nil, problem.At(place, "%s cannot hold a character of this change", encoding).Hint("save the file as UTF-8")
	case bytes.Equal(stored, plain):
		return data, nil
	case !bytes.HasPrefix(stored, []byte("\x1f\x8b")):
		return nil, problem.At(place, "of packed files, gild writes gzip alone").Hint("unpack it first")
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	_, err = compressor.Write(data)
	err = errors.Join(err, compressor.Close())
	return packed.Bytes(), err
}

func encoded(content string, encoding text.Encoding, original []byte) ([]byte, error) {
	switch encoding {
	case text.UTF8BOM:
		return unicode.UTF8BOM.NewEncoder().Bytes([]byte(content))
	case text.Windows1252:
		return charmap.Windows1252.NewEncoder().Bytes([]byte(content))
	case text.UTF16Encoding:
		order, mark := unicode.LittleEndian, unicode.IgnoreBOM
		if original[0] == 0 || original[0] == 0xFE {
			order = unicode.BigEndian
		}
		if original[0] >= 0xFE {
			mark = unicode.UseBOM
		}
		return unicode.UTF16(order, mark).NewEncoder().Bytes([]byte(content))
	}
	return []byte(content), nil
}

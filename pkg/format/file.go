package format

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// MaxFileInMemory is the size in bytes of the largest file that is read whole.
const MaxFileInMemory = 1 << 30

// MaxDocumentParts is the most lines, or RDF statements, that one document may be read from.
const MaxDocumentParts = 10_000_000

// File is a file on a disk, in an archive or in a version.
type File struct {
	// Path is slash-separated, and relative to the root of what holds the file.
	Path string
	// Name is what messages call the file.
	Name string
	// Key is equal for files with equal content, or "".
	Key        string
	Executable bool
	// Open gives the bytes as they are stored. It may be called again, and from any goroutine.
	Open func() (io.ReadCloser, error)
}

// OnDisk returns the file with a name of the operating system's.
func OnDisk(name, slashPath string) File {
	return File{Path: slashPath, Name: name, Open: func() (io.ReadCloser, error) { return os.Open(name) }}
}

// InMemory returns a file with this content.
func InMemory(slashPath string, data []byte) File {
	return Lazy(slashPath, func() ([]byte, error) { return data, nil })
}

// Lazy returns a file whose content comes from load.
func Lazy(slashPath string, load func() ([]byte, error)) File {
	return File{Path: slashPath, Name: slashPath, Open: func() (io.ReadCloser, error) {
		data, err := load()
		return whole{bytes.NewReader(data), data}, err
	}}
}

// whole lets Bytes take content that is in memory without a copy.
type whole struct {
	*bytes.Reader
	data []byte
}

func (whole) Close() error { return nil }

// Bytes returns the whole content as it is stored. The caller does not change it.
func (f File) Bytes() (data []byte, err error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if w, ok := r.(whole); ok {
		return w.data, nil
	}
	return f.ReadWhole(r)
}

// ReadWhole reads what was opened of f, and refuses more than MaxFileInMemory without holding more than that.
func (f File) ReadWhole(r io.Reader) ([]byte, error) {
	const partSize = 16 << 20
	first, err := io.ReadAll(io.LimitReader(r, partSize))
	if len(first) < partSize || err != nil {
		return first, err
	}
	for parts, size := [][]byte{first}, partSize; size <= MaxFileInMemory; {
		part := bytes.NewBuffer(make([]byte, 0, partSize+bytes.MinRead))
		n, err := part.ReadFrom(io.LimitReader(r, partSize))
		parts, size = append(parts, part.Bytes()), size+int(n)
		if err != nil {
			return nil, err
		} else if n < partSize && size <= MaxFileInMemory {
			return slices.Concat(parts...), nil
		}
	}
	return nil, problem.At(problem.Place{File: f.Name}, "the file is larger than %d MiB", MaxFileInMemory>>20).
		Hint("split it, or keep it outside the corpus")
}

// Stem returns the file's name with no folder, compression or extension.
func (f File) Stem() string {
	name := path.Base(f.PlainPath())
	return strings.TrimSuffix(name, path.Ext(name))
}

// PlainPath returns Path with no .gz or .bz2 at its end.
func (f File) PlainPath() string {
	if ext := strings.ToLower(path.Ext(f.Path)); ext == ".gz" || ext == ".bz2" {
		return f.Path[:len(f.Path)-len(ext)]
	}
	return f.Path
}

// Unpacked opens the file, and takes off gzip or bzip2, which it knows by content.
func (f File) Unpacked() (io.ReadCloser, error) {
	stored, err := f.Open()
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(stored)
	var r io.Reader = buffered
	magic, _ := buffered.Peek(10) // a file that is too short is not compressed
	if bytes.HasPrefix(magic, []byte{0x1F, 0x8B}) {
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, errors.Join(problem.At(problem.Place{File: f.Name}, "cannot unpack: %w", err).
				Hint("the file may be cut off; get it again"), stored.Close())
		}
	} else if bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")) {
		r = bzip2.NewReader(buffered)
	}
	return struct {
		io.Reader
		io.Closer
	}{r, stored}, nil
}

// ReadText calls read with the file's content, unpacked and as UTF-8. A file
// that was not plain UTF-8 gets a warning.
func (f File) ReadText(warnings *problem.Warnings, read func(io.Reader) error) error {
	r, err := f.Unpacked()
	if err != nil {
		return err
	}
	decoded := text.NewReader(r)
	err = read(decoded)
	if encoding := decoded.Encoding(); encoding != text.UTF8 {
		warnings.Add("not plain UTF-8", problem.Place{File: f.Name, Line: 1}, "read as %s", encoding)
	}
	if closeErr := r.Close(); err == nil {
		return closeErr
	}
	return err
}

// headSize is how much of a file Detect sees.
const headSize = 64 << 10

// Head returns the start of the file's text, for Detect.
func (f File) Head() (string, error) {
	var head []byte
	err := f.ReadText(nil, func(r io.Reader) error {
		head, _ = io.ReadAll(io.LimitReader(r, headSize)) // the format's reader reports the damage, with its line
		return nil
	})
	return string(head), err
}

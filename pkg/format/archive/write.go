package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Extension returns ".zip", ".tar.gz" or ".tgz" if a name ends so, and "" for a folder's name.
func Extension(name string) string {
	for _, ext := range []string{".zip", ".tar.gz", ".tgz"} {
		if strings.HasSuffix(strings.ToLower(name), ext) {
			return ext
		}
	}
	return ""
}

// Write writes files as a .zip, a .tar.gz or a folder, as the target's name
// asks. The same files give the same bytes. The target appears whole or not at all.
func Write(ctx context.Context, target string, files []format.File) error {
	files = slices.SortedFunc(slices.Values(files), func(a, b format.File) int { return cmp.Compare(a.Path, b.Path) })
	switch Extension(target) {
	case "":
		return WriteFolder(target, func(put func(string, []byte) error) error {
			return each(ctx, files, func(f format.File, data []byte) error { return put(f.Path, data) })
		})
	case ".zip":
		return WriteFile(target, func(w io.Writer) error { return writeZip(ctx, w, files) })
	}
	return WriteFile(target, func(w io.Writer) error { return writeTar(ctx, w, files) })
}

func each(ctx context.Context, files []format.File, use func(format.File, []byte) error) error {
	next := -1
	return corpus.Map(ctx, files, format.File.Bytes, func(data []byte) error {
		next++
		return use(files[next], data)
	})
}

// entryTime is the time of every entry: the first that a zip file can hold.
var entryTime = time.Date(1980, 1, 1, 12, 0, 0, 0, time.UTC)

func modeOf(f format.File) fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// writeZip compresses with the library that go.mod pins, and not with Go's own, which may change with Go.
func writeZip(ctx context.Context, w io.Writer, files []format.File) error {
	compressor, err := flate.NewWriter(nil, flate.DefaultCompression)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		compressor.Reset(w)
		return compressor, nil
	})
	err = each(ctx, files, func(f format.File, data []byte) error {
		header := &zip.FileHeader{Name: f.Path, Method: zip.Deflate, Modified: entryTime}
		header.SetMode(modeOf(f))
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(data)
		}
		return err
	})
	return cmp.Or(err, archive.Close())
}

func writeTar(ctx context.Context, w io.Writer, files []format.File) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	err := each(ctx, files, func(f format.File, data []byte) error {
		err := archive.WriteHeader(&tar.Header{Name: f.Path, Mode: int64(modeOf(f)), Size: int64(len(data)), ModTime: entryTime})
		if err == nil {
			_, err = archive.Write(data)
		}
		return err
	})
	return cmp.Or(err, archive.Close(), compressor.Close())
}

// staged runs fill on a path beside the target, and renames it into place if that went well.
func staged(target string, fill func(temporary string) error) error {
	parent := filepath.Dir(filepath.Clean(target))
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return unwritable(target, err)
	}
	stage, err := os.MkdirTemp(parent, ".gild-")
	if err != nil {
		return unwritable(target, err)
	}
	temporary := filepath.Join(stage, "new")
	if err = fill(temporary); err == nil {
		if err = os.Rename(temporary, target); err != nil {
			err = unwritable(target, err)
		}
	}
	return errors.Join(err, os.RemoveAll(stage))
}

func unwritable(target string, err error) error {
	return problem.At(problem.Place{File: target}, "cannot write: %w", err).Hint("check the path, your permissions and the free space")
}

// WriteFile makes or replaces a file with what write produces. If write fails, nothing changes.
func WriteFile(target string, write func(io.Writer) error) error {
	fill := func(name string) error {
		file, err := os.Create(name)
		if err != nil {
			return unwritable(target, err)
		}
		buffered := bufio.NewWriterSize(file, 1<<16)
		if err := write(buffered); err != nil {
			return errors.Join(err, file.Close())
		}
		if err := cmp.Or(buffered.Flush(), file.Close()); err != nil {
			return unwritable(target, err)
		}
		return nil
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return problem.At(problem.Place{File: target}, "this is a folder, and the output is one file").Hint("name a file inside it")
	} else if err == nil && !info.Mode().IsRegular() { // a pipe or a device must not be replaced
		return fill(target)
	}
	return staged(target, fill)
}

// WriteFolder makes a folder, which must be new or empty, with the files that write puts.
func WriteFolder(target string, write func(put func(slashPath string, data []byte) error) error) error {
	entries, err := os.ReadDir(target)
	if len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.At(problem.Place{File: target}, "this exists, and is not an empty folder").Hint("name a new folder, or move this one away")
	}
	existed := err == nil
	return staged(target, func(dir string) error {
		if err := os.Mkdir(dir, 0o777); err != nil {
			return unwritable(target, err)
		}
		err := write(func(slashPath string, data []byte) error {
			local, err := filepath.Localize(slashPath)
			if err != nil || strings.Contains("/"+strings.ToLower(slashPath)+"/", "/.git/") {
				return problem.New("%q cannot be a path inside %s", slashPath, target).Hint("rename that file")
			}
			name := filepath.Join(dir, local)
			if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666)); err != nil {
				return unwritable(target, err)
			}
			return nil
		})
		if err == nil && existed {
			return os.Remove(target)
		}
		return err
	})
}

package archive

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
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
		err := archive.WriteHeader(&tar.Header{Name: f.Path, Mode: int64(modeOf(f)), Size: int64(len(data)),
			ModTime: entryTime})
		if err == nil {
			_, err = archive.Write(data)
		}
		return err
	})
	return cmp.Or(err, archive.Close(), compressor.Close())
}

// Package archive reads and writes folders, .zip and .tar.gz files as lists of files.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Limits on what an archive may unpack to.
const (
	MaxUnpacked = 64 << 30
	maxEntries  = 5_000_000
)

// Is reports whether a file is a zip or tar archive, by its content.
func Is(f format.File) (bool, error) {
	kind, err := sniff(f)
	return kind != "", err
}

func sniff(f format.File) (string, error) {
	r, err := f.Unpacked()
	if err != nil {
		return "", err
	}
	head, _ := io.ReadAll(io.LimitReader(r, 512)) // whoever reads on reports the damage
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return "zip", r.Close()
	case len(head) == 512 && bytes.HasPrefix(head[257:], []byte("ustar")):
		return "tar", r.Close()
	}
	return "", r.Close()
}

// Read lists the files in an archive. A folder that holds all of them is left
// out of their paths. Links, entries that would land outside the target and
// archives past the limits are refused.
func Read(f format.File) ([]format.File, error) {
	kind, err := sniff(f)
	if err != nil {
		return nil, err
	}
	u := unpacker{name: f.Name}
	if kind == "zip" {
		err = u.zip(f)
	} else {
		err = u.tar(f)
	}
	if err != nil {
		if problem.HintOf(err) == "" {
			err = problem.At(problem.Place{File: f.Name}, "cannot unpack the archive: %w", err).
				Hint("it may be cut off or damaged; get it again")
		}
		return nil, err
	}
	return withoutTopFolder(u.files), nil
}

type unpacker struct {
	name  string
	spool spool.Spool
	files []format.File
	seen  map[string]bool
	total int64
}

func (u *unpacker) zip(f format.File) (err error) {
	stored, err := f.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.Close()) }()
	seekable, ok := stored.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		data, err := f.Bytes()
		if err != nil {
			return err
		}
		seekable = bytes.NewReader(data)
	}
	size, err := seekable.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(seekable, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // add names the entry
		return err
	}
	var stated uint64
	for _, entry := range archive.File { // a zip file lists its sizes, so nothing need be unpacked to refuse it
		stated += min(entry.UncompressedSize64, MaxUnpacked+1)
		if stated > MaxUnpacked {
			return u.refuse(entry.Name, pastLimits)
		}
	}
	for _, entry := range archive.File {
		r, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.add(entry.Name, entry.Mode(), int64(min(entry.UncompressedSize64, MaxUnpacked+1)), r),
			r.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar(f format.File) (err error) {
	stored, err := f.Unpacked()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.Close()) }()
	for archive := tar.NewReader(stored); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.CopyN(io.Discard, stored, 1<<20) // gzip's checksum comes last
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink {
			mode |= fs.ModeSymlink
		}
		if header.Typeflag != tar.TypeXGlobalHeader {
			if err := u.add(header.Name, mode, header.Size, archive); err != nil {
				return err
			}
		}
	}
}

const pastLimits = "takes the archive past the limits of 1 GiB for a file, 64 GiB in all and 5 million files"

func (u *unpacker) refuse(name, why string) error {
	return problem.At(problem.Place{File: u.name}, "the entry %q %s", name, why).
		Hint("gild does not unpack such an archive; ask its maker for a plain one")
}

func (u *unpacker) add(name string, mode fs.FileMode, size int64, r io.Reader) error {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	u.total += size
	switch {
	case !fs.ValidPath(clean) || len(clean) > 1 && clean[1] == ':':
		return u.refuse(name, "would land outside the target")
	case mode.IsDir() || isClutter(clean):
		return nil
	case !mode.IsRegular():
		return u.refuse(name, "is a link or a device")
	case u.seen[clean]:
		return u.refuse(name, "occurs twice")
	case size > format.MaxFileInMemory || u.total > MaxUnpacked || len(u.files) == maxEntries:
		return u.refuse(name, pastLimits)
	}
	data, err := io.ReadAll(r) // both readers stop at the size that the entry states
	if err != nil {
		return err
	}
	ref, err := u.spool.Put(data)
	f := format.Lazy(clean, func() ([]byte, error) {
		content, err := u.spool.Get(ref)
		return []byte(content), err
	})
	if u.seen == nil {
		u.seen = map[string]bool{}
	}
	f.Name, f.Executable, u.seen[clean] = u.name+"/"+clean, mode&0o100 != 0, true
	u.files = append(u.files, f)
	return err
}

// isClutter reports whether a path is one that git or a desktop leaves in a folder.
func isClutter(slashPath string) bool {
	for part := range strings.SplitSeq(slashPath, "/") {
		if strings.EqualFold(part, ".git") || part == "__MACOSX" || part == ".DS_Store" || part == "Thumbs.db" ||
			strings.HasPrefix(part, "._") {
			return true
		}
	}
	return false
}

func withoutTopFolder(files []format.File) []format.File {
	if len(files) == 0 {
		return nil
	}
	top, _, _ := strings.Cut(files[0].Path, "/")
	if slices.ContainsFunc(files, func(f format.File) bool { return !strings.HasPrefix(f.Path, top+"/") }) ||
		top == "corpus" && !slices.ContainsFunc(files, func(f format.File) bool {
			return strings.HasPrefix(f.Path, "corpus/corpus/")
		}) {
		return files
	}
	for i := range files {
		files[i].Path = files[i].Path[len(top)+1:]
	}
	return files
}

// ReadFolder lists the files in a folder and below it. Links are followed, to folders too.
func ReadFolder(dir string) ([]format.File, error) { return readFolder(dir, ".", nil) }

// lists reports whether the listing of a folder holds another folder.
func lists(folder, other string) bool {
	return isWithin(folder, other) &&
		!slices.ContainsFunc(strings.Split(filepath.ToSlash(other[len(folder):]), "/"), isClutter)
}

// readFolder lists a part of dir. entered holds the real paths of the linked folders on the way to it.
func readFolder(dir, part string, entered []string) ([]format.File, error) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(dir, filepath.FromSlash(part)))
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err == nil && slices.ContainsFunc(entered, func(above string) bool { return lists(above, resolved) }) {
		return nil, nil // its files are listed under their own names
	}
	if err == nil && slices.ContainsFunc(entered, func(above string) bool { return isWithin(resolved, above) }) {
		return nil, problem.At(problem.Place{File: filepath.Join(dir, part)}, "this links to a folder that holds the link").
			Hint("remove the link, or name the files to read")
	}
	var files []format.File
	err = fs.WalkDir(os.DirFS(dir), part, func(slashPath string, entry fs.DirEntry, err error) error {
		name := filepath.Join(dir, filepath.FromSlash(slashPath))
		switch {
		case err != nil:
			return problem.At(problem.Place{File: name}, "%w", err).Hint("check that you may read it")
		case isClutter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isClutter(entry.Name()) || entry.IsDir():
			return nil
		}
		info, err := os.Stat(name)
		if err == nil && info.IsDir() {
			linked, err := readFolder(dir, slashPath, append(slices.Clip(entered), resolved))
			files = append(files, linked...)
			return err
		}
		if err == nil && info.Mode().IsRegular() {
			files = append(files, format.OnDisk(name, slashPath))
		}
		return nil
	})
	return files, err
}

package archive

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// CheckTarget refuses an output that would replace one of a command's inputs, which are files or
// folders, or that would be one of the files that gild keeps in a repository.
func CheckTarget(target string, inputs []string) error {
	refusal := func(what string) error {
		return problem.At(problem.Place{File: target}, "the output would replace %s", what).Hint("name another path")
	}
	path := resolved(target)
	info, err := os.Stat(path)
	holdsData := err == nil && (info.Mode().IsRegular() || info.IsDir())
	for _, input := range inputs {
		read, err := os.Stat(input)
		if !holdsData || err != nil {
			continue
		}
		if os.SameFile(info, read) || read.IsDir() && !info.IsDir() && isWithin(resolved(input), path) {
			return refusal("what the command reads")
		}
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if inside, _ := filepath.Rel(dir, path); isGilds(dir, filepath.ToSlash(inside), holdsData) {
			return refusal("one of the repository's own files")
		}
	}
	return nil
}

// resolved returns a path in full, with the links followed in as much of it as exists.
func resolved(name string) string {
	path, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func isWithin(folder, path string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

// isGilds reports whether a folder is a repository, and a path in it one that gild or git looks after.
func isGilds(folder, slashPath string, exists bool) bool {
	first, _, _ := strings.Cut(strings.ToLower(slashPath), "/")
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	}
	own := []string{tree.Folder, strings.ToLower(metadata.Name), tree.OriginsFile, ".gitattributes"}
	isOwn := slices.Contains(own, first) || first == "lenses" && exists
	return first == ".git" || isOwn && has(".git") && has(metadata.Name)
}

func unwritable(target string, err error) error {
	return problem.At(problem.Place{File: target}, "cannot write: %w", err).
		Hint("check the path, your permissions and the free space")
}

// staged runs fill on a path in a hidden folder within parent, and then place if that went well.
func staged(target, parent string, fill func(temporary string) error, place func(temporary string) error) error {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return unwritable(target, err)
	}
	stage, err := os.MkdirTemp(parent, ".gild-")
	if err != nil {
		return unwritable(target, err)
	}
	temporary := filepath.Join(stage, "new")
	if err = fill(temporary); err == nil {
		if err = place(temporary); err != nil {
			err = unwritable(target, err)
		}
	}
	return errors.Join(err, os.RemoveAll(stage))
}

// WriteFile makes or replaces a file with what write produces. If write fails, nothing changes.
// A file that is replaced keeps its mode, and a link to one stays a link.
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
	old, absent := os.Stat(target)
	switch {
	case absent == nil && old.IsDir():
		return problem.At(problem.Place{File: target}, "this is a folder, and the output is one file").
			Hint("name a file inside it")
	case absent == nil && !old.Mode().IsRegular(): // a pipe or a device must not be replaced
		return fill(target)
	}
	path := resolved(target)
	return staged(target, filepath.Dir(path), fill, func(temporary string) error {
		if absent == nil {
			if err := os.Chmod(temporary, old.Mode().Perm()); err != nil {
				return err
			}
		}
		return os.Rename(temporary, path)
	})
}

// WriteFolder fills a new or empty folder with the files that write puts. If write fails, nothing changes.
// A folder that exists stays the one that it is, since it may be the current one, or mounted there.
func WriteFolder(target string, write func(put func(slashPath string, data []byte) error) error) error {
	entries, err := os.ReadDir(target)
	if len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.At(problem.Place{File: target}, "this exists, and is not an empty folder").
			Hint("name a new folder, or move this one away")
	}
	fill := func(dir string) error {
		if err := os.Mkdir(dir, 0o777); err != nil {
			return unwritable(target, err)
		}
		return write(func(slashPath string, data []byte) error { return putFile(target, dir, slashPath, data) })
	}
	path := resolved(target)
	if err != nil {
		return staged(target, filepath.Dir(path), fill, func(dir string) error { return os.Rename(dir, path) })
	}
	return staged(target, path, fill, func(dir string) error {
		written, err := os.ReadDir(dir)
		for i := 0; i < len(written) && err == nil; i++ {
			err = os.Rename(filepath.Join(dir, written[i].Name()), filepath.Join(path, written[i].Name()))
		}
		return err
	})
}

func putFile(target, dir, slashPath string, data []byte) error {
	local, err := filepath.Localize(slashPath)
	if err != nil || strings.Contains("/"+strings.ToLower(slashPath)+"/", "/.git/") {
		return problem.New("%q cannot be a path inside %s", slashPath, target).Hint("rename that file")
	}
	name := filepath.Join(dir, local)
	err = os.WriteFile(name, data, 0o666)
	if errors.Is(err, fs.ErrNotExist) { // it is the first in its folder
		err = cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666))
	}
	if err != nil {
		return unwritable(target, err)
	}
	return nil
}

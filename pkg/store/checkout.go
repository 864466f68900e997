package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gild-corpus/gild/pkg/problem"
)

// ErrUncommitted is in the chain of an error that refuses to overwrite a working file.
var ErrUncommitted = errors.New("uncommitted work would be overwritten")

// workID returns the id of what is at a path in the working tree; it is zero for no file.
func (s *Store) workID(index []indexEntry, path string) (ID, stamp, error) {
	now, err := stampOf(s.workPath(path))
	i, tracked := findEntry(index, path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && tracked && index[i].sparse:
		return index[i].ID, now, nil
	case errors.Is(err, fs.ErrNotExist) || Mode(now[stampMode]) == Folder:
		return ID{}, now, nil
	case err != nil:
		return ID{}, now, err
	case now[stampMode] == 0:
		return ID{}, now, inTheWay(path)
	case tracked && index[i].unchanged(now):
		return index[i].ID, now, nil
	}
	id, err := s.hashWorkFile(path, now)
	return id, now, err
}

func inTheWay(paths ...string) error {
	listed := strings.Join(paths[:min(len(paths), 5)], ", ")
	if len(paths) > 5 {
		listed += ", …"
	}
	return problem.New("%w: %s", ErrUncommitted, listed).
		Hint("`gild diff` shows it; commit it or move it away, then run the command again")
}

// checkChanges makes sure that changes can be made to the working tree and
// overwrite nothing but their old content. It returns them as they will happen.
func (s *Store) checkChanges(index []indexEntry, changes []Change) ([]Change, error) {
	var blocked []string
	removed, written, folders := map[string]bool{}, map[string]bool{}, map[string]bool{".": true}
	for _, c := range changes {
		removed[c.Old.Path], written[c.New.Path] = c.New.ID.IsZero(), written[c.New.Path] || !c.New.ID.IsZero()
	}
	changes = slices.Clone(changes)
	for i, c := range changes {
		if runtime.GOOS == "windows" && (!filepath.IsLocal(c.New.Path) || strings.Contains(c.New.Path, `\`)) {
			return nil, problem.New("Windows cannot have a file called %q", c.New.Path).Hint("rename it on another system")
		}
		for dir := path.Dir(c.New.Path); !folders[dir]; dir = path.Dir(dir) {
			now, err := stampOf(s.workPath(dir))
			folders[dir] = true
			if !c.New.ID.IsZero() && written[dir] || err == nil && Mode(now[stampMode]) != Folder && !removed[dir] {
				blocked = append(blocked, dir)
			}
		}
		id, now, err := s.workID(index, c.New.Path)
		switch {
		case err != nil:
			return nil, err
		case c.Old.Mode == Submodule || c.New.Mode == Submodule:
		case Mode(now[stampMode]) == Folder && !c.New.ID.IsZero() && !s.willBeEmpty(c.New.Path, removed):
			blocked = append(blocked, c.New.Path)
		case id == c.New.ID && id != c.Old.ID:
			changes[i].Old = c.New
		case id != c.Old.ID:
			blocked = append(blocked, c.New.Path)
		}
	}
	if len(blocked) > 0 {
		return nil, inTheWay(blocked...)
	}
	return changes, nil
}

// willBeEmpty reports whether all the files in a folder are about to be removed.
func (s *Store) willBeEmpty(folder string, removed map[string]bool) bool {
	return fs.WalkDir(os.DirFS(s.root), folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !removed[path] {
			return fs.ErrExist
		}
		return err
	}) == nil
}

// filesAtATime is enough that writers are mostly in different folders.
const filesAtATime = 512

// writeChanges changes the working files, and returns their new index entries.
// With resume, some may be changed or half written already; one that holds
// anything else has been edited since, and is left alone.
func (s *Store) writeChanges(changes []Change, resume bool) ([]indexEntry, error) {
	entries := make([]indexEntry, len(changes))
	var files, links []int
	for i, c := range changes {
		entries[i].Entry = c.New
		if c.Old == c.New || resume && !s.isOursToReplace(c) {
			continue
		}
		if (resume || !c.Old.ID.IsZero()) && c.Old.Mode != Submodule {
			if err := s.removeWorkFile(c.Old.Path, c.New.ID.IsZero()); err != nil {
				return nil, err
			}
		}
		if c.New.Mode == Symlink {
			links = append(links, i)
		} else if !c.New.ID.IsZero() {
			files = append(files, i)
		}
	}
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for the disk
	for part := range slices.Chunk(files, filesAtATime) {
		group.Go(func() (err error) {
			for i := 0; i < len(part) && err == nil; i++ {
				err = s.createWorkFile(&entries[part[i]])
			}
			return err
		})
	}
	err := group.Wait()
	for i := 0; i < len(links) && err == nil; i++ { // last, so that no file is written through one
		err = s.createWorkFile(&entries[links[i]])
	}
	return entries, err
}

// isOursToReplace reports whether a change is still to be made, to a file that nobody has edited.
func (s *Store) isOursToReplace(c Change) bool {
	now, err := stampOf(s.workPath(c.New.Path))
	if err != nil || Mode(now[stampMode]) == Folder {
		return !c.New.ID.IsZero()
	}
	data, err := s.readWorkFile(c.New.Path, now)
	if err != nil || BlobID(data) == c.New.ID && Mode(now[stampMode]) == c.New.Mode {
		return false
	}
	if BlobID(data) == c.Old.ID {
		return true
	}
	wanted, err := s.Blob(c.New.ID)
	return err == nil && bytes.HasPrefix(wanted, data)
}

func (s *Store) removeWorkFile(file string, forGood bool) error {
	if err := remove(s.workPath(file)); err != nil || !forGood {
		return err
	}
	for dir := path.Dir(file); dir != "." && os.Remove(s.workPath(dir)) == nil; { // up to the first that is not empty
		dir = path.Dir(dir)
	}
	return nil
}

func (s *Store) createWorkFile(e *indexEntry) error {
	name := s.workPath(e.Path)
	if e.Mode == Submodule {
		return os.MkdirAll(name, 0o777)
	}
	data, err := s.Blob(e.ID)
	if err == nil {
		err = beforeWrite(name)
	}
	if err != nil {
		return err
	}
	create := func() error { return createFile(name, e.Mode, data) }
	if err = create(); errors.Is(err, fs.ErrNotExist) {
		err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), create())
	} else if errors.Is(err, fs.ErrExist) && os.Remove(name) == nil { // an empty folder, or a name that differs by case
		err = create()
	}
	if err == nil {
		e.stamp, err = stampOf(name)
	}
	return err
}

func createFile(name string, mode Mode, data []byte) error {
	if mode == Symlink && os.Symlink(filepath.FromSlash(string(data)), name) == nil {
		return nil // where there are no links, a file holds the target, as with git
	}
	perm := fs.FileMode(0o666)
	if mode == Executable {
		perm = 0o777
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil { // a rollback would take half a file for an edit
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

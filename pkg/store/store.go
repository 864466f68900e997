// Package store keeps versions in a plain git repository: objects, refs, the
// index, the working tree and the journal. It needs no git binary.
//
// Reading is safe for concurrent use. All writing goes through a Tx, which
// holds the writer's lock and is finished whole or not at all.
//
// go-git supplies the encodings of commits and configuration, and the
// transports. Objects, refs and the index are read and written here, because
// go-git neither syncs nor locks them, and cannot read them in parallel.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gild-corpus/gild/pkg/problem"
)

// ErrNoRepository is in the chain of Open's error when no repository holds the folder.
var ErrNoRepository = errors.New("this is not inside a gild repository")

// DefaultBranch is the branch of a new repository.
const DefaultBranch = "main"

// Store is an open repository.
type Store struct {
	root      string // the working tree
	gitDir    string // HEAD and the index
	commonDir string // objects and refs; differs from gitDir in a linked worktree

	objects objects
	history history
	folders folders
	// sighting is what the last Snapshot found.
	sighting atomic.Pointer[sighting]
	// staged holds the refs that are read as if they had been written: see Tx.Then.
	staged atomic.Pointer[[]RefChange]
	// stuck is why an operation that was cut off could not be ended.
	stuck atomic.Pointer[error]
	// unmerged is a file of the index in which git has left a conflict.
	unmerged atomic.Pointer[string]
}

// Init makes an empty repository in dir, which may hold files already.
func Init(dir string) (*Store, error) {
	gitDir := filepath.Join(dir, ".git")
	if _, err := os.Lstat(gitDir); err == nil {
		return Open(dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, problem.New("cannot make the folder: %w", err).Hint("choose a place where you may write")
	}
	stage := filepath.Join(dir, stagePrefix+"init")
	config := "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tfilemode = true\n"
	if runtime.GOOS == "windows" {
		config = strings.Replace(config, "true", "false", 1)
	}
	err := errors.Join(os.RemoveAll(stage), os.Mkdir(stage, 0o777),
		writeSynced(filepath.Join(stage, "HEAD"), []byte("ref: "+BranchPrefix+DefaultBranch+"\n"), 0o666),
		writeSynced(filepath.Join(stage, "config"), []byte(config), 0o666))
	for _, sub := range []string{"objects/pack", "objects/info", "refs/heads", "refs/tags"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(stage, sub), 0o777))
	}
	if err == nil {
		err = renameSynced(stage, gitDir)
	}
	if err != nil {
		return nil, problem.New("cannot make the repository: %w", errors.Join(err, os.RemoveAll(stage))).
			Hint("check your permissions and the free space")
	}
	return Open(dir)
}

// Open opens the repository that holds dir, and finishes what a command that was cut off left.
func Open(dir string) (*Store, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			break
		}
		if root == filepath.Dir(root) {
			return nil, problem.New("%w", ErrNoRepository).
				Hint("go into one, name one with -C DIR, or make one with `gild init`")
		}
		root = filepath.Dir(root)
	}
	s := &Store{root: root, gitDir: filepath.Join(root, ".git")}
	if link, err := os.ReadFile(s.gitDir); err == nil {
		s.gitDir = within(root, strings.TrimPrefix(string(link), "gitdir:"))
	}
	if err := s.locate(); err != nil {
		return nil, err
	}
	return s, s.recoverIfCutOff()
}

// openGitDir opens a bare repository, or a .git folder, with no working tree.
func openGitDir(gitDir string) (*Store, error) {
	s := &Store{gitDir: gitDir}
	return s, s.locate()
}

func (s *Store) locate() error {
	s.commonDir = s.gitDir
	if link, err := os.ReadFile(filepath.Join(s.gitDir, "commondir")); err == nil {
		s.commonDir = within(s.gitDir, string(link))
	}
	if _, err := os.Stat(filepath.Join(s.gitDir, "HEAD")); err != nil {
		return problem.At(problem.Place{File: s.gitDir}, "this is no git repository: %w", err).
			Hint("restore it from a backup, or clone the corpus again")
	}
	return errors.Join(s.objects.addDir(filepath.Join(s.commonDir, "objects"), 0), s.checkExtensions())
}

// maxAlternateDepth is git's own limit.
const maxAlternateDepth = 6

// addDir adds a folder of objects, and those that it borrows from.
func (o *objects) addDir(dir string, depth int) error {
	if depth > maxAlternateDepth || slices.Contains(o.dirs, dir) {
		return nil
	}
	o.dirs = append(o.dirs, dir)
	alternates, err := readOptional(filepath.Join(dir, "info", "alternates"))
	for line := range strings.Lines(string(alternates)) {
		if unquoted, notQuoted := strconv.Unquote(strings.TrimSpace(line)); notQuoted == nil {
			line = unquoted
		}
		if !strings.HasPrefix(line, "#") {
			err = errors.Join(err, o.addDir(within(dir, line), depth+1))
		}
	}
	return err
}

// within resolves a path that a file in dir holds.
func within(dir, path string) string {
	path = filepath.FromSlash(strings.TrimSpace(path))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readOptional reads a file; one that does not exist is empty.
func readOptional(name string) ([]byte, error) {
	data, err := readShared(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Root returns the folder of the working tree.
func (s *Store) Root() string { return s.root }

// GitDir returns the folder that holds objects, refs and configuration.
func (s *Store) GitDir() string { return s.commonDir }

// PrivatePath returns the place for one of gild's own files, such as a cache, that is in no version.
func (s *Store) PrivatePath(name string) string { return filepath.Join(s.gitDir, "gild", name) }

// Close releases the open pack files.
func (s *Store) Close() error { return s.objects.close() }

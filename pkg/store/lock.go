package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/gild-corpus/gild/pkg/problem"
)

// How long a writer waits for another.
const (
	waitForGild = 10 * time.Minute
	waitForGit  = 20 * time.Second
	retryEvery  = 5 * time.Millisecond
)

// writer is the right to write. It is a lock that the system releases when the
// process ends, and under it git's own lock files, which keep git out.
//
// Those files hold a marker. Whoever has the system's lock and finds the marker
// knows that its maker is dead, so no stale lock needs a hand.
type writer struct {
	*Store
	flock       *flock.Flock
	held        []string
	temporaries atomic.Int64
	packedRefs  sync.Mutex
}

func (s *Store) marker() string {
	return "This lock is gild's, for " + filepath.Base(s.gitDir) + ". The next gild command removes it if it is stale.\n"
}

func (s *Store) isOurLock(name string) bool {
	if info, err := os.Lstat(name); err != nil || info.Size() != int64(len(s.marker())) {
		return false
	}
	content, err := os.ReadFile(name)
	return err == nil && string(content) == s.marker()
}

func (s *Store) indexPath() string { return filepath.Join(s.gitDir, "index") }

// newWriter takes the lock. Without wait, it returns nil if another process has it.
func (s *Store) newWriter(ctx context.Context, wait bool) (*writer, error) {
	w := &writer{Store: s, flock: flock.New(s.PrivatePath("writer"))}
	if err := os.MkdirAll(s.PrivatePath("tmp"), 0o777); err != nil {
		return nil, cannotWrite(err)
	}
	locked, err := w.flock.TryLock()
	if !locked && err == nil && wait {
		limited, cancel := context.WithTimeout(ctx, waitForGild)
		defer cancel()
		if locked, err = w.flock.TryLockContext(limited, retryEvery); errors.Is(err, context.DeadlineExceeded) {
			return nil, problem.New("another gild command has been writing to this repository for %s", waitForGild).
				Hint("wait for it, or stop it")
		}
	}
	if !locked {
		return nil, err
	}
	if err = w.start(ctx); err == nil {
		err = w.hidePrivate(ctx)
	}
	if err != nil {
		return nil, errors.Join(cannotWrite(err), w.release())
	}
	return w, nil
}

// start clears away what a dead writer left, and takes the index's lock, which
// is the first to be taken and the last to go.
func (w *writer) start(ctx context.Context) error {
	leftovers, err := os.ReadDir(w.PrivatePath("tmp"))
	for _, entry := range leftovers {
		err = errors.Join(err, os.RemoveAll(filepath.Join(w.PrivatePath("tmp"), entry.Name())))
	}
	if err != nil {
		return err
	}
	if content, _ := os.ReadFile(w.PrivatePath("marker")); string(content) != w.marker() {
		if err := w.replace(w.PrivatePath("marker"), []byte(w.marker())); err != nil {
			return err
		}
	}
	if w.isOurLock(w.indexPath() + ".lock") {
		w.held = append(w.held, w.indexPath())
		return w.adoptStaleLocks()
	}
	return w.lock(ctx, w.indexPath())
}

func (w *writer) adoptStaleLocks() error {
	names := []string{filepath.Join(w.gitDir, "HEAD"), w.gitHome().packedPath(), w.privateHome().packedPath(),
		w.configPath()}
	for _, dir := range w.gitDirs() {
		if dir != w.gitDir {
			names = append(names, filepath.Join(dir, "index"))
		}
	}
	err := filepath.WalkDir(filepath.Join(w.commonDir, "refs"), func(name string, _ fs.DirEntry, _ error) error {
		if locked, ok := strings.CutSuffix(name, ".lock"); ok {
			names = append(names, locked)
		}
		return nil
	})
	for _, name := range names {
		if w.isOurLock(name + ".lock") {
			w.held = append(w.held, name)
		}
	}
	return err
}

// lock takes git's lock on a file, until release.
func (w *writer) lock(ctx context.Context, name string) error {
	if slices.Contains(w.held, name) {
		return nil
	}
	lockName := name + ".lock"
	if err := beforeWrite(lockName); err != nil {
		return err
	}
	for deadline := time.Now().Add(waitForGit); ; time.Sleep(retryEvery) {
		err := inFolder(lockName, func() error { return w.createLock(lockName) })
		switch {
		case err == nil || w.isOurLock(lockName):
			w.held = append(w.held, name)
			return nil
		case !errors.Is(err, fs.ErrExist):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return problem.At(problem.Place{File: lockName}, "git holds this lock").
				Hint("let that git command finish; if none is running, delete the file")
		}
	}
}

// createLock makes the file and its content in one step, where the disk has hard links.
func (w *writer) createLock(name string) error {
	err := os.Link(w.PrivatePath("marker"), name)
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(w.marker())
	return errors.Join(err, f.Close())
}

func (w *writer) release() error {
	var err error
	for _, name := range slices.Backward(w.held) {
		if err = remove(name + ".lock"); err != nil {
			break // the index's lock stays, so the next command clears up
		}
	}
	w.held = nil
	return errors.Join(err, w.flock.Unlock())
}

// temporary returns an unused name on the repository's disk.
func (w *writer) temporary() string {
	return filepath.Join(w.PrivatePath("tmp"), strconv.FormatInt(w.temporaries.Add(1), 10))
}

// replace gives a file new content in one step that survives a crash.
func (w *writer) replace(name string, data []byte) error {
	temporary := w.temporary()
	if err := writeSynced(temporary, data, 0o666); err != nil {
		return err
	}
	return renameSynced(temporary, name)
}

func cannotWrite(err error) error {
	if problem.HintOf(err) != "" || errors.Is(err, context.Canceled) {
		return err
	}
	return problem.New("cannot write to the repository: %w", err).
		Hint("nothing has changed; check your permissions and the free space, then run the command again")
}

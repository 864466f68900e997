package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gild-corpus/gild/pkg/internal/fault"
)

// stagePrefix starts the names of gild's temporary folders in a working tree.
const stagePrefix = ".gild-"

func beforeWrite(name string) error { return fault.BeforeWrite(name) }

// patiently repeats a step that Windows refuses while a file is open elsewhere: in a reader, in git or in a virus scanner.
func patiently(step func() error) error {
	const accessDenied, sharingViolation = 5, 32
	for pause := time.Millisecond; ; pause += pause / 4 {
		err := step()
		code, _ := errors.AsType[syscall.Errno](err)
		if runtime.GOOS != "windows" || code != accessDenied && code != sharingViolation || pause > longestPause {
			return err
		}
		time.Sleep(pause)
	}
}

// longestPause has patiently give up after about two seconds.
const longestPause = 400 * time.Millisecond

// readShared reads a file that a writer may be replacing.
func readShared(name string) (data []byte, err error) {
	err = patiently(func() error {
		data, err = os.ReadFile(name)
		return err
	})
	return data, err
}

// writeSynced makes a file whose content has reached the disk.
func writeSynced(name string, data []byte, perm fs.FileMode) error {
	if err := beforeWrite(name); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// inFolder runs create, and if the folder of name is missing makes it and tries
// again. git removes empty folders of refs and objects at any time.
func inFolder(name string, create func() error) error {
	err := create()
	for attempt := 0; errors.Is(err, fs.ErrNotExist) && attempt < 3; attempt++ {
		if err = os.MkdirAll(filepath.Dir(name), 0o777); err == nil {
			err = errors.Join(syncDir(filepath.Dir(filepath.Dir(name))), create())
		}
	}
	return err
}

// renameSynced moves a file into place, and returns when the move has reached the disk.
func renameSynced(from, to string) error {
	if err := beforeWrite(to); err != nil {
		return err
	}
	rename := func() error { return os.Rename(from, to) }
	if err := inFolder(to, func() error { return patiently(rename) }); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" { // which cannot open a folder for it
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil //nolint:nilerr // git has packed what was in it
	}
	if err = f.Sync(); errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	return errors.Join(err, f.Close())
}

// remove deletes a file that may be gone already.
func remove(name string) error {
	if err := beforeWrite(name); err != nil {
		return err
	}
	if err := patiently(func() error { return os.Remove(name) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

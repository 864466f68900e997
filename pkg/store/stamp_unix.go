//go:build unix

package store

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// stampOf describes a file without following a link. Its mode is 0 for what git cannot hold.
func stampOf(name string) (stamp, error) { return stampAt(unix.AT_FDCWD, name) }

// stamper returns stampOf for the names in an open folder, which spares the system the walk to it.
func stamper(dir *os.File) func(name string) (stamp, error) {
	fd := int(dir.Fd())
	return func(name string) (stamp, error) { return stampAt(fd, name) }
}

func stampAt(dir int, name string) (stamp, error) {
	var st unix.Stat_t
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	if errors.Is(err, unix.ENOTDIR) {
		err = unix.ENOENT
	}
	if err != nil {
		return stamp{}, &fs.PathError{Op: "lstat", Path: name, Err: err}
	}
	var mode Mode
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		mode = Folder
	case unix.S_IFLNK:
		mode = Symlink
	case unix.S_IFREG:
		mode = Regular
		if st.Mode&0o100 != 0 {
			mode = Executable
		}
	}
	return stamp{
		uint32(st.Ctim.Sec), uint32(st.Ctim.Nsec), uint32(st.Mtim.Sec), uint32(st.Mtim.Nsec),
		uint32(st.Dev), uint32(st.Ino), uint32(mode), st.Uid, st.Gid, uint32(st.Size),
	}, nil
}

//go:build !unix

package store

import (
	"os"
	"path/filepath"
)

// stamper returns stampOf for the names in an open folder.
func stamper(dir *os.File) func(name string) (stamp, error) {
	return func(name string) (stamp, error) { return stampOf(filepath.Join(dir.Name(), name)) }
}

// stampOf describes a file without following a link. Its mode is 0 for what git cannot hold.
func stampOf(name string) (stamp, error) {
	var s stamp
	info, err := os.Lstat(name)
	if err != nil {
		return s, err
	}
	s[stampMtime], s[stampMtime+1], s[stampSize] = uint32(info.ModTime().Unix()), uint32(info.ModTime().Nanosecond()),
		uint32(info.Size())
	switch mode := info.Mode(); {
	case mode.IsDir():
		s[stampMode] = uint32(Folder)
	case mode&os.ModeSymlink != 0:
		s[stampMode] = uint32(Symlink)
	case mode.IsRegular():
		s[stampMode] = uint32(Regular)
	}
	return s, nil
}

//go:build linux || darwin

package store

import (
	"math"

	"golang.org/x/sys/unix"
)

// freeSpace returns the bytes that may still be written in a folder, or the largest number if the disk does not say.
func freeSpace(dir string) int64 {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil || disk.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(min(float64(disk.Bavail)*float64(disk.Bsize), 1<<62))
}

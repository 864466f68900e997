package main

import (
	"os"
	"runtime/debug"
	"slices"
	"time"
)

// ballast is never touched, so it takes no memory. The collector counts it all
// the same, and so leaves a small heap alone: most commands end before it runs.
var ballast []byte //nolint:unused // only the collector reads it

const (
	ballastSize = 48 << 20
	// slowGrowth and usualGrowth are how many percent the heap may grow between two collections.
	// A short command loses more by touching new memory than by collecting, so each starts slowly.
	// An import or an apply stays so, and drops the ballast, to need little more memory than its input calls for.
	slowGrowth, usualGrowth = 35, 100
	shortCommand            = 250 * time.Millisecond
	// largeInput is so far past what is held in memory that an import stays below it anyway.
	largeInput = 512 << 20
	// importCap leaves room below 2 GiB for what is not the heap.
	importCap = 1800 << 20
)

// tuneMemory sets the garbage collector, unless the user has.
func tuneMemory(args []string) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, ballastSize)
	debug.SetGCPercent(slowGrowth)
	importing := slices.Contains(args, "import")
	if importing {
		debug.SetMemoryLimit(importCap)
	}
	frugal := importing || slices.Contains(args, "apply")
	time.AfterFunc(shortCommand, func() {
		if !frugal || slices.ContainsFunc(args, isLarge) {
			debug.SetGCPercent(usualGrowth)
		} else {
			ballast = nil
		}
	})
}

func isLarge(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Size() > largeInput
}

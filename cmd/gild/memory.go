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
	// An import stays so: most of its heap holds no pointers, which makes collecting cheap.
	slowGrowth, usualGrowth = 35, 100
	shortCommand            = 250 * time.Millisecond
	// importCap leaves room below 2 GiB for what is not the heap.
	importCap = 1800 << 20
)

// tuneMemory sets the garbage collector, unless the user has.
func tuneMemory(args []string) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, ballastSize)
	if debug.SetGCPercent(slowGrowth); slices.Contains(args, "import") {
		debug.SetMemoryLimit(importCap)
	} else {
		time.AfterFunc(shortCommand, func() { debug.SetGCPercent(usualGrowth) })
	}
}

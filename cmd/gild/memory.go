package main

import (
	"os"
	"runtime/debug"
	"slices"
)

// ballast is never touched, so it takes no memory. The collector counts it all
// the same, and so leaves a small heap alone: most commands end before it runs.
var ballast []byte //nolint:unused // only the collector reads it

const (
	ballastSize = 16 << 20
	// importGrowth is how many percent an import's heap may grow between two
	// collections. Most of it holds no pointers, so collecting often is cheap.
	importGrowth = 35
	// importCap leaves room below 2 GiB for what is not the heap.
	importCap = 1800 << 20
)

// tuneMemory sets the garbage collector, unless the user has.
func tuneMemory(args []string) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, ballastSize)
	if slices.Contains(args, "import") {
		debug.SetGCPercent(importGrowth)
		debug.SetMemoryLimit(importCap)
	}
}

//go:build !linux && !darwin

package store

import "math"

// freeSpace is not asked for here. An operation that does not fit is rolled back.
func freeSpace(string) int64 { return math.MaxInt64 }

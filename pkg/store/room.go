package store

import (
	"github.com/gild-corpus/gild/pkg/problem"
)

const (
	// blockSize is what the smallest file takes on most disks.
	blockSize = 4096
	// sampledFiles are read to tell whether room could be short at all.
	sampledFiles = 32
	// roomMargin is how many times the sample's estimate must be free, for the other files to stay unread.
	roomMargin = 8
)

// checkSpace refuses changes to the working tree that do not fit into the free bytes.
func (s *Store) checkSpace(changes []Change, free int64) error {
	step := len(changes)/sampledFiles + 1
	needed, err := s.growth(changes, step)
	if err == nil && step > 1 && needed*roomMargin > free {
		needed, err = s.growth(changes, 1)
	}
	if err != nil || needed <= free {
		return err
	}
	return problem.New("the working tree needs %.1f MB more, and the disk has %.1f MB free", float64(needed)/1e6,
		float64(free)/1e6).Hint("nothing has changed; make room, or move the repository to a larger disk")
}

// growth estimates the bytes that changes add, from every step'th of them.
func (s *Store) growth(changes []Change, step int) (int64, error) {
	var blocks int64
	for i := 0; i < len(changes); i += step {
		c := changes[i]
		if c.New.Mode.IsFile() {
			data, err := s.Blob(c.New.ID)
			if err != nil {
				return 0, err
			}
			blocks += blocksOf(int64(len(data)))
		}
		if c.Old.Mode.IsFile() {
			blocks -= blocksOf(sizeOf(s.workPath(c.Old.Path)))
		}
	}
	return blocks * blockSize * int64(step), nil
}

func blocksOf(size int64) int64 { return (size + blockSize - 1) / blockSize }

// Package spool holds many byte strings, in memory while they are few and on disk beyond that.
package spool

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"
)

const (
	blockSize = 1 << 20
	// defaultLimit is how many bytes a Spool keeps in memory.
	defaultLimit = 128 << 20
)

// Ref finds what was put into a Spool.
//
// There is one for each statement of a graph, so it is packed: whether the bytes
// are on disk, their size, and their place in the file or in a block.
type Ref uint64

const (
	onDisk    Ref = 1 << 63
	placeBits     = 40
	// oversized stands for a size that Spool.sizes holds.
	oversized = 1<<23 - 1
)

func (s *Spool) newRef(where Ref, place int64, size int) Ref {
	ref := where | Ref(min(size, oversized))<<placeBits | Ref(place)
	if size >= oversized {
		if s.sizes == nil {
			s.sizes = map[Ref]int{}
		}
		s.sizes[ref] = size
	}
	return ref
}

// Spool is written by one goroutine, and then read by any number. The zero Spool is ready.
type Spool struct {
	// Limit replaces DefaultLimit.
	Limit int

	blocks [][]byte
	held   int
	sizes  map[Ref]int

	file *os.File
	// written counts the bytes for the file. The last of them are in filling, and those before may be on their way in spare.
	written        int64
	filling, spare []byte
	writing        errgroup.Group
	flush          sync.Mutex
	flushed        atomic.Bool
}

// Put stores a copy of data.
func (s *Spool) Put(data []byte) (Ref, error) {
	if s.Limit == 0 {
		s.Limit = defaultLimit
	}
	s.held += len(data)
	if s.held > s.Limit {
		return s.spill(data)
	}
	last := len(s.blocks) - 1
	if last < 0 || len(s.blocks[last])+len(data) >= cap(s.blocks[last]) {
		s.blocks, last = append(s.blocks, make([]byte, 0, max(min(blockSize, 2*s.held), len(data)))), last+1
	}
	ref := s.newRef(0, int64(last)*blockSize+int64(len(s.blocks[last])), len(data))
	s.blocks[last] = append(s.blocks[last], data...)
	return ref, nil
}

func (s *Spool) spill(data []byte) (Ref, error) {
	if s.file == nil {
		file, err := os.CreateTemp("", "gild-spool-")
		if err != nil {
			return 0, fmt.Errorf("the input does not fit into memory, and no temporary file can be made (set TMPDIR): %w", err)
		}
		if os.Remove(file.Name()) != nil { // Windows removes no open file
			runtime.AddCleanup(s, func(f *os.File) { _, _ = f.Close(), os.Remove(f.Name()) }, file)
		}
		s.file = file
	}
	ref := s.newRef(onDisk, s.written, len(data))
	s.written += int64(len(data))
	s.filling = append(s.filling, data...)
	if s.flushed.Load() {
		s.flushed.Store(false)
	}
	if len(s.filling) < blockSize {
		return ref, nil
	}
	return ref, s.startWriting()
}

// startWriting hands what has come together to another goroutine, once that has written the last block.
func (s *Spool) startWriting() error {
	if err := s.writing.Wait(); err != nil {
		return err
	}
	block := s.filling
	s.filling, s.spare = s.spare[:0], block
	s.writing.Go(func() error {
		if _, err := s.file.Write(block); err != nil {
			return fmt.Errorf("writing a temporary file (set TMPDIR to a disk with room): %w", err)
		}
		return nil
	})
	return nil
}

func (s *Spool) finishWriting() error {
	if s.flushed.Load() {
		return nil
	}
	s.flush.Lock()
	defer s.flush.Unlock()
	err := cmp.Or(s.startWriting(), s.writing.Wait())
	s.flushed.Store(err == nil)
	return err
}

// Get returns what ref stands for.
func (s *Spool) Get(ref Ref) (string, error) {
	var data []byte
	place, size := int64(ref&(1<<placeBits-1)), int(ref>>placeBits&oversized)
	if size == oversized {
		size = s.sizes[ref]
	}
	if size > 0 && ref&onDisk == 0 {
		data = s.blocks[place/blockSize][place%blockSize:][:size]
	} else if size > 0 {
		if err := s.finishWriting(); err != nil {
			return "", err
		}
		data = make([]byte, size)
		if _, err := s.file.ReadAt(data, place); err != nil {
			return "", fmt.Errorf("reading a temporary file back: %w", err)
		}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil // stored bytes never change
}

// Package spool holds many byte strings, in memory while they are few and on disk beyond that.
package spool

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"
)

const (
	blockSize = 1 << 20
	// DefaultLimit is how many bytes a Spool keeps in memory.
	DefaultLimit = 128 << 20
)

// Ref finds what was put into a Spool.
type Ref struct {
	block uint32 // 0 is the file
	size  uint32
	at    int64
}

// Spool is written by one goroutine, and then read by any number. The zero Spool is ready.
type Spool struct {
	// Limit replaces DefaultLimit.
	Limit int

	blocks [][]byte
	held   int

	file    *os.File
	writer  *bufio.Writer
	written int64
	flush   sync.Mutex
}

// Put stores a copy of data, which is shorter than 4 GiB.
func (s *Spool) Put(data []byte) (Ref, error) {
	if s.Limit == 0 {
		s.Limit = DefaultLimit
	}
	if s.held += len(data); s.held > s.Limit {
		return s.spill(data)
	}
	last := len(s.blocks) - 1
	if last < 0 || len(s.blocks[last])+len(data) > cap(s.blocks[last]) {
		s.blocks, last = append(s.blocks, make([]byte, 0, max(min(blockSize, 2*s.held), len(data)))), last+1
	}
	ref := Ref{uint32(last + 1), uint32(len(data)), int64(len(s.blocks[last]))}
	s.blocks[last] = append(s.blocks[last], data...)
	return ref, nil
}

func (s *Spool) spill(data []byte) (Ref, error) {
	if s.file == nil {
		file, err := os.CreateTemp("", "gild-spool-")
		if err != nil {
			return Ref{}, fmt.Errorf("the input does not fit into memory, and no temporary file can be made (set TMPDIR): %w", err)
		}
		if os.Remove(file.Name()) != nil { // Windows removes no open file
			runtime.AddCleanup(s, func(f *os.File) { _, _ = f.Close(), os.Remove(f.Name()) }, file)
		}
		s.file, s.writer = file, bufio.NewWriterSize(file, blockSize)
	}
	ref := Ref{0, uint32(len(data)), s.written}
	s.written += int64(len(data))
	if _, err := s.writer.Write(data); err != nil {
		return Ref{}, fmt.Errorf("writing a temporary file (set TMPDIR to a disk with room): %w", err)
	}
	return ref, nil
}

// Get returns what ref stands for.
func (s *Spool) Get(ref Ref) (string, error) {
	var data []byte
	if ref.block > 0 {
		data = s.blocks[ref.block-1][ref.at:][:ref.size]
	} else if ref.size > 0 {
		s.flush.Lock()
		err := s.writer.Flush()
		s.flush.Unlock()
		if data = make([]byte, ref.size); err == nil {
			_, err = s.file.ReadAt(data, ref.at)
		}
		if err != nil {
			return "", fmt.Errorf("reading a temporary file back: %w", err)
		}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil // stored bytes never change
}

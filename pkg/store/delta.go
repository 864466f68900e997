package store

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Base is a file against which its variants are stored. The encoder relies on
// what lenses do to canonical files: lines keep their order, and change in a few places.
type Base struct {
	id    ID
	data  []byte
	lines []int // where each line starts, and where the last ends
}

// NewBase prepares a file's content, which it keeps.
func NewBase(data []byte) *Base {
	b := &Base{id: BlobID(data), data: data, lines: []int{0}}
	for line := range bytes.Lines(data) {
		b.lines = append(b.lines, b.lines[len(b.lines)-1]+len(line))
	}
	return b
}

const (
	// lookAhead is how many lines of the base may be skipped at once.
	lookAhead = 12
	// minMatch is the shortest run that is cheaper to copy than to spell out.
	minMatch = 8
	// resyncWindow is how far along a line the next match is looked for.
	resyncWindow = 256
)

// delta encodes target in git's delta format.
func (b *Base) delta(target []byte) []byte {
	e := deltaEncoder{out: binary.AppendUvarint(binary.AppendUvarint(make([]byte, 0, 1024), uint64(len(b.data))),
		uint64(len(target)))}
	next := 0
	for line := range bytes.Lines(target) {
		best, bestScore := -1, 0
		for i := next; i < min(next+lookAhead, len(b.lines)-1) && bestScore < len(line); i++ {
			candidate := b.data[b.lines[i]:b.lines[i+1]]
			// A later line must be clearly better, since skipping cannot be taken back.
			if score := commonPrefix(candidate, line) + commonSuffix(candidate, line) - 2*(i-next); best < 0 ||
				score > bestScore {
				best, bestScore = i, score
			}
		}
		if best < 0 {
			e.insert(line)
			continue
		}
		e.line(b.data[:b.lines[best+1]], b.lines[best], line)
		next = best + 1
	}
	e.flush()
	return e.out
}

func commonPrefix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for ; n+8 <= limit; n += 8 {
		if differs := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differs != 0 {
			return n + bits.TrailingZeros64(differs)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for n+8 <= limit && binary.LittleEndian.Uint64(a[len(a)-n-8:]) == binary.LittleEndian.Uint64(b[len(b)-n-8:]) {
		n += 8
	}
	for n < limit && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	return n
}

type deltaEncoder struct {
	out        []byte
	from, size int // the copy that the next may extend
}

// line encodes one line of the target against base[at:].
func (e *deltaEncoder) line(base []byte, at int, line []byte) {
	for len(line) > 0 {
		n := commonPrefix(base[at:], line)
		e.copy(at, n)
		at, line = at+n, line[n:]
		window, literal := base[at:min(at+resyncWindow, len(base))], 0
		for ; literal < len(line); literal++ {
			if literal+minMatch <= len(line) {
				if i := bytes.Index(window, line[literal:literal+minMatch]); i >= 0 {
					at += i
					break
				}
			}
		}
		e.insert(line[:literal])
		line = line[literal:]
	}
}

func (e *deltaEncoder) copy(from, size int) {
	if size > 0 && e.from+e.size != from {
		e.flush()
		e.from = from
	}
	e.size += size
}

func (e *deltaEncoder) insert(data []byte) {
	for part := range slices.Chunk(data, 0x7F) {
		e.flush()
		e.out = append(append(e.out, byte(len(part))), part...)
	}
}

func (e *deltaEncoder) flush() {
	for e.size > 0 {
		size, command := min(e.size, 0xFFFF), len(e.out)
		e.out = append(e.out, 0x80)
		for bit, c := range [...]byte{byte(e.from), byte(e.from >> 8), byte(e.from >> 16), byte(e.from >> 24),
			byte(size), byte(size >> 8)} {
			if c != 0 {
				e.out[command] |= 1 << bit
				e.out = append(e.out, c)
			}
		}
		e.from, e.size = e.from+size, e.size-size
	}
}

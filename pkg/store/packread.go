package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

const (
	indexMagic  = "\xfftOc\x00\x00\x00\x02"
	indexHeader = len(indexMagic) + 256*4
	// maxDeltaDepth is the longest chain that git makes.
	maxDeltaDepth = 4096
	// baseCacheSize bounds the bytes of delta bases that one pack keeps.
	baseCacheSize = 16 << 20
)

// pack is an open pack file with its version 2 index.
type pack struct {
	name  string
	file  *os.File
	index []byte
	count int

	mu     sync.Mutex
	bases  map[int64]object
	cached int
}

func (o *objects) listPacks(rescan bool) ([]*pack, error) {
	o.mu.RLock()
	packs, scanned := o.packs, o.scanned
	o.mu.RUnlock()
	if scanned && !rescan {
		return packs, nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, dir := range o.dirs {
		entries, err := os.ReadDir(filepath.Join(dir, "pack"))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			name, isIndex := strings.CutSuffix(filepath.Join(dir, "pack", entry.Name()), ".idx")
			if !isIndex || slices.ContainsFunc(o.packs, func(p *pack) bool { return p.name == name }) {
				continue
			}
			if p, err := openPack(name); err == nil { // the objects of one that cannot be opened count as missing
				o.packs = append(o.packs, p)
			}
		}
	}
	o.scanned = true
	return o.packs, nil
}

func (o *objects) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	var err error
	for _, p := range o.packs {
		err = errors.Join(err, p.file.Close())
	}
	o.packs, o.scanned = nil, false
	return err
}

func openPack(name string) (*pack, error) {
	index, err := os.ReadFile(name + ".idx")
	if err != nil {
		return nil, err
	}
	if len(index) < indexHeader || string(index[:len(indexMagic)]) != indexMagic {
		return nil, fmt.Errorf("%s.idx is no pack index of version 2", name)
	}
	p := &pack{name: name, index: index}
	p.count = p.below(256)
	if len(index) < indexHeader+28*p.count+40 {
		return nil, fmt.Errorf("%s.idx is cut off", name)
	}
	p.file, err = os.Open(name + ".pack")
	return p, err
}

// below returns the number of ids whose first byte is less than first.
func (p *pack) below(first int) int {
	if first == 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(p.index[len(indexMagic)+4*(first-1):]))
}

func (p *pack) idAt(i int) ID { return ID(p.index[indexHeader+20*i:]) }

// search returns the position of the first id that is not less than id.
func (p *pack) search(id ID) int {
	end := min(p.below(int(id[0])+1), p.count)
	start := min(p.below(int(id[0])), end)
	return start + sort.Search(end-start, func(i int) bool {
		return bytes.Compare(p.index[indexHeader+20*(start+i):][:20], id[:]) >= 0
	})
}

func (p *pack) find(id ID) (offset int64, ok bool) {
	i := p.search(id)
	if i == p.count || p.idAt(i) != id {
		return 0, false
	}
	return p.offsetAt(i)
}

func (p *pack) offsetAt(i int) (offset int64, ok bool) {
	small := binary.BigEndian.Uint32(p.index[indexHeader+24*p.count+4*i:])
	if small <= math.MaxInt32 {
		return int64(small), true
	}
	at := indexHeader + 28*p.count + 8*int(small&math.MaxInt32)
	if at+8 > len(p.index) {
		return 0, false
	}
	return int64(binary.BigEndian.Uint64(p.index[at:])), true
}

var packReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 4096) }}

// entry reads what is stored at an offset: an object, or a delta and the offset of its base.
func (p *pack) entry(offset int64) (stored object, base int64, err error) {
	r, _ := packReaders.Get().(*bufio.Reader)
	defer packReaders.Put(r)
	r.Reset(io.NewSectionReader(p.file, offset, math.MaxInt64-offset))
	c, err := r.ReadByte()
	stored.kind = kind(c >> 4 & 7)
	size := uint64(c & 15)
	if err == nil && c >= 0x80 {
		var high uint64
		high, err = binary.ReadUvarint(r)
		size |= high << 4
	}
	switch {
	case err != nil:
	case stored.kind == offsetDelta:
		var distance int64
		distance, err = readOffset(r)
		base = offset - distance
	case stored.kind == refDelta:
		var id ID
		if _, err = io.ReadFull(r, id[:]); err == nil {
			base, _ = p.find(id)
		}
	case stored.kind < commitKind || stored.kind > tagKind:
		err = errors.New("it is of no known type")
	}
	if err != nil {
		return object{}, 0, err
	}
	err = inflate(r, func(r io.Reader) (err error) {
		stored.data, err = readSized(r, int64(size))
		return err
	})
	return stored, base, err
}

// readOffset reads the variable-length number that packs and version 4 indexes use.
func readOffset(r io.ByteReader) (int64, error) {
	for n := int64(-1); n < 1<<48; {
		c, err := r.ReadByte()
		n = (n+1)<<7 | int64(c&0x7F)
		if err != nil || c < 0x80 {
			return n, err
		}
	}
	return 0, errors.New("an offset is too large")
}

func (p *pack) read(offset int64, depth int) (object, error) {
	stored, baseOffset, err := p.entry(offset)
	if err != nil || stored.kind < offsetDelta {
		return stored, err
	}
	if baseOffset <= 0 || depth > maxDeltaDepth {
		return object{}, errors.New("its delta has no base")
	}
	p.mu.Lock()
	base, ok := p.bases[baseOffset]
	p.mu.Unlock()
	if !ok {
		if base, err = p.read(baseOffset, depth+1); err != nil {
			return object{}, err
		}
		p.cache(baseOffset, base)
	}
	if _, n := binary.Uvarint(stored.data); n > 0 {
		if size, _ := binary.Uvarint(stored.data[n:]); size > maxObjectSize {
			return object{}, fmt.Errorf("it is larger than %d MiB", maxObjectSize>>20)
		}
	}
	data, err := packfile.PatchDelta(base.data, stored.data)
	return object{base.kind, data}, err
}

func (p *pack) cache(offset int64, base object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cached += len(base.data)
	if p.bases == nil || p.cached > baseCacheSize {
		p.bases, p.cached = map[int64]object{}, len(base.data)
	}
	p.bases[offset] = base
}

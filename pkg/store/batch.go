package store

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"golang.org/x/sync/errgroup"
)

// A write with more objects or bytes than this becomes one pack.
const (
	maxLooseObjects = 64
	maxLooseBytes   = 16 << 20
	packHeaderSize  = 12
)

// batch is the objects of one write. It is safe for concurrent use.
type batch struct {
	*writer

	mu        sync.Mutex
	loose     map[ID]object
	looseSize int

	pack   *pack
	out    *bufio.Writer
	size   int64
	packed map[ID]packedAt
}

type packedAt struct {
	offset int64
	crc    uint32
}

func (b *batch) holds(id ID) (held, packing bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, loose := b.loose[id]
	_, packed := b.packed[id]
	return loose || packed, b.pack != nil
}

// put adds an object that the repository may have already. It keeps o.data.
func (b *batch) put(o object) (ID, error) {
	id := o.id()
	held, packing := b.holds(id)
	if held || b.objects.has(id) {
		return id, nil
	}
	var entry []byte
	if packing {
		entry = encodeEntry(o) // outside the lock, so that callers compress in parallel
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pack == nil && len(b.loose) < maxLooseObjects && b.looseSize+len(o.data) < maxLooseBytes {
		if b.loose == nil {
			b.loose = map[ID]object{}
		}
		b.loose[id], b.looseSize = o, b.looseSize+len(o.data)
		return id, nil
	}
	if entry == nil {
		entry = encodeEntry(o)
	}
	return id, b.appendEntry(id, entry)
}

// putDelta adds a blob as its difference from a base. A pack must hold the bases
// of its deltas, so the base is added too, even if it is stored elsewhere.
func (b *batch) putDelta(base *Base, data []byte) (ID, error) {
	id := BlobID(data)
	if held, _ := b.holds(id); held || id == base.id && b.objects.has(id) {
		return id, nil
	}
	delta := base.delta(data)
	if len(delta) > len(data)/2 || id == base.id {
		return b.put(object{blobKind, bytes.Clone(data)})
	}
	compressed := deflate(nil, delta)
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, ok := b.packed[base.id]; !ok {
		if err := b.appendEntry(base.id, encodeEntry(object{blobKind, base.data})); err != nil {
			return id, err
		}
	}
	entry := appendOffset(entryHeader(offsetDelta, len(delta)), b.size-b.packed[base.id].offset)
	return id, b.appendEntry(id, append(entry, compressed...))
}

func entryHeader(k kind, size int) []byte {
	if size < 16 {
		return []byte{byte(k)<<4 | byte(size)}
	}
	return binary.AppendUvarint([]byte{0x80 | byte(k)<<4 | byte(size&15)}, uint64(size>>4))
}

func encodeEntry(o object) []byte {
	return deflate(slices.Grow(entryHeader(o.kind, len(o.data)), len(o.data)/4+64), o.data)
}

// appendOffset is the inverse of readOffset.
func appendOffset(out []byte, n int64) []byte {
	digits := []byte{byte(n & 0x7F)}
	for n >>= 7; n > 0; n >>= 7 {
		n--
		digits = append(digits, 0x80|byte(n&0x7F))
	}
	slices.Reverse(digits)
	return append(out, digits...)
}

// appendEntry writes to the pack, which it starts if need be. The caller holds b.mu.
func (b *batch) appendEntry(id ID, entry []byte) error {
	if b.pack == nil {
		if err := b.startPack(); err != nil {
			return err
		}
	}
	if _, ok := b.packed[id]; ok {
		return nil
	}
	b.packed[id] = packedAt{b.size, crc32.ChecksumIEEE(entry)}
	b.size += int64(len(entry))
	_, err := b.out.Write(entry)
	return err
}

func (b *batch) startPack() error {
	name := b.temporary()
	if err := beforeWrite(name); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return err
	}
	b.pack, b.out, b.size, b.packed = &pack{name: name, file: file}, bufio.NewWriterSize(file, 1<<20), packHeaderSize,
		map[ID]packedAt{}
	_, err = b.out.Write(make([]byte, packHeaderSize))
	for id, o := range b.loose {
		err = errors.Join(err, b.appendEntry(id, encodeEntry(o)))
	}
	b.loose = nil
	return err
}

func (b *batch) read(id ID) (found object, ok bool, err error) {
	b.mu.Lock()
	found, loose := b.loose[id]
	at, packed := b.packed[id]
	if packed {
		err = b.out.Flush()
	}
	p := b.pack
	b.mu.Unlock()
	if packed && err == nil {
		found, err = p.read(at.offset, 0)
	}
	return found, loose || packed, err
}

// flush puts the objects into the repository, synced. Loose ones can be read meanwhile.
func (b *batch) flush() error {
	if b.pack != nil {
		_, err := b.finishPack()
		return err
	}
	var group errgroup.Group
	for id, o := range b.loose {
		group.Go(func() error {
			temporary := b.temporary()
			if err := writeSynced(temporary, deflate(nil, o.header(), o.data), 0o444); err != nil {
				return err
			}
			return renameSynced(temporary, loosePath(b.objects.dirs[0], id))
		})
	}
	err := group.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.loose, b.looseSize = nil, 0
	return err
}

// finishPack returns the path of the pack, with no extension.
func (b *batch) finishPack() (string, error) {
	file, hash := b.pack.file, sha1.New()
	err := b.out.Flush()
	if err == nil {
		_, err = file.WriteAt(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(b.packed))), 0)
	}
	if err == nil {
		_, err = io.CopyBuffer(hash, io.NewSectionReader(file, 0, b.size), make([]byte, 1<<20))
	}
	sum := hash.Sum(nil)
	if err == nil {
		_, err = file.WriteAt(sum, b.size)
	}
	temporary, packed, indexName := b.pack.name, b.packed, b.temporary()
	b.pack, b.packed = nil, nil
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = writePackIndex(indexName, packed, plumbing.Hash(sum))
	}
	name := filepath.Join(b.objects.dirs[0], "pack", "pack-"+hex.EncodeToString(sum))
	if err == nil {
		err = renameSynced(temporary, name+".pack")
	}
	if err == nil {
		err = renameSynced(indexName, name+".idx")
	}
	if err == nil {
		_, err = b.objects.listPacks(true)
	}
	return name, err
}

func writePackIndex(name string, packed map[ID]packedAt, packSum plumbing.Hash) error {
	var entries idxfile.Writer
	for id, at := range packed {
		entries.Add(plumbing.Hash(id), uint64(at.offset), at.crc)
	}
	if err := entries.OnFooter(packSum); err != nil {
		return err
	}
	index, err := entries.Index()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if _, err := idxfile.NewEncoder(&encoded).Encode(index); err != nil {
		return err
	}
	return writeSynced(name, encoded.Bytes(), 0o444)
}

// discard drops what has not been flushed.
func (b *batch) discard() error {
	if b.pack == nil {
		return nil
	}
	return errors.Join(b.pack.file.Close(), os.Remove(b.pack.name))
}

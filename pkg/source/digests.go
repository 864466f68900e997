package source

import (
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/store"
)

// A digest's record is the blob's id, the hash, five counts, whether the blob is canonical, and the checksum.
const digestRecordSize = 20 + 32 + 5*4 + 1 + 4

// Digests caches the digests of blobs. It is safe for concurrent use.
type Digests struct {
	name string
	mu   sync.Mutex
	// records are the new ones, and once there is a map, those of the file before them.
	records []byte
	saved   int
	// at is nil until there have been so many searches that it pays.
	at       map[store.ID]int
	searches int
}

// OpenDigests opens the cache for the versions with this metadata.
func OpenDigests(st *store.Store, meta *metadata.File) *Digests {
	return &Digests{name: st.PrivatePath(cacheFolder + "digests" + nilsSuffix(meta))}
}

const searchesWithoutMap = 6

// find returns the last record of a blob, or nil. The caller holds c.mu.
func (c *Digests) find(id store.ID) []byte {
	c.searches++
	if c.searches <= searchesWithoutMap {
		if record := lastRecord(c.records, id); record != nil {
			return record
		}
		return searchFile(c.name, id)
	}
	if c.at == nil {
		stored, _ := os.ReadFile(c.name)
		stored = stored[:len(stored)-len(stored)%digestRecordSize]
		c.records, c.saved = append(stored, c.records...), len(stored)+c.saved
		c.at = make(map[store.ID]int, len(c.records)/digestRecordSize)
		for at := 0; at < len(c.records); at += digestRecordSize {
			c.at[store.ID(c.records[at:])] = at
		}
	}
	if at, known := c.at[id]; known {
		return c.records[at:][:digestRecordSize]
	}
	return nil
}

func lastRecord(records []byte, id store.ID) (last []byte) {
	for ; len(records) >= digestRecordSize; records = records[digestRecordSize:] {
		if records[0] == id[0] && store.ID(records) == id {
			last = records[:digestRecordSize]
		}
	}
	return last
}

func searchFile(name string, id store.ID) (last []byte) {
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close() //nolint:errcheck // it was only read
	for block := make([]byte, 400*digestRecordSize); err == nil; {
		var n int
		n, err = io.ReadFull(f, block)
		if record := lastRecord(block[:n], id); record != nil {
			last = slices.Clone(record)
		}
	}
	return last
}

// Get returns the digest of a blob's canonical form, and whether the blob is that form.
func (c *Digests) Get(id store.ID) (digest corpus.Digest, canonical, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	record, known := unsealed(c.find(id))
	if !known {
		return digest, false, false
	}
	count := func(i int) int { return int(binary.BigEndian.Uint32(record[52+4*i:])) }
	digest.Hash = [32]byte(record[20:])
	digest.Counts = corpus.Counts{Documents: count(0), Mentions: count(1) + count(2) + count(3), Linked: count(1),
		NIL: count(2), Unlinked: count(3), NonEntity: count(4)}
	return digest, record[len(record)-1] == 1, true
}

// Put notes a blob's digest.
func (c *Digests) Put(id store.ID, digest corpus.Digest, canonical bool) {
	if _, _, known := c.Get(id); known {
		return
	}
	record := append(append(make([]byte, 0, digestRecordSize), id[:]...), digest.Hash[:]...)
	for _, n := range [...]int{digest.Documents, digest.Linked, digest.NIL, digest.Unlinked, digest.NonEntity} {
		record = binary.BigEndian.AppendUint32(record, uint32(n))
	}
	record = append(record, 0)
	if canonical {
		record[len(record)-1] = 1
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at != nil {
		c.at[id] = len(c.records)
	}
	c.records = append(c.records, sealed(record)...)
}

// Save writes what is new.
func (c *Digests) Save() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.records) == c.saved {
		return
	}
	if info, err := os.Stat(c.name); err == nil && info.Size()%digestRecordSize != 0 { // a write was cut off
		_ = os.Truncate(c.name, info.Size()-info.Size()%digestRecordSize)
	}
	writeCache(c.name, os.O_APPEND, c.records[c.saved:])
	c.saved = len(c.records)
}

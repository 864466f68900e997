package source

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/store"
)

// The cache holds only what can be computed again from immutable objects. Each
// record has a checksum, so a damaged one is a miss, and so is one that could not be written.

// cacheFolder changes whenever gild comes to count or compare differently.
const cacheFolder = "cache/1/"

func sealed(record []byte) []byte {
	return binary.BigEndian.AppendUint32(record, crc32.ChecksumIEEE(record))
}

func unsealed(record []byte) ([]byte, bool) {
	n := len(record) - 4
	if n < 0 || binary.BigEndian.Uint32(record[n:]) != crc32.ChecksumIEEE(record[:n]) {
		return nil, false
	}
	return record[:n], true
}

func writeCache(name string, flag int, data []byte) {
	_ = os.MkdirAll(filepath.Dir(name), 0o777)
	if f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, 0o666); err == nil {
		_, _ = f.Write(data)
		_ = f.Close()
	}
}

// Cached returns the value that the repository's cache has under a key, or else
// computes and keeps it. The key is a file name that holds all the ids that the value depends on.
func Cached[T any](st *store.Store, key string, compute func() (T, error)) (T, error) {
	name := st.PrivatePath(cacheFolder + key)
	var value T
	stored, _ := os.ReadFile(name)
	if data, ok := unsealed(stored); ok && json.Unmarshal(data, &value) == nil {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	data, err := json.Marshal(value)
	writeCache(name, os.O_TRUNC, sealed(data))
	return value, err
}

// A digest's record is the blob's id, the hash, five counts, whether the blob is canonical, and the checksum.
const digestRecordSize = 20 + 32 + 5*4 + 1 + 4

// Digests caches the digests of blobs. It is safe for concurrent use.
type Digests struct {
	name    string
	mu      sync.Mutex
	records []byte
	// at is nil until there have been so many searches that it pays.
	at       map[store.ID]int
	searches int
	saved    int
	torn     bool
}

// OpenDigests opens the cache for the versions with this metadata.
func OpenDigests(st *store.Store, meta *metadata.File) *Digests {
	c := &Digests{name: st.PrivatePath(cacheFolder + "digests" + nilsSuffix(meta))}
	c.records, _ = os.ReadFile(c.name)
	c.saved = len(c.records) - len(c.records)%digestRecordSize
	c.records, c.torn = c.records[:c.saved], c.saved != len(c.records)
	return c
}

const searchesWithoutMap = 24

// find returns where the last record of a blob starts. The caller holds c.mu.
func (c *Digests) find(id store.ID) (at int, known bool) {
	if c.searches++; c.searches <= searchesWithoutMap {
		for at = len(c.records) - digestRecordSize; at >= 0; at -= digestRecordSize {
			if c.records[at] == id[0] && store.ID(c.records[at:]) == id {
				return at, true
			}
		}
		return 0, false
	}
	if c.at == nil {
		c.at = make(map[store.ID]int, len(c.records)/digestRecordSize)
		for at := 0; at < len(c.records); at += digestRecordSize {
			c.at[store.ID(c.records[at:])] = at
		}
	}
	at, known = c.at[id]
	return at, known
}

// Get returns the digest of a blob's canonical form, and whether the blob is that form.
func (c *Digests) Get(id store.ID) (digest corpus.Digest, canonical, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at, known := c.find(id)
	if !known {
		return digest, false, false
	}
	record, known := unsealed(c.records[at:][:digestRecordSize])
	if !known {
		return digest, false, false
	}
	count := func(i int) int { return int(binary.BigEndian.Uint32(record[52+4*i:])) }
	digest.Hash = [32]byte(record[20:])
	digest.Counts = corpus.Counts{Documents: count(0), Mentions: count(1) + count(2) + count(3), Linked: count(1), NIL: count(2), Unlinked: count(3), NonEntity: count(4)}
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
	if record = append(record, 0); canonical {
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
	if c.torn {
		writeCache(c.name, os.O_TRUNC, c.records)
	} else if len(c.records) > c.saved {
		writeCache(c.name, os.O_APPEND, c.records[c.saved:])
	}
	c.saved, c.torn = len(c.records), false
}

package source

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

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

// recordFiles is the number of files that share the small values. With one, each look-up would read them all.
const recordFiles = 64

// Cached returns the value that the repository's cache has under a key, or else
// computes and keeps it. The key is one word that holds all the ids that the value depends on.
func Cached[T any](st *store.Store, key string, compute func() (T, error)) (T, error) {
	name := st.PrivatePath(fmt.Sprint(cacheFolder, "records-", crc32.ChecksumIEEE([]byte(key))%recordFiles))
	var value T
	stored, _ := os.ReadFile(name)
	if data, ok := latestRecord(stored, key); ok && json.Unmarshal(data, &value) == nil {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	data, err := json.Marshal(value)
	writeCache(name, os.O_APPEND, recordLine(key, data))
	return value, err
}

// recordLine starts with its line break, so that a record that was cut off does not spoil the next.
func recordLine(key string, value []byte) []byte {
	line := fmt.Appendf(nil, "\n%s %s", key, value)
	return fmt.Appendf(line, " %08x", crc32.ChecksumIEEE(line))
}

func latestRecord(records []byte, key string) (value []byte, ok bool) {
	start := bytes.LastIndex(records, []byte("\n"+key+" "))
	if start < 0 {
		return nil, false
	}
	rest, _, _ := bytes.Cut(records[start+len(key)+2:], []byte("\n"))
	value = rest[:max(0, bytes.LastIndexByte(rest, ' '))]
	return value, bytes.HasPrefix(records[start:], recordLine(key, value))
}

// CachedLatest is Cached for a large value. Under its name, the cache holds only that of the latest key.
// The value comes in parts, since the time that gob takes to read one grows with the square of its size.
func CachedLatest[T any](st *store.Store, name, key string, compute func() ([]T, error)) ([]T, error) {
	file, header := st.PrivatePath(cacheFolder+name), []byte(key+"\n")
	stored, _ := os.ReadFile(file)
	if data, ok := unsealed(stored); ok && bytes.HasPrefix(data, header) {
		if parts, err := decodeParts[T](data[len(header):]); err == nil {
			return parts, nil
		}
	}
	parts, err := compute()
	if err != nil {
		return nil, err
	}
	encoded := bytes.NewBuffer(header)
	encoder := gob.NewEncoder(encoded)
	for _, part := range parts {
		if err := encoder.Encode(part); err != nil {
			return nil, err
		}
	}
	writeCache(file, os.O_TRUNC, sealed(encoded.Bytes()))
	return parts, nil
}

func decodeParts[T any](data []byte) (parts []T, err error) {
	rest := bytes.NewReader(data)
	for decoder := gob.NewDecoder(rest); rest.Len() > 0 && err == nil; {
		var part T
		err = decoder.Decode(&part)
		parts = append(parts, part)
	}
	return parts, err
}

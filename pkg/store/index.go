package store

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unsafe"
)

// stamp is what git's index remembers of a file, to tell that it has not changed
// without reading it: ctime, mtime, device, inode, mode, owner, group and size.
type stamp [10]uint32

const (
	stampMtime  = 2
	stampDevice = 4
	stampMode   = 6
	stampSize   = 9
)

// indexEntry is a tracked file.
type indexEntry struct {
	Entry
	stamp stamp
	// sparse marks a file that a sparse checkout leaves out of the working tree.
	sparse bool
}

// unchanged reports whether a file with this stamp is sure to hold what e says.
func (e *indexEntry) unchanged(now stamp) bool {
	now[stampDevice], now[stampMode] = e.stamp[stampDevice], e.stamp[stampMode]
	return now == e.stamp && e.stamp[stampMtime] != 0
}

const (
	entryFixedSize = 62
	flagExtended   = 0x4000
	flagStage      = 0x3000
	flagNameLength = 0x0FFF
	flagSparse     = 0x4000 // in the extended flags
	flagIntent     = 0x2000
)

var errOddIndex = errors.New("the index is in a form that is not read here")

type unmergedError struct{ path string }

func (e unmergedError) Error() string { return e.path + " is unmerged" }

// readIndex returns the tracked files in the order of their paths; the caller
// does not change them. The index is only
// a cache of the working tree, so one that cannot be read is made anew from HEAD.
func (s *Store) readIndex() ([]indexEntry, error) {
	written, _ := stampOf(s.indexPath()) // a missing index has the zero stamp
	if seen := s.sighting.Load(); seen != nil && seen.indexStamp == written && !seen.unmerged &&
		written != (stamp{}) {
		return seen.index, nil
	}
	data, err := readOptional(s.indexPath())
	if err != nil {
		return nil, err
	}
	entries, err := s.decodeIndex(data)
	if conflict, ok := errors.AsType[unmergedError](err); ok {
		s.unmerged.Store(&conflict.path)
	}
	if err != nil {
		head, err := s.Head()
		if err != nil {
			return nil, err
		}
		tree, err := s.TreeOf(head.Commit)
		if err != nil {
			return nil, err
		}
		return s.appendTree(nil, "", tree, false)
	}
	for i := range entries {
		// A file from the index's own tick of the clock may have changed unseen.
		if e := &entries[i]; slices.Compare(e.stamp[stampMtime:stampDevice], written[stampMtime:stampDevice]) >= 0 {
			e.stamp = stamp{}
		}
	}
	return entries, nil
}

func (s *Store) appendTree(entries []indexEntry, prefix string, tree ID, sparse bool) ([]indexEntry, error) {
	err := s.walkChanges(prefix, ID{}, tree, func(c Change) {
		entries = append(entries, indexEntry{Entry: c.New, sparse: sparse})
	})
	return entries, err
}

// decodeIndex takes data over: the paths are parts of it.
func (s *Store) decodeIndex(data []byte) ([]indexEntry, error) {
	if len(data) < 32 || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
		return nil, errOddIndex
	}
	body, sum := data[:len(data)-20], ID(data[len(data)-20:])
	if !sum.IsZero() && sha1.Sum(body) != sum {
		return nil, errOddIndex
	}
	count := int(binary.BigEndian.Uint32(data[8:]))
	d := indexDecoder{body: body, text: unsafe.String(&body[0], len(body)), at: 12, compressed: data[7] == 4}
	entries := make([]indexEntry, 0, min(count, len(body)/entryFixedSize))
	for range count {
		e, err := d.next()
		if e.Mode == Folder && err == nil { // a sparse index
			entries, err = s.appendTree(entries, e.Path, e.ID, true)
		} else if !e.ID.IsZero() {
			entries = append(entries, e)
		}
		if err != nil {
			return nil, err
		}
	}
	for d.at+8 <= len(body) {
		if d.text[d.at:d.at+4] == "link" { // a split index
			return nil, errOddIndex
		}
		d.at += 8 + int(binary.BigEndian.Uint32(body[d.at+4:]))
	}
	if !slices.IsSortedFunc(entries, comparePaths) {
		return nil, errOddIndex
	}
	return entries, nil
}

func comparePaths(a, b indexEntry) int { return strings.Compare(a.Path, b.Path) }

type indexDecoder struct {
	body       []byte
	text       string // body again, which paths are cut from
	at         int
	compressed bool
	previous   string
}

// next returns the next entry, with a zero ID if it is only an intent to add.
func (d *indexDecoder) next() (e indexEntry, err error) {
	start := d.at
	if start+entryFixedSize+2 > len(d.body) {
		return e, errOddIndex
	}
	for i := range e.stamp {
		e.stamp[i] = binary.BigEndian.Uint32(d.body[start+4*i:])
	}
	e.Mode, e.ID, d.at = Mode(e.stamp[stampMode]), ID(d.body[start+40:]), start+entryFixedSize
	flags := binary.BigEndian.Uint16(d.body[start+60:])
	if flags&flagExtended != 0 {
		extended := binary.BigEndian.Uint16(d.body[d.at:])
		e.sparse, d.at = extended&flagSparse != 0, d.at+2
		if extended&flagIntent != 0 {
			e.ID = ID{}
		}
	}
	if d.compressed {
		r := bytes.NewReader(d.body[d.at:])
		drop, err := readOffset(r)
		if err != nil || drop > int64(len(d.previous)) {
			return e, errOddIndex
		}
		e.Path, d.at = d.previous[:len(d.previous)-int(drop)], len(d.body)-r.Len()
	}
	length := strings.IndexByte(d.text[d.at:], 0)
	if length < 0 {
		return e, errOddIndex
	}
	e.Path += d.text[d.at : d.at+length]
	if flags&flagStage != 0 {
		return e, unmergedError{e.Path}
	}
	d.previous, d.at = e.Path, d.at+length+1
	if !d.compressed {
		d.at = start + (d.at-start+7)&^7
	}
	return e, nil
}

func encodeIndex(entries []indexEntry) []byte {
	out := binary.BigEndian.AppendUint32(append(make([]byte, 0, 96*len(entries)+32), "DIRC\x00\x00\x00\x02"...),
		uint32(len(entries)))
	for i := range entries {
		e, start := &entries[i], len(out)
		fields := e.stamp
		fields[stampMode] = uint32(e.Mode)
		for _, field := range &fields {
			out = binary.BigEndian.AppendUint32(out, field)
		}
		out = append(out, e.ID[:]...)
		flags := uint16(min(len(e.Path), flagNameLength))
		if e.sparse {
			out = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(out, flags|flagExtended), flagSparse)
			out[7] = 3
		} else {
			out = binary.BigEndian.AppendUint16(out, flags)
		}
		out = append(out, e.Path...)
		out = append(out, make([]byte, 8-(len(out)-start)%8)...)
	}
	sum := sha1.Sum(out)
	return append(out, sum[:]...)
}

func findEntry(entries []indexEntry, path string) (int, bool) {
	return slices.BinarySearchFunc(entries, path,
		func(e indexEntry, path string) int { return strings.Compare(e.Path, path) })
}

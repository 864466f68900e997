package store

import "sync"

// maxKeptEntries bounds what folders holds.
const maxKeptEntries = 1 << 16

// folders keeps the trees that Find has gone through: the way to each document leads through the same few.
type folders struct {
	mu      sync.Mutex
	byID    map[ID][]Entry
	entries int
}

// get returns a tree's entries, which the caller does not change.
func (f *folders) get(id ID, read func(ID) ([]Entry, error)) ([]Entry, error) {
	f.mu.Lock()
	entries, ok := f.byID[id]
	f.mu.Unlock()
	if ok {
		return entries, nil
	}
	entries, err := read(id)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.entries += len(entries)
	if f.byID == nil || f.entries > maxKeptEntries {
		f.byID, f.entries = map[ID][]Entry{}, len(entries)
	}
	f.byID[id] = entries
	return entries, nil
}

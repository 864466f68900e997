package store

import "slices"

// updateIndex returns the index after files were written: with those entries,
// or if tree is not zero, with that tree's. Stamps are kept wherever they hold.
func (s *Store) updateIndex(index, written []indexEntry, tree ID) ([]indexEntry, error) {
	seen := s.sighting.Load()
	if seen == nil {
		seen = &sighting{}
	}
	changes, copied := written, false
	if !tree.IsZero() {
		current, err := seen.tree, error(nil)
		if seen.complete && len(index) > 0 && len(index) == len(seen.index) && &index[0] == &seen.index[0] {
			index, copied = overlay(index, seen.differing), true
		} else if current, err = s.treeOfIndex(index); err != nil {
			return nil, err
		}
		changes = nil
		if err := s.walkChanges("", current, tree, func(c Change) {
			changes = append(changes, indexEntry{Entry: c.New})
		}); err != nil {
			return nil, err
		}
	}
	if len(changes) > 0 || !copied {
		index = overlay(index, changes)
	}
	for _, fresh := range [][]indexEntry{seen.differing, written} {
		for _, e := range fresh {
			if i, ok := findEntry(index, e.Path); ok && index[i].ID == e.ID {
				index[i].stamp = e.stamp
			}
		}
	}
	return index, nil
}

func (s *Store) treeOfIndex(index []indexEntry) (ID, error) {
	entries := make([]Entry, len(index))
	for i := range index {
		entries[i] = index[i].Entry
	}
	return s.Edit(ID{}, entries)
}

// overlay returns a copy of a sorted index with entries merged in; those with a zero ID are removed.
func overlay(index, entries []indexEntry) []indexEntry {
	if !slices.IsSortedFunc(entries, comparePaths) {
		entries = slices.SortedFunc(slices.Values(entries), comparePaths)
	}
	merged := make([]indexEntry, 0, len(index)+len(entries))
	for _, e := range entries {
		i, found := findEntry(index, e.Path)
		merged, index = append(merged, index[:i]...), index[i:]
		if found {
			index = index[1:]
		}
		if !e.ID.IsZero() {
			merged = append(merged, e)
		}
	}
	return append(merged, index...)
}

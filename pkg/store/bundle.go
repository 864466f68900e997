package store

import (
	"context"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// WriteBundle writes refs with all that they reach as a git bundle, which
// `git clone` takes. The same refs give the same bytes, however their objects are stored.
func (s *Store) WriteBundle(ctx context.Context, w io.Writer, refs []Ref) error {
	header := []byte("# v2 git bundle\n")
	for _, ref := range refs {
		header = fmt.Appendf(header, "%s %s\n", ref.ID, ref.Name)
	}
	ids, err := s.bundled(refs)
	if err != nil {
		return err
	}
	if _, err := w.Write(append(header, '\n')); err != nil {
		return err
	}
	sum := sha1.New()
	pack := io.MultiWriter(w, sum)
	if _, err := pack.Write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(ids)))); err != nil {
		return err
	}
	for _, id := range ids {
		o, err := s.objects.read(id)
		if err == nil {
			_, err = pack.Write(encodeEntry(o))
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// bundled lists the objects that refs reach, each once, in an order that depends on the refs alone.
func (s *Store) bundled(refs []Ref) ([]ID, error) {
	var ids, tips []ID
	seen := map[ID]bool{}
	var add func(e Entry) error
	add = func(e Entry) error {
		if seen[e.ID] || e.Mode == Submodule {
			return nil
		}
		if ids, seen[e.ID] = append(ids, e.ID), true; e.Mode != Folder {
			return nil
		}
		entries, err := s.readTree(e.ID)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = add(entries[i])
		}
		return err
	}
	for _, ref := range refs {
		commit, _, err := s.Peel(ref.ID)
		if err == nil {
			err = add(Entry{ID: ref.ID})
		}
		if err != nil {
			return nil, err
		}
		tips = append(tips, commit)
	}
	log, err := s.Log(tips...)
	for _, c := range slices.Backward(log) {
		if err == nil {
			err = add(Entry{ID: c.ID})
		}
		if err == nil {
			err = add(Entry{ID: c.Tree, Mode: Folder})
		}
	}
	return ids, err
}

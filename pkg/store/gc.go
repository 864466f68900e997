package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Packed says what GC did.
type Packed struct {
	// Loose and Packs count the files that the new pack replaces.
	Loose   int `json:"loose_objects"`
	Packs   int `json:"packs"`
	Objects int `json:"objects"`
	// BytesBefore and BytesAfter are the sizes of those files and of the new pack.
	BytesBefore int64 `json:"bytes_before"`
	BytesAfter  int64 `json:"bytes_after"`
	// Forgotten is set by Forget.
	Forgotten *Forgotten `json:"forgotten,omitempty"`
}

// GC puts all objects into one pack. It deletes no object, reachable or not, so
// it cannot take what undo, git's index or another worktree needs. Each object
// is checked first, and the old files go only when the new pack is synced.
func (s *Store) GC(ctx context.Context) (result Packed, err error) {
	err = s.update(ctx, "gc", func(tx *Tx) error {
		packs, err := s.replaceablePacks()
		if err == nil {
			result, err = tx.repack(ctx, packs, nil)
		}
		if err != nil {
			return err
		}
		if err := tx.w.packPrivate(ctx); err != nil {
			return cannotWrite(err)
		}
		return nil
	})
	return result, err
}

// repack replaces the loose objects and some packs by one pack, less what unwanted names. That may be nil.
func (tx *Tx) repack(ctx context.Context, packs []*pack, unwanted func(ID) bool) (result Packed, err error) {
	s, b := tx.w.Store, tx.batch
	s.objects.setBatch(nil) // all that it gets is stored already, so readers need not look into it
	loose, err := s.looseIDs()
	if err != nil || len(loose) == 0 && len(packs) < 2 && unwanted == nil {
		return result, err
	}
	if unwanted == nil {
		unwanted = func(ID) bool { return false }
	}
	result.Loose, result.Packs = len(loose), len(packs)
	if err := b.startPack(); err != nil {
		return result, cannotWrite(err)
	}
	var replaced []string
	for _, p := range packs {
		if err := b.copyPack(ctx, p, unwanted); err != nil {
			return result, err
		}
		// Without its index, a pack is not looked into.
		for _, ext := range []string{".idx", ".pack", ".bitmap", ".rev", ".mtimes"} {
			replaced = append(replaced, p.name+ext)
		}
	}
	if err := b.copyLoose(ctx, slices.DeleteFunc(slices.Clone(loose), unwanted)); err != nil {
		return result, err
	}
	for _, id := range loose {
		replaced = append(replaced, loosePath(s.objects.dirs[0], id))
	}
	result.Objects, result.BytesBefore = len(b.packed), sizeOf(replaced...)
	if result.Objects > 0 {
		name, err := b.finishPack()
		if err != nil {
			return result, cannotWrite(err)
		}
		result.BytesAfter = sizeOf(name+".pack", name+".idx")
		replaced = slices.DeleteFunc(replaced, func(file string) bool { return strings.HasPrefix(file, name) })
	}
	defer removeEmptyFolders(s.objects.dirs[0], loose)
	return result, s.removeReplaced(replaced)
}

func sizeOf(files ...string) (total int64) {
	for _, name := range files {
		if info, err := os.Stat(name); err == nil {
			total += info.Size()
		}
	}
	return total
}

// looseIDs returns the objects that have files of their own.
func (s *Store) looseIDs() ([]ID, error) {
	var ids []ID
	err := filepath.WalkDir(s.objects.dirs[0], func(path string, _ fs.DirEntry, err error) error {
		if id, ok := ParseID(filepath.Base(filepath.Dir(path)) + filepath.Base(path)); ok {
			ids = append(ids, id)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return ids, err
}

// replaceablePacks returns this repository's packs, less those that git was told to keep, the largest first.
func (s *Store) replaceablePacks() ([]*pack, error) {
	packs, err := s.objects.listPacks(true)
	packs = slices.DeleteFunc(slices.Clone(packs), func(p *pack) bool {
		_, noKeep := os.Stat(p.name + ".keep")
		_, gone := os.Stat(p.name + ".idx")
		return noKeep == nil || gone != nil || filepath.Dir(filepath.Dir(p.name)) != s.objects.dirs[0]
	})
	slices.SortStableFunc(packs, func(a, b *pack) int { return b.count - a.count })
	return packs, err
}

// storedAt is where an object starts in its pack.
type storedAt struct {
	id     ID
	offset int64
}

// byOffset lists a pack's objects as they follow each other.
func (p *pack) byOffset() []storedAt {
	list := make([]storedAt, p.count)
	for i := range list {
		list[i].id = p.idAt(i)
		list[i].offset, _ = p.offsetAt(i)
	}
	slices.SortFunc(list, func(a, b storedAt) int { return cmp.Compare(a.offset, b.offset) })
	return list
}

func (p *pack) holdsSound(at storedAt) bool {
	found, err := p.read(at.offset, 0)
	return err == nil && found.id() == at.id
}

func damaged(id ID) error {
	return problem.New("%w: object %s is not what its id says", ErrDamaged, id).
		Hint("nothing has changed; `gild fsck` names the versions that it touches")
}

// copyPack takes over a pack's entries as they are compressed, deltas too.
func (b *batch) copyPack(ctx context.Context, p *pack, unwanted func(ID) bool) error {
	list := p.byOffset()
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	for i, at := range list {
		if _, copied := b.packed[at.id]; copied || unwanted(at.id) {
			continue
		}
		end := info.Size() - int64(len(ID{}))
		if i+1 < len(list) {
			end = list[i+1].offset
		}
		if end <= at.offset || !p.holdsSound(at) {
			return damaged(at.id)
		}
		entry := make([]byte, end-at.offset)
		if _, err := p.file.ReadAt(entry, at.offset); err != nil {
			return err
		}
		baseAt, hasBase := packedAt{}, true
		if kind(entry[0]>>4&7) == offsetDelta {
			_, headerSize := binary.Uvarint(entry)
			rest := bytes.NewReader(entry[headerSize:])
			distance, _ := readOffset(rest) // it has just been read
			base, found := slices.BinarySearchFunc(list[:i], at.offset-distance,
				func(s storedAt, offset int64) int { return cmp.Compare(s.offset, offset) })
			if !found {
				return damaged(at.id)
			}
			baseAt, hasBase = b.packed[list[base].id]
			entry = append(appendOffset(entry[:headerSize:headerSize], b.size-baseAt.offset),
				entry[len(entry)-rest.Len():]...)
		} else if kind(entry[0]>>4&7) == refDelta {
			_, headerSize := binary.Uvarint(entry)
			_, hasBase = b.packed[ID(entry[headerSize:])]
		}
		if !hasBase {
			whole, _ := p.read(at.offset, 0) // it has just been read
			entry = encodeEntry(whole)
		}
		if err := cmp.Or(ctx.Err(), b.appendEntry(at.id, entry)); err != nil {
			return cannotWrite(err)
		}
	}
	return nil
}

func (s *Store) removeReplaced(files []string) error {
	stale, err := filepath.Glob(filepath.Join(s.objects.dirs[0], "pack", "multi-pack-index*"))
	s.objects.dropPacks(func(p *pack) bool { return slices.Contains(files, p.name+".idx") })
	for _, name := range append(stale, files...) {
		if err == nil {
			err = remove(name)
		}
	}
	if err != nil {
		return problem.New("the new pack is in place, but an old file cannot be deleted: %w", err).
			Hint("nothing is lost; run `gild gc` again")
	}
	return nil
}

package store

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// tidyEvery is the number of operations after which their files are packed.
const tidyEvery = 24

// tidy packs the loose objects and journal entries, and joins small packs. Each pack that
// stays is over twice as large as all smaller ones, so there are few, and an object is seldom copied.
func (tx *Tx) tidy(ctx context.Context) error {
	packs, err := tx.w.replaceablePacks()
	if err != nil {
		return err
	}
	slices.SortFunc(packs, func(a, b *pack) int { return cmp.Compare(sizeOf(b.name+".pack"), sizeOf(a.name+".pack")) })
	first, smaller := len(packs), int64(0)
	for i, p := range slices.Backward(packs) {
		size := sizeOf(p.name + ".pack")
		if size <= 2*smaller && size < maxJoinedPack {
			first = i
		}
		smaller += size
	}
	if _, err := tx.repack(ctx, packs[first:], nil); err != nil {
		return err
	}
	return tx.w.packPrivate(ctx)
}

// maxJoinedPack is the size of a pack that is left to `gild gc`, since to copy it would hold up a command.
const maxJoinedPack = 64 << 20

// maxDeltaSize bounds the objects that are compared with others, and deltaWindow is with how many.
const (
	maxDeltaSize = 16 << 20
	deltaWindow  = 2
)

// copyLoose packs loose objects. The versions of a file or folder are of about one
// size, so each is stored as its difference from a neighbour in that order, where that is short.
func (b *batch) copyLoose(ctx context.Context, ids []ID) error {
	type sized struct {
		id   ID
		kind kind
		size int
	}
	var queue []sized
	for _, id := range ids {
		if _, copied := b.packed[id]; !copied {
			found, err := b.readSound(id)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			queue = append(queue, sized{id, found.kind, len(found.data)})
		}
	}
	slices.SortStableFunc(queue, func(a, b sized) int { return cmp.Or(cmp.Compare(a.kind, b.kind), b.size-a.size) })
	var bases []object
	for _, next := range queue {
		found, err := b.readSound(next.id)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		entry := b.deltaEntry(found, bases)
		if entry == nil {
			entry = encodeEntry(found)
			bases = append(bases[max(0, len(bases)-deltaWindow+1):], found)
		}
		if err := b.appendEntry(next.id, entry); err != nil {
			return cannotWrite(err)
		}
	}
	return nil
}

func (b *batch) readSound(id ID) (object, error) {
	found, err := b.objects.readStored(id, false)
	if err != nil || found.id() != id {
		return found, damaged(id)
	}
	return found, nil
}

// deltaEntry returns o as the next entry of the pack, against one of the bases in it. It is nil if none is close.
func (b *batch) deltaEntry(o object, bases []object) []byte {
	for _, base := range slices.Backward(bases) {
		if base.kind != o.kind || len(base.data) > min(maxDeltaSize, 2*len(o.data)) || len(o.data) == 0 {
			continue
		}
		// Two documents share much of their wording, and compress as well alone.
		if delta := packfile.DiffDelta(base.data, o.data); len(delta) < len(o.data)/4+64 && len(delta) < len(o.data) {
			return deflate(appendOffset(entryHeader(offsetDelta, len(delta)), b.size-b.packed[base.id()].offset), delta)
		}
	}
	return nil
}

// dropPacks stops looking into packs. Another goroutine may be reading one, so their files are left
// for the garbage collector to close, except on Windows, which deletes no open file.
func (o *objects) dropPacks(gone func(*pack) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.packs = slices.DeleteFunc(slices.Clone(o.packs), func(p *pack) bool {
		drop := gone(p)
		if drop && runtime.GOOS == "windows" {
			_ = p.file.Close() // it was only read
		}
		return drop
	})
	o.scanned = false
}

func (p *pack) isDeleted() bool {
	_, err := os.Stat(p.name + ".idx")
	return err != nil
}

// removeEmptyFolders clears away the folders that loose objects were in.
func removeEmptyFolders(objectsDir string, loose []ID) {
	for _, id := range loose {
		_ = os.Remove(filepath.Dir(loosePath(objectsDir, id))) // one that is not empty stays
	}
}

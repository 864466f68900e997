package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"golang.org/x/sync/errgroup"

	"github.com/gild-corpus/gild/pkg/problem"
)

// knownFrom returns those of tips that are stored here, with all the commits that they reach.
func (s *Store) knownFrom(tips []ID) (map[ID]bool, error) {
	known := map[ID]bool{}
	var commits []ID
	for _, id := range tips {
		if commit, _, err := s.Peel(id); err == nil {
			known[id], commits = true, append(commits, commit)
		}
	}
	reached, err := s.Ancestors(commits...)
	for id := range reached {
		known[id] = true
	}
	return known, err
}

// outgoing is an object on its way into another pack.
type outgoing struct {
	storedAt
	// pack is nil for an object that goes whole, and else base is its delta's.
	pack *pack
	base ID
	// size is that of the delta, and body the compressed delta or the whole entry.
	size int
	body []byte
}

// packWindow is how many objects are held while they are checked and compressed side by side.
const packWindow = 256

// copyFrom puts another store's objects into the batch's pack, checked.
// One that is stored against another of them stays so, which keeps derived versions small.
func (b *batch) copyFrom(ctx context.Context, from *Store, ids []ID) error {
	queue, err := from.inPackOrder(ids)
	if err == nil && b.pack == nil {
		err = b.startPack()
	}
	if err != nil {
		return err
	}
	for part := range slices.Chunk(queue, packWindow) {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range part {
			group.Go(func() error { return part[i].encode(from) })
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
			return err
		}
		for i, o := range part {
			if o.pack != nil {
				o.body = append(appendOffset(entryHeader(offsetDelta, o.size), b.size-b.packed[o.base].offset), o.body...)
			}
			if err := b.appendEntry(o.id, o.body); err != nil {
				return cannotWrite(err)
			}
			part[i].body = nil
		}
	}
	return nil
}

// inPackOrder orders objects as they are stored, so that each delta follows its base.
func (s *Store) inPackOrder(ids []ID) ([]outgoing, error) {
	packs, err := s.objects.listPacks(false)
	queue, queued := make([]outgoing, 0, len(ids)), make(map[ID]bool, len(ids))
	for i := range packs {
		var held []storedAt
		for _, id := range ids {
			if offset, ok := packs[i].find(id); ok && !queued[id] {
				held, queued[id] = append(held, storedAt{id, offset}), true
			}
		}
		slices.SortFunc(held, func(a, b storedAt) int { return cmp.Compare(a.offset, b.offset) })
		for j, at := range held {
			o, baseOffset := outgoing{storedAt: at}, packs[i].baseOf(at.offset)
			if k, ok := slices.BinarySearchFunc(held[:j], baseOffset,
				func(s storedAt, offset int64) int { return cmp.Compare(s.offset, offset) }); ok {
				o.pack, o.base = packs[i], held[k].id
			}
			queue = append(queue, o)
		}
	}
	for _, id := range ids {
		if !queued[id] {
			queue = append(queue, outgoing{storedAt: storedAt{id: id}})
		}
	}
	return queue, err
}

// baseOf returns the offset of the base of the offset delta at an offset, or 0.
func (p *pack) baseOf(offset int64) int64 {
	header := make([]byte, 20)
	n, _ := p.file.ReadAt(header, offset) // what cannot be read is reported when it is copied
	end := slices.IndexFunc(header[:n], func(c byte) bool { return c < 0x80 })
	if distance, err := readOffset(bytes.NewReader(header[end+1 : n])); err == nil && kind(header[0]>>4&7) == offsetDelta {
		return offset - distance
	}
	return 0
}

func (o *outgoing) encode(from *Store) error {
	if o.pack == nil || !o.pack.holdsSound(o.storedAt) {
		found, err := from.objects.read(o.id)
		o.pack, o.body = nil, encodeEntry(found)
		return err
	}
	delta, _, err := o.pack.entry(o.offset)
	o.size, o.body = len(delta.data), deflate(nil, delta.data)
	return err
}

// packIndexer collects what go-git's parser finds in a pack.
type packIndexer struct {
	ctx    context.Context
	packed map[ID]packedAt
}

func (packIndexer) OnHeader(uint32) error        { return nil }
func (packIndexer) OnFooter(plumbing.Hash) error { return nil }

func (x packIndexer) OnInflatedObjectHeader(_ plumbing.ObjectType, size, _ int64) error {
	if size > maxObjectSize {
		return problem.New("a file in it is larger than %d MiB", maxObjectSize>>20).
			Hint("gild does not use such a version; ask whoever made it")
	}
	return x.ctx.Err()
}

func (x packIndexer) OnInflatedObjectContent(id plumbing.Hash, offset int64, crc uint32, _ []byte) error {
	x.packed[ID(id)] = packedAt{offset, crc}
	return nil
}

// takePack stores a pack as it arrives, with an index, synced.
func (w *writer) takePack(ctx context.Context, r io.Reader) error {
	temporary, indexName := w.temporary(), w.temporary()
	if err := beforeWrite(temporary); err != nil {
		return cannotWrite(err)
	}
	file, err := os.OpenFile(temporary, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return cannotWrite(err)
	}
	defer os.Remove(temporary) //nolint:errcheck // it has been renamed, or the next writer clears it away
	packed, sum, err := indexPack(ctx, file, r)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil || len(packed) == 0 {
		return err
	}
	name := filepath.Join(w.objects.dirs[0], "pack", "pack-"+hex.EncodeToString(sum[:]))
	if err = writePackIndex(indexName, packed, sum); err == nil {
		err = renameSynced(temporary, name+".pack")
	}
	if err == nil {
		err = renameSynced(indexName, name+".idx")
	}
	if err != nil {
		return cannotWrite(err)
	}
	_, err = w.objects.listPacks(true)
	return err
}

func indexPack(ctx context.Context, file *os.File, r io.Reader) (map[ID]packedAt, plumbing.Hash, error) {
	size, err := io.Copy(file, r)
	if err == nil && !endsInItsHash(file, size) {
		err = errors.New("what it sent is cut off or damaged")
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, plumbing.Hash{}, err
	}
	indexer := packIndexer{ctx, map[ID]packedAt{}}
	parser, err := packfile.NewParser(packfile.NewScanner(file), indexer)
	if err != nil {
		return nil, plumbing.Hash{}, err
	}
	sum, err := parser.Parse()
	return indexer.packed, sum, err
}

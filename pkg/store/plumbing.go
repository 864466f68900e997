package store

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/revlist"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/gild-corpus/gild/pkg/problem"
)

// objectSource gives go-git's plumbing a store's objects, checked. It has only the methods that reading needs.
type objectSource struct {
	storer.EncodedObjectStorer
	ctx   context.Context
	store *Store
	// lenient takes what cannot be read for absent.
	lenient bool
	// failure is the first error, since go-git's walk of a tree ends in silence at a folder that it cannot read.
	failure error
	// deltas holds the objects that are to be sent as they are stored.
	deltas map[ID]outgoing
}

func (s *objectSource) EncodedObject(_ plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	id := ID(hash)
	found, err := s.store.objects.read(id)
	switch {
	case err != nil && s.lenient:
		return nil, plumbing.ErrObjectNotFound
	case found.kind == commitKind && !s.lenient && s.store.isShallow(id):
		err = problem.New("the history before %s is missing, since this is a shallow clone", id.Short()).
			Hint("get it with `git fetch --unshallow` there")
	}
	if err = cmp.Or(err, s.ctx.Err()); err != nil {
		s.failure = cmp.Or(s.failure, err)
		return nil, err
	}
	load := func() (object, error) { return s.store.objects.read(id) }
	if found.kind != blobKind {
		load = func() (object, error) { return found, nil }
	}
	return &lazyObject{id: id, kind: found.kind, size: len(found.data), load: load}, nil
}

// DeltaObject lets the encoder keep a stored delta, which keeps derived versions small.
func (s *objectSource) DeltaObject(t plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	whole, err := s.EncodedObject(t, hash)
	stored := s.deltas[ID(hash)]
	if err != nil || stored.pack == nil {
		return whole, err
	}
	load := func() (object, error) {
		delta, _, err := stored.pack.entry(stored.offset)
		return delta, err
	}
	delta, err := load()
	return &deltaObject{lazyObject{id: stored.id, kind: offsetDelta, size: len(delta.data), load: load}, stored.base,
		whole.Size()}, err
}

// lazyObject holds no file's content, since the encoder lists all objects before it writes one.
type lazyObject struct {
	plumbing.EncodedObject
	id   ID
	kind kind
	size int
	load func() (object, error)
}

func (o *lazyObject) Hash() plumbing.Hash       { return plumbing.Hash(o.id) }
func (o *lazyObject) Type() plumbing.ObjectType { return plumbing.ObjectType(o.kind) }
func (o *lazyObject) Size() int64               { return int64(o.size) }

func (o *lazyObject) Reader() (io.ReadCloser, error) {
	found, err := o.load()
	return io.NopCloser(bytes.NewReader(found.data)), err
}

type deltaObject struct {
	lazyObject
	base      ID
	wholeSize int64
}

func (o *deltaObject) BaseHash() plumbing.Hash   { return plumbing.Hash(o.base) }
func (o *deltaObject) ActualHash() plumbing.Hash { return o.Hash() }
func (o *deltaObject) ActualSize() int64         { return o.wholeSize }

func hashesOf(ids []ID) []plumbing.Hash {
	hashes := make([]plumbing.Hash, len(ids))
	for i, id := range ids {
		hashes[i] = plumbing.Hash(id)
	}
	return hashes
}

// objectsBetween lists, in the order of their ids, the objects that wants reach and known commits do not.
func (s *Store) objectsBetween(ctx context.Context, wants []ID, known map[ID]bool) ([]ID, error) {
	wanted, held := &objectSource{ctx: ctx, store: s}, &objectSource{ctx: ctx, store: s, lenient: true}
	hashes, err := revlist.ObjectsWithStorageForIgnores(wanted, held, hashesOf(wants),
		hashesOf(slices.Collect(maps.Keys(known))))
	plumbing.HashesSort(hashes)
	ids := make([]ID, len(hashes))
	for i, hash := range hashes {
		ids[i] = ID(hash)
	}
	return ids, cmp.Or(wanted.failure, err)
}

// writePack writes objects as a pack. Without deltas, its bytes do not depend on how they are stored.
func (s *Store) writePack(ctx context.Context, w io.Writer, ids []ID, deltas bool) error {
	source := &objectSource{ctx: ctx, store: s, deltas: map[ID]outgoing{}}
	queue, err := s.inPackOrder(ids)
	if err != nil {
		return err
	}
	window := uint(0)
	if deltas {
		window = 1 // keeps the deltas that there are, and looks for no others
		for _, o := range queue {
			source.deltas[o.id] = o
		}
	}
	_, err = packfile.NewEncoder(w, source, false).Encode(hashesOf(ids), window)
	return err
}

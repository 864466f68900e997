package store

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/klauspost/compress/zlib"

	"github.com/gild-corpus/gild/pkg/problem"
)

// maxObjectSize is the size in bytes of the largest file that a version can hold.
const maxObjectSize = 1 << 30

// ErrDamaged is in the chain of every error about an object that is missing or is not what its id says.
var ErrDamaged = errors.New("the repository is damaged")

// ID names a git object. The zero ID names none.
type ID [sha1.Size]byte

// ParseID reads forty hexadecimal digits.
func ParseID(s string) (id ID, ok bool) {
	return id, id.UnmarshalText([]byte(s)) == nil
}

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Short returns the digits that people are shown.
func (id ID) Short() string { return id.String()[:8] }

// IsZero reports whether id names no object.
func (id ID) IsZero() bool { return id == ID{} }

// MarshalText gives the forty digits.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText reads the forty digits.
func (id *ID) UnmarshalText(digits []byte) error {
	if len(digits) != 2*len(id) {
		return fmt.Errorf("%q is no object id", digits)
	}
	_, err := hex.Decode(id[:], digits)
	return err
}

// kind is the type of an object, numbered as in a pack.
type kind byte

const (
	commitKind kind = iota + 1
	treeKind
	blobKind
	tagKind
	offsetDelta kind = 6
	refDelta    kind = 7
)

var kindNames = []string{"", "commit", "tree", "blob", "tag"}

type object struct {
	kind kind
	data []byte
}

func (o object) header() []byte {
	return append(strconv.AppendInt([]byte(kindNames[o.kind]+" "), int64(len(o.data)), 10), 0)
}

func (o object) id() (id ID) {
	h := sha1.New()
	h.Write(o.header())
	h.Write(o.data)
	h.Sum(id[:0])
	return id
}

// BlobID returns the id that a file with this content has.
func BlobID(data []byte) ID { return object{blobKind, data}.id() }

// objects finds objects: those that are not stored yet, then packed ones, then loose ones.
type objects struct {
	dirs []string

	mu      sync.RWMutex
	packs   []*pack
	scanned bool
	// unsaved holds the trees and files of the working tree, and edited trees.
	unsaved map[ID]func() (object, error)
	// batch holds what the open Tx has written.
	batch *batch
}

func (o *objects) remember(id ID, load func() (object, error)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.unsaved == nil {
		o.unsaved = map[ID]func() (object, error){}
	}
	o.unsaved[id] = load
}

// read returns an object, after checking it against its id. The caller does not change its data.
func (o *objects) read(id ID) (object, error) {
	o.mu.RLock()
	load, b := o.unsaved[id], o.batch
	o.mu.RUnlock()
	if b != nil {
		if found, ok, err := b.read(id); ok {
			return found, err
		}
	}
	if load != nil {
		found, err := load()
		if err != nil {
			_, _ = o.listPacks(true) // another program may have packed it; has says what cannot be listed is absent
		}
		if err == nil || !o.has(id) {
			return found, err
		}
	}
	found, err := o.readStored(id, false)
	if errors.Is(err, fs.ErrNotExist) { // git may have repacked since the last look
		found, err = o.readStored(id, true)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it is missing")
	} else if err == nil && found.id() != id {
		err = errors.New("its content does not match its id")
	}
	if err != nil {
		return object{}, problem.New("%w: object %s: %w", ErrDamaged, id, err).
			Hint("`gild fsck` names the versions that it touches; get those from another clone")
	}
	return found, nil
}

func (o *objects) readStored(id ID, rescan bool) (object, error) {
	packs, err := o.listPacks(rescan)
	if err != nil {
		return object{}, err
	}
	for _, p := range packs {
		if offset, ok := p.find(id); ok {
			return p.read(offset, 0)
		}
	}
	for _, dir := range o.dirs {
		if data, err := os.ReadFile(loosePath(dir, id)); !errors.Is(err, fs.ErrNotExist) {
			if err != nil {
				return object{}, err
			}
			return decodeLoose(data)
		}
	}
	return object{}, fs.ErrNotExist
}

// has reports whether an object is on the disk.
func (o *objects) has(id ID) bool {
	packs, _ := o.listPacks(false) // what cannot be listed is written again
	return slices.ContainsFunc(packs, func(p *pack) bool { _, ok := p.find(id); return ok }) ||
		slices.ContainsFunc(o.dirs, func(dir string) bool {
			info, err := os.Stat(loosePath(dir, id))
			return err == nil && info.Size() > 0
		})
}

func loosePath(dir string, id ID) string {
	digits := id.String()
	return filepath.Join(dir, digits[:2], digits[2:])
}

func decodeLoose(stored []byte) (object, error) {
	r, err := objfile.NewReader(bytes.NewReader(stored))
	if err != nil {
		return object{}, err
	}
	defer r.Close() //nolint:errcheck // it reads from memory
	t, size, err := r.Header()
	if err != nil || t.IsDelta() {
		return object{}, errors.New("its header cannot be read")
	}
	data, err := readSized(r, size)
	return object{kind(t), data}, err
}

// readSized reads exactly size bytes, and then the stream's end with its checksum.
func readSized(r io.Reader, size int64) ([]byte, error) {
	if size < 0 || size > maxObjectSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxObjectSize>>20)
	}
	data := make([]byte, size, size+1)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	if n, err := io.ReadFull(r, data[size:size+1]); n > 0 {
		return nil, errors.New("it is longer than it says")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return data[:size:size], nil
}

var inflaters, deflaters sync.Pool

func inflate(compressed io.Reader, use func(io.Reader) error) (err error) {
	r, ok := inflaters.Get().(io.ReadCloser)
	if resetter, reusable := r.(zlib.Resetter); ok && reusable {
		err = resetter.Reset(compressed, nil)
	} else {
		r, err = zlib.NewReader(compressed)
	}
	if err != nil {
		return err
	}
	defer inflaters.Put(r)
	return use(r)
}

// deflate appends the compressed parts to out.
func deflate(out []byte, parts ...[]byte) []byte {
	buffer := bytes.NewBuffer(out)
	w, ok := deflaters.Get().(*zlib.Writer)
	if !ok {
		w, _ = zlib.NewWriterLevel(nil, 2) // the level is valid
	}
	defer deflaters.Put(w)
	w.Reset(buffer)
	for _, part := range parts {
		_, _ = w.Write(part) // a bytes.Buffer takes all
	}
	_ = w.Close()
	return buffer.Bytes()
}

func (s *Store) readKind(id ID, want kind) ([]byte, error) {
	found, err := s.objects.read(id)
	if err == nil && found.kind != want {
		return nil, problem.New("%s is a %s, not a %s", id.Short(), kindNames[found.kind], kindNames[want]).
			Hint("name a version: a tag, a branch or a commit")
	}
	return found.data, err
}

// Blob returns the content of a file. The caller does not change it.
func (s *Store) Blob(id ID) ([]byte, error) { return s.readKind(id, blobKind) }

// Has reports whether an object is stored.
func (s *Store) Has(id ID) bool { return s.objects.has(id) }

package source

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/store"
)

// ledger is what the summary of one tree is made of. The cache keeps that of the last version
// that was summed up, so that the next needs a look only at the files in which it differs.
type ledger struct {
	Tree   store.ID
	Splits map[string]*ledgerSplit
}

type ledgerSplit struct {
	corpus.Counts
	Files int
	// hashes are in order. In the cache they follow the JSON, split by split.
	hashes [][32]byte
}

// summarize sums up a source that is a tree.
func (s *Source) summarize(ctx context.Context) (corpus.Summary, error) {
	name := s.store.PrivatePath(cacheFolder + "ledger" + nilsSuffix(s.Meta))
	l := readLedger(name)
	err := s.bringUp(ctx, &l)
	if err != nil && !l.Tree.IsZero() { // the fault may lie with that other tree
		l = ledger{}
		err = s.bringUp(ctx, &l)
	}
	if err != nil {
		return corpus.Summary{}, err
	}
	if !s.Commit.IsZero() { // no later command could read a working tree
		writeCache(name, os.O_TRUNC, l.encode())
	}
	splits := map[string]corpus.Sums{}
	for split, part := range l.Splits {
		splits[split] = corpus.Sums{Counts: part.Counts, Hashes: part.hashes}
	}
	return corpus.SummarizeSums(splits), nil
}

// bringUp makes l the ledger of s.
func (s *Source) bringUp(ctx context.Context, l *ledger) error {
	changes, err := s.store.Diff(l.Tree, s.Tree)
	if err != nil {
		return err
	}
	cache := OpenDigests(s.store, s.Meta)
	defer cache.Save()
	var olds []store.Entry
	news := make([]store.Entry, len(changes))
	for i, c := range changes {
		if news[i] = c.New; !c.Old.ID.IsZero() {
			olds = append(olds, c.Old)
		}
	}
	gone, goneErr := s.digestsOf(ctx, olds, cache)
	come, err := s.digestsOf(ctx, news, cache)
	if err = errors.Join(err, goneErr); err != nil {
		return err
	}
	if !l.remove(gone) {
		return errors.New("source: the ledger is not that of its tree")
	}
	l.add(come)
	l.Tree = s.Tree
	return nil
}

func compareHashes(a, b [32]byte) int { return bytes.Compare(a[:], b[:]) }

// remove reports whether l had all of the files.
func (l *ledger) remove(files []FileDigest) bool {
	gone := map[string][][32]byte{}
	for _, f := range files {
		gone[f.Split] = append(gone[f.Split], f.Digest.Hash)
		part, c := l.Splits[f.Split], f.Digest.Counts
		if part == nil {
			return false
		}
		part.Add(corpus.Counts{Documents: -c.Documents, Mentions: -c.Mentions, Linked: -c.Linked, NIL: -c.NIL, Unlinked: -c.Unlinked, NonEntity: -c.NonEntity})
	}
	for split, hashes := range gone {
		slices.SortFunc(hashes, compareHashes)
		part := l.Splits[split]
		part.hashes = slices.DeleteFunc(part.hashes, func(h [32]byte) bool {
			found := len(hashes) > 0 && hashes[0] == h
			if found {
				hashes = hashes[1:]
			}
			return found
		})
		if len(hashes) > 0 {
			return false
		} else if len(part.hashes) == 0 {
			delete(l.Splits, split)
		}
	}
	return true
}

func (l *ledger) add(files []FileDigest) {
	if l.Splits == nil {
		l.Splits = map[string]*ledgerSplit{}
	}
	for _, f := range files {
		part := l.Splits[f.Split]
		if part == nil {
			part = new(ledgerSplit)
			l.Splits[f.Split] = part
		}
		part.Add(f.Digest.Counts)
		part.hashes = append(part.hashes, f.Digest.Hash)
	}
	for _, part := range l.Splits {
		slices.SortFunc(part.hashes, compareHashes)
		part.Files = len(part.hashes)
	}
}

func (l *ledger) encode() []byte {
	head, _ := json.Marshal(l) // which has only numbers and strings
	out := append(binary.BigEndian.AppendUint32(nil, uint32(len(head))), head...)
	for _, split := range slices.Sorted(maps.Keys(l.Splits)) {
		out = slices.Grow(out, 32*l.Splits[split].Files+4)
		for _, h := range l.Splits[split].hashes {
			out = append(out, h[:]...)
		}
	}
	return sealed(out)
}

// readLedger returns the ledger of the empty tree if the cache has no sound one.
func readLedger(name string) (l ledger) {
	stored, _ := os.ReadFile(name)
	data, ok := unsealed(stored)
	if !ok || len(data) < 4 {
		return ledger{}
	}
	size, data := int64(binary.BigEndian.Uint32(data)), data[4:]
	if size > int64(len(data)) || json.Unmarshal(data[:size], &l) != nil {
		return ledger{}
	}
	data = data[size:]
	for _, split := range slices.Sorted(maps.Keys(l.Splits)) {
		part := l.Splits[split]
		if part == nil || part.Files < 0 || part.Files > len(data)/32 {
			return ledger{}
		}
		part.hashes = make([][32]byte, part.Files, part.Files+16)
		for i := range part.hashes {
			part.hashes[i], data = [32]byte(data), data[32:]
		}
	}
	return l
}

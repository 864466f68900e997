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
	Tree store.ID
	// Splits have their hashes in order, but for those that add has just appended.
	Splits map[string]corpus.Sums
}

// ledgerHead is the JSON that a ledger starts with in the cache. The hashes follow, split by split.
type ledgerHead struct {
	Tree   store.ID
	Splits map[string]splitHead
}

type splitHead struct {
	corpus.Counts
	Files int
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
	summary := corpus.SummarizeSums(l.Splits) // which sorts the hashes
	if !s.Commit.IsZero() {                   // no later command could read a working tree
		writeCache(name, os.O_TRUNC, l.encode())
	}
	return summary, nil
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
		news[i] = c.New
		if !c.Old.ID.IsZero() {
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

// remove reports whether l had all of the files.
func (l *ledger) remove(files []FileDigest) bool {
	gone := map[string][][32]byte{}
	for _, f := range files {
		gone[f.Split] = append(gone[f.Split], f.Digest.Hash)
		part, c := l.Splits[f.Split], f.Digest.Counts
		if len(part.Hashes) == 0 {
			return false
		}
		part.Add(corpus.Counts{Documents: -c.Documents, Mentions: -c.Mentions, Linked: -c.Linked, NIL: -c.NIL,
			Unlinked: -c.Unlinked, NonEntity: -c.NonEntity})
		l.Splits[f.Split] = part
	}
	for split, hashes := range gone {
		slices.SortFunc(hashes, func(a, b [32]byte) int { return bytes.Compare(a[:], b[:]) })
		part := l.Splits[split]
		part.Hashes = slices.DeleteFunc(part.Hashes, func(h [32]byte) bool {
			found := len(hashes) > 0 && hashes[0] == h
			if found {
				hashes = hashes[1:]
			}
			return found
		})
		l.Splits[split] = part
		if len(hashes) > 0 {
			return false
		} else if len(part.Hashes) == 0 {
			delete(l.Splits, split)
		}
	}
	return true
}

func (l *ledger) add(files []FileDigest) {
	if l.Splits == nil {
		l.Splits = map[string]corpus.Sums{}
	}
	for _, f := range files {
		part := l.Splits[f.Split]
		part.Add(f.Digest.Counts)
		part.Hashes = append(part.Hashes, f.Digest.Hash)
		l.Splits[f.Split] = part
	}
}

func (l *ledger) encode() []byte {
	splits := map[string]splitHead{}
	for split, part := range l.Splits {
		splits[split] = splitHead{part.Counts, len(part.Hashes)}
	}
	head, _ := json.Marshal(ledgerHead{l.Tree, splits}) // which has only numbers and strings
	out := append(binary.BigEndian.AppendUint32(nil, uint32(len(head))), head...)
	for _, split := range slices.Sorted(maps.Keys(l.Splits)) {
		out = slices.Grow(out, 32*splits[split].Files+4)
		for _, h := range l.Splits[split].Hashes {
			out = append(out, h[:]...)
		}
	}
	return sealed(out)
}

// readLedger returns the ledger of the empty tree if the cache has no sound one.
func readLedger(name string) ledger {
	stored, _ := os.ReadFile(name)
	data, ok := unsealed(stored)
	if !ok || len(data) < 4 {
		return ledger{}
	}
	size, data := int64(binary.BigEndian.Uint32(data)), data[4:]
	var head ledgerHead
	if size > int64(len(data)) || json.Unmarshal(data[:size], &head) != nil {
		return ledger{}
	}
	l, data := ledger{head.Tree, map[string]corpus.Sums{}}, data[size:]
	for _, split := range slices.Sorted(maps.Keys(head.Splits)) {
		part := head.Splits[split]
		if part.Files < 0 || part.Files > len(data)/32 {
			return ledger{}
		}
		hashes := make([][32]byte, part.Files, part.Files+16)
		for i := range hashes {
			hashes[i], data = [32]byte(data), data[32:]
		}
		l.Splits[split] = corpus.Sums{Counts: part.Counts, Hashes: hashes}
	}
	return l
}

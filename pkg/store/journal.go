package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Operation is an entry in the journal: what one command changed.
//
// It is stored as a tree with operation.json and, where working files changed,
// before/ and after/, which hold just those files. The tree is first named by
// the ref "pending"; from then on the operation counts as done, and a command
// that finds that ref finishes it, or rolls it back if it cannot. Then the ref becomes "op/<number>".
type Operation struct {
	Number      int         `json:"number"`
	Description string      `json:"description"`
	Time        time.Time   `json:"time"`
	Refs        []RefChange `json:"refs,omitempty"`
	Before      ID          `json:"before,omitzero"`
	After       ID          `json:"after,omitzero"`
	// Index is the tree that git's index was set to.
	Index        ID   `json:"index,omitzero"`
	Irreversible bool `json:"irreversible,omitempty"`
	// Undoes is the number of the operation that this one took back.
	Undoes int `json:"undoes,omitempty"`
	// First is the entry of an operation that happens together with this one, and just before it.
	// It is the folder first/ of this entry.
	First ID `json:"first,omitzero"`

	first *Operation
}

func (op *Operation) dropUnchanged() {
	op.Refs = slices.DeleteFunc(op.Refs, func(r RefChange) bool { return r.Old == r.New })
}

// allRefs includes those of the operation that happens together with op.
func (op *Operation) allRefs() []RefChange {
	if op.first == nil {
		return op.Refs
	}
	return slices.Concat(op.first.Refs, op.Refs)
}

// RefChange is a ref's content before and after: an id, "ref: <name>", or "" for no ref.
type RefChange struct {
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// keepPrefix names commits that an operation took off their ref, which undo needs.
const keepPrefix = "refs/gild/keep/"

// finish journals the operation, and carries it out.
func (tx *Tx) finish(ctx context.Context) error {
	w, op := tx.w, &tx.op
	op.dropUnchanged()
	if len(op.Refs) == 0 && len(tx.changes) == 0 {
		return nil
	}
	if err := tx.check(); err != nil {
		return err
	}
	record, err := tx.record(op, tx.changes)
	if _, packing := tx.batch.holds(record); err == nil && packing {
		err = tx.batch.flush()
	}
	if err != nil {
		return cannotWrite(err)
	}
	var running sync.WaitGroup
	defer running.Wait()
	nextIndex := sync.OnceValues(func() (string, error) { return w.updateWork(op, tx.index, tx.changes, false) })
	if len(tx.changes) == 0 && !op.Index.IsZero() { // no working file changes, so that need not wait for the journal
		running.Go(func() { _, _ = nextIndex() })
	}
	for _, work := range tx.meanwhile {
		running.Go(work)
	}
	if err = tx.batch.flush(); err == nil {
		err = w.lockRefs(ctx, op)
	}
	if err == nil {
		err = w.checkUnmoved(op)
	}
	if err == nil {
		err = w.spare(ctx, append(w.toSpare(op), record.String())...)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return cannotWrite(err)
	}
	if err := w.writeRef(w.PrivateRef(pendingRef), record.String()); err != nil {
		return unfinished(op, err)
	}
	return w.carryOut(op, nextIndex, false)
}

// check refuses an operation that git would, or that the disk has no room for.
func (tx *Tx) check() error {
	w, op := tx.w, &tx.op
	if err := w.checkNotHeld(op); err != nil {
		return err
	}
	if file := w.unmerged.Load(); file != nil && (len(tx.changes) > 0 || !op.Index.IsZero()) {
		return problem.At(problem.Place{File: *file}, "git has left this file unmerged").
			Hint("settle its conflict and `git add` it, or go back with `git reset --merge`")
	}
	if len(tx.changes) == 0 {
		return nil
	}
	if err := w.checkUnconverted(tx.changes); err != nil {
		return err
	}
	return w.checkSpace(tx.changes, freeSpace(w.root))
}

// toSpare returns the values that only the journal will keep alive.
func (w *writer) toSpare(op *Operation) []string {
	var contents []string
	for _, r := range op.allRefs() {
		if isPrivate(r.Name) {
			contents = append(contents, r.New)
		}
		if old, ok := ParseID(r.Old); ok && !w.stillReached(old, r, r.Old) {
			contents = append(contents, r.Old)
		}
	}
	return contents
}

// record stores an operation with the files that it changes.
func (tx *Tx) record(op *Operation, changes []Change) (ID, error) {
	w, before, after := tx.w, make([]Entry, len(changes)), make([]Entry, len(changes))
	for i, c := range changes {
		before[i], after[i] = c.Old, c.New
	}
	numbers, err := w.operationNumbers()
	op.Number = slices.Max(append(numbers, 0)) + 1
	if err == nil && op.first != nil {
		op.First, err = tx.record(op.first, nil)
		op.Number++
	}
	if err != nil {
		return ID{}, err
	}
	if op.Before, err = w.Edit(ID{}, before); err != nil {
		return ID{}, err
	}
	if op.After, err = w.Edit(ID{}, after); err != nil {
		return ID{}, err
	}
	description, err := json.MarshalIndent(op, "", "  ")
	if err != nil {
		return ID{}, err
	}
	blob, err := tx.PutBlob(description)
	if err != nil {
		return ID{}, err
	}
	record, err := w.Edit(ID{}, []Entry{{"after", Folder, op.After}, {"before", Folder, op.Before},
		{"first", Folder, op.First}, {"operation.json", Regular, blob}})
	return record, errors.Join(err, tx.keep(record))
}

func (w *writer) lockRefs(ctx context.Context, op *Operation) error {
	for _, r := range op.allRefs() {
		if err := w.lockRef(ctx, r.Name, r.New); err != nil {
			return err
		}
	}
	return w.lockRef(ctx, w.PrivateRef(pendingRef), "")
}

func (w *writer) checkUnmoved(op *Operation) error {
	for _, r := range op.allRefs() {
		if now, err := w.rawRef(r.Name); err != nil {
			return err
		} else if now != r.Old {
			return problem.New("another program changed %s while gild was working", r.Name).
				Hint("nothing has changed; run the command again")
		}
	}
	return nil
}

// syncsAtOnce is how many refs are written side by side, since each mostly waits for the disk.
const syncsAtOnce = 8

// carryOut makes a journalled operation happen. Each step can be repeated. updateWork is a call of the method of that name.
//
// The index goes before the refs. git reads HEAD and then the index before it takes its
// lock, and with a new HEAD and an old index its commit would take this one's changes back.
func (w *writer) carryOut(op *Operation, updateWork func() (string, error), resume bool) error {
	index, err := updateWork()
	if err != nil {
		return w.rollBack(op, err, resume)
	}
	if index != "" {
		err = renameSynced(index, w.indexPath())
	}
	if err != nil {
		return unfinished(op, err)
	}
	var steps errgroup.Group
	steps.SetLimit(syncsAtOnce)
	for _, r := range op.allRefs() {
		steps.Go(func() error { return w.moveRef(r) })
	}
	if op.first != nil {
		steps.Go(func() error { return w.writeRef(w.operationRef(op.first.Number), op.First.String()) })
	}
	if err := steps.Wait(); err != nil {
		return unfinished(op, err)
	}
	pending, done := w.PrivateRef(pendingRef), w.operationRef(op.Number)
	if resume { // the ref may have been packed meanwhile
		err = w.renameRef(pending, done)
	} else {
		err = renameSynced(w.refPath(pending), w.refPath(done))
	}
	if err != nil {
		return unfinished(op, err)
	}
	return nil
}

func (s *Store) operationRef(number int) string { return s.PrivateRef(fmt.Sprintf("op/%06d", number)) }

func (w *writer) moveRef(r RefChange) error {
	now, err := w.rawRef(r.Name)
	if err != nil || now == r.New {
		return err
	}
	lost := r.Old
	if now != r.Old { // moved by hand after a crash: that value stays, and ours is kept aside
		lost = r.New
	}
	if id, ok := ParseID(lost); ok && !w.stillReached(id, r, now) {
		err = w.writeRef(keepPrefix+lost, lost)
	}
	if err != nil || now != r.Old {
		return err
	}
	return w.writeRef(r.Name, r.New)
}

// stillReached reports whether a ref moves forward, so that its old value needs no keeping.
func (w *writer) stillReached(old ID, r RefChange, now string) bool {
	next, ok := ParseID(r.New)
	if !ok || now != r.Old {
		return false
	}
	reached, err := w.IsAncestor(old, next)
	return err == nil && reached
}

// updateWork changes the working files. It returns a temporary file with the index that goes with them, or "" if that stays.
func (w *writer) updateWork(op *Operation, index []indexEntry, changes []Change,
	resume bool) (temporary string, err error) {
	if len(changes) == 0 && op.Index.IsZero() {
		return "", nil
	}
	if index == nil {
		if index, err = w.readIndex(); err != nil {
			return "", err
		}
	}
	entries, err := w.writeChanges(changes, resume)
	if err != nil {
		return "", workError{err}
	}
	if index, err = w.updateIndex(index, entries, op.Index); err != nil {
		return "", err
	}
	temporary = w.temporary()
	return temporary, writeSynced(temporary, encodeIndex(index), 0o666)
}

func (s *Store) readOperation(record ID) (*Operation, error) {
	data, err := s.ReadFile(record, "operation.json")
	if err != nil {
		return nil, err
	}
	op := new(Operation)
	if err := json.Unmarshal(data, op); err != nil {
		return nil, problem.New("%w: the journal cannot be read: %w", ErrDamaged, err).
			Hint("delete the folder .git/gild-journal, after which nothing can be undone")
	}
	if slices.ContainsFunc(op.Refs, func(r RefChange) bool { return r.Name != "HEAD" && !IsValidRef(r.Name) }) {
		return nil, problem.New("%w: the journal names something that is no ref", ErrDamaged).
			Hint("delete the folder .git/gild-journal, after which nothing can be undone")
	}
	return op, nil
}

func (s *Store) operationNumbers() ([]int, error) {
	names, _, err := s.refNames(s.PrivateRef("op/"))
	var numbers []int
	for _, name := range names {
		if n, err := strconv.Atoi(path.Base(name)); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// Operations returns the latest entries of the journal, at most limit, newest first.
func (s *Store) Operations(limit int) ([]*Operation, error) {
	numbers, err := s.operationNumbers()
	if err != nil {
		return nil, err
	}
	var ops []*Operation
	for _, n := range slices.Backward(numbers[max(0, len(numbers)-limit):]) {
		record, err := s.Ref(s.operationRef(n))
		if err != nil {
			return nil, err
		}
		if !s.Has(record) { // git was told to expire all its logs, and has pruned it
			break
		}
		op, err := s.readOperation(record)
		if err != nil {
			return nil, err
		}
		ops = append(ops, op)
	}
	return ops, nil
}

// TakeBack makes this Tx the inverse of an operation. It refuses if one of its
// refs or files has changed since.
func (tx *Tx) TakeBack(op *Operation) error {
	tx.op.Undoes = op.Number
	for _, r := range op.Refs {
		if now, err := tx.w.rawRef(r.Name); err != nil {
			return err
		} else if now != r.New {
			return problem.New("%s has changed since `%s`, outside gild", r.Name, op.Description).
				Hint("take that change back with git first")
		}
		if err := tx.setRaw(r.Name, r.Old); err != nil {
			return err
		}
	}
	return tx.UpdateWork(op.After, op.Before)
}

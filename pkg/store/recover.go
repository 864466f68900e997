package store

import (
	"context"
	"errors"

	"github.com/gild-corpus/gild/pkg/problem"
)

// The private refs that name an operation while it is carried out, and while it is rolled back.
const (
	pendingRef    = "pending"
	backingOutRef = "backing-out"
)

// errRolledBack is in the chain of the error of an operation that has left things as they were.
var errRolledBack = errors.New("it was rolled back")

// workError is a failure to write working files, as against the index.
type workError struct{ error }

func (e workError) Unwrap() error { return e.error }

// cutOff returns the entry of an operation that has not ended, and whether it is being rolled back.
func (s *Store) cutOff() (record ID, backwards bool, err error) {
	if record, err = s.Ref(s.PrivateRef(pendingRef)); err != nil || !record.IsZero() {
		return record, false, err
	}
	record, err = s.Ref(s.PrivateRef(backingOutRef))
	return record, true, err
}

// recoverIfCutOff ends an operation whose command died, and waits for one that is being carried out.
// If it cannot be ended, stored versions can still be read, and the working tree cannot.
func (s *Store) recoverIfCutOff() error {
	record, _, err := s.cutOff()
	if err != nil || record.IsZero() && !s.isOurLock(s.indexPath()+".lock") {
		return err
	}
	ctx := context.Background()
	w, err := s.newWriter(ctx, !record.IsZero())
	if w != nil {
		return errors.Join(w.noteStuck(w.finishPending(ctx)), w.release())
	}
	if record.IsZero() { // a stale lock does not stop reading
		return nil
	}
	return s.noteStuck(err)
}

// noteStuck keeps why the working tree is half changed. It returns only damage, which no reader should pass over.
func (s *Store) noteStuck(cause error) error {
	if errors.Is(cause, ErrDamaged) {
		return cause
	}
	s.stuck.Store(&cause)
	return nil
}

func (w *writer) finishPending(ctx context.Context) error {
	record, backwards, err := w.cutOff()
	if err != nil || record.IsZero() {
		return err
	}
	op, err := w.readOperation(record)
	if err == nil && !op.First.IsZero() {
		op.first, err = w.readOperation(op.First)
	}
	if err != nil {
		return err
	}
	changes, err := w.Diff(op.Before, op.After)
	if err == nil {
		err = w.lockRefs(ctx, op)
	}
	if err != nil {
		return unfinished(op, err)
	}
	if backwards {
		return w.restoreWork(op)
	}
	err = w.carryOut(op, func() (string, error) { return w.updateWork(op, nil, changes, true) }, true)
	if errors.Is(err, errRolledBack) {
		return nil
	}
	return err
}

// rollBack gives up an operation whose working files or index cannot be written. One that has
// changed the world outside must be finished, and so must one that a crash left further on.
func (w *writer) rollBack(op *Operation, cause error, resume bool) error {
	_, ofFiles := errors.AsType[workError](cause)
	if op.Irreversible || resume && !ofFiles || w.checkUnmoved(op) != nil {
		return unfinished(op, cause)
	}
	from, to := w.PrivateRef(pendingRef), w.PrivateRef(backingOutRef)
	var err error
	if resume { // the ref may be packed
		err = w.renameRef(from, to)
	} else { // this takes no room
		err = renameSynced(w.refPath(from), w.refPath(to))
	}
	if err != nil {
		return unfinished(op, cause)
	}
	if err := w.restoreWork(op); err != nil {
		return err
	}
	return problem.New("%s could not be finished, so %w: %w", op.Description, errRolledBack, cause).
		Hint("nothing has changed; check your permissions and the free space, then run the command again")
}

func (w *writer) renameRef(from, to string) error {
	content, err := w.rawRef(from)
	if err == nil {
		err = w.writeRef(to, content)
	}
	if err != nil {
		return err
	}
	return w.writeRef(from, "")
}

// restoreWork puts back the working files of an operation that is being rolled back.
func (w *writer) restoreWork(op *Operation) error {
	changes, err := w.Diff(op.After, op.Before)
	if err == nil {
		_, err = w.writeChanges(changes, true)
	}
	if err == nil {
		err = w.writeRef(w.PrivateRef(backingOutRef), "")
	}
	if err != nil {
		return problem.New("%s could be neither finished nor rolled back: %w", op.Description, err).
			Hint("nothing is lost, and versions can be read; remove the cause, and the next gild command rolls it back")
	}
	return nil
}

func unfinished(op *Operation, err error) error {
	return problem.New("%s could not be finished: %w", op.Description, err).
		Hint("nothing is lost, and versions can be read; remove the cause, and the next gild command finishes it")
}

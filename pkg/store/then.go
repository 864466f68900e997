package store

import (
	"errors"
	"slices"
	"syscall"
)

// Then ends an operation that has only set refs, and runs change as a second one, which sees those refs.
// Each has its entry in the journal, but after a crash both have happened, or neither. If change is
// refused, the first happens alone, and Update returns the refusal. The caller returns what Then does.
func (tx *Tx) Then(description string, change func(*Tx) error) error {
	first, head := tx.op, tx.head
	if tx.changes != nil || !first.Index.IsZero() || first.first != nil {
		return errors.New("store: only an operation on refs can be followed by another")
	}
	first.dropUnchanged()
	tx.w.staged.Store(&first.Refs)
	defer tx.w.staged.Store(nil)
	tx.op = Operation{Description: description, Time: first.Time}
	err := change(tx)
	if _, ofTheSystem := errors.AsType[syscall.Errno](err); ofTheSystem { // such as a full disk
		return err
	}
	tx.op.dropUnchanged()
	switch {
	case err != nil || len(tx.op.Refs)+len(tx.changes) == 0:
		tx.op, tx.head, tx.changes, tx.index, tx.meanwhile, tx.refusal = first, head, nil, nil, nil, err
	case slices.ContainsFunc(tx.op.Refs, func(r RefChange) bool { _, both := tx.w.stagedRef(r.Name); return both }):
		return errors.New("store: two operations in one Tx change the same ref")
	case len(first.Refs) > 0:
		tx.op.first = &first
	}
	return nil
}

// stagedRefs returns what the first operation of a Tx has set, while the second is worked out.
func (s *Store) stagedRefs() []RefChange {
	if refs := s.staged.Load(); refs != nil {
		return *refs
	}
	return nil
}

func (s *Store) stagedRef(name string) (content string, staged bool) {
	for _, r := range s.stagedRefs() {
		if r.Name == name {
			return r.New, true
		}
	}
	return "", false
}

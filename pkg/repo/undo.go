package repo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// Undo takes back the operation with a number, or with 0 the last one, and
// returns it. That is an operation too, so a second Undo brings it back. It refuses
// one that a push or a publication followed, and one whose refs or files have changed since.
func (r *Repo) Undo(ctx context.Context, number int) (undone *store.Operation, err error) {
	err = r.store.Update(ctx, "undo", func(tx *store.Tx) error {
		if undone, err = r.undoable(number); err != nil {
			return err
		}
		if err := tx.TakeBack(undone); errors.Is(err, store.ErrUncommitted) {
			return problem.New("`%s` cannot be taken back: %w", undone.Description, err).
				Hint("those files have changed since; put them back as they were, or move them away")
		} else if err != nil {
			return err
		}
		return r.undoRemoteChange(ctx, tx, undone)
	})
	return undone, err
}

// undoable finds an operation, and checks that nothing later stands on it.
func (r *Repo) undoable(number int) (*store.Operation, error) {
	ops, err := r.store.Operations(1)
	if err == nil && len(ops) > 0 && number > 0 {
		ops, err = r.store.Operations(max(0, ops[0].Number-number+1))
	}
	switch {
	case err != nil:
		return nil, err
	case len(ops) == 0 && number == 0:
		return nil, problem.New("there is nothing to undo").Hint("undo takes back what gild did in this working tree")
	case len(ops) == 0 || number > 0 && ops[len(ops)-1].Number != number:
		return nil, problem.New("there is no operation %d", number).Hint("`gild undo --list` shows them")
	}
	op := ops[len(ops)-1]
	if i := slices.IndexFunc(ops, func(later *store.Operation) bool { return later.Irreversible }); i >= 0 {
		what := fmt.Sprintf("`%s` cannot be taken back", ops[i].Description)
		if ops[i] != op {
			what += ", nor can what came before it"
		}
		return nil, problem.New("%s", what).
			Hint("undo never unmakes a repository, a push or a publication; `gild revert VERSION` records a version that takes a change back")
	}
	cancelled := map[int]bool{}
	for _, later := range ops[:len(ops)-1] {
		if cancelled[later.Number] {
			continue
		}
		if later.Undoes > op.Number {
			cancelled[later.Undoes] = true
		} else if r.standsOn(later, op) {
			return nil, problem.New("`%s` came after `%s`, and builds on it", later.Description, op.Description).
				Hint("take that back first: gild undo %d", later.Number)
		}
	}
	return op, nil
}

// standsOn reports whether a later operation moved one of an operation's refs, or a tag that one of
// them is derived from or the parent of, or changed the version that its files belong to.
func (r *Repo) standsOn(later, op *store.Operation) bool {
	movesHead := func(o *store.Operation) bool {
		return !o.Index.IsZero() || slices.ContainsFunc(o.Refs, func(c store.RefChange) bool {
			return c.Name == "HEAD" || c.Name == r.store.PrivateRef(unfinishedRef) ||
				o.Undoes > 0 && strings.HasPrefix(c.Name, store.BranchPrefix)
		})
	}
	return movesHead(later) && (op.Before != op.After || movesHead(op)) ||
		slices.ContainsFunc(later.Refs, func(a store.RefChange) bool {
			return slices.ContainsFunc(op.Refs, func(b store.RefChange) bool {
				derived := strings.HasPrefix(a.Name, b.Name+"+") || strings.HasPrefix(b.Name, a.Name+"+")
				return a.Name == b.Name || a.New == "ref: "+b.Name || derived
			})
		})
}

// undoRemoteChange gives the configuration back what an operation changed in it.
func (r *Repo) undoRemoteChange(ctx context.Context, tx *store.Tx, op *store.Operation) error {
	i := slices.IndexFunc(op.Refs, func(c store.RefChange) bool { return c.Name == r.store.PrivateRef(remotesRef) })
	if i < 0 {
		return nil
	}
	blob, _ := store.ParseID(op.Refs[i].New)
	data, err := r.store.Blob(blob)
	var change remoteChange
	if err == nil {
		err = json.Unmarshal(data, &change)
	}
	if err != nil {
		return err
	}
	return r.changeRemote(ctx, tx, remoteChange{change.Name, change.After, change.Before})
}

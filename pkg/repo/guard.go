package repo

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// manner says how an operation's new files stand to those in the working tree.
type manner int

const (
	// building is that of an edit, whose files are made of those that it replaces.
	building manner = iota
	// overwriting is that of an operation whose files come from elsewhere.
	overwriting
)

// checkWork is the gate before an operation turns the working tree into another. It refuses to upset
// an unfinished merge, and to overwrite what is not committed. It returns the changes.
func (r *Repo) checkWork(tx *store.Tx, work, edited store.ID, how manner) ([]store.Change, error) {
	changes, err := r.store.Diff(work, edited)
	if err != nil {
		return nil, err
	}
	if err := r.checkUnfinished(changes, how); err != nil || how == building {
		return changes, err
	}
	return changes, r.checkCommitted(tx.Head().Commit, work, changes)
}

// checkUnfinished refuses to take away or replace a document that has an open conflict, which could then not be settled.
func (r *Repo) checkUnfinished(changes []store.Change, how manner) error {
	u, err := r.unfinished()
	if u == nil {
		return err
	}
	for _, d := range documentChanges(changes) {
		isOpen := func(item *mergeItem) bool { return len(item.Open) > 0 && item.Result.name() == d.name }
		if (how == overwriting || d.New.ID.IsZero()) && slices.ContainsFunc(u.Items, isOpen) {
			return r.refuseUnfinished()
		}
	}
	return nil
}

func (r *Repo) checkCommitted(head, work store.ID, changes []store.Change) error {
	uncommitted, err := r.changedSince(head, work)
	if err != nil {
		return err
	}
	dirty := map[string]bool{}
	for _, c := range uncommitted {
		dirty[c.New.Path] = !c.New.ID.IsZero()
	}
	// Init's files have nothing to lose yet, and gild's own records change with the documents.
	dirty[metadata.Name] = dirty[metadata.Name] && !head.IsZero()
	dirty[tree.Readme] = false
	dirty[tree.OriginsFile] = false
	refuse := func(what string) error {
		return problem.New("%w: %s", store.ErrUncommitted, what).
			Hint("commit it first, or if gild made the change, take it back with `gild undo`")
	}
	for _, d := range documentChanges(changes) {
		if dirty[d.Old.Path] && !d.Old.ID.IsZero() {
			return refuse("document " + d.name.String())
		}
	}
	for _, c := range changes {
		if role, _ := tree.Classify(c.Old.Path); role == tree.UserFile && dirty[c.Old.Path] && !c.Old.ID.IsZero() {
			return refuse(c.Old.Path)
		}
	}
	return nil
}

package repo

import (
	"context"

	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Checkout makes the working tree a version. A branch becomes the current one, and is started if only a remote has it.
// Uncommitted changes come along, unless the version differs in the same files: then it refuses.
func (r *Repo) Checkout(ctx context.Context, version string) (head store.Head, err error) {
	err = r.store.Update(ctx, "checkout "+version, func(tx *store.Tx) error {
		if head, err = r.headFor(ctx, tx, version); err != nil {
			return err
		}
		return r.switchTo(tx, head)
	})
	return head, err
}

func (r *Repo) headFor(ctx context.Context, tx *store.Tx, version string) (store.Head, error) {
	if version == "HEAD" && !tx.Head().Commit.IsZero() {
		return tx.Head(), nil
	}
	if tip, err := r.store.Ref(store.BranchPrefix + version); err != nil || !tip.IsZero() {
		return store.Head{Branch: store.BranchPrefix + version, Commit: tip}, err
	}
	if tip, err := r.followRemote(tx, version); err != nil || !tip.IsZero() {
		return store.Head{Branch: store.BranchPrefix + version, Commit: tip}, err
	}
	name, commit, steps, err := source.Recorded(ctx, r.store, version)
	for _, step := range steps { // the commits that `derive` would make, without their tags
		derived, err := r.deriveFrom(ctx, tx, name, commit, []string{step}, true)
		if err != nil {
			return store.Head{}, err
		}
		name, commit = derived[0].Name, derived[0].Commit
	}
	return store.Head{Commit: commit}, err
}

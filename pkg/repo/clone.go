package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// Clone makes dir a repository with all branches and tags of the one at an
// address, which becomes its origin. It takes no configuration, hook or journal
// from there. If it fails, dir is as it was.
func Clone(ctx context.Context, address, dir string, warnings *problem.Warnings) (*Repo, Fetched, error) {
	entries, err := os.ReadDir(dir)
	existed := !errors.Is(err, os.ErrNotExist)
	if existed && (err != nil || len(entries) > 0) {
		return nil, Fetched{}, problem.New("%s exists, and is not an empty folder", dir).
			Hint("name another folder after the address")
	}
	origin := Remote{"origin", store.Redact(absolute(address)), absolute(address), ""}
	st, err := store.Init(dir)
	if err != nil {
		return nil, Fetched{}, err
	}
	r, result := &Repo{History: st, store: st, Warnings: warnings}, Fetched{}
	err = st.Update(ctx, "clone "+origin.URL, func(tx *store.Tx) (err error) {
		tx.Irreversible()
		if result, err = r.fetch(ctx, tx, origin, 0); err != nil {
			return err
		}
		if err := errors.Join(tx.Configure(ctx, "remote", origin.Name, newRemoteSettings(origin.Name, address)...),
			setUpDrivers(ctx, tx)); err != nil {
			return err
		}
		return r.startBranch(ctx, tx, result.listing)
	})
	if err == nil {
		return r, result, nil
	}
	err = errors.Join(err, st.Close())
	if !existed {
		return nil, result, errors.Join(err, os.RemoveAll(dir))
	}
	entries, _ = os.ReadDir(dir) // what cannot be listed cannot be removed
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return nil, result, err
}

// startBranch checks out the first branch of a clone.
func (r *Repo) startBranch(ctx context.Context, tx *store.Tx, listing store.Listing) error {
	branch := firstBranch(listing)
	if branch == "" {
		return nil
	}
	tip := listing.Refs[store.BranchPrefix+branch]
	root, err := r.store.TreeOf(tip)
	if err != nil {
		return err
	}
	return errors.Join(tx.SetHead(store.Head{Branch: store.BranchPrefix + branch}), tx.UpdateWork(store.ID{}, root),
		tx.Advance(tip), r.follow(ctx, tx, branch, "origin"))
}

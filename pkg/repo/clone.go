package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// cloneStage is the folder in which a clone is made. Only a whole one moves out of it.
const cloneStage = ".gild-clone"

// Clone makes dir a repository with all branches and tags of the one at an
// address, which becomes its origin. It takes no configuration, hook or journal
// from there. If it fails, dir is as it was, and if it is killed, dir is no repository.
func Clone(ctx context.Context, address, dir string, warnings *problem.Warnings) (*Repo, Fetched, error) {
	entries, err := os.ReadDir(dir)
	existed := !errors.Is(err, os.ErrNotExist)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name() == cloneStage })
	if existed && (err != nil || len(entries) > 0) {
		return nil, Fetched{}, problem.New("%s exists, and is not an empty folder", dir).
			Hint("name another folder after the address")
	}
	stage := filepath.Join(dir, cloneStage)
	result, err := cloneInto(ctx, address, stage, warnings)
	if err == nil {
		err = moveUp(stage)
	}
	if err == nil {
		r, err := Open(dir)
		if err == nil {
			r.Warnings = warnings
		}
		return r, result, err
	}
	if !existed {
		return nil, result, errors.Join(err, os.RemoveAll(dir))
	}
	entries, _ = os.ReadDir(dir) // what cannot be listed cannot be removed
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return nil, result, err
}

func cloneInto(ctx context.Context, address, stage string, warnings *problem.Warnings) (result Fetched, err error) {
	_ = os.RemoveAll(stage) // what a killed clone left; Init says why a folder cannot be written
	st, err := store.Init(stage)
	if err != nil {
		return result, err
	}
	origin := Remote{"origin", store.Redact(absolute(address)), absolute(address), ""}
	r := Over(st)
	r.Warnings = warnings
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
	return result, errors.Join(err, st.Close())
}

// moveUp empties a folder into its parent. .git goes last, since it is what marks a repository.
func moveUp(stage string) error {
	entries, err := os.ReadDir(stage)
	move := func(name string) error {
		return os.Rename(filepath.Join(stage, name), filepath.Join(filepath.Dir(stage), name))
	}
	for _, entry := range entries {
		if err == nil && entry.Name() != ".git" {
			err = move(entry.Name())
		}
	}
	if err == nil {
		err = move(".git")
	}
	if err != nil {
		return err
	}
	return os.Remove(stage)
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

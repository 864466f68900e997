package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Branch is a line of work.
type Branch struct {
	// Name starts with the remote's for one of its branches.
	Name    string   `json:"name"`
	Commit  store.ID `json:"commit"`
	Subject string   `json:"subject"`
	Current bool     `json:"current"`
	Remote  bool     `json:"remote"`
}

// Branches returns our branches, and then those of the remotes as they were last fetched.
func (r *Repo) Branches() ([]Branch, error) {
	head, err := r.store.Head()
	if err != nil {
		return nil, err
	}
	branches := []Branch{}
	for _, prefix := range []string{store.BranchPrefix, store.RemotePrefix} {
		refs, err := r.store.Refs(prefix)
		if err != nil {
			return nil, err
		}
		for _, ref := range refs {
			c, err := r.store.Commit(ref.ID)
			if err != nil {
				return nil, err
			}
			if !strings.HasSuffix(ref.Name, "/HEAD") {
				branches = append(branches, Branch{ref.Name[len(prefix):], ref.ID, c.Subject(), ref.Name == head.Branch,
					prefix == store.RemotePrefix})
			}
		}
	}
	return branches, nil
}

// NewBranch starts a branch at a stored version, and with checkout makes it the current one.
func (r *Repo) NewBranch(ctx context.Context, name, version string, checkout bool) (commit store.ID, err error) {
	err = r.store.Update(ctx, "branch "+name, func(tx *store.Tx) error {
		if err := r.CheckNewName(name); err != nil {
			return err
		}
		if commit, err = r.Stored(ctx, version); err != nil {
			return err
		}
		if err := tx.SetRef(store.BranchPrefix+name, commit); err != nil || !checkout {
			return err
		}
		return r.switchTo(tx, store.Head{Branch: store.BranchPrefix + name, Commit: commit})
	})
	return commit, err
}

// switchTo makes a branch or a version the one that is checked out.
func (r *Repo) switchTo(tx *store.Tx, head store.Head) error {
	if head.Commit != tx.Head().Commit {
		if err := r.refuseUnfinished(); err != nil {
			return err
		}
	}
	from, err := r.store.TreeOf(tx.Head().Commit)
	if err != nil {
		return err
	}
	to, err := r.store.TreeOf(head.Commit)
	if err != nil {
		return err
	}
	return errors.Join(tx.UpdateWork(from, to), tx.SetHead(head))
}

// followRemote starts a branch where one remote, or else our own remote, has a branch of that name. The ID is zero if none has.
func (r *Repo) followRemote(tx *store.Tx, name string) (store.ID, error) {
	refs, err := r.store.Refs(store.RemotePrefix)
	refs = slices.DeleteFunc(refs, func(ref store.Ref) bool {
		_, branch, _ := strings.Cut(ref.Name[len(store.RemotePrefix):], "/")
		return branch != name
	})
	if own := slices.IndexFunc(refs, func(ref store.Ref) bool {
		return ref.Name == store.RemotePrefix+r.ownRemote()+"/"+name
	}); own >= 0 {
		refs = refs[own : own+1]
	}
	if err != nil || len(refs) != 1 || r.CheckNewName(name) != nil {
		return store.ID{}, err
	}
	return refs[0].ID, tx.SetRef(store.BranchPrefix+name, refs[0].ID)
}

// DeleteBranch removes a branch. Without force, it refuses one with versions that no other name reaches.
func (r *Repo) DeleteBranch(ctx context.Context, name string, force bool) error {
	return r.store.Update(ctx, "branch --delete "+name, func(tx *store.Tx) error {
		full := store.BranchPrefix + name
		tip, err := r.store.Ref(full)
		switch {
		case err != nil:
			return err
		case tip.IsZero():
			return problem.New("there is no branch %q", name).Hint("`gild branch` lists the branches")
		case tx.Head().Branch == full:
			return problem.New("%s is the current branch", name).Hint("check out another one first")
		}
		names, _, err := source.Names(r.store)
		if err != nil {
			return err
		}
		others := []store.ID{tx.Head().Commit}
		for commit, refs := range names {
			if !slices.Equal(refs, []string{full}) {
				others = append(others, commit)
			}
		}
		if reached, err := r.store.Ancestors(others...); err != nil {
			return err
		} else if reached[tip] == nil && !force {
			return problem.New("%s has versions that are on no other branch", name).Hint("merge it first, or give --force")
		}
		return tx.SetRef(full, store.ID{})
	})
}

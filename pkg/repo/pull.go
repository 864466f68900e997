package repo

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Pulled is a fetch with the merge that followed it.
type Pulled struct {
	Fetched Fetched `json:"fetched"`
	Merged
}

// Pull fetches, and merges a branch of the remote: the one named, else the one that ours follows or shares
// its name with. These are two operations, so undo takes back the merge alone, and a merge that is refused
// leaves what was fetched. A crash leaves both done, or neither.
func (r *Repo) Pull(ctx context.Context, remoteName, branch string, opts MergeOptions) (result Pulled, err error) {
	head, err := r.store.Head()
	if err = errors.Join(err, r.refuseUnfinished()); err != nil {
		return result, err
	}
	if head.Branch == "" && branch == "" {
		return result, problem.New("the working tree is on no branch").
			Hint("check one out, as in `gild checkout main`, or name the remote and its branch")
	}
	remote, err := r.remote(remoteName)
	if err != nil {
		return result, err
	}
	err = r.store.Update(ctx, "fetch "+remote.Name, func(tx *store.Tx) (err error) {
		if result.Fetched, err = r.fetch(ctx, tx, remote, 0); err != nil {
			return err
		}
		listing, ownLine := result.Fetched.listing, remote.Name == r.ownRemote()
		branch = cmp.Or(branch, r.branchToPull(tx.Head(), listing, ownLine))
		description := "pull " + remote.Name + " " + branch
		return tx.Then(description, func(tx *store.Tx) error {
			tip := listing.Refs[store.BranchPrefix+branch]
			if tip.IsZero() {
				return problem.New("%s has no branch %s", remote.Name, branch).
					Hint("`gild branch` lists its branches; name one, as in `gild pull %s main`", remote.Name)
			}
			theirs, err := source.OfCommit(r.store, remote.Name+"/"+branch, tip, r.Options())
			if err == nil {
				result.Merged, err = r.mergeIn(ctx, tx, description, r.planMerge(ctx, theirs, opts, ownLine))
			}
			return err
		})
	})
	return result, err
}

// branchToPull chooses a remote's branch where the user names none.
func (r *Repo) branchToPull(head store.Head, listing store.Listing, ownLine bool) string {
	ours := strings.TrimPrefix(head.Branch, store.BranchPrefix)
	if followed := r.store.Config("branch." + ours + ".merge"); followed != "" && ownLine {
		return strings.TrimPrefix(followed, store.BranchPrefix)
	}
	if listing.Refs[head.Branch].IsZero() && (!ownLine || head.Commit.IsZero()) {
		return cmp.Or(firstBranch(listing), ours)
	}
	return ours
}

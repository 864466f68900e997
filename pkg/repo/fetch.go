package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Moved is a branch that a fetch or a push has moved or made.
type Moved struct {
	Name string   `json:"name"`
	Old  store.ID `json:"old,omitzero"`
	New  store.ID `json:"new"`
}

// Fetched is what a fetch brought.
type Fetched struct {
	Remote Remote `json:"remote"`
	// Branches have the remote's name before theirs.
	Branches []Moved  `json:"branches"`
	Tags     []string `json:"tags"`
	// Renamed holds, by its name there, our name for each new tag that clashes with one of ours.
	Renamed map[string]string `json:"renamed_tags"`

	listing store.Listing
}

// Fetch brings a remote's branches and all of its tags. With a number above 0,
// it also brings that pull request, as <remote>/pr/<number>. No tag of ours moves.
func (r *Repo) Fetch(ctx context.Context, remoteName string, pullRequest int) (result Fetched, err error) {
	remote, err := r.remote(remoteName)
	if err != nil {
		return result, err
	}
	err = r.store.Update(ctx, "fetch "+remote.Name, func(tx *store.Tx) error {
		result, err = r.fetch(ctx, tx, remote, pullRequest)
		return err
	})
	return result, err
}

func (r *Repo) fetch(ctx context.Context, tx *store.Tx, remote Remote, pullRequest int) (Fetched, error) {
	result := Fetched{Remote: remote, Branches: []Moved{}, Tags: []string{}, Renamed: map[string]string{}}
	c, err := r.store.Connect(ctx, remote.address, false)
	if err != nil {
		return result, err
	}
	defer c.Close()
	result.listing = c.Listing
	branches, tags := under(c.Refs, store.BranchPrefix), under(c.Refs, store.TagPrefix)
	delete(branches, "HEAD")
	if pullRequest > 0 {
		tip := cmp.Or(c.Refs[fmt.Sprintf("refs/pull/%d/head", pullRequest)],
			c.Refs[fmt.Sprintf("refs/merge-requests/%d/head", pullRequest)])
		branches[fmt.Sprint("pr/", pullRequest)] = tip
		if tip.IsZero() {
			return result, problem.New("%s has no pull request %d", remote.URL, pullRequest).
				Hint("check the number, and name the remote that it was opened on")
		}
	}
	if err := tx.Fetch(ctx, c,
		slices.Concat(slices.Collect(maps.Values(branches)), slices.Collect(maps.Values(tags)))); err != nil {
		return result, err
	}
	if err = r.takeBranches(tx, branches, &result); err == nil {
		err = r.takeTags(tx, tags, &result)
	}
	return result, err
}

// takeBranches makes our record of a remote's branches what it has now. Pull requests that were fetched stay.
func (r *Repo) takeBranches(tx *store.Tx, branches map[string]store.ID, result *Fetched) error {
	var gone []string
	err := r.pruneRemote(tx, result.Remote.Name, func(branch string) bool {
		if !branches[branch].IsZero() || branch == "HEAD" || strings.HasPrefix(branch, "pr/") {
			return false
		}
		gone = append(gone, branch)
		return true
	})
	for _, branch := range slices.Sorted(maps.Keys(branches)) {
		if slices.ContainsFunc(gone, func(old string) bool {
			return strings.HasPrefix(old, branch+"/") || strings.HasPrefix(branch, old+"/")
		}) {
			r.Warnings.Add("branch comes with the next fetch", problem.Place{},
				"%s takes the place of one that has just gone", branch)
		} else if err == nil {
			err = r.takeBranch(tx, Moved{Name: result.Remote.Name + "/" + branch, New: branches[branch]}, result)
		}
	}
	return err
}

// under returns the refs under a prefix, by the rest of their names.
func under(refs map[string]store.ID, prefix string) map[string]store.ID {
	found := map[string]store.ID{}
	for name, id := range refs {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			found[rest] = id
		}
	}
	return found
}

func (r *Repo) refsUnder(prefix string) (map[string]store.ID, error) {
	refs, err := r.store.Refs(prefix)
	found := make(map[string]store.ID, len(refs))
	for _, ref := range refs {
		found[ref.Name[len(prefix):]] = ref.ID
	}
	return found, err
}

func (r *Repo) takeBranch(tx *store.Tx, m Moved, result *Fetched) (err error) {
	if m.Old, err = r.store.Ref(store.RemotePrefix + m.Name); err != nil || m.Old == m.New {
		return err
	}
	if _, err := r.store.Commit(m.New); err != nil {
		return err
	}
	result.Branches = append(result.Branches, m)
	return tx.SetRef(store.RemotePrefix+m.Name, m.New)
}

// tagRoot returns the tag that a derived version or a publication's record belongs to, or else the tag itself.
func tagRoot(tag string) string {
	if rest, ok := strings.CutPrefix(tag, source.PublishedPrefix); ok {
		tag = path.Dir(rest)
	}
	root, _, _ := strings.Cut(tag, "+")
	return root
}

// underRemote returns the name under which a remote's tag is kept where it clashes.
func underRemote(remote, tag string) string {
	if rest, ok := strings.CutPrefix(tag, source.PublishedPrefix); ok {
		return source.PublishedPrefix + remote + "/" + rest
	}
	return remote + "/" + tag
}

// sameVersion reports whether two values of a tag mean one commit. Two records of a publication must be the same record.
func (r *Repo) sameVersion(tag string, a, b store.ID) bool {
	if a == b || strings.HasPrefix(tag, source.PublishedPrefix) {
		return a == b
	}
	x, _, errA := r.store.Peel(a)
	y, _, errB := r.store.Peel(b)
	return errA == nil && errB == nil && x == y
}

// takenNames returns, in lower case, what a new tag may not be called: it would hide a tag or a branch, or be a folder of tags.
func (r *Repo) takenNames(result *Fetched) (map[string]bool, error) {
	taken := map[string]bool{"head": true}
	for _, m := range result.Branches {
		taken[strings.ToLower(m.Name)] = true
	}
	for _, prefix := range []string{store.TagPrefix, store.BranchPrefix, store.RemotePrefix} {
		refs, err := r.refsUnder(prefix)
		if err != nil {
			return nil, err
		}
		for name := range refs {
			taken[strings.ToLower(name)] = true
			for dir := path.Dir(name); dir != "." && prefix == store.TagPrefix; dir = path.Dir(dir) {
				taken[strings.ToLower(dir)] = true
			}
		}
	}
	return taken, nil
}

// takeTags makes the remote's tags ours. One that clashes goes under the remote's name, with all that belongs to it.
func (r *Repo) takeTags(tx *store.Tx, theirs map[string]store.ID, result *Fetched) error {
	ours, err := r.refsUnder(store.TagPrefix)
	if err != nil {
		return err
	}
	taken, err := r.takenNames(result)
	clashes := func(tag string) bool {
		if !ours[tag].IsZero() {
			return !r.sameVersion(tag, ours[tag], theirs[tag])
		}
		return taken[strings.ToLower(tag)] || hasTagAbove(ours, tag)
	}
	for _, tag := range slices.Sorted(maps.Keys(theirs)) {
		name := tag
		if root := tagRoot(tag); clashes(tag) || !theirs[root].IsZero() && clashes(root) {
			name = underRemote(result.Remote.Name, tag)
		}
		switch have := ours[name]; {
		case err != nil:
			return err
		case have.IsZero() && !taken[strings.ToLower(name)] && !hasTagAbove(ours, name):
			ours[name], taken[strings.ToLower(name)], result.Tags = theirs[tag], true, append(result.Tags, name)
			err = tx.SetRef(store.TagPrefix+name, theirs[tag])
			if name != tag {
				result.Renamed[tag] = name
			}
		case have.IsZero() || !r.sameVersion(name, have, theirs[tag]):
			r.Warnings.Add("tag passed over", problem.Place{}, "%s has %s at %s, but the name %s is taken here",
				result.Remote.Name, tag, theirs[tag].Short(), name)
			continue
		}
		err = errors.Join(err, tx.SetRef(sharedPrefix+name, ours[name]))
	}
	return err
}

func hasTagAbove(tags map[string]store.ID, name string) bool {
	dir := path.Dir(name)
	return dir != "." && (!tags[dir].IsZero() || hasTagAbove(tags, dir))
}

// firstBranch returns the branch that a clone checks out, or "" if there is none.
func firstBranch(listing store.Listing) string {
	branches := under(listing.Refs, store.BranchPrefix)
	for _, name := range append([]string{strings.TrimPrefix(listing.Head, store.BranchPrefix), store.DefaultBranch,
		"master"}, slices.Sorted(maps.Keys(branches))...) {
		if !branches[name].IsZero() {
			return name
		}
	}
	return ""
}

package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// ErrBehind is in the chain of Push's error when the remote's branch has versions that ours lacks.
var ErrBehind = errors.New("has versions that you lack")

// PushOptions say what to push.
type PushOptions struct {
	// Remote is a name or an address; "" is the one that the branch follows.
	Remote string
	// Branches go beside all tags. With none, the current one goes, if there is one.
	Branches []string
	// AllowText sends a corpus whose text may not be passed on.
	AllowText bool
}

// Pushed is what a push sent, and what it could not.
type Pushed struct {
	Remote   Remote   `json:"remote"`
	Branches []Moved  `json:"branches"`
	Tags     []string `json:"tags"`
	// Declined gives the reason for each branch or tag that did not go.
	Declined map[string]string `json:"declined"`
}

// Push sends branches and every tag. It never forces a branch or moves a tag. A
// branch that is behind stops it before anything is sent; a tag that clashes stays here.
func (r *Repo) Push(ctx context.Context, opts PushOptions) (Pushed, error) {
	remote, err := r.remote(opts.Remote)
	result := Pushed{remote, []Moved{}, []string{}, map[string]string{}}
	if err != nil {
		return result, err
	}
	err = r.store.Update(ctx, "push "+remote.Name, func(tx *store.Tx) error {
		refs, err := r.refsToPush(tx.Head(), remote, opts)
		if err != nil {
			return err
		}
		c, err := r.store.Connect(ctx, remote.pushAddress, true)
		if err != nil {
			return err
		}
		defer c.Close()
		updates, err := r.planPush(refs, c.Refs, &result)
		if err != nil {
			return err
		}
		declined, err := tx.Push(ctx, c, updates)
		if err != nil {
			return err
		}
		for _, u := range updates {
			result.note(u, declined[u.Name])
			if declined[u.Name] == "" {
				c.Refs[u.Name] = u.New
			}
		}
		return r.recordPush(ctx, tx, remote, refs, c.Refs)
	})
	return result, err
}

func shortName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, store.BranchPrefix), store.TagPrefix)
}

func (p *Pushed) note(u store.RefUpdate, declined string) {
	switch name := shortName(u.Name); {
	case declined != "":
		p.Declined[name] = declined
	case strings.HasPrefix(u.Name, store.TagPrefix):
		p.Tags = append(p.Tags, name)
	default:
		p.Branches = append(p.Branches, Moved{name, u.Old, u.New})
	}
}

// refsToPush returns the branches and the tags, less those that are the remote's own under another name.
func (r *Repo) refsToPush(head store.Head, remote Remote, opts PushOptions) ([]store.Ref, error) {
	var refs []store.Ref
	if len(opts.Branches) == 0 && head.Branch != "" {
		if head.Commit.IsZero() {
			return nil, problem.New("nothing has been committed yet").
				Hint("record a first version with `gild commit -m MESSAGE`")
		}
		refs = append(refs, store.Ref{Name: head.Branch, ID: head.Commit})
	}
	tags, err := r.store.Refs(store.TagPrefix)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(opts.Branches))) {
		tip, err := r.store.Ref(store.BranchPrefix + name)
		if err != nil {
			return nil, err
		} else if !tip.IsZero() {
			refs = append(refs, store.Ref{Name: store.BranchPrefix + name, ID: tip})
		} else if !slices.ContainsFunc(tags, func(tag store.Ref) bool { return shortName(tag.Name) == name }) {
			return nil, problem.New("there is no branch %q", name).Hint("`gild branch` lists the branches")
		}
	}
	refs = append(refs, slices.DeleteFunc(tags, func(tag store.Ref) bool {
		return strings.HasPrefix(tagRoot(shortName(tag.Name)), remote.Name+"/")
	})...)
	if opts.AllowText {
		return refs, nil
	}
	return refs, r.refuseText(refs)
}

// refuseText stops a push if the working tree or a version to be sent says that the text may not be passed on.
func (r *Repo) refuseText(refs []store.Ref) error {
	refuse := func(what string) error {
		return problem.New("%s has %s: false, and a push sends the text of every version", what,
			metadata.TextRedistributable).
			Hint("if all who can read that repository may have the text, give --allow-text; `gild release` leaves it out")
	}
	gate := new(source.Gate)
	gate.SeeRepository(r.store)
	if gate.Withholds() {
		return refuse(metadata.Name)
	}
	for _, ref := range refs {
		commit, _, err := r.store.Peel(ref.ID)
		if err != nil {
			return err
		}
		version, err := r.Version(commit)
		if err != nil {
			return err
		}
		gate.See(version)
		if gate.Withholds() {
			return refuse(shortName(ref.Name))
		}
	}
	return nil
}

// planPush returns the updates that only add to what the remote has.
func (r *Repo) planPush(refs []store.Ref, there map[string]store.ID, result *Pushed) ([]store.RefUpdate, error) {
	ours, err := r.refsUnder(store.TagPrefix)
	if err != nil {
		return nil, err
	}
	theirs := under(there, store.TagPrefix)
	clashes := func(tag string) bool {
		return !ours[tag].IsZero() && !theirs[tag].IsZero() && !r.sameVersion(tag, ours[tag], theirs[tag])
	}
	var updates []store.RefUpdate
	for _, ref := range refs {
		name, old, isTag := shortName(ref.Name), there[ref.Name], strings.HasPrefix(ref.Name, store.TagPrefix)
		switch {
		case isTag && clashes(name) && ours[underRemote(result.Remote.Name, name)] != old:
			result.Declined[name] = "it names another version there, and tags never move; `gild fetch` brings that one as " + underRemote(result.Remote.Name, name)
		case isTag && clashes(name):
			r.Warnings.Add("tag stays here", problem.Place{}, "%s has another %s", result.Remote.Name, name)
		case old == ref.ID || isTag && (!old.IsZero() || clashes(tagRoot(name))):
		case !old.IsZero():
			if ahead, err := r.store.IsAncestor(old, ref.ID); err != nil {
				return nil, err
			} else if !ahead {
				return nil, problem.New("%s on %s %w", name, result.Remote.Name, ErrBehind).
					Hint("nothing was pushed; merge them with `gild pull`, and push again")
			}
			fallthrough
		default:
			updates = append(updates, store.RefUpdate{Name: ref.Name, Old: old, New: ref.ID})
		}
	}
	return updates, nil
}

// recordPush notes what the remote has now.
func (r *Repo) recordPush(ctx context.Context, tx *store.Tx, remote Remote, refs []store.Ref,
	there map[string]store.ID) error {
	usual, _ := r.remote("") // with none, the branch follows none
	var err error
	for _, ref := range refs {
		switch name := shortName(ref.Name); {
		case err != nil:
			return err
		case there[ref.Name] != ref.ID:
		case strings.HasPrefix(ref.Name, store.TagPrefix):
			err = tx.SetRef(sharedPrefix+name, ref.ID)
		default:
			if err = tx.SetRef(store.RemotePrefix+remote.Name+"/"+name, ref.ID); err == nil && remote.Name == usual.Name {
				err = r.follow(ctx, tx, name, remote.Name)
			}
		}
	}
	return err
}

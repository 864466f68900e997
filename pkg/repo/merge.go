package repo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// MergeOptions steer Merge, Pick and Revert.
type MergeOptions struct {
	// Base replaces the common ancestor. Merge needs it for a corpus that shares no commit with ours.
	Base *source.Source
	// Message replaces the commit's usual one.
	Message string
	// Author is given as for Repo.Author, and is looked up only if a commit is made.
	Author string
	// NoFastForward makes a merge commit even where the branch could simply move on.
	NoFastForward bool
	// Prefer settles every conflict, unless it is "".
	Prefer merge.Side
	// Store, if it is not nil, stores the commit that stands for a corpus from outside the history.
	Store func(*store.Tx, store.Commit) (store.ID, error)
}

// Outcome says how a merge ended.
type Outcome string

// The ways in which a merge ends.
const (
	UpToDate      Outcome = "up_to_date"
	FastForwarded Outcome = "fast_forward"
	Recorded      Outcome = "recorded"
	// Conflicted leaves the result in the working tree, for Resolve and Commit.
	Conflicted Outcome = "conflicts"
)

// Merged is the result of Merge, Pick or Revert.
type Merged struct {
	Outcome Outcome `json:"outcome"`
	// Commit is what is checked out afterwards.
	Commit store.ID `json:"commit,omitzero"`
	// Summary counts what came in.
	Summary   diff.Summary `json:"summary"`
	Conflicts []Conflict   `json:"conflicts"`
	// Kept lists the keys of METADATA.yaml in which a fork's value did not replace ours.
	Kept []string `json:"kept_keys,omitempty"`
}

// mergePlan is a merge whose three sides are known.
type mergePlan struct {
	unfinished
	opts               MergeOptions
	base, ours, theirs *source.Source
	// considers is the URL of a corpus from outside the history.
	considers string
	// published is set if a published version comes in.
	published bool
	// author is that of a picked commit.
	author *store.Signature
}

// mergePlanner returns what is to be merged, or nil if it has done all there is to do.
type mergePlanner func(tx *store.Tx, ours *source.Source, result *Merged) (*mergePlan, error)

// startMerge runs plan and carries out what it returns, as one operation.
func (r *Repo) startMerge(ctx context.Context, description string, plan mergePlanner) (result Merged, err error) {
	err = r.store.Update(ctx, description, func(tx *store.Tx) error {
		result, err = r.mergeIn(ctx, tx, description, plan)
		return err
	})
	return result, err
}

func (r *Repo) mergeIn(ctx context.Context, tx *store.Tx, description string, plan mergePlanner) (Merged, error) {
	result := Merged{Outcome: UpToDate, Conflicts: []Conflict{}}
	if err := r.refuseUnfinished(); err != nil {
		return result, err
	}
	ours, err := r.Version(tx.Head().Commit)
	if err != nil {
		return result, err
	}
	p, err := plan(tx, ours, &result)
	if err == nil && p != nil {
		p.Description, p.Head, p.ours = description, ours.Commit, ours
		err = r.carryOutMerge(ctx, tx, p, &result)
	}
	result.Commit = tx.Head().Commit
	return result, err
}

// Merge takes another version's changes into the current one. It may be a file,
// folder or archive too, which is then recorded as a child of the base.
func (r *Repo) Merge(ctx context.Context, theirs *source.Source, opts MergeOptions) (Merged, error) {
	return r.startMerge(ctx, "merge "+theirs.Name, r.planMerge(ctx, theirs, opts, false))
}

// planMerge plans a Merge. A version that is ownLine is no fork, whatever it is called.
func (r *Repo) planMerge(ctx context.Context, theirs *source.Source, opts MergeOptions, ownLine bool) mergePlanner {
	return func(tx *store.Tx, ours *source.Source, result *Merged) (*mergePlan, error) {
		p := &mergePlan{opts: opts, ours: ours, theirs: theirs}
		p.Message = cmp.Or(opts.Message, "Merge "+theirs.Name)
		if theirs.Commit.IsZero() {
			return p, r.planOutside(ctx, tx, p, result)
		}
		if ours.Commit.IsZero() {
			return nil, r.fastForward(ctx, tx, ours, theirs, result)
		}
		bases, err := r.store.MergeBases(ours.Commit, theirs.Commit)
		if err != nil || slices.Contains(bases, theirs.Commit) && opts.Base == nil {
			return nil, err
		}
		if p.base, err = r.mergeBase(ctx, tx, p, bases); err != nil {
			return nil, err
		}
		if !slices.Contains(bases, theirs.Commit) {
			p.Merged = theirs.Commit
		}
		fork, err := r.isFork(p)
		fork = fork && !ownLine
		if err == nil {
			err = r.planKeys(p, fork, result)
		}
		apart := opts.NoFastForward || len(result.Kept) > 0 || fork && p.published // to follow a fork would make us that corpus
		if err == nil && p.base.Commit == ours.Commit && opts.Base == nil && !apart {
			return nil, r.fastForward(ctx, tx, ours, theirs, result)
		}
		return p, err
	}
}

func (r *Repo) fastForward(ctx context.Context, tx *store.Tx, ours, theirs *source.Source, result *Merged) error {
	comparison, err := source.Compare(ctx, ours, theirs, nil)
	if err != nil {
		return err
	}
	result.Outcome, result.Summary = FastForwarded, comparison.Summary
	from := ours.Tree
	if ours.Commit.IsZero() {
		if from, err = r.starterFiles(); err != nil {
			return err
		}
	}
	return errors.Join(tx.UpdateWork(from, theirs.Tree), tx.Advance(theirs.Commit))
}

// starterFiles returns the working tree's part that Init writes.
func (r *Repo) starterFiles() (store.ID, error) {
	work, err := r.store.Snapshot()
	var entries []store.Entry
	for _, path := range []string{metadata.Name, tree.Readme, ".gitattributes"} {
		e, findErr := r.store.Find(work, path)
		entries, err = append(entries, e), errors.Join(err, findErr)
	}
	if err != nil {
		return store.ID{}, err
	}
	return r.store.Edit(store.ID{}, entries)
}

// mergeBase returns the version that both sides are compared with.
func (r *Repo) mergeBase(ctx context.Context, tx *store.Tx, p *mergePlan, bases []store.ID) (*source.Source, error) {
	switch {
	case p.opts.Base != nil:
		return r.asTree(ctx, tx, p.opts.Base, p.ours)
	case len(bases) == 0:
		return r.declaredBase(p.theirs)
	}
	return r.joinBases(ctx, tx, bases)
}

// joinBases merges the several common ancestors that merges in both directions
// leave. Where they conflict it keeps their own base, so that the conflict is seen again.
func (r *Repo) joinBases(ctx context.Context, tx *store.Tx, bases []store.ID) (*source.Source, error) {
	if len(bases) == 0 {
		return r.Version(store.ID{})
	}
	joined, err := r.Version(bases[0])
	for _, next := range bases[1:] {
		var older []store.ID
		var base, other *source.Source
		var root store.ID
		if err == nil {
			older, err = r.store.MergeBases(bases[0], next)
		}
		if err == nil {
			base, err = r.joinBases(ctx, tx, older)
		}
		if err == nil {
			other, err = r.Version(next)
		}
		if err == nil {
			root, _, err = r.mergeTrees(ctx, tx, base, joined, other, merge.Options{Otherwise: merge.Base})
		}
		if err == nil {
			joined, err = source.OfTree(r.store, "the base", root, r.Options())
		}
	}
	return joined, err
}

// isFork reports whether theirs is another corpus: it has another name, or only a remote other than ours has it.
func (r *Repo) isFork(p *mergePlan) (bool, error) {
	if name := p.theirs.Meta.Text(metadata.CorpusName); name != p.base.Meta.Text(metadata.CorpusName) &&
		name != p.ours.Meta.Text(metadata.CorpusName) {
		return true, nil
	}
	names, _, err := source.Names(r.store)
	if err != nil {
		return false, err
	}
	var own, foreign []store.ID
	for commit, refs := range names {
		for _, ref := range refs {
			if strings.HasPrefix(ref, store.BranchPrefix) ||
				strings.HasPrefix(ref, store.RemotePrefix+r.ownRemote()+"/") && !strings.Contains(ref, "/pr/") {
				own = append(own, commit)
			} else if strings.HasPrefix(ref, store.RemotePrefix) {
				foreign = append(foreign, commit)
			}
		}
	}
	ofOurs, err := r.store.Ancestors(own...)
	if err != nil || ofOurs[p.theirs.Commit] != nil {
		return false, err
	}
	ofOthers, err := r.store.Ancestors(foreign...)
	return ofOthers[p.theirs.Commit] != nil, err
}

// ownRemote is the remote that the current branch follows.
func (r *Repo) ownRemote() string {
	head, _ := r.store.Head() // with no branch, the default holds
	return cmp.Or(r.store.Config("branch."+strings.TrimPrefix(head.Branch, store.BranchPrefix)+".remote"), "origin")
}

// planKeys decides which keys of METADATA.yaml stay ours: a fork's identity, and
// the lineage of a fork, a derived version or anything that has been published.
func (r *Repo) planKeys(p *mergePlan, fork bool, result *Merged) error {
	publications, err := r.Publications()
	ofOurs, ourErr := r.store.Ancestors(p.ours.Commit)
	ofTheirs, theirErr := r.store.Ancestors(p.theirs.Commit)
	err = errors.Join(err, ourErr, theirErr)
	p.published = !metadata.Equal(p.theirs.Meta.Get(metadata.CorpusURL), p.base.Meta.Get(metadata.CorpusURL)) && fork ||
		slices.ContainsFunc(publications, func(in Publication) bool {
			return ofTheirs[in.Commit] != nil && ofOurs[in.Commit] == nil
		})
	if fork || p.published || p.theirs.Meta.Get(metadata.Derivation) != nil {
		p.Keep = merge.LineageKeys()
	}
	if !fork {
		return err
	}
	ours := merge.IdentityKeys()
	if p.ours.Meta.Get(metadata.Creator) != nil { // the makers of a fix are contributors
		ours = append(ours, metadata.Creator)
	}
	for _, key := range ours {
		their := p.theirs.Meta.Get(key)
		p.Keep = append(p.Keep, key)
		if !metadata.Equal(their, p.ours.Meta.Get(key)) && !metadata.Equal(their, p.base.Meta.Get(key)) {
			result.Kept = append(result.Kept, key)
		}
	}
	return err
}

// carryOutMerge commits a clean merge, and leaves one with conflicts in the working tree.
func (r *Repo) carryOutMerge(ctx context.Context, tx *store.Tx, p *mergePlan, result *Merged) error {
	root, m, err := r.mergeTrees(ctx, tx, p.base, p.ours, p.theirs,
		merge.Options{Keep: p.Keep, Otherwise: p.opts.Prefer, Warnings: r.Warnings})
	if err != nil {
		return err
	}
	merged, err := source.OfTree(r.store, "the merge", root, r.Options())
	if err != nil {
		return err
	}
	comparison, err := source.Compare(ctx, p.ours, merged, nil)
	if err != nil {
		return err
	}
	joinsHistory := !p.Merged.IsZero() && p.Merged == p.theirs.Commit
	if root == p.ours.Tree && len(m.conflicted) == 0 && !joinsHistory {
		return nil
	}
	if root, err = r.withConsidered(tx, merged, p.considers); err != nil {
		return err
	}
	result.Summary = comparison.Summary
	if len(m.conflicted) > 0 {
		return r.leaveConflicts(tx, p, m, root, result)
	}
	committer, err := r.Author(p.opts.Author)
	if err != nil {
		return err
	}
	c := store.Commit{Tree: root, Author: *cmp.Or(p.author, &committer), Committer: committer}
	c.Parents, c.Message = p.parents(), p.message("")
	version, err := r.Record(tx, c)
	if err != nil {
		return err
	}
	result.Outcome = Recorded
	return errors.Join(tx.UpdateWork(p.ours.Tree, version.Tree), tx.Advance(version.Commit))
}

func (r *Repo) leaveConflicts(tx *store.Tx, p *mergePlan, m *treeMerge, root store.ID, result *Merged) (err error) {
	p.record(m)
	if p.Before, err = r.store.Snapshot(); err != nil {
		return err
	}
	err = errors.Join(tx.UpdateWork(p.ours.Tree, root), r.saveUnfinished(tx, &p.unfinished))
	result.Outcome, result.Conflicts = Conflicted, p.conflicts()
	return err
}

// record notes what a merge has left open, and what it needs to be run again.
func (u *unfinished) record(m *treeMerge) {
	u.Items, u.Style, u.NILs = append(u.Items, m.conflicted...), m.opts.Styles.String(), m.nils
	for _, e := range m.files {
		u.Files = append(u.Files, e.Path)
	}
}

func (u *unfinished) parents() []store.ID {
	return slices.DeleteFunc([]store.ID{u.Head, u.Merged}, store.ID.IsZero)
}

// message returns the commit's message: the one given, or else the usual one.
func (u *unfinished) message(given string) string {
	message := strings.TrimSpace(cmp.Or(given, u.Message))
	if u.Picked.IsZero() {
		return message
	}
	return message + "\n\n" + pickedTrailer + u.Picked.String()
}

package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// ErrNothingToCommit is in the chain of Commit's error when the working tree is what is checked out.
var ErrNothingToCommit = errors.New("there is nothing to commit")

// CommitOptions describe a new version.
type CommitOptions struct {
	// Message may be "" for the commit that finishes a merge.
	Message string
	// Tag names it, if it is not "".
	Tag    string
	Author store.Signature
	// Strict refuses files that give a warning.
	Strict bool
}

// Committed is a new version.
type Committed struct {
	Commit store.ID `json:"commit"`
	// Branch is "" if the version is on none.
	Branch string `json:"branch"`
	Tag    string `json:"tag,omitempty"`
	corpus.Summary
}

// Commit records the working tree. Files that were edited by hand are put into
// canonical form, and the lineage in METADATA.yaml is brought up to date.
func (r *Repo) Commit(ctx context.Context, opts CommitOptions) (Committed, error) {
	var result Committed
	err := r.store.Update(ctx, strings.TrimSpace("commit "+opts.Message), func(tx *store.Tx) (err error) {
		if result, err = r.commit(ctx, tx, opts); err == nil && !result.Commit.IsZero() {
			tx.Meanwhile(func() { result.Summary = r.summaryOfNew(ctx, result.Commit) })
		}
		return err
	})
	if err == nil && result.Commit.IsZero() {
		next := "change something first; `gild status` shows what has changed"
		if opts.Tag != "" {
			next = "to name the current version, run `gild tag " + opts.Tag + "`"
		}
		err = problem.New("%w", ErrNothingToCommit).Hint("%s", next)
	}
	return result, err
}

func (r *Repo) commit(ctx context.Context, tx *store.Tx, opts CommitOptions) (Committed, error) {
	head := tx.Head()
	result := Committed{Branch: strings.TrimPrefix(head.Branch, store.BranchPrefix), Tag: opts.Tag}
	c, finishing, err := r.nextCommit(tx, opts)
	if err != nil {
		return result, err
	}
	if opts.Tag != "" {
		if err := r.CheckNewName(opts.Tag); err != nil {
			return result, err
		}
	}
	work, err := r.Work()
	if err != nil {
		return result, err
	}
	if err := r.store.CheckUnfiltered(); err != nil {
		return result, err
	}
	root, err := r.canonicalTree(ctx, tx, work)
	if err == nil && opts.Strict {
		err = r.Warnings.Refusal()
	}
	if err != nil {
		return result, err
	}
	if committed, err := r.store.TreeOf(head.Commit); err != nil || committed == root && !finishing {
		return result, errors.Join(err, tx.UpdateWork(work.Tree, root))
	}
	c.Tree = root
	version, err := r.Record(tx, c)
	if err != nil {
		return result, err
	}
	result.Commit = version.Commit
	if opts.Tag != "" {
		err = tx.SetRef(store.TagPrefix+opts.Tag, version.Commit)
	}
	return result, errors.Join(err, tx.Advance(version.Commit), tx.UpdateWork(work.Tree, version.Tree))
}

// summaryOfNew sums up a version that has just been made. Its changed files have been
// checked, but one that plain git committed earlier may be unreadable; that is a warning.
func (r *Repo) summaryOfNew(ctx context.Context, commit store.ID) corpus.Summary {
	version, err := r.Version(commit)
	if err == nil {
		var summary corpus.Summary
		if summary, err = version.Summary(context.WithoutCancel(ctx)); err == nil {
			return summary
		}
	}
	r.Warnings.Add("the version has no fingerprint", problem.Place{}, "%v", err)
	return corpus.Summary{}
}

// nextCommit returns the commit to come, without its tree. It finishes a merge that waits, whose conflicts must all be settled.
func (r *Repo) nextCommit(tx *store.Tx, opts CommitOptions) (c store.Commit, finishing bool, err error) {
	u, err := r.unfinished()
	if err != nil {
		return c, false, err
	}
	if open := u.conflicts(); len(open) > 0 {
		return c, false, problem.New("%w: %d from `%s`", ErrConflicts, len(open), u.Description).
			Hint("`gild resolve` lists and settles them, and `gild merge --abort` goes back")
	}
	c = store.Commit{Author: opts.Author, Committer: opts.Author, Message: opts.Message}
	finishing = u != nil
	if finishing {
		c.Parents, c.Message = u.parents(), u.message(opts.Message)
	} else if head := tx.Head().Commit; !head.IsZero() {
		c.Parents = []store.ID{head}
	}
	if strings.TrimSpace(c.Message) == "" {
		return c, false, problem.New("a version needs a message").Hint(`say what changed, as in -m "Link Avondale Mills"`)
	}
	if finishing && !u.Picked.IsZero() {
		picked, err := r.store.Commit(u.Picked)
		if err != nil {
			return c, false, err
		}
		c.Author = picked.Author
	}
	return c, finishing, r.saveUnfinished(tx, nil)
}

// Record stores a commit, with its lineage worked out, and returns it as a source. It moves no ref.
func (r *Repo) Record(tx *store.Tx, c store.Commit) (*source.Source, error) {
	draft, err := source.OfTree(r.store, source.WorkingTree, c.Tree, r.Options())
	if err != nil {
		return nil, err
	}
	meta := draft.Meta.Clone()
	if err := r.updateLineage(meta, &c); err != nil {
		return nil, err
	}
	if !slices.Equal(meta.Bytes(), draft.Meta.Bytes()) {
		blob, err := tx.PutBlob(meta.Bytes())
		if err != nil {
			return nil, err
		}
		if c.Tree, err = r.store.Edit(c.Tree, []store.Entry{{Path: metadata.Name, ID: blob}}); err != nil {
			return nil, err
		}
	}
	id, err := tx.PutCommit(c)
	if err != nil {
		return nil, err
	}
	return r.Version(id)
}

// canonicalTree checks the files that have changed, and returns the working tree with them in canonical form.
func (r *Repo) canonicalTree(ctx context.Context, tx *store.Tx, work *source.Source) (store.ID, error) {
	if err := work.Meta.Check(r.Warnings); err != nil {
		return store.ID{}, err
	}
	changes, err := r.changedSince(tx.Head().Commit, work.Tree)
	if err != nil {
		return store.ID{}, err
	}
	cache := source.OpenDigests(r.store, work.Meta)
	defer cache.Save()
	var unchecked, edits []store.Entry
	for _, c := range changes {
		role, _ := tree.Classify(c.New.Path)
		if _, canonical, _ := cache.Get(c.New.ID); !canonical && c.New.Mode.IsFile() &&
			(role == tree.DocumentFile || role == tree.OtherFile) {
			unchecked = append(unchecked, c.New)
		}
	}
	if slices.ContainsFunc(changes, func(c store.Change) bool { return c.Old.ID.IsZero() }) {
		if _, err := work.Corpus(); err != nil { // refuses two files for one document
			return store.ID{}, err
		}
	}
	err = corpus.Map(ctx, unchecked, func(e store.Entry) (store.Entry, error) {
		canonical, _, err := work.Canonical(e, cache, r.Warnings)
		if canonical != nil {
			e.ID, err = tx.PutBlob(canonical)
		}
		return e, err
	}, func(e store.Entry) error {
		edits = append(edits, e)
		r.progress("checking", len(edits), len(unchecked))
		return nil
	})
	if err != nil {
		return store.ID{}, err
	}
	return r.store.Edit(work.Tree, edits)
}

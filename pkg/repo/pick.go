package repo

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Pick repeats, on the current version, what one version changed against its first parent. The author stays.
func (r *Repo) Pick(ctx context.Context, version string, opts MergeOptions) (Merged, error) {
	return r.startMerge(ctx, "pick "+version, func(tx *store.Tx, ours *source.Source, result *Merged) (*mergePlan, error) {
		c, p, err := r.planStep(ctx, tx, version, ours, opts)
		if err != nil {
			return nil, err
		}
		p.Message, p.Picked, p.author = cmp.Or(opts.Message, c.Message), c.ID, &c.Author
		fork, err := r.isFork(p)
		if err == nil && fork {
			err = r.planKeys(p, true, result)
		}
		return p, err
	})
}

// Revert records a version that takes back what one version changed against its first parent.
func (r *Repo) Revert(ctx context.Context, version string, opts MergeOptions) (Merged, error) {
	return r.startMerge(ctx, "revert "+version, func(tx *store.Tx, ours *source.Source, _ *Merged) (*mergePlan, error) {
		c, p, err := r.planStep(ctx, tx, version, ours, opts)
		if err != nil {
			return nil, err
		}
		if len(c.Parents) == 0 && opts.Base == nil {
			return nil, problem.New("%s is the first version, and nothing would be left without it", version).
				Hint("name a later one; `gild log` shows them")
		}
		p.base, p.theirs = p.theirs, p.base
		p.Message = cmp.Or(opts.Message, fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.", c.Subject(), c.ID))
		return p, nil
	})
}

// planStep plans the merge of the step from a version's first parent, or from opts.Base, to the version.
func (r *Repo) planStep(ctx context.Context, tx *store.Tx, version string, ours *source.Source,
	opts MergeOptions) (*store.Commit, *mergePlan, error) {
	id, err := r.Stored(ctx, version)
	if err != nil {
		return nil, nil, err
	}
	c, err := r.store.Commit(id)
	if err != nil {
		return nil, nil, err
	}
	p := &mergePlan{opts: opts, ours: ours}
	p.Keep = merge.LineageKeys()
	if p.theirs, err = r.Version(id); err == nil {
		p.base, err = r.mergeBase(ctx, tx, p, []store.ID{cmp.Or(c.Parents...)})
	}
	return c, p, err
}

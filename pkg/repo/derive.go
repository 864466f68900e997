package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Derived is a recorded step.
type Derived struct {
	// Name is its tag, such as v1.0+no-nil.
	Name   string   `json:"name"`
	Commit store.ID `json:"commit"`
	// Existed is set if it was recorded before; its report then has counts only.
	Existed bool `json:"existed"`
	// Origin says where a named lens, or a table of parts, was found.
	Origin string `json:"origin,omitempty"`
	corpus.Summary
	Report lens.Report `json:"report"`
}

// Derive records expressions that start from a tag: one child commit for each
// step, tagged with its name. Steps with one parent are computed in one pass.
// With countOnly the reports list no items.
func (r *Repo) Derive(ctx context.Context, expressions []string, countOnly bool) ([]Derived, error) {
	description := "derive " + expressions[0]
	if len(expressions) > 1 {
		description += " and others"
	}
	return r.derive(ctx, description, expressions, countOnly, nil)
}

// Rederive repeats on one tag all that was derived from another. A named lens that
// neither the new version nor the working tree has is taken from the old derived version.
func (r *Repo) Rederive(ctx context.Context, old, updated string) ([]Derived, error) {
	from, _, err := r.tagOf(ctx, old)
	if err != nil {
		return nil, err
	}
	tags, err := source.Tags(r.store)
	if err != nil {
		return nil, err
	}
	var expressions []string
	var shelves []lens.Shelf
	for _, tag := range tags {
		if steps, ok := strings.CutPrefix(tag, from+"+"); ok {
			version, err := source.Open(ctx, tag, r.Options())
			if err != nil {
				return nil, err
			}
			expressions, shelves = append(expressions, updated+"+"+steps), append(shelves, version.Shelf())
		}
	}
	if len(expressions) == 0 {
		return nil, problem.New("nothing has been derived from %s", from).
			Hint("name the old version first: gild rederive OLD NEW")
	}
	return r.derive(ctx, "rederive "+old+" "+updated, expressions, false, shelves)
}

func (r *Repo) derive(ctx context.Context, description string, expressions []string, countOnly bool,
	shelves []lens.Shelf) ([]Derived, error) {
	var results []Derived
	err := r.store.Update(ctx, description, func(tx *store.Tx) error {
		root := &plan{}
		for _, expression := range expressions {
			if err := r.addToPlan(ctx, root, expression); err != nil {
				return err
			}
		}
		for _, start := range root.children {
			if err := r.carryOut(ctx, tx, start, countOnly, shelves, &results); err != nil {
				return err
			}
		}
		return nil
	})
	return results, err
}

// plan is a version, and the steps to take from it.
type plan struct {
	name, step string
	commit     store.ID
	children   []*plan
}

func (p *plan) child(name, step string) *plan {
	i := slices.IndexFunc(p.children, func(c *plan) bool { return c.name == name })
	if i < 0 {
		i, p.children = len(p.children), append(p.children, &plan{name: name, step: step})
	}
	return p.children[i]
}

func (r *Repo) addToPlan(ctx context.Context, root *plan, expression string) error {
	steps := strings.Split(expression, "+")
	if len(steps) == 1 {
		return problem.New("%s has no lens", expression).Hint("add one, as in %s+no-nil", expression)
	}
	tag, commit, err := r.tagOf(ctx, steps[0])
	if err != nil {
		return err
	}
	p := root.child(tag, "")
	p.commit = commit
	for _, step := range steps[1:] {
		if step, err = lens.Canonical(step); err != nil {
			return err
		}
		p = p.child(p.name+"+"+step, step)
		if !store.IsValidRef(store.TagPrefix + p.name) {
			return problem.New("git does not allow a tag called %s", p.name).Hint("use the expression without recording it")
		}
	}
	return nil
}

// tagOf returns the tag that a version is, or has.
func (r *Repo) tagOf(ctx context.Context, version string) (string, store.ID, error) {
	commit, err := source.Resolve(ctx, r.store, version)
	if err != nil {
		return "", commit, err
	}
	if id, err := r.store.Ref(store.TagPrefix + version); err != nil || !id.IsZero() {
		return version, commit, err
	}
	names, _, err := source.Names(r.store)
	for _, ref := range names[commit] {
		if tag, ok := strings.CutPrefix(ref, store.TagPrefix); ok && !strings.HasPrefix(tag, source.PublishedPrefix) {
			return tag, commit, nil
		}
	}
	if err == nil {
		err = problem.New("%s has no tag, and a derived version is named after its parent's", version).
			Hint("give it one: gild tag v1.0 %s", version)
	}
	return "", commit, err
}

func (r *Repo) carryOut(ctx context.Context, tx *store.Tx, parent *plan, countOnly bool, shelves []lens.Shelf,
	results *[]Derived) error {
	var steps []string
	for _, p := range parent.children {
		id, err := r.store.Ref(store.TagPrefix + p.name)
		if err == nil && !id.IsZero() {
			p.commit, _, err = r.store.Peel(id)
		} else {
			steps = append(steps, p.step)
		}
		if err != nil {
			return err
		}
	}
	fresh, err := r.deriveFrom(ctx, tx, parent.name, parent.commit, steps, countOnly, shelves...)
	for _, p := range parent.children {
		if err != nil {
			break
		}
		var result Derived
		if p.commit.IsZero() {
			result, fresh = fresh[0], fresh[1:]
			p.commit, err = result.Commit, tx.SetRef(store.TagPrefix+p.name, result.Commit)
		} else {
			result, err = r.recorded(ctx, p)
		}
		*results = append(*results, result)
		if err == nil {
			err = r.carryOut(ctx, tx, p, countOnly, shelves, results)
		}
	}
	return err
}

func (r *Repo) recorded(ctx context.Context, p *plan) (Derived, error) {
	version, err := r.Version(p.commit)
	if err != nil {
		return Derived{}, err
	}
	summary, err := version.Summary(ctx)
	return Derived{Name: p.name, Commit: p.commit, Existed: true, Summary: summary,
		Report: lens.Report{Counts: lens.RecordedCounts(version.Meta)}}, err
}

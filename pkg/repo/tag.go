package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// sharedPrefix holds a ref for each tag that another repository has too, because it was pushed or fetched.
const sharedPrefix = "refs/gild/shared/"

// CheckNewName refuses a name for a new tag or branch that is not allowed, or is taken in any letter case.
func (r *Repo) CheckNewName(name string) error {
	switch {
	case strings.Contains(name, "+"):
		return problem.New("a name may not hold +, which stands before a lens: %q", name).
			Hint("use - instead, or record a lens with `gild derive`")
	case !store.IsValidRef(store.TagPrefix+name) || strings.EqualFold(name, "HEAD") ||
		strings.ContainsAny(name, `<>|"`) || strings.HasPrefix(name, "-"):
		return problem.New("%q cannot be the name of a version", name).
			Hint("use letters, digits, dots and dashes, as in v1.0")
	case strings.HasPrefix(name+"/", source.PublishedPrefix):
		return problem.New("names under %s record publications", source.PublishedPrefix).Hint("choose another name")
	}
	for prefix, what := range map[string]string{store.TagPrefix: "tag", store.BranchPrefix: "branch"} {
		refs, err := r.store.RefNames(prefix)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(refs, func(ref string) bool {
			return strings.EqualFold(ref[len(prefix):], name)
		}); i >= 0 {
			return problem.New("there is a %s %s already", what, refs[i][len(prefix):]).
				Hint("choose another name: tags never move, and names may not differ by case alone")
		}
	}
	return nil
}

// Tag gives a stored version a name.
func (r *Repo) Tag(ctx context.Context, name, version string) (commit store.ID, err error) {
	err = r.store.Update(ctx, "tag "+name, func(tx *store.Tx) error {
		if err := r.CheckNewName(name); err != nil {
			return err
		}
		if commit, err = r.Stored(ctx, version); err != nil {
			return err
		}
		return tx.SetRef(store.TagPrefix+name, commit)
	})
	return commit, err
}

// Stored returns the commit of a version, and refuses one with a lens that is not recorded.
func (r *Repo) Stored(ctx context.Context, version string) (store.ID, error) {
	_, commit, steps, err := source.Recorded(ctx, r.store, version)
	if err == nil && len(steps) > 0 {
		err = problem.New("%s is not recorded", version).Hint("run `gild derive %s` first", version)
	}
	return commit, err
}

// DeleteTags removes tags that were never shared or published, and that no remaining tag was derived from.
func (r *Repo) DeleteTags(ctx context.Context, names ...string) error {
	return r.store.Update(ctx, "tag --delete "+strings.Join(names[:min(len(names), 3)], " "), func(tx *store.Tx) error {
		tags, err := source.Tags(r.store)
		if err != nil {
			return err
		}
		publications, err := r.Publications()
		if err != nil {
			return err
		}
		remaining := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return slices.Contains(names, tag) })
		for _, name := range names {
			shared, err := r.store.Ref(sharedPrefix + name)
			child := slices.IndexFunc(remaining, func(tag string) bool { return strings.HasPrefix(tag, name+"+") })
			switch {
			case err != nil:
			case !slices.Contains(tags, name):
				err = problem.New("there is no tag %q", name).Hint("`gild tag` lists the tags")
			case child >= 0:
				err = problem.New("%s is derived from %s", remaining[child], name).
					Hint("delete the derived tags first: gild tag --delete '%s+*'", name)
			case !shared.IsZero() || slices.ContainsFunc(publications, func(p Publication) bool { return p.Tag == name }):
				err = problem.New("%s has been shared or published, and others may rely on it", name).
					Hint("leave it, and give the corrected version a new tag")
			default:
				err = tx.SetRef(store.TagPrefix+name, store.ID{})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

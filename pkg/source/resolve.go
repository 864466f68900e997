package source

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// ErrNoVersion is in the chain of the error for a name that is no version.
var ErrNoVersion = errors.New("there is no version")

func (o Options) openStore() (*store.Store, error) {
	if o.Store == nil {
		return nil, problem.New("%w", store.ErrNoRepository).Hint("name a file, or open a repository")
	}
	return o.Store()
}

// openBase opens the start of a specification, and returns the lenses that are left.
func openBase(ctx context.Context, spec string, opts Options) (*Source, []string, error) {
	if opts.Strict && opts.Warnings == nil {
		opts.Warnings = new(problem.Warnings)
	}
	parts := strings.Split(spec, "+")
	onDisk := len(parts) // a file's name may hold a plus
	for onDisk > 0 && (opts.versionsOnly || !exists(strings.Join(parts[:onDisk], "+"))) {
		onDisk--
	}
	st, err := opts.openStore()
	if err != nil && onDisk == 0 {
		if spec != "" && errors.Is(err, store.ErrNoRepository) {
			err = problem.New("there is no file %q, and %w", spec, store.ErrNoRepository).
				Hint("check the path; for a version, go into its repository or name it with -C DIR")
		}
		return nil, nil, err
	}
	if onDisk > 0 && (err != nil || !isRef(st, parts[0])) {
		s, err := openPath(ctx, strings.Join(parts[:onDisk], "+"), opts)
		return s, parts[onDisk:], err
	}
	if parts[0] == "" {
		s, err := openWorkingTree(st, opts)
		if err != nil {
			return nil, nil, err
		}
		return s.refusingIfPlain(), parts[1:], nil
	}
	if s, steps, err := openRevisionPath(ctx, st, spec, opts); s != nil || err != nil {
		return s, steps, err
	}
	name, commit, steps, err := Recorded(ctx, st, spec)
	if errors.Is(err, ErrNoVersion) {
		err = problem.New("%w or file %q", ErrNoVersion, parts[0]).Hint("%s", problem.HintOf(err))
	}
	if err != nil {
		return nil, nil, err
	}
	s, err := OfCommit(st, name, commit, opts)
	if err != nil {
		return nil, nil, err
	}
	return s.refusingIfPlain(), steps, nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil || name == "-"
}

func isRef(st *store.Store, name string) bool {
	id, _ := lookUpRef(st, name) // a damaged ref must not hide a file
	return !id.IsZero()
}

// Recorded resolves as much of an expression as is stored: a recorded name wins
// over a computed one. It returns that part's name and commit, and the steps after it.
func Recorded(ctx context.Context, st *store.Store,
	expression string) (name string, commit store.ID, steps []string, err error) {
	parts := strings.Split(expression, "+")
	for i, step := range parts[1:] {
		if canonical, err := lens.Canonical(step); err == nil { // a tag may record a lens that this gild lacks
			parts[i+1] = canonical
		}
	}
	for n := len(parts); n > 1; n-- {
		name = strings.Join(parts[:n], "+")
		if commit, err = lookUpRef(st, name); err != nil || !commit.IsZero() {
			return name, commit, parts[n:], err
		}
	}
	if commit, err = Resolve(ctx, st, expression); err == nil { // as in v1.0+no-nil~1
		return expression, commit, nil, nil
	}
	commit, err = Resolve(ctx, st, parts[0])
	return parts[0], commit, parts[1:], err
}

func lookUpRef(st *store.Store, name string) (store.ID, error) {
	for _, prefix := range []string{store.TagPrefix, store.BranchPrefix, store.RemotePrefix, "refs/", ""} {
		id, err := st.Ref(prefix + name)
		if err != nil {
			return id, err
		}
		if !id.IsZero() {
			commit, _, err := st.Peel(id)
			return commit, err
		}
	}
	return store.ID{}, nil
}

// Resolve returns the commit of a stored version: a tag, a branch, HEAD, the
// start of a commit id or of a fingerprint, each perhaps followed by ~N or ^N.
func Resolve(ctx context.Context, st *store.Store, name string) (store.ID, error) {
	if i := strings.LastIndexAny(name, "~^"); i > 0 {
		if n, err := strconv.Atoi(name[i+1:]); err == nil && n >= 0 {
			return resolveAncestor(ctx, st, name, i, n)
		} else if i == len(name)-1 {
			return resolveAncestor(ctx, st, name, i, 1)
		}
	}
	if commit, err := lookUpRef(st, name); err != nil || !commit.IsZero() {
		return commit, err
	}
	digits := strings.ToLower(strings.TrimPrefix(name, lens.FingerprintURN))
	commits, err := st.CommitsWithPrefix(digits)
	if err == nil && len(commits) == 0 && len(digits) >= 4 && strings.Trim(digits, "0123456789abcdef") == "" {
		commits, err = withFingerprint(ctx, st, digits)
	}
	switch {
	case err != nil:
		return store.ID{}, err
	case len(commits) == 1:
		return commits[0], nil
	case len(commits) > 1:
		return store.ID{}, problem.New("%s fits %d versions", name, len(commits)).Hint("give more of its digits")
	case name == "HEAD":
		return store.ID{}, problem.New("nothing has been committed yet").
			Hint("record a first version with `gild commit -m MESSAGE`")
	}
	missing := problem.New("%w %q", ErrNoVersion, name)
	if tags, err := Tags(st); err == nil && problem.Nearest(name, tags) != "" {
		return store.ID{}, missing.Hint("did you mean %s? `gild log --all` shows all versions", problem.Nearest(name, tags))
	}
	return store.ID{}, missing.Hint("`gild log --all` shows the versions")
}

// resolveAncestor resolves a name whose last operator, at i, has the number n.
func resolveAncestor(ctx context.Context, st *store.Store, name string, i, n int) (store.ID, error) {
	id, err := Resolve(ctx, st, name[:i])
	generations, parent := n, 0
	if name[i] == '^' {
		generations, parent = min(n, 1), n-1
	}
	for ; generations > 0 && err == nil; generations-- {
		c, err := st.Commit(id)
		if err != nil {
			return id, err
		}
		if parent >= len(c.Parents) {
			return id, problem.New("%s lies before the start of the history", name).
				Hint("`gild log` shows how far it goes back")
		}
		id = c.Parents[parent]
	}
	return id, err
}

// withFingerprint returns one commit for each fingerprint with a prefix: the
// first that is tagged, or else the first.
func withFingerprint(ctx context.Context, st *store.Store, prefix string) ([]store.ID, error) {
	names, tips, err := Names(st)
	if err != nil {
		return nil, err
	}
	log, err := st.Log(tips...)
	if err != nil {
		return nil, err
	}
	tagged := func(id store.ID) bool {
		return slices.ContainsFunc(names[id], func(ref string) bool { return strings.HasPrefix(ref, store.TagPrefix) })
	}
	chosen := map[string]store.ID{}
	for _, c := range log {
		var summary corpus.Summary
		s, err := OfCommit(st, c.ID.Short(), c.ID, Options{})
		if err == nil {
			summary, err = s.Summary(ctx)
		}
		if errors.Is(err, store.ErrDamaged) || ctx.Err() != nil {
			return nil, err
		}
		if later, seen := chosen[summary.Fingerprint]; strings.HasPrefix(summary.Fingerprint, prefix) &&
			(!seen || tagged(c.ID) || !tagged(later)) {
			chosen[summary.Fingerprint] = c.ID
		}
	}
	var commits []store.ID
	for _, id := range chosen {
		commits = append(commits, id)
	}
	return commits, nil
}

// Names returns the full names of the branches, tags and remote branches at each
// commit, and all those commits, HEAD's first.
func Names(st *store.Store) (map[store.ID][]string, []store.ID, error) {
	head, err := st.Head()
	if err != nil {
		return nil, nil, err
	}
	names, tips := map[store.ID][]string{}, []store.ID{head.Commit}
	for _, prefix := range []string{store.BranchPrefix, store.TagPrefix, store.RemotePrefix} {
		refs, err := st.Refs(prefix)
		if err != nil {
			return nil, nil, err
		}
		slices.SortFunc(refs, func(a, b store.Ref) int { return corpus.CompareIDs(a.Name, b.Name) })
		for _, ref := range refs {
			commit, _, err := st.Peel(ref.ID)
			if err != nil {
				return nil, nil, err
			}
			if !commit.IsZero() && !strings.HasSuffix(ref.Name, "/HEAD") {
				names[commit], tips = append(names[commit], ref.Name), append(tips, commit)
			}
		}
	}
	return names, tips, nil
}

// PublishedPrefix starts the names of the tags that record publications.
const PublishedPrefix = "published/"

// Tags returns the names of the tagged versions in natural order.
func Tags(st *store.Store) ([]string, error) {
	refs, err := st.Refs(store.TagPrefix)
	var tags []string
	for _, ref := range refs {
		if tag := strings.TrimPrefix(ref.Name, store.TagPrefix); !strings.HasPrefix(tag, PublishedPrefix) {
			tags = append(tags, tag)
		}
	}
	slices.SortFunc(tags, corpus.CompareIDs)
	return tags, err
}

// IsPattern reports whether a specification stands for several tags, as 'v1.0+noise-*' does.
func IsPattern(spec string) bool { return strings.ContainsAny(spec, "*?[") && !exists(spec) }

// Expand returns the tags that a pattern matches. Any other specification stands for itself.
func Expand(spec string, opts Options) ([]string, error) {
	if !IsPattern(spec) {
		return []string{spec}, nil
	}
	st, err := opts.openStore()
	if err != nil {
		return nil, err
	}
	tags, err := Tags(st)
	tags = slices.DeleteFunc(tags, func(tag string) bool {
		matches, _ := path.Match(spec, tag) // a malformed pattern matches nothing
		return !matches
	})
	if err == nil && len(tags) == 0 {
		err = problem.New("no tag matches %q", spec).Hint("`gild tag` lists the tags")
	}
	return tags, err
}

package repo

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Verdict says whether a derived version is what its lens makes of its parent.
type Verdict struct {
	Version string   `json:"version"`
	Commit  store.ID `json:"commit"`
	OK      bool     `json:"ok"`
	// Documents and Files are those that differ from the replay.
	Documents []string `json:"documents,omitempty"`
	Files     []string `json:"files,omitempty"`
	// Problem is anything else that is wrong.
	Problem string `json:"problem,omitempty"`
}

// claim is a version that says that it is derived.
type claim struct {
	*Verdict
	step, parentName string
	parent           store.ID
	variant          *variant
}

// Verify replays each step that led to these versions, or with none, to every
// tag, from the parent and the inputs stored with the result. It writes nothing,
// and reads neither the working tree nor the network.
func (r *Repo) Verify(ctx context.Context, versions ...string) ([]Verdict, error) {
	claims, err := r.claims(ctx, versions)
	if err != nil {
		return nil, err
	}
	byParent := map[store.ID][]*claim{}
	for _, c := range claims {
		if c.Problem == "" {
			byParent[c.parent] = append(byParent[c.parent], c)
		}
	}
	verdicts := make([]Verdict, len(claims))
	for i, c := range claims {
		if siblings := byParent[c.parent]; siblings != nil {
			delete(byParent, c.parent)
			if err := r.replay(ctx, siblings); err != nil {
				for _, sibling := range siblings {
					sibling.fail(err)
				}
			}
		}
		verdicts[i] = *c.Verdict
	}
	return verdicts, ctx.Err()
}

func (c *claim) fail(err error) {
	c.OK = false
	if c.Problem == "" {
		c.Problem = "it cannot be replayed: " + err.Error()
	}
}

// claims follows each version back through its steps.
func (r *Repo) claims(ctx context.Context, versions []string) (claims []*claim, err error) {
	if len(versions) == 0 {
		if versions, err = source.Tags(r.store); err != nil {
			return nil, err
		}
	}
	seen := map[string]bool{}
	for _, name := range versions {
		recorded, _, _, _ := source.Recorded(ctx, r.store, name) // Stored reports the error
		commit, err := r.Stored(ctx, name)
		if err != nil {
			return nil, err
		}
		var chain []*claim
		for name = recorded; !seen[name] && !commit.IsZero(); {
			seen[name] = true
			c, err := r.claimOf(name, commit)
			if err != nil {
				return nil, err
			} else if c == nil {
				break
			}
			chain, name, commit = append(chain, c), c.parentName, c.parent
		}
		slices.Reverse(chain)
		claims = append(claims, chain...)
	}
	return claims, nil
}

// claimOf reads what a version says of itself: by its tag, or else by its metadata. It is nil for one that is not derived.
func (r *Repo) claimOf(name string, id store.ID) (*claim, error) {
	commit, err := r.store.Commit(id)
	if err != nil {
		return nil, err
	}
	c := &claim{Verdict: &Verdict{Version: name, Commit: id}}
	if len(commit.Parents) > 0 {
		c.parent, c.parentName = commit.Parents[0], commit.Parents[0].Short()
	}
	if tag, _ := r.store.Ref(store.TagPrefix + name); !tag.IsZero() && strings.Contains(name, "+") { // no ref has a name such as v1+omax~1
		plus := strings.LastIndexByte(name, '+')
		c.step = name[plus+1:]
		parent, err := r.store.Ref(store.TagPrefix + name[:plus])
		if err == nil && !parent.IsZero() {
			c.parentName = name[:plus]
			c.parent, _, err = r.store.Peel(parent)
		}
		if err != nil {
			return nil, err
		}
	} else if version, err := r.Version(id); err != nil {
		return nil, err
	} else if c.step = lens.RecordedStep(version.Meta); c.step == "" || c.step != commit.Subject() { // an imported release has the block, and no parent here
		return nil, nil
	}
	if c.parent.IsZero() {
		c.Problem = "its parent is not in this clone; fetch the whole history"
	}
	return c, nil
}

// replay recomputes the children of one parent in one pass over it.
func (r *Repo) replay(ctx context.Context, claims []*claim) error {
	parent, err := source.OfCommit(r.store, claims[0].parentName, claims[0].parent, r.Options())
	if err != nil {
		return err
	}
	prepared, err := parent.LensParent()
	if err != nil {
		return err
	}
	prepared.Shelves, prepared.Warnings, prepared.Replay = []lens.Shelf{parent.Shelf()}, nil, true
	var variants []*variant
	for _, c := range claims {
		var l *lens.Lens
		child, err := source.OfCommit(r.store, c.Version, c.Commit, r.Options())
		if err == nil {
			l, err = lens.Prepare(ctx, c.step, prepared, child.Shelf())
		}
		if err != nil {
			c.fail(err)
			continue
		}
		c.variant = &variant{lens: l, report: l.NewReport()}
		variants = append(variants, c.variant)
	}
	files, err := parent.Digests(ctx)
	if err != nil {
		return err
	}
	hashOnly := func(_ *store.Base, data []byte) (store.ID, error) { return store.BlobID(data), nil }
	if err := r.runLenses(ctx, hashOnly, parent, files, variants, true); err != nil {
		return err
	}
	fingerprint := source.Summarize(files).Fingerprint
	return corpus.Map(ctx, claims, func(c *claim) (_ struct{}, _ error) {
		if c.variant != nil {
			if err := r.judge(c, parent, fingerprint, files); err != nil {
				c.fail(err)
			}
		}
		return
	}, func(struct{}) error { return nil })
}

// judge compares a stored version with its replay: file by file, and then the commit.
func (r *Repo) judge(c *claim, parent *source.Source, fingerprint string, files []source.FileDigest) error {
	expected := map[string]store.ID{}
	for _, f := range c.variant.changed {
		expected[files[f.position].Path] = f.blob
	}
	for path, data := range c.variant.files(parent, fingerprint) {
		expected[path] = store.BlobID(data)
	}
	stored, err := r.store.Commit(c.Commit)
	if err != nil {
		return err
	}
	differing, err := r.differing(parent.Tree, stored.Tree, expected)
	if err != nil {
		return err
	}
	for _, path := range differing {
		if role, name := tree.Classify(path); role == tree.DocumentFile {
			c.Documents = append(c.Documents, name.String())
		} else {
			c.Files = append(c.Files, path)
		}
	}
	origin, err := r.store.Commit(c.parent)
	if err != nil {
		return err
	}
	replayed := c.variant.commit(origin, stored.Tree)
	c.OK = len(differing) == 0
	if c.OK && replayed.Hash() != c.Commit {
		c.OK, c.Problem = false, "its files are right, and its commit has another parent, author, date or message than `gild derive` gives"
	}
	return nil
}

// differing returns the paths at which a tree is not its parent's with the expected changes.
func (r *Repo) differing(parent, child store.ID, expected map[string]store.ID) ([]string, error) {
	changes, err := r.store.Diff(parent, child)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, change := range changes {
		path := max(change.Old.Path, change.New.Path) // one of them may be empty
		if blob, ok := expected[path]; !ok || blob != change.New.ID ||
			change.New.Mode != store.Regular && change.New.Mode != change.Old.Mode {
			paths = append(paths, path)
		} else if _, err := r.store.Blob(blob); err != nil {
			return nil, err
		}
		delete(expected, path)
	}
	for path := range maps.Keys(expected) {
		if e, err := r.store.Find(child, path); err != nil {
			return nil, err
		} else if e.ID != expected[path] {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, corpus.CompareIDs)
	return paths, nil
}

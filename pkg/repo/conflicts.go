package repo

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// ErrConflicts is in the chain of the error of a commit that open conflicts stand in the way of.
var ErrConflicts = errors.New("there are open conflicts")

// Conflict is an open conflict in the working tree.
type Conflict struct {
	// Number names it for Resolve, and stays the same while others are settled.
	Number int `json:"number"`
	// Document is the document's id. For another file it is the path, and Split is "".
	Document string `json:"document"`
	Split    string `json:"split,omitempty"`
	merge.Conflict
}

// Place names the document or file for people.
func (c Conflict) Place() string {
	if c.Split == "" {
		return c.Document
	}
	return "document " + corpus.Name{Split: c.Split, ID: c.Document}.String()
}

// unfinished is a merge, pick, revert or adjudication that waits for a commit.
//
// It is stored as a commit under the private ref "merge". That commit's tree has
// merge.json, before/ (the corpus at the start) and sides/ (the files that
// the items name), and its parents are the versions involved, so git's gc spares them all.
type unfinished struct {
	// Description says what the user did, and Message is that of the commit to come.
	Description string `json:"description"`
	Message     string `json:"message"`
	// Head is what was checked out. If that has changed, another program has finished or dropped the work.
	Head store.ID `json:"head,omitzero"`
	// Git is how far plain git had got. A reset drops the work too, and leaves Head as it is.
	Git *store.GitMark `json:"git,omitempty"`
	// Merged is the second parent of the commit to come, and Picked the commit that it repeats.
	Merged store.ID `json:"merged,omitzero"`
	Picked store.ID `json:"picked,omitzero"`
	Before store.ID `json:"before,omitzero"`
	// Files are the paths, beside documents, that were changed.
	Files    []string     `json:"files,omitempty"`
	Items    []*mergeItem `json:"items"`
	Numbered int          `json:"numbered"`

	Style    string   `json:"annotation_style,omitempty"`
	NILs     []string `json:"nil_iris,omitempty"`
	Keep     []string `json:"keep,omitempty"`
	Disputed bool     `json:"disputed,omitempty"`
}

const (
	unfinishedRef  = "merge"
	unfinishedFile = "merge.json"
)

func (u *unfinished) conflicts() []Conflict {
	conflicts := []Conflict{}
	if u == nil {
		return conflicts
	}
	for _, item := range u.Items {
		conflicts = append(conflicts, item.Open...)
	}
	slices.SortFunc(conflicts, func(a, b Conflict) int { return a.Number - b.Number })
	return conflicts
}

func (u *unfinished) merger(r *Repo, tx *store.Tx) itemMerger {
	styles, _ := metadata.ParseStyles(u.Style) // none, if it is empty
	return itemMerger{r, tx, merge.Options{Styles: styles, Keep: u.Keep, Disputed: u.Disputed}, u.NILs}
}

// unfinished returns the work that waits for a commit, or nil.
func (r *Repo) unfinished() (*unfinished, error) {
	record, err := r.store.Ref(r.store.PrivateRef(unfinishedRef))
	if err != nil || record.IsZero() || !r.store.Has(record) { // git prunes it when told to expire all its logs
		return nil, err
	}
	root, err := r.store.TreeOf(record)
	if err != nil {
		return nil, err
	}
	data, err := r.store.ReadFile(root, unfinishedFile)
	if err != nil {
		return nil, err
	}
	u := new(unfinished)
	if err := json.Unmarshal(data, u); err != nil || slices.Contains(u.Items, nil) {
		return nil, problem.New("%w: the record of the merge cannot be read", store.ErrDamaged).
			Hint("`gild gc --forget` drops it, with the journal")
	}
	if head, err := r.store.Head(); err != nil || head.Commit != u.Head {
		return nil, err
	}
	if u.Git != nil && r.store.GitMark().After(*u.Git) {
		return nil, nil
	}
	return u, nil
}

// restores reports whether Abort puts a file back.
func (u *unfinished) restores(path string) bool {
	role, _ := tree.Classify(path)
	return role != tree.UserFile || path == metadata.Name || slices.Contains(u.Files, path)
}

// withoutOwnFiles returns u.Before less the user's uncommitted files, which Abort leaves alone, so that none is stored.
func (r *Repo) withoutOwnFiles(u *unfinished) (store.ID, error) {
	changes, err := r.changedSince(u.Head, u.Before)
	if err != nil {
		return store.ID{}, err
	}
	var committed []store.Entry
	for _, c := range changes {
		if !u.restores(c.Old.Path) {
			committed = append(committed, c.Old)
		}
	}
	return r.store.Edit(u.Before, committed)
}

// refuseUnfinished stops a command that cannot run in the middle of a merge.
func (r *Repo) refuseUnfinished() error {
	u, err := r.unfinished()
	if u != nil {
		return problem.New("`%s` is not finished", u.Description).
			Hint("settle it with `gild resolve` and `gild commit`, or go back with `gild merge --abort`")
	}
	return err
}

// saveUnfinished numbers the new conflicts and stores the record; nil removes it.
func (r *Repo) saveUnfinished(tx *store.Tx, u *unfinished) error {
	ref := r.store.PrivateRef(unfinishedRef)
	if u == nil {
		return tx.SetRef(ref, store.ID{})
	}
	before, err := r.withoutOwnFiles(u)
	if err != nil {
		return err
	}
	u.Before, u.Git = before, new(r.store.GitMark())
	entries := []store.Entry{{Path: "before", Mode: store.Folder, ID: u.Before}}
	for _, item := range u.Items {
		for i := range item.Open {
			if item.Open[i].Number == 0 {
				u.Numbered++
				item.Open[i].Number = u.Numbered
			}
		}
		for _, f := range []mergeFile{item.Base, item.Ours, item.Theirs, item.Result} {
			entries = append(entries, store.Entry{Path: "sides/" + f.Blob.String(), ID: f.Blob})
		}
	}
	data, err := json.Marshal(u)
	if err != nil {
		return err
	}
	blob, err := tx.PutBlob(data)
	if err != nil {
		return err
	}
	by := store.Signature{Name: "gild", When: time.Now()}
	c := store.Commit{Author: by, Committer: by, Message: u.Description,
		Parents: slices.DeleteFunc([]store.ID{u.Head, u.Merged, u.Picked}, store.ID.IsZero)}
	if c.Tree, err = r.store.Edit(store.ID{}, append(entries, store.Entry{Path: unfinishedFile, ID: blob})); err != nil {
		return err
	}
	record, err := tx.PutCommit(c)
	if err != nil {
		return err
	}
	return tx.SetRef(ref, record)
}

// Conflicts returns the open conflicts, in the order of their numbers.
func (r *Repo) Conflicts() ([]Conflict, error) {
	u, err := r.unfinished()
	return u.conflicts(), err
}

// Dispute is two readings of one document that have no common base, such as two annotators'.
type Dispute struct {
	Ours, Theirs *corpus.Document
}

// Dispute puts each Ours into the draft of a Repo.Edit, and leaves every mention
// that differs in Theirs as a conflict for Resolve. It returns those conflicts.
// The description says what the user did. Call it once in an edit.
func (d *Draft) Dispute(ctx context.Context, description string, disputes []Dispute) ([]Conflict, error) {
	if err := d.repo.refuseUnfinished(); err != nil {
		return nil, err
	}
	u := &unfinished{Description: description, Head: d.tx.Head().Commit, Before: d.base.Tree,
		NILs: d.base.Meta.List(metadata.NILIRIs), Disputed: true}
	m := u.merger(d.repo, d.tx)
	err := corpus.Map(ctx, disputes, func(dispute Dispute) (*mergeItem, error) {
		var files [2]mergeFile
		for i, doc := range []*corpus.Document{dispute.Ours, dispute.Theirs} {
			blob, err := d.tx.PutBlob(nif.Encode(doc))
			if err != nil {
				return nil, err
			}
			files[i] = mergeFile{dispute.Ours.Split, dispute.Ours.ID, blob}
		}
		item := &mergeItem{Ours: files[0], Theirs: files[1]}
		return item, errors.Join(tree.CheckSplit(dispute.Ours.Split), m.run(item))
	}, func(item *mergeItem) error {
		d.putStored(item.Result.name(), item.Result.Blob)
		if len(item.Open) > 0 {
			u.Items = append(u.Items, item)
		}
		return nil
	})
	if err == nil && len(u.Items) > 0 {
		err = d.repo.saveUnfinished(d.tx, u)
	}
	return u.conflicts(), err
}

// Abort drops an unfinished merge, pick or revert, and returns its description. The
// corpus, its metadata and the files that were merged become what they were; other files stay.
func (r *Repo) Abort(ctx context.Context) (description string, err error) {
	err = r.store.Update(ctx, "merge --abort", func(tx *store.Tx) error {
		u, err := r.unfinished()
		if err != nil {
			return err
		} else if u == nil {
			return problem.New("no merge is under way").Hint("`gild undo` takes back one that is finished")
		}
		description = u.Description
		now, err := r.store.Snapshot()
		if err != nil {
			return err
		}
		changes, err := r.store.Diff(now, u.Before)
		if err != nil {
			return err
		}
		var restored []store.Entry
		for _, c := range changes {
			if u.restores(c.New.Path) {
				restored = append(restored, c.New)
			}
		}
		before, err := r.store.Edit(now, restored)
		if err != nil {
			return err
		}
		return errors.Join(tx.UpdateWork(now, before), r.saveUnfinished(tx, nil))
	})
	return description, err
}

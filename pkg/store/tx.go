package store

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Tx is one operation on a repository. Its objects can be read at once, and
// its Put methods are safe for concurrent use; refs and working files change
// only when it ends.
type Tx struct {
	w     *writer
	batch *batch
	head  Head
	op    Operation
	// changes are those that the working tree will get.
	changes []Change
	index   []indexEntry
	// meanwhile runs beside the last steps.
	meanwhile []func()
	// refusal is why the second of two operations does not happen.
	refusal error
}

// Update runs change as the only writer, and then makes all that it asked for
// happen, as one operation in the journal. If change fails, nothing happens.
// The description says what the user did: "commit", "import x.ttl".
func (s *Store) Update(ctx context.Context, description string, change func(*Tx) error) error {
	return s.update(ctx, description, func(tx *Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		if err := tx.finish(ctx); err != nil {
			return err
		}
		if n := tx.op.Number; n > 0 && (n%tidyEvery == 0 || tx.op.first != nil && n%tidyEvery == 1) {
			_ = tx.tidy(ctx) // the operation is done, and a later one packs what this leaves
		}
		return tx.refusal
	})
}

// update runs work as the only writer.
func (s *Store) update(ctx context.Context, description string, work func(*Tx) error) (err error) {
	w, err := s.newWriter(ctx, true)
	if err != nil {
		return err
	}
	tx := &Tx{w: w, batch: &batch{writer: w},
		op: Operation{Description: description, Time: time.Now().Truncate(time.Second)}}
	s.objects.setBatch(tx.batch)
	defer func() {
		s.objects.setBatch(nil)
		if closeErr := errors.Join(tx.batch.discard(), w.release()); err == nil {
			err = closeErr
		}
	}()
	s.objects.dropPacks((*pack).isDeleted) // what was pruned since they were opened must be stored anew
	if err := w.finishPending(ctx); err != nil {
		return err
	}
	s.stuck.Store(nil)
	s.unmerged.Store(nil)
	for _, state := range []string{"MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD"} {
		if _, err := os.Stat(filepath.Join(s.gitDir, state)); err == nil {
			return problem.New("git is in the middle of a merge or rebase here (%s)", state).
				Hint("finish or abort it with git")
		}
	}
	if tx.head, err = s.Head(); err != nil {
		return err
	}
	return work(tx)
}

func (o *objects) setBatch(b *batch) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.batch = b
}

// Head returns what is checked out, as this Tx will leave it.
func (tx *Tx) Head() Head { return tx.head }

// PutBlob stores a file's content, which the caller does not change afterwards.
func (tx *Tx) PutBlob(data []byte) (ID, error) {
	if len(data) > maxObjectSize {
		return ID{}, problem.New("a file in a version can be at most %d MiB", maxObjectSize>>20).Hint("split it")
	}
	return written(tx.batch.put(object{blobKind, data}))
}

// PutVariant stores a file's content as its difference from base. It does not keep data.
func (tx *Tx) PutVariant(base *Base, data []byte) (ID, error) {
	return written(tx.batch.putDelta(base, data))
}

func written(id ID, err error) (ID, error) {
	if err != nil {
		return id, cannotWrite(err)
	}
	return id, nil
}

// PutCommit stores a commit and all in its tree, and returns its id.
func (tx *Tx) PutCommit(c Commit) (ID, error) {
	var err error
	if c.Tree.IsZero() {
		c.Tree, err = tx.batch.put(object{kind: treeKind})
	}
	if err = errors.Join(err, tx.keep(c.Tree)); err != nil {
		return written(ID{}, err)
	}
	return written(tx.batch.put(c.encode()))
}

// PutAnnotation stores an annotated tag's object, for SetRef to name.
func (tx *Tx) PutAnnotation(a Annotation) (ID, error) { return written(tx.batch.put(a.encode())) }

// keep stores a tree or file that so far exists in memory or in the working tree only.
func (tx *Tx) keep(id ID) error {
	objects := &tx.w.objects
	objects.mu.RLock()
	load := objects.unsaved[id]
	objects.mu.RUnlock()
	if load == nil {
		return nil
	}
	if held, _ := tx.batch.holds(id); held {
		return nil
	}
	stored := objects.has(id)
	if stored && !tx.mayBeOrphan(id) {
		return nil
	}
	found, err := objects.read(id)
	if err == nil && found.kind == treeKind {
		var entries []Entry
		entries, err = tx.w.readTree(id)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = tx.keep(entries[i].ID)
		}
	}
	if err == nil {
		_, err = tx.batch.put(found)
	}
	return err
}

// mayBeOrphan reports whether a stored tree may lack what it names. Loose
// objects are written side by side, so a crash can leave any part of them.
func (tx *Tx) mayBeOrphan(id ID) bool {
	_, err := os.Stat(loosePath(tx.w.objects.dirs[0], id))
	return err == nil
}

// SetRef gives a ref a value; the zero ID deletes it.
func (tx *Tx) SetRef(name string, id ID) error {
	if !IsValidRef(name) {
		return problem.New("git does not allow the name %q", name).Hint("use letters, digits, dots and dashes")
	}
	if name == tx.head.Branch {
		tx.head.Commit = id
	}
	return tx.setRaw(name, rawID(id))
}

func rawID(id ID) string {
	if id.IsZero() {
		return ""
	}
	return id.String()
}

func (tx *Tx) setRaw(name, content string) error {
	if i := slices.IndexFunc(tx.op.Refs, func(r RefChange) bool { return r.Name == name }); i >= 0 {
		tx.op.Refs[i].New = content
		return nil
	}
	old, err := tx.w.rawRef(name)
	if err == nil && old == "" && content != "" {
		err = tx.checkRoom(name)
	}
	tx.op.Refs = append(tx.op.Refs, RefChange{name, old, content})
	return err
}

// checkRoom refuses a new ref whose name is a folder of refs, or lies below another ref.
func (tx *Tx) checkRoom(name string) error {
	clashes, _, err := tx.w.refNames(name + "/")
	for dir := path.Dir(name); strings.Count(dir, "/") > 1; dir = path.Dir(dir) {
		if raw, _ := tx.w.rawRef(dir); raw != "" {
			clashes = append(clashes, dir)
		}
	}
	for _, r := range tx.op.Refs {
		if r.New != "" && (strings.HasPrefix(r.Name, name+"/") || strings.HasPrefix(name, r.Name+"/")) {
			clashes = append(clashes, r.Name)
		}
	}
	if len(clashes) > 0 {
		return problem.New("git cannot have %s beside %s", name, clashes[0]).Hint("choose another name")
	}
	return err
}

// SetHead makes a branch current, or with no Branch, a commit by itself. It does not touch the working tree.
func (tx *Tx) SetHead(head Head) error {
	tx.head = head
	if head.Branch == "" {
		return tx.setRaw("HEAD", rawID(head.Commit))
	}
	return tx.setRaw("HEAD", "ref: "+head.Branch)
}

// Advance moves the current branch, or HEAD if there is none, to a commit, and
// has git's index follow. It does not touch the working tree.
func (tx *Tx) Advance(commit ID) (err error) {
	if tx.op.Index, err = tx.w.TreeOf(commit); err != nil {
		return err
	}
	name, read := tx.head.Branch, rawID(tx.head.Commit)
	if name == "" {
		name = "HEAD"
	}
	if !slices.ContainsFunc(tx.op.Refs, func(r RefChange) bool { return r.Name == name }) {
		// The old value is the one that this Tx built on, even if git has moved it since.
		tx.op.Refs = append(tx.op.Refs, RefChange{Name: name, Old: read})
	}
	tx.head.Commit = commit
	return tx.setRaw(name, rawID(commit))
}

// UpdateWork gives the working tree the differences between two trees, once in
// a Tx. It refuses if a file that would change holds neither its old nor its new content.
func (tx *Tx) UpdateWork(from, to ID) error {
	if tx.changes != nil {
		return errors.New("store: the working tree is updated twice in one operation")
	}
	changes, err := tx.w.Diff(from, to)
	if err != nil || len(changes) == 0 {
		return err
	}
	if tx.index, err = tx.w.readIndex(); err == nil {
		tx.changes, err = tx.w.checkChanges(tx.index, changes)
	}
	return err
}

// Meanwhile has work run while the operation waits for the disk.
// The work may read objects, and is done when Update returns.
func (tx *Tx) Meanwhile(work func()) { tx.meanwhile = append(tx.meanwhile, work) }

// Irreversible marks an operation that changed the world outside, so that undo leaves it alone.
func (tx *Tx) Irreversible() { tx.op.Irreversible = true }

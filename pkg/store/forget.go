package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Forgotten says what Forget dropped.
type Forgotten struct {
	// Operations describes what can no longer be undone in this working tree, newest first.
	Operations []string `json:"operations"`
	Objects    int      `json:"objects"`
}

// Forget drops the journals of all working trees, the caches, and every object that no ref, index or
// reflog of git's reaches, and packs the rest. keep is asked, under the lock, which private refs stay.
func (s *Store) Forget(ctx context.Context, keep func(name string) bool) (result Packed, err error) {
	err = s.update(ctx, "gc --forget", func(tx *Tx) error {
		private, err := tx.w.stopOthers(ctx)
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(private, func(ref Ref) bool { return !keep(ref.Name) })
		reached, err := s.reachable(ctx, kept)
		if err != nil {
			return err
		}
		forgotten := &Forgotten{Operations: s.descriptions()}
		if err := tx.w.dropJournal(ctx, kept); err != nil {
			return cannotWrite(err)
		}
		packs, err := s.replaceablePacks()
		if err != nil {
			return err
		}
		dropped := map[ID]bool{}
		result, err = tx.repack(ctx, packs, func(id ID) bool {
			if !reached[id] {
				dropped[id] = true
			}
			return !reached[id]
		})
		forgotten.Objects = len(dropped)
		result.Forgotten = forgotten
		return err
	})
	return result, err
}

// descriptions lists the journal. An entry that is damaged is forgotten like any other.
func (s *Store) descriptions() []string {
	said := []string{}
	numbers, _ := s.operationNumbers() // they have just been listed
	for _, n := range slices.Backward(numbers) {
		record, _ := s.Ref(s.operationRef(n))
		if op, err := s.readOperation(record); err == nil {
			said = append(said, op.Description)
		}
	}
	return said
}

// stopOthers takes the index's lock in every working tree, which keeps gild and git from
// storing what would look unreachable. It returns the private refs.
func (w *writer) stopOthers(ctx context.Context) ([]Ref, error) {
	for _, dir := range w.gitDirs() {
		if err := w.lock(ctx, filepath.Join(dir, "index")); err != nil {
			return nil, cannotWrite(err)
		}
	}
	private, err := w.privateIn(w.privateHome())
	for _, ref := range private {
		if name := filepath.Base(ref.Name); name == pendingRef || name == backingOutRef {
			return nil, problem.New("a command was cut off in another worktree (%s)", ref.Name).
				Hint("run `gild status` there first")
		}
	}
	return private, err
}

// dropJournal goes in one step: once all private refs are in one file, that file is replaced.
func (w *writer) dropJournal(ctx context.Context, kept []Ref) error {
	err := w.lock(ctx, w.refPath(sparingRef))
	if err == nil {
		err = w.packPrivate(ctx)
	}
	if err == nil {
		err = w.changePrivate(ctx, func([]Ref) []Ref { return kept })
	}
	if err == nil {
		err = w.replace(w.sparingPath(), sparingLines(contentsOf(kept)))
	}
	if err != nil {
		return err
	}
	// The caches hold words of what is dropped, and git's list of commits would name some that are gone.
	stale := []string{w.gitHome().path("objects/info/commit-graph"), w.gitHome().path("objects/info/commit-graphs")}
	for _, dir := range w.gitDirs() {
		stale = append(stale, filepath.Join(dir, "gild", "cache"))
	}
	for _, name := range stale {
		err = errors.Join(err, os.RemoveAll(name))
	}
	return err
}

var anyID = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

// gitStates are the files and folders of a working tree in which git names objects.
var gitStates = []string{"HEAD", "ORIG_HEAD", "FETCH_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD",
	"AUTO_MERGE", "MERGE_AUTOSTASH", "rebase-merge", "rebase-apply", "sequencer", "logs", "refs"}

// roots returns what refs, indexes and git's logs and states name.
func (s *Store) roots() (roots []ID, err error) {
	refs, err := s.Refs("refs/")
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		if !isPrivate(ref.Name) {
			roots = append(roots, ref.ID)
		}
	}
	note := func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && (entry.IsDir() || name == s.sparingPath()) {
			return nil
		}
		data, readErr := readOptional(name)
		for _, digits := range anyID.FindAllString(string(data), -1) {
			if id, _ := ParseID(digits); s.Has(id) {
				roots = append(roots, id)
			}
		}
		return cmp.Or(err, readErr)
	}
	for _, dir := range s.gitDirs() {
		for _, state := range gitStates {
			err = errors.Join(err, filepath.WalkDir(filepath.Join(dir, state), note))
		}
		staged, indexErr := s.stagedIn(dir)
		roots, err = append(roots, staged), errors.Join(err, indexErr)
	}
	return roots, err
}

// stagedIn returns the index of a working tree as a tree.
func (s *Store) stagedIn(gitDir string) (ID, error) {
	name := filepath.Join(gitDir, "index")
	data, err := readOptional(name)
	if err != nil || data == nil {
		return ID{}, err
	}
	index, err := s.decodeIndex(data)
	if err != nil {
		return ID{}, problem.At(problem.Place{File: name}, "cannot tell what git has staged: %w", err).
			Hint("nothing has changed; commit in that working tree first")
	}
	return s.treeOfIndex(index)
}

// reachable returns the objects that the roots and some private refs lead to. Files are not read.
func (s *Store) reachable(ctx context.Context, private []Ref) (map[ID]bool, error) {
	queue, err := s.roots()
	for _, ref := range private {
		queue = append(queue, ref.ID)
	}
	reached := map[ID]bool{{}: true}
	for ; len(queue) > 0 && err == nil; queue = queue[1:] {
		if id := queue[0]; !reached[id] {
			var next []ID
			next, err = s.namedBy(id, reached)
			reached[id], queue, err = true, append(queue, next...), cmp.Or(err, ctx.Err())
		}
	}
	return reached, err
}

// namedBy returns the objects that one names, and marks the files among them as reached.
func (s *Store) namedBy(id ID, reached map[ID]bool) (next []ID, err error) {
	found, err := s.objects.read(id)
	if err != nil {
		return nil, err
	}
	switch found.kind {
	case commitKind:
		c, err := s.Commit(id)
		if err != nil {
			return nil, err
		}
		return append([]ID{c.Tree}, c.Parents...), nil
	case tagKind: // its first line names the object
		target, _ := ParseID(string(anyID.Find(found.data)))
		return []ID{target}, nil
	case treeKind:
		entries, err := s.readTree(id)
		for _, e := range entries {
			if e.Mode == Folder {
				next = append(next, e.ID)
			} else if e.Mode != Submodule {
				reached[e.ID] = true
			}
		}
		return next, err
	default:
		return nil, nil
	}
}

package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeNote changes a working file in one operation, and with commit records it.
func writeNote(t *testing.T, s *Store, content string, commit bool) {
	t.Helper()
	err := s.Update(t.Context(), "note", func(tx *Tx) error {
		from, err := s.Snapshot()
		blob, blobErr := tx.PutBlob([]byte(content))
		to, editErr := s.Edit(from, []Entry{{Path: "note", ID: blob}})
		if err := errors.Join(err, blobErr, editErr, tx.UpdateWork(from, to)); err != nil || !commit {
			return err
		}
		c := Commit{Tree: to, Author: Signature{Name: "A"}, Committer: Signature{Name: "A"}, Message: "Note"}
		if head := tx.Head().Commit; !head.IsZero() {
			c.Parents = []ID{head}
		}
		id, err := tx.PutCommit(c)
		return errors.Join(err, tx.Advance(id))
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheJournalPacksItselfAndIsForgotten(t *testing.T) {
	s := newTestStore(t)
	note := func(i int) string { return fmt.Sprint(strings.Repeat("a line of the note\n", 50), i) }
	const operations = 5 * tidyEvery
	for i := range operations {
		writeNote(t, s, note(i), i%2 == 1)
	}
	files := 0
	err := filepath.WalkDir(s.gitDir, func(_ string, _ fs.DirEntry, err error) error {
		files++
		return err
	})
	ops, opsErr := s.Operations(2 * operations)
	if err != nil || opsErr != nil || files > 50 || len(ops) != operations {
		t.Fatalf("%d files and %d operations: %v, %v", files, len(ops), err, opsErr)
	}
	packed, err := s.Forget(t.Context(), func(string) bool { return false })
	if err != nil || len(packed.Forgotten.Operations) != operations {
		t.Fatalf("%+v, %v", packed, err)
	}
	for i := range operations {
		if _, err := s.Blob(BlobID([]byte(note(i)))); s.Has(BlobID([]byte(note(i)))) != (i%2 == 1) || i%2 == 1 && err != nil {
			t.Errorf("only committed notes should stay, and note %d gives %v", i, err)
		}
	}
	runGit(t, s, "fsck", "--strict")
}

func TestAJournalAmongGitsRefsMovesOutAndSurvivesGitsGC(t *testing.T) {
	s := newTestStore(t)
	writeNote(t, s, "one", true)
	writeNote(t, s, "two", false)
	if err := errors.Join(os.Rename(s.privateHome().path("refs/gild"), s.gitHome().path("refs/gild")),
		os.Remove(s.sparingPath())); err != nil {
		t.Fatal(err)
	}
	runGit(t, s, "pack-refs", "--all")
	writeNote(t, s, "three", false)
	runGit(t, s, "gc", "-q", "--prune=now")
	damage, err := s.Check(t.Context(), func(int, int) {})
	ops, opsErr := s.Operations(9)
	refs := runGit(t, s, "for-each-ref", "--format=%(refname)")
	if err != nil || opsErr != nil || len(damage.Files) > 0 || len(ops) != 3 || refs != "refs/heads/main" {
		t.Fatalf("%v, %d operations, refs %q: %v, %v", damage, len(ops), refs, err, opsErr)
	}
}

func TestChangesThatDoNotFitAreRefused(t *testing.T) {
	s, content := newTestStore(t), strings.Repeat("x", 9000)
	writeNote(t, s, content, true)
	changes := make([]Change, 1000)
	for i := range changes {
		changes[i].New = Entry{fmt.Sprint(i), Regular, BlobID([]byte(content))}
	}
	if err := s.checkSpace(changes, 12e6); err == nil || !strings.Contains(err.Error(), "needs 12.3 MB more") {
		t.Errorf("with too little room: %v", err)
	}
	if err := s.checkSpace(changes, 13e6); err != nil {
		t.Errorf("with enough: %v", err)
	}
}

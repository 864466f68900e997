package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

func newTestStore(t testing.TB) *Store {
	s, err := Init(filepath.Join(t.TempDir(), "r"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestEditAndDiffAreInverse(t *testing.T) {
	s, random := newTestStore(t), rand.New(rand.NewPCG(9, 9))
	randomTree := func() ID {
		var entries []Entry
		for range random.IntN(8) {
			parts := []string{"a", "a.b", "a-", "b"}
			path := parts[random.IntN(4)] + []string{"", "/x", "/a/y", "/a.z"}[random.IntN(4)]
			entries = append(entries, Entry{Path: path, ID: ID{byte(1 + random.IntN(2))}})
		}
		tree, err := s.Edit(ID{}, entries)
		if err != nil {
			t.Fatal(err)
		}
		return tree
	}
	for range 2000 {
		from, to := randomTree(), randomTree()
		changes, err := s.Diff(from, to)
		var edits []Entry
		for _, c := range changes {
			edits = append(edits, c.New)
		}
		if got, editErr := s.Edit(from, edits); got != to || errors.Join(err, editErr) != nil {
			t.Fatalf("%v does not lead there: %v, %v", changes, err, editErr)
		}
	}
}

// rawTree stores a tree as no well-behaved program would write it.
func rawTree(tx *Tx, entries ...Entry) ID {
	var data []byte
	for _, e := range entries {
		data = append(fmt.Appendf(data, "%o %s\x00", e.Mode, e.Path), e.ID[:]...)
	}
	id, _ := tx.batch.put(object{treeKind, data})
	return id
}

func TestATreeNeverWritesOutsideTheWorkingTreeOrInsideGit(t *testing.T) {
	for _, name := range []string{"..", ".git", ".GIT", "git~1", ".git ", ".g\u200cit", ".git::$INDEX_ALLOCATION", `..\x`, "a/../..", "link", "old-link"} {
		s := newTestStore(t)
		outside := filepath.Dir(s.root)
		if err := os.Symlink(outside, filepath.Join(s.root, "old-link")); err != nil {
			t.Skip("skipped: no symbolic links here")
		}
		err := s.Update(t.Context(), "checkout", func(tx *Tx) error {
			blob, _ := tx.PutBlob([]byte(outside))
			return tx.UpdateWork(ID{}, rawTree(tx, Entry{"link", Symlink, blob}, Entry{name, Folder, rawTree(tx, Entry{"planted", Regular, blob})}))
		})
		found, _ := filepath.Glob(filepath.Join(outside, "planted"))
		inGit, _ := filepath.Glob(filepath.Join(s.gitDir, "planted"))
		if err == nil || len(found)+len(inGit) > 0 {
			t.Errorf("%q: %v, and it wrote %v", name, err, append(found, inGit...))
		}
	}
}

func FuzzDelta(f *testing.F) {
	line := strings.Repeat("a long line with words in it ", 4)
	f.Add([]byte("1"+line+"\n2"+line+"\n3"+line+"\n"), []byte("1"+line+"x\n3"+line+"\nnew"))
	f.Add(bytes.Repeat([]byte("x"), 70000), bytes.Repeat([]byte("x"), 70001))
	f.Fuzz(func(t *testing.T, base, target []byte) {
		if len(base) == 0 || len(target) == 0 {
			return
		}
		if got, err := packfile.PatchDelta(base, NewBase(base).delta(target)); err != nil || !bytes.Equal(got, target) {
			t.Fatalf("%q, %v", got, err)
		}
	})
}

func FuzzIndex(f *testing.F) {
	sound := encodeIndex([]indexEntry{{Entry: Entry{"a", Regular, ID{1}}}, {Entry: Entry{"b/c", Executable, ID{2}}, sparse: true}})
	f.Add(sound[:len(sound)-20])
	s := newTestStore(f)
	f.Fuzz(func(t *testing.T, body []byte) {
		entries, err := s.decodeIndex(append(body[:len(body):len(body)], make([]byte, 20)...))
		if err != nil {
			return
		}
		if again, err := s.decodeIndex(encodeIndex(entries)); err != nil || fmt.Sprint(again) != fmt.Sprint(entries) {
			t.Fatalf("%v came back as %v, %v", entries, again, err)
		}
	})
}

func FuzzObjects(f *testing.F) {
	tree := object{treeKind, []byte("100644 a\x00" + strings.Repeat("i", 20))}
	f.Add(deflate(nil, tree.header(), tree.data))
	f.Add(tree.data)
	f.Add(append(make([]byte, packHeaderSize), encodeEntry(tree)...))
	s := newTestStore(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if found, err := decodeLoose(data); err == nil && kindNames[found.kind] == "" {
			t.Fatal("an object of no kind")
		}
		s.objects.remember(ID{1}, func() (object, error) { return object{treeKind, data}, nil })
		entries, _ := s.readTree(ID{1})
		for _, e := range entries {
			if !filepath.IsLocal(e.Path) || strings.EqualFold(e.Path, ".git") {
				t.Fatalf("the entry %q passed", e.Path)
			}
		}
	})
}

func ExampleStore_Update() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	s, _ := Init(dir)
	err := s.Update(context.Background(), "add a note", func(tx *Tx) error {
		blob, _ := tx.PutBlob([]byte("hello\n"))
		tree, _ := s.Edit(ID{}, []Entry{{Path: "note.txt", ID: blob}})
		commit, err := tx.PutCommit(Commit{Tree: tree, Author: Signature{Name: "A"}, Committer: Signature{Name: "A"}, Message: "Add a note"})
		return errors.Join(err, tx.Advance(commit), tx.UpdateWork(ID{}, tree))
	})
	note, _ := os.ReadFile(filepath.Join(dir, "note.txt"))
	fmt.Println(strings.TrimSpace(string(note)), err)
	// Output: hello <nil>
}

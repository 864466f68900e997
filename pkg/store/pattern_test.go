package store

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

func runGit(t *testing.T, s *Store, args ...string) string {
	t.Helper()
	out, err := exec.Command(testenv.Program(t, "git"), append([]string{"-C", s.root}, args...)...).Output()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func putFile(s *Store, path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(s.workPath(path)), 0o777),
		os.WriteFile(s.workPath(path), []byte(content), 0o666))
}

func TestRandomTreesAndRulesGiveGitsTree(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: these file names need a disk that takes any")
	}
	random := rand.New(rand.NewPCG(22, 22))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	name := func() string {
		return pick("a", "a", "b", "b", "ab", "A", "a.1", "b.txt", "é", "a b", "a ", "#a", "!a", "[a]", `a\b`, "...", "-")
	}
	rules := func() string {
		text := pick("", "", "", "\uFEFF")
		for range 1 + random.IntN(4) {
			text += pick("", "", "!", "!", "/", "**/", `\`)
			for range 1 + random.IntN(3) {
				text += pick(name(), name(), "*", "*", "**", "/", "/", "?", "??", "/**/", "[a-b]", "[!a]", "[^b]", "[]a]",
					"[[:digit:]]", "[[:upper:]-]", "[", `\ `, "*.*")
			}
			text += pick("", "", "", "/", "/**", " ") + pick("\n", "\n", "\r\n")
		}
		return text
	}
	for round := range 300 {
		s := newTestStore(t)
		written := map[string]string{".git/info/exclude": rules(), ".gitignore": rules(), "a/.gitignore": rules()}
		for path, content := range written {
			if err := putFile(s, path, content); err != nil {
				t.Fatal(err)
			}
		}
		for range 30 { // a name that is taken by a file or a folder is passed over
			_ = putFile(s, pick("", "a/", name()+"/")+pick("", name()+"/")+name(), "x")
		}
		_ = os.Symlink("a", s.workPath(name()))
		ours, err := s.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		runGit(t, s, "add", "-A")
		theirs, _ := ParseID(runGit(t, s, "write-tree"))
		if changes, err := s.Diff(theirs, ours); err != nil || len(changes) > 0 {
			t.Fatalf("round %d, with %q: from git's tree to ours: %v, %v", round, written, changes, err)
		}
	}
}

func TestNoRuleLeavesADocumentOut(t *testing.T) {
	s := newTestStore(t)
	err := putFile(s, ".gitignore", "*\n")
	for _, path := range []string{"corpus/test/1.ttl", "corpus/test/notes.txt", "corpus/test/.old/1.ttl", "raw/1.ttl"} {
		err = errors.Join(err, putFile(s, path, "x"))
	}
	tree, snapshotErr := s.Snapshot()
	files, listErr := s.List(tree)
	err = errors.Join(err, snapshotErr, listErr)
	if err != nil || len(files) != 1 || files[0].Path != "corpus/test/1.ttl" {
		t.Fatalf("%v, %v", files, err)
	}
}

package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzBundleHeader(f *testing.F) {
	id := strings.Repeat("ab", 20)
	f.Add("# v2 git bundle\n" + id + " HEAD\n" + id + " refs/heads/x\n\nPACK")
	f.Add("# v3 git bundle\n@object-format=sha1\n-" + id + " needed\n\n")
	f.Fuzz(func(t *testing.T, header string) {
		listing, start, err := readBundleHeader(strings.NewReader(header))
		if err == nil && (header[start-1] != '\n' || listing.Head != "" && listing.Refs[listing.Head] != listing.Refs["HEAD"]) {
			t.Errorf("the pack starts at %d, and the refs are %+v", start, listing)
		}
	})
}

func newEmpty(t *testing.T) *Store {
	s, err := Init(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// withOneCommit returns a repository whose main has one file, and that file's id.
func withOneCommit(t *testing.T) (*Store, ID) {
	s, content := newEmpty(t), []byte("some content\n")
	err := s.Update(t.Context(), "commit", func(tx *Tx) error {
		blob, putErr := tx.PutBlob(content)
		root, editErr := s.Edit(ID{}, []Entry{{Path: "a.txt", ID: blob}})
		commit, err := tx.PutCommit(Commit{Tree: root, Message: "one"})
		return errors.Join(putErr, editErr, err, tx.Advance(commit))
	})
	if err != nil {
		t.Fatal(err)
	}
	return s, BlobID(content)
}

func fetchMain(t *testing.T, s *Store, address string) error {
	return s.Update(t.Context(), "fetch", func(tx *Tx) error {
		c, err := s.Connect(t.Context(), address, false)
		if err != nil {
			return err
		}
		defer c.Close()
		for name := range c.Refs {
			if strings.HasPrefix(name, "refs/gild/") {
				t.Errorf("%s is listed", name)
			}
		}
		tip := c.Refs[BranchPrefix+DefaultBranch]
		if err := tx.Fetch(t.Context(), c, []ID{tip}); err != nil {
			return err
		}
		return tx.SetRef(RemotePrefix+"origin/main", tip)
	})
}

func TestFetchTakesNothingDamaged(t *testing.T) {
	from, blob := withOneCommit(t)
	refs, _ := from.Refs(BranchPrefix)
	var bundle bytes.Buffer
	if err := from.WriteBundle(t.Context(), &bundle, refs); err != nil {
		t.Fatal(err)
	}
	whole := bundle.Bytes()
	flipped := bytes.Clone(whole)
	flipped[len(flipped)-30] ^= 1
	for name, data := range map[string][]byte{"whole": whole, "cut off": whole[:len(whole)-25], "flipped": flipped} {
		path, to := filepath.Join(t.TempDir(), "x.bundle"), newEmpty(t)
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		err := fetchMain(t, to, path)
		if tip, _ := to.Ref(RemotePrefix + "origin/main"); (err == nil) != (name == "whole") || tip.IsZero() == to.Has(blob) || (err == nil) != to.Has(blob) {
			t.Errorf("a %s bundle gives %v, and the ref is %s", name, err, tip)
		}
	}
	if err := fetchMain(t, newEmpty(t), from.Root()); err != nil {
		t.Error(err)
	}
	if err := os.Remove(loosePath(from.objects.dirs[0], blob)); err != nil {
		t.Fatal(err)
	}
	if err := fetchMain(t, newEmpty(t), from.Root()); !errors.Is(err, ErrDamaged) {
		t.Errorf("a repository that lacks a file gives %v", err)
	}
}

func TestConfigureLeavesOtherLinesAlone(t *testing.T) {
	s := newEmpty(t)
	const before, after = "# mine\n[core]\n\tbare\n", "[remote \"other\"]\n\turl = x ; why\n"
	if err := os.WriteFile(s.configPath(), []byte(before+"[remote \"a\"]\n\turl = old\n"+after), 0o666); err != nil {
		t.Fatal(err)
	}
	const odd = `C:\my "corpora" #1; ü `
	err := s.Update(t.Context(), "remote", func(tx *Tx) error { return tx.Configure(t.Context(), "remote", "a", Setting{"remote.a.url", odd}) })
	if data, _ := os.ReadFile(s.configPath()); err != nil || !strings.HasPrefix(string(data), before+after) || s.Config("remote.a.url") != odd {
		t.Errorf("%v; the file is\n%s", err, data)
	}
}

package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The journal and the record of a merge hold files that were never committed, and `git push --mirror` sends whatever
// is under refs/. So these refs are kept in a folder that git does not know, laid out as git's own are.
const (
	gildPrefix    = "refs/gild/"
	privateFolder = "gild-journal"
)

// privateKinds are the first parts of their names, after gildPrefix.
var privateKinds = []string{"op", "keep", pendingRef, backingOutRef, "merge", "remotes", "worktrees"}

func isPrivate(name string) bool {
	rest, ours := strings.CutPrefix(name, gildPrefix)
	first, _, _ := strings.Cut(rest, "/")
	return ours && slices.Contains(privateKinds, first)
}

// PrivateRef returns the full name of one of gild's own refs for this working tree. git does not see it.
func (s *Store) PrivateRef(name string) string {
	if s.gitDir != s.commonDir {
		name = "worktrees/" + filepath.Base(s.gitDir) + "/" + name
	}
	return gildPrefix + name
}

// refHome is a folder with refs/ and packed-refs.
type refHome string

func (h refHome) path(name string) string { return filepath.Join(string(h), filepath.FromSlash(name)) }
func (h refHome) packedPath() string      { return h.path("packed-refs") }

func (s *Store) gitHome() refHome     { return refHome(s.commonDir) }
func (s *Store) privateHome() refHome { return refHome(filepath.Join(s.commonDir, privateFolder)) }

func (s *Store) homeOf(name string) refHome {
	switch {
	case name == "HEAD":
		return refHome(s.gitDir)
	case isPrivate(name):
		return s.privateHome()
	}
	return s.gitHome()
}

// sparingRef has a reflog and no value. git's gc spares what a reflog names, and no push sends one.
const sparingRef = "refs/gild-journal"

func (s *Store) sparingPath() string { return s.gitHome().path("logs/" + sparingRef) }

// sparingLines dates its entries in the year 2100, so that git does not expire them.
func sparingLines(contents []string) (lines []byte) {
	for _, content := range contents {
		if id, ok := ParseID(content); ok {
			lines = fmt.Appendf(lines, "%s %s gild <> 4102444800 +0000\n", ID{}, id)
		}
	}
	return lines
}

// spare keeps git's gc from the objects that private refs are about to name.
func (w *writer) spare(ctx context.Context, contents ...string) error {
	if err := w.lock(ctx, w.refPath(sparingRef)); err != nil {
		return err
	}
	if err := beforeWrite(w.sparingPath()); err != nil {
		return err
	}
	return inFolder(w.sparingPath(), func() error {
		f, err := os.OpenFile(w.sparingPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		_, err = f.Write(sparingLines(contents))
		return errors.Join(err, f.Close())
	})
}

// privateIn lists the private refs of a home.
func (s *Store) privateIn(home refHome) ([]Ref, error) {
	values := map[string]ID{}
	err := home.list(gildPrefix, values)
	var refs []Ref
	for name, id := range values {
		if !isPrivate(name) {
			continue
		}
		if id.IsZero() && err == nil {
			id, err = s.Ref(name)
		}
		if !id.IsZero() {
			refs = append(refs, Ref{name, id})
		}
	}
	slices.SortFunc(refs, func(a, b Ref) int { return strings.Compare(a.Name, b.Name) })
	return refs, err
}

func contentsOf(refs []Ref) []string {
	contents := make([]string, len(refs))
	for i, ref := range refs {
		contents[i] = ref.ID.String()
	}
	return contents
}

// changePrivate rewrites the file of packed private refs, and then removes the loose ones, whose values it has.
// Whoever writes a private ref holds that file's lock.
func (w *writer) changePrivate(ctx context.Context, change func([]Ref) []Ref) error {
	home := w.privateHome()
	if err := w.lock(ctx, home.packedPath()); err != nil {
		return err
	}
	refs, err := w.privateIn(home)
	if err != nil {
		return err
	}
	var packed []byte
	for _, ref := range change(slices.Clone(refs)) {
		packed = fmt.Appendf(packed, "%s %s\n", ref.ID, ref.Name)
	}
	if err := w.replace(home.packedPath(), packed); err != nil {
		return err
	}
	return home.removeLoose(refs)
}

func (w *writer) packPrivate(ctx context.Context) error {
	return w.changePrivate(ctx, func(refs []Ref) []Ref { return refs })
}

func (h refHome) removeLoose(refs []Ref) error {
	for _, ref := range refs {
		if _, err := os.Lstat(h.path(ref.Name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := remove(h.path(ref.Name)); err != nil {
			return err
		}
	}
	return nil
}

// hidePrivate moves the private refs that are among git's, where format 1 may have them.
func (w *writer) hidePrivate(ctx context.Context) error {
	home := w.gitHome()
	exposed, err := w.privateIn(home)
	if err != nil || len(exposed) == 0 {
		return err
	}
	if err := w.lock(ctx, home.packedPath()); err != nil {
		return err
	}
	if err := w.spare(ctx, contentsOf(exposed)...); err != nil {
		return err
	}
	moving := map[string]bool{}
	for _, ref := range exposed {
		moving[ref.Name] = true
	}
	err = w.changePrivate(ctx, func(refs []Ref) []Ref {
		return append(slices.DeleteFunc(refs, func(ref Ref) bool { return moving[ref.Name] }), exposed...)
	})
	if err == nil {
		err = w.unpack(home, func(name string) bool { return moving[name] })
	}
	if err != nil {
		return err
	}
	return home.removeLoose(exposed)
}

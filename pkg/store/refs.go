package store

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/gild-corpus/gild/pkg/problem"
)

// The namespaces of refs.
const (
	BranchPrefix = "refs/heads/"
	TagPrefix    = "refs/tags/"
	RemotePrefix = "refs/remotes/"
)

// Ref is a full name, such as refs/tags/v1.0, with its value.
type Ref struct {
	Name string
	ID   ID
}

// Head is what is checked out.
type Head struct {
	// Branch is the full name of the current branch, or "" if a version is checked out by itself.
	Branch string
	// Commit is zero before the first commit.
	Commit ID
}

// IsValidRef reports whether git allows a full name.
func IsValidRef(name string) bool {
	return strings.HasPrefix(name, "refs/") && plumbing.ReferenceName(name).Validate() == nil
}

func (s *Store) refPath(name string) string { return s.homeOf(name).path(name) }

// rawRef returns a ref's content: forty digits, "ref: <name>", or "" if there is no such ref.
func (s *Store) rawRef(name string) (string, error) {
	if content, staged := s.stagedRef(name); staged {
		return content, nil
	}
	content, err := s.homeOf(name).read(name)
	if content == "" && err == nil && isPrivate(name) { // until a writer has moved it
		return s.gitHome().read(name)
	}
	return content, err
}

func (h refHome) read(name string) (string, error) {
	if info, err := os.Stat(h.path(name)); err == nil && !info.IsDir() {
		if data, err := readShared(h.path(name)); !errors.Is(err, fs.ErrNotExist) {
			return strings.TrimSpace(string(data)), err
		}
	}
	packed, err := readOptional(h.packedPath())
	if i := bytes.Index(packed, []byte(" "+name+"\n")); i >= 40 {
		return string(packed[i-40 : i]), nil
	}
	return "", err
}

// maxSymbolicDepth is git's own limit.
const maxSymbolicDepth = 5

// Ref returns the value of a ref, or the zero ID if there is none of that name.
func (s *Store) Ref(name string) (ID, error) {
	for range maxSymbolicDepth {
		if name != "HEAD" && !IsValidRef(name) {
			return ID{}, nil
		}
		raw, err := s.rawRef(name)
		if target, symbolic := strings.CutPrefix(raw, "ref: "); symbolic {
			name = target
			continue
		}
		if id, ok := ParseID(raw); ok || raw == "" {
			return id, err
		}
		break
	}
	return ID{}, problem.At(problem.Place{File: s.refPath(name)}, "%w: this ref holds no id", ErrDamaged).
		Hint("take its value from another clone")
}

// Head returns what is checked out.
func (s *Store) Head() (Head, error) {
	raw, err := s.rawRef("HEAD")
	if err != nil {
		return Head{}, err
	}
	var head Head
	if branch, symbolic := strings.CutPrefix(raw, "ref: "); symbolic {
		head.Branch = branch
	}
	head.Commit, err = s.Ref("HEAD")
	return head, err
}

// list adds the refs under a prefix that values lacks. A loose one gets the zero ID.
func (h refHome) list(prefix string, values map[string]ID) error {
	root := h.path(prefix)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, ".lock") && path != root {
			values[prefix+filepath.ToSlash(path[len(root)+1:])] = ID{}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	packed, packedErr := readOptional(h.packedPath()) // after the loose ones, which git packs before it removes them
	for line := range strings.Lines(string(packed)) {
		digits, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, known := values[name]; !known && strings.HasPrefix(name, prefix) {
			values[name], _ = ParseID(digits)
		}
	}
	return errors.Join(err, packedErr)
}

// refNames returns the names under a prefix, which ends in a slash, in order.
func (s *Store) refNames(prefix string) ([]string, map[string]ID, error) {
	values := map[string]ID{} // zero for a loose ref
	var err error
	if strings.HasPrefix(gildPrefix, prefix) || isPrivate(prefix) {
		err = s.privateHome().list(prefix, values)
	}
	err = errors.Join(err, s.gitHome().list(prefix, values))
	for _, r := range s.stagedRefs() {
		delete(values, r.Name)
		if r.New != "" && strings.HasPrefix(r.Name, prefix) {
			values[r.Name], _ = ParseID(r.New)
		}
	}
	return slices.Sorted(maps.Keys(values)), values, err
}

// RefNames is Refs without the values, which take a read each.
func (s *Store) RefNames(prefix string) ([]string, error) {
	names, _, err := s.refNames(prefix)
	return names, err
}

// Refs returns the refs under a prefix, which ends in a slash, in order.
func (s *Store) Refs(prefix string) ([]Ref, error) {
	names, values, err := s.refNames(prefix)
	refs := make([]Ref, 0, len(names))
	for _, name := range names {
		id := values[name]
		if id.IsZero() && err == nil {
			id, err = s.Ref(name)
		}
		if !id.IsZero() {
			refs = append(refs, Ref{name, id})
		}
	}
	return refs, err
}

// lockRef takes git's locks for giving a ref new content.
func (w *writer) lockRef(ctx context.Context, name, content string) error {
	if isPrivate(name) { // git writes none of these, so one lock does for all
		return w.lock(ctx, w.privateHome().packedPath())
	}
	if content == "" {
		if err := w.lock(ctx, w.gitHome().packedPath()); err != nil {
			return err
		}
	}
	return w.lock(ctx, w.refPath(name))
}

// writeRef gives a locked ref new content; "" deletes it.
func (w *writer) writeRef(name, content string) error {
	path := w.refPath(name)
	if content != "" {
		if info, err := os.Lstat(path); err == nil && info.IsDir() { // left by deleted refs below this name
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
		return w.replace(path, []byte(content+"\n"))
	}
	if err := w.unpack(w.homeOf(name), func(packed string) bool { return packed == name }); err != nil {
		return err
	}
	return errors.Join(remove(path), syncDir(filepath.Dir(path)))
}

// unpack takes refs out of a locked file of packed refs.
func (w *writer) unpack(home refHome, unwanted func(name string) bool) error {
	w.packedRefs.Lock()
	defer w.packedRefs.Unlock()
	packed, err := readOptional(home.packedPath())
	var rest []byte
	drop := false
	for line := range bytes.Lines(packed) {
		if line[0] != '^' { // the commit behind an annotated tag goes with it
			_, name, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
			drop = unwanted(name)
		}
		if !drop {
			rest = append(rest, line...)
		}
	}
	if err != nil || len(rest) == len(packed) {
		return err
	}
	return w.replace(home.packedPath(), rest)
}

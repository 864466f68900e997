package store

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Mode is the kind of a tree's entry, in git's numbers.
type Mode uint32

// The modes that git knows.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
	Folder     Mode = 0o040000
)

// IsFile reports whether the mode is that of a plain file.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// Entry is a path with its content. One with a zero ID stands for no file.
type Entry struct {
	Path string
	Mode Mode
	ID   ID
}

// Change is a path whose content differs between two trees.
type Change struct {
	Old, New Entry
}

// maxTreeDepth is the deepest nesting of folders that is read.
const maxTreeDepth = 256

// readTree returns a tree's entries, whose paths are bare names. The zero ID is the empty tree.
func (s *Store) readTree(id ID) ([]Entry, error) {
	if id.IsZero() {
		return nil, nil
	}
	data, err := s.readKind(id, treeKind)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(data)/32)
	for rest := string(data); rest != ""; {
		space, end := strings.IndexByte(rest, ' '), strings.IndexByte(rest, 0)
		mode, err := strconv.ParseUint(rest[:max(space, 0)], 8, 32)
		if err != nil || end < space || len(rest) < end+21 || !isSafeName(rest[space+1:end]) {
			return nil, problem.New("tree %s has an entry that is malformed or would lead outside the working tree: %q",
				id.Short(), rest[:max(end, 0)]).
				Hint("gild does not use such a version; ask whoever made it")
		}
		e := Entry{Path: rest[space+1 : end], Mode: Mode(mode)}
		if mode&0o170000 == 0o100000 && e.Mode != Executable {
			e.Mode = Regular
		}
		copy(e.ID[:], rest[end+1:])
		entries, rest = append(entries, e), rest[end+21:]
	}
	return entries, nil
}

// isSafeName refuses the names that leave a folder, or that some file system takes for .git.
func isSafeName(name string) bool {
	if strings.IndexByte(name, '\\') >= 0 { // which parts folders on Windows
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '\\' })
		return !slices.ContainsFunc(parts, func(part string) bool { return !isSafeName(part) })
	}
	if name == "" || name == "." || name == ".." || strings.IndexByte(name, '/') >= 0 {
		return false
	}
	if '0' <= name[0] && name[0] <= 'z' && name[0]|0x20 != 'g' {
		return true
	}
	folded := strings.Map(func(r rune) rune {
		if 0x200C <= r && r <= 0x200F || 0x202A <= r && r <= 0x202E || 0x206A <= r && r <= 0x206F || r == 0xFEFF {
			return -1 // macOS ignores these
		}
		return r
	}, strings.ToLower(name))
	folded, _, _ = strings.Cut(folded, ":")
	folded = strings.TrimRight(folded, ". ")
	return folded != ".git" && folded != "git~1" && (folded != "" || runtime.GOOS != "windows")
}

// compareEntries is git's order, in which a folder's name ends in a slash.
func compareEntries(a, b Entry) int {
	n := min(len(a.Path), len(b.Path))
	if c := strings.Compare(a.Path[:n], b.Path[:n]); c != 0 {
		return c
	}
	next := func(e Entry) byte {
		switch {
		case len(e.Path) > n:
			return e.Path[n]
		case e.Mode == Folder:
			return '/'
		}
		return 0
	}
	return cmp.Compare(next(a), next(b))
}

// makeTree returns the id of the tree with these sorted entries. The tree can
// be read at once, and is stored when a Tx first needs it.
func (s *Store) makeTree(entries []Entry) ID {
	if len(entries) == 0 {
		return ID{}
	}
	size := 0
	for _, e := range entries {
		size += len("100644 ") + len(e.Path) + 1 + len(e.ID)
	}
	data := make([]byte, 0, size)
	for _, e := range entries {
		data = append(strconv.AppendUint(data, uint64(e.Mode), 8), ' ')
		data = append(append(append(data, e.Path...), 0), e.ID[:]...)
	}
	tree := object{treeKind, data}
	id := tree.id()
	s.objects.remember(id, func() (object, error) { return tree, nil })
	return id
}

// Find returns the file or folder at a path in a tree; its ID is zero if there is none.
func (s *Store) Find(tree ID, path string) (Entry, error) {
	found := Entry{Mode: Folder, ID: tree}
	for name := range strings.SplitSeq(path, "/") {
		if found.Mode != Folder {
			return Entry{Path: path}, nil
		}
		entries, err := s.folders.get(found.ID, s.readTree)
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.Path == name })
		if i < 0 {
			return Entry{Path: path}, err
		}
		found = entries[i]
	}
	found.Path = path
	return found, nil
}

// ReadFile returns the content of a file in a tree, or nil if there is none.
func (s *Store) ReadFile(tree ID, path string) ([]byte, error) {
	e, err := s.Find(tree, path)
	if err != nil || !e.Mode.IsFile() {
		return nil, err
	}
	return s.Blob(e.ID)
}

// List returns the files of a tree, in the order of their paths.
func (s *Store) List(tree ID) ([]Entry, error) {
	var files []Entry
	if seen := s.sighting.Load(); seen != nil { // most versions are about as large as the working tree
		files = make([]Entry, 0, len(seen.index)+len(seen.differing))
	}
	err := s.walkChanges("", ID{}, tree, func(c Change) { files = append(files, c.New) })
	return files, err
}

// Diff returns the files that differ between two trees. It does not look into folders that are equal.
func (s *Store) Diff(from, to ID) ([]Change, error) {
	var changes []Change
	err := s.walkChanges("", from, to, func(c Change) { changes = append(changes, c) })
	return changes, err
}

func (s *Store) walkChanges(prefix string, from, to ID, use func(Change)) error {
	if from == to {
		return nil
	}
	if strings.Count(prefix, "/") > maxTreeDepth {
		return problem.New("folders are nested deeper than %d", maxTreeDepth).
			Hint("gild does not use such a version; ask whoever made it")
	}
	before, err := s.readTree(from)
	if err != nil {
		return err
	}
	after, err := s.readTree(to)
	for err == nil && len(before)+len(after) > 0 {
		var c Change
		order := len(after) - len(before)
		if len(before) > 0 && len(after) > 0 {
			order = compareEntries(before[0], after[0])
		}
		if order <= 0 {
			c.Old, before = before[0], before[1:]
		}
		if order >= 0 {
			c.New, after = after[0], after[1:]
		}
		if c.Old == c.New {
			continue
		}
		path := prefix + cmp.Or(c.Old.Path, c.New.Path)
		c.Old.Path, c.New.Path = path, path
		if c.Old.Mode == Folder || c.New.Mode == Folder {
			err = s.walkChanges(path+"/", c.Old.ID, c.New.ID, use)
		} else {
			use(c)
		}
	}
	return err
}

// Edit returns the tree that results from putting entries into a tree. An entry
// with a zero ID removes its path, one with no mode is Regular, and of two for
// one path the later wins. Only the folders that change are read.
func (s *Store) Edit(tree ID, edits []Entry) (ID, error) {
	byPath := func(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
	if !slices.IsSortedFunc(edits, byPath) {
		edits = slices.Clone(edits)
		slices.SortStableFunc(edits, byPath)
	}
	return s.editFolder(tree, edits, 0)
}

// editFolder applies edits whose paths share their first skip bytes.
func (s *Store) editFolder(tree ID, edits []Entry, skip int) (ID, error) {
	if len(edits) == 0 {
		return tree, nil
	}
	entries, err := s.readTree(tree)
	if err != nil {
		return ID{}, err
	}
	positions := make(map[string]int, len(entries))
	for i, e := range entries {
		positions[e.Path] = i
	}
	for len(edits) > 0 {
		name, _, nested := strings.Cut(edits[0].Path[skip:], "/")
		if !isSafeName(name) {
			return ID{}, problem.New("%q cannot be a path in a version", edits[0].Path).Hint("rename that file")
		}
		i, ok := positions[name]
		if !ok {
			i, positions[name], entries = len(entries), len(entries), append(entries, Entry{Path: name})
		}
		if !nested {
			entries[i], edits = Entry{name, cmp.Or(edits[0].Mode, Regular), edits[0].ID}, edits[1:]
			continue
		}
		prefix, n := edits[0].Path[:skip+len(name)+1], 1
		for n < len(edits) && strings.HasPrefix(edits[n].Path, prefix) {
			n++
		}
		var folder ID
		if entries[i].Mode == Folder {
			folder = entries[i].ID
		}
		if folder, err = s.editFolder(folder, edits[:n], len(prefix)); err != nil {
			return ID{}, err
		}
		edits = edits[n:]
		if entries[i].Mode == Folder || !folder.IsZero() {
			entries[i] = Entry{name, Folder, folder}
		}
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.ID.IsZero() })
	slices.SortFunc(entries, compareEntries)
	return s.makeTree(entries), nil
}

package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Snapshot returns the working tree as a tree that can be read like any other:
// all tracked files, and all of the corpus, and all others that git would not ignore. It writes nothing.
func (s *Store) Snapshot() (ID, error) {
	if cause := s.stuck.Load(); cause != nil && *cause != nil {
		return ID{}, *cause
	}
	written, _ := stampOf(s.indexPath()) // a missing index has the zero stamp
	index, err := s.readIndex()
	if err != nil {
		return ID{}, err
	}
	w := &walker{Store: s, slots: make(chan struct{}, runtime.GOMAXPROCS(0)+layoutDepth)}
	w.trustModes = sync.OnceValue(func() bool { return s.Config("core.filemode") != "false" })
	w.foldsCase = sync.OnceValue(func() bool { return s.isSet("core.ignorecase") })
	tree, err := w.folder("", index, sync.OnceValue(w.globalIgnores), false)
	if err == nil {
		s.sighting.Store(&sighting{tree, index, written, w.differing, int(w.tracked.Load()) == len(index),
			s.unmerged.Load() != nil})
	}
	return tree, err
}

// sighting is a snapshot with what it learnt about the index.
type sighting struct {
	tree       ID
	index      []indexEntry
	indexStamp stamp
	// differing holds the files whose entries in the index are out of date or absent.
	differing []indexEntry
	// complete is set if no tracked file is gone, so that index and differing together are the tree.
	complete bool
	// unmerged is set if index stands in for one with conflicts.
	unmerged bool
}

// layoutDepth is the number of walkers that only wait for their subfolders: corpus/ and a split.
const layoutDepth = 2

type walker struct {
	*Store
	slots      chan struct{}
	trustModes func() bool
	foldsCase  func() bool
	tracked    atomic.Int64
	mu         sync.Mutex
	differing  []indexEntry
}

func (s *Store) workPath(path string) string {
	return s.root + string(filepath.Separator) + filepath.FromSlash(path)
}

// listing is a name in a folder with its stamp, whose mode is 0 for what is no part of any version.
type listing struct {
	name  string
	stamp stamp
}

func list(dir string) (found []listing, err error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	names, err := f.Readdirnames(0)
	slices.Sort(names)
	found, stampIn := make([]listing, len(names)), stamper(f)
	for i := 0; i < len(names) && err == nil; i++ {
		found[i].name = names[i]
		if isSafeName(names[i]) && !strings.HasPrefix(names[i], stagePrefix) {
			if found[i].stamp, err = stampIn(names[i]); errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
		}
	}
	return found, err
}

// folder returns the tree of the folder with a prefix ("" or "a/b/"); index holds the tracked files in it.
func (w *walker) folder(prefix string, index []indexEntry, inherited ignores, ignored bool) (ID, error) {
	names, err := list(w.workPath(prefix))
	if err != nil {
		return ID{}, problem.New("cannot read the working tree: %w", err).Hint("check your permissions")
	}
	if prefix != "" && len(index) == 0 && slices.ContainsFunc(names, func(l listing) bool { return l.name == ".git" }) { // another repository
		return ID{}, nil
	}
	patterns := w.ignoresIn(prefix, inherited)
	entries, errs := make([]Entry, len(names)), make([]error, len(names))
	var running sync.WaitGroup
	at := 0
	for i, l := range names {
		name, now := l.name, l.stamp
		for at < len(index) && index[at].Path[len(prefix):] < name {
			at++
		}
		tracked := at < len(index) && index[at].Path[len(prefix):] == name
		if tracked && index[at].unchanged(now) && index[at].Mode == Mode(now[stampMode]) {
			entries[i] = Entry{name, index[at].Mode, index[at].ID}
			w.tracked.Add(1)
			continue
		}
		path := prefix + name
		isFolder := Mode(now[stampMode]) == Folder
		isIgnored := func() bool { return ignored || patterns.hold(path, isFolder) }
		switch {
		case now[stampMode] == 0:
		case tracked && isFolder && index[at].Mode == Submodule:
			entries[i] = Entry{name, Submodule, index[at].ID}
		case isFolder:
			first, _ := findEntry(index, path+"/")
			end, _ := findEntry(index, path+"0") // the byte after the slash
			if skip := isIgnored(); !skip || first < end || mayHoldDocuments(path) {
				entries[i] = Entry{Path: name, Mode: Folder}
				w.spawn(&running, func() { entries[i].ID, errs[i] = w.folder(path+"/", index[first:end], patterns, skip) })
			}
		case tracked:
			entries[i], errs[i] = w.file(name, &index[at], now)
			w.tracked.Add(1)
		case isCorpusFile(path) || !isIgnored():
			entries[i], errs[i] = w.file(name, &indexEntry{Entry: Entry{Path: path, Mode: Regular}}, now)
		}
	}
	running.Wait()
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.ID.IsZero() })
	slices.SortFunc(entries, compareEntries)
	if err := errors.Join(errs...); err != nil || prefix != "" {
		return w.makeTree(entries), err
	}
	return w.withSparse(w.makeTree(entries), index)
}

// withSparse adds the files that a sparse checkout leaves out, since they are not deleted.
func (w *walker) withSparse(tree ID, index []indexEntry) (ID, error) {
	var absent []Entry
	for i := range index {
		if index[i].sparse {
			if _, err := stampOf(w.workPath(index[i].Path)); err != nil {
				absent = append(absent, index[i].Entry)
			}
		}
	}
	return w.Edit(tree, absent)
}

// spawn runs work in a goroutine of its own if a processor is free, and else at once.
func (w *walker) spawn(running *sync.WaitGroup, work func()) {
	select {
	case w.slots <- struct{}{}:
		running.Go(func() { work(); <-w.slots })
	default:
		work()
	}
}

func (w *walker) file(name string, known *indexEntry, now stamp) (Entry, error) {
	mode := Mode(now[stampMode])
	if mode != known.Mode && mode == Regular || mode == Executable && known.Mode == Regular {
		if !w.trustModes() {
			mode = known.Mode
		}
	}
	id, err := known.ID, error(nil)
	if !known.unchanged(now) {
		id, err = w.hashWorkFile(known.Path, now)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.differing = append(w.differing, indexEntry{Entry: Entry{known.Path, mode, id}, stamp: now})
	return Entry{name, mode, id}, err
}

func (s *Store) readWorkFile(path string, now stamp) ([]byte, error) {
	name := s.workPath(path)
	if Mode(now[stampMode]) == Symlink {
		target, err := os.Readlink(name)
		return []byte(filepath.ToSlash(target)), err
	}
	if info, err := os.Stat(name); err == nil && info.Size() > maxObjectSize {
		return nil, problem.At(problem.Place{File: path}, "a file in a version can be at most %d MiB",
			maxObjectSize>>20).Hint("move it out of the repository, or name it in .gitignore")
	}
	return os.ReadFile(name)
}

// hashWorkFile returns the id of a working file, under which it can then be read.
func (s *Store) hashWorkFile(path string, now stamp) (ID, error) {
	data, err := s.readWorkFile(path, now)
	if err != nil {
		return ID{}, err
	}
	id := BlobID(data)
	s.objects.remember(id, func() (object, error) {
		data, err := s.readWorkFile(path, now)
		if err != nil || BlobID(data) != id {
			return object{}, problem.At(problem.Place{File: path}, "the file changed while gild was reading it").
				Hint("run the command again")
		}
		return object{blobKind, data}, nil
	})
	return id, nil
}

package source

import (
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

func openWorkingTree(st *store.Store, opts Options) (*Source, error) {
	snapshot, err := st.Snapshot()
	if err != nil {
		return nil, err
	}
	return OfTree(st, WorkingTree, snapshot, opts)
}

// OfCommit returns a stored version, under a name. The zero commit is an empty corpus.
func OfCommit(st *store.Store, name string, commit store.ID, opts Options) (*Source, error) {
	root, err := st.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	s, err := OfTree(st, name, root, opts)
	if err != nil {
		return nil, err
	}
	s.Commit = commit
	return s, nil
}

// OfTree returns the corpus in a tree, under a name.
func OfTree(st *store.Store, name string, root store.ID, opts Options) (*Source, error) {
	s := &Source{Name: name, Tree: root, opts: opts, store: st}
	data, err := st.ReadFile(root, metadata.Name)
	if err != nil {
		return nil, err
	}
	if s.Meta, err = parseMetadata(s.fileName(metadata.Name), data); err != nil {
		return nil, err
	}
	opts.Gate.See(s)
	s.files = sync.OnceValues(func() ([]format.File, error) {
		entries, err := st.List(root)
		return s.filesOf(entries), err
	})
	s.corpus = sync.OnceValues(func() (*corpus.Corpus, error) {
		entries, err := st.List(root)
		if err != nil {
			return nil, err
		}
		return s.readStored(entries)
	})
	return s, nil
}

// parseMetadata lets wrong values pass, for lint and commit to judge, but no format that this gild does not know.
func parseMetadata(name string, data []byte) (*metadata.File, error) {
	meta, err := metadata.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if version, ok := meta.Get(metadata.FormatVersionKey).(int); ok && version > metadata.FormatVersion {
		return nil, problem.At(problem.Place{File: name},
			"this corpus has format version %d, and this gild knows only %d", version, metadata.FormatVersion).
			Hint("install a newer gild")
	}
	return meta, nil
}

// readTree reads files in gild's layout. What is odd in them was reported when
// they came in, and is lint's business from then on, unless the caller is strict.
func (s *Source) readTree(count int, file func(int) format.File) (*corpus.Corpus, error) {
	warnings := s.opts.Warnings
	if s.store != nil && !s.opts.Strict {
		warnings = nil
	}
	c, err := tree.ReadEach(count, file, warnings)
	if err != nil {
		return nil, err
	}
	return s.withNILs(c), nil
}

// readStored packs the entries into one string, since the garbage collector would go over all of their own again and again.
func (s *Source) readStored(entries []store.Entry) (*corpus.Corpus, error) {
	const idSize = len(store.ID{})
	var packed strings.Builder
	starts := make([]int, 1, len(entries)+1)
	for i := range entries {
		if e := &entries[i]; e.Mode.IsFile() {
			packed.Write(e.ID[:])
			packed.WriteString(e.Path)
			starts = append(starts, packed.Len())
		}
	}
	all := packed.String()
	return s.readTree(len(starts)-1, func(i int) format.File {
		key, path := all[starts[i]:][:idSize], all[starts[i]+idSize:starts[i+1]]
		f := s.StoredFile(store.Entry{Path: path, ID: store.ID([]byte(key))})
		f.Key = key
		return f
	})
}

// fileName is what messages call a file of s: its path, after the version's name as in git.
func (s *Source) fileName(path string) string {
	if s.Name == WorkingTree {
		return path
	}
	return s.Name + ":" + path
}

func (s *Source) filesOf(entries []store.Entry) []format.File {
	files := make([]format.File, 0, len(entries))
	for _, e := range entries {
		if e.Mode.IsFile() {
			files = append(files, s.StoredFile(e))
		}
	}
	return files
}

// StoredFile returns an entry of s's repository as a file.
func (s *Source) StoredFile(e store.Entry) format.File {
	f := format.Lazy(e.Path, func() ([]byte, error) { return s.store.Blob(e.ID) })
	f.Name, f.Key, f.Executable = s.fileName(e.Path), string(e.ID[:]), e.Mode == store.Executable
	return f
}

// Differing returns the corpora of two sources for comparing them. Of two trees
// in one repository, it leaves out the documents that are the same, unread.
func Differing(a, b *Source) (before, after *corpus.Corpus, err error) {
	sameNILs := slices.Equal(a.Meta.List(metadata.NILIRIs), b.Meta.List(metadata.NILIRIs))
	if a.store == nil || a.store != b.store || !sameNILs || a.refusal != nil && b.refusal != nil {
		if before, err = a.Corpus(); err == nil {
			after, err = b.Corpus()
		}
		return before, after, err
	}
	changes, err := a.store.Diff(a.Tree, b.Tree)
	if err != nil {
		return nil, nil, err
	}
	olds, news := make([]store.Entry, len(changes)), make([]store.Entry, len(changes))
	for i, c := range changes {
		olds[i], news[i] = c.Old, c.New
	}
	if before, err = a.readStored(olds); err == nil {
		after, err = b.readStored(news)
	}
	if split := b.opts.Split; split != "" && err == nil {
		before, after = before.Only(split), after.Only(split)
	}
	return before, after, err
}

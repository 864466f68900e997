package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/brat"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// A plain repository is a git repository that keeps its corpus in files of its own, and has no corpus/ of gild's.

// FilesAt lists the files that opening a path would read.
func FilesAt(name string, opts Options) ([]format.File, error) {
	files, err := listPath(name, opts.Stdin)
	if err == nil && (opts.Format == "" || strings.EqualFold(opts.Format, brat.Format.Name)) {
		files = withSibling(name, files)
	}
	return files, err
}

// openRevisionPath opens REV:PATH, and returns the lenses that follow. It returns nil if spec is not of that form.
func openRevisionPath(ctx context.Context, st *store.Store, spec string, opts Options) (*Source, []string, error) {
	revision, rest, found := strings.Cut(spec, ":")
	if !found || revision == "" || strings.HasPrefix(spec, lens.FingerprintURN) {
		return nil, nil, nil
	}
	commit, err := Resolve(ctx, st, revision)
	if errors.Is(err, ErrNoVersion) {
		return nil, nil, err
	}
	root, treeErr := st.TreeOf(commit)
	if err = cmp.Or(err, treeErr); err != nil {
		return nil, nil, err
	}
	parts := strings.Split(rest, "+")
	for n := len(parts); n > 0; n-- { // a file's name may hold a plus
		given := strings.Join(parts[:n], "+")
		inTree := strings.Trim(path.Clean("/"+given), "/")
		if strings.HasPrefix(given, "./") || strings.HasPrefix(given, "../") {
			inTree = PathInTree(st, given)
		}
		files, err := FilesIn(st, root, inTree, revision+":")
		if err != nil {
			return nil, nil, err
		}
		if len(files) == 0 {
			continue
		}
		if opts.Gate != nil {
			opts.Gate.SeeRepository(st)
		}
		if _, err := OfTree(st, revision, root, opts); err != nil { // the gate sees that version's METADATA.yaml
			return nil, nil, err
		}
		s, err := OfFiles(ctx, revision+":"+given, files, opts)
		return s, parts[n:], err
	}
	return nil, nil, problem.New("%s has no file or folder %q", revision, parts[0]).
		Hint("give the path from the top of the repository, or start it with ./")
}

// PathInTree returns the path from the top of a repository for one from the current folder.
func PathInTree(st *store.Store, name string) string {
	here, _ := os.Getwd() // the repository was found from it
	here, _ = filepath.EvalSymlinks(here)
	top, _ := filepath.EvalSymlinks(st.Root())
	if !filepath.IsAbs(name) {
		name = filepath.Join(here, name)
	}
	relative, _ := filepath.Rel(top, name)
	return strings.TrimPrefix(path.Clean("/"+filepath.ToSlash(relative)), "/")
}

// FilesIn lists the files that opening a path in a tree would read. Their names start with prefix.
func FilesIn(st *store.Store, root store.ID, name, prefix string) ([]format.File, error) {
	entry := store.Entry{Mode: store.Folder, ID: root}
	var err error
	if name != "" {
		entry, err = st.Find(root, name)
	}
	if err != nil || entry.ID.IsZero() {
		return nil, err
	}
	entries, folder := []store.Entry{{Path: path.Base(name), Mode: entry.Mode, ID: entry.ID}}, path.Dir(name)
	if entry.Mode == store.Folder {
		entries, err = st.List(entry.ID)
		folder = name
	} else if other := otherHalf(name); other != "" {
		entry, err = st.Find(root, other)
		entries = append(entries, store.Entry{Path: path.Base(other), Mode: entry.Mode, ID: entry.ID})
	}
	var files []format.File
	for _, e := range entries {
		if e.Mode.IsFile() && !e.ID.IsZero() {
			f := format.Lazy(e.Path, func() ([]byte, error) { return st.Blob(e.ID) })
			f.Name, f.Key = prefix+path.Join(folder, e.Path), string(e.ID[:])
			files = append(files, f)
		}
	}
	if len(files) == 1 && folder != name {
		if packed, _ := archive.Is(files[0]); packed { // whichever reader follows meets an error again
			return archive.Read(files[0])
		}
	}
	return files, err
}

// otherHalf returns the name that the other file of a document in brat would have, or "".
func otherHalf(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch {
	case brat.IsAnnotations(name):
		return stem + ".txt"
	case brat.IsText(name):
		return stem + ".ann"
	}
	return ""
}

// IsPlain reports whether s is a commit or a working tree with no corpus/ of gild's.
func (s *Source) IsPlain() bool {
	if s.store == nil || s.Lens != nil {
		return false
	}
	folder, err := s.store.Find(s.Tree, tree.Folder)
	if err != nil || !folder.ID.IsZero() && s.hasMetadata() {
		return false
	}
	files, err := s.files()
	return err == nil && !isLayout(files)
}

func (s *Source) hasMetadata() bool {
	file, err := s.store.Find(s.Tree, metadata.Name)
	return err != nil || !file.ID.IsZero()
}

// refusingIfPlain keeps a plain repository's commit from passing for a corpus with no documents.
func (s *Source) refusingIfPlain() *Source {
	if s.hasMetadata() || !s.IsPlain() {
		return s
	}
	s.refusal = s.noCorpus()
	s.corpus = func() (*corpus.Corpus, error) { return nil, s.refusal }
	return s
}

func (s *Source) noCorpus() error {
	refusal := problem.New("%s has no corpus/ of gild's", s.Name)
	if example := s.firstCorpusFile(); example != "" {
		return refusal.Hint("name a file or folder, as in %s", example)
	}
	return refusal.Hint("nor has it a file in a format that gild recognises; `gild init` and `gild import` start a corpus")
}

// firstCorpusFile returns the name of a file that gild recognises, or "".
func (s *Source) firstCorpusFile() string {
	files, _ := s.files() // IsPlain has listed them
	detect := detector(files)
	for _, f := range files {
		if mayBeCorpus(f.Path) {
			if _, sureness, _ := detect(f); sureness > 0 {
				return f.Name
			}
		}
	}
	return ""
}

func mayBeCorpus(slashPath string) bool {
	return !isPaperwork(slashPath) && !isAccessory(slashPath) && !strings.HasPrefix(slashPath, ".")
}

// InChangedFiles gives two states of a plain repository as the corpora in the files that differ between them.
// Each file is a split that is named by its path. A nil before has no files. Other sources come back as they are.
func InChangedFiles(ctx context.Context, before, after *Source) (a, b *Source, err error) {
	if !after.IsPlain() || before != nil && !before.IsPlain() {
		return before, after, nil
	}
	if before == nil {
		if before, err = OfTree(after.store, after.Name, store.ID{}, after.opts); err != nil {
			return nil, nil, err
		}
	}
	changes, err := after.store.Diff(before.Tree, after.Tree)
	if err != nil {
		return nil, nil, err
	}
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.New.Path)
	}
	if a, err = before.InFiles(ctx, paths...); err == nil {
		b, err = after.InFiles(ctx, paths...)
	}
	if err == nil && !after.hasMetadata() && a.Format+b.Format == "" && after.firstCorpusFile() == "" {
		err = after.noCorpus()
	}
	return a, b, err
}

// InFiles returns the corpus in some files of a tree, each as a split. Its Format is "" if gild recognises none of them.
func (s *Source) InFiles(ctx context.Context, paths ...string) (*Source, error) {
	result := &Source{Name: s.Name, Meta: s.Meta, opts: s.opts, home: s,
		files: func() ([]format.File, error) { return nil, nil }}
	opts, read := s.opts, map[string]bool{}
	opts.Split = ""
	parts := []*corpus.Corpus{{}}
	for _, name := range paths {
		files, err := FilesIn(s.store, s.Tree, name, s.fileName(""))
		if err != nil {
			return nil, err
		}
		if len(files) == 2 && otherHalf(name) != "" {
			name = strings.TrimSuffix(name, path.Ext(name)) + ".ann"
		}
		if len(files) == 0 || !mayBeCorpus(name) || read[name] {
			continue
		}
		read[name] = true
		if _, sureness, err := detector(files)(files[0]); err == nil && sureness == 0 {
			s.opts.Warnings.Add("file passed over", problem.Place{File: files[0].Name},
				"it is in no format that gild reads")
			continue
		}
		file, err := OfFiles(ctx, s.fileName(name), files, opts)
		if err != nil {
			return nil, err
		}
		c, _ := file.Corpus() // a file's list of documents has been read
		result.Format = file.Format
		for _, split := range c.Splits() {
			if len(c.Splits()) == 1 {
				parts = append(parts, inSplit(c, name))
			} else {
				parts = append(parts, inSplit(c.Only(split), name+":"+split))
			}
		}
	}
	joined, err := Join(parts...)
	result.corpus = func() (*corpus.Corpus, error) { return joined, nil }
	return result, err
}

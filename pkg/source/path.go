package source

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/brat"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/format/wned"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// OpenPath opens a file, folder or archive, or standard input for "-", whatever versions there are.
func OpenPath(ctx context.Context, name string, opts Options) (*Source, error) {
	if !exists(name) {
		return nil, problem.New("there is no file or folder %q", name).Hint("check the path")
	}
	s, err := openPath(ctx, name, opts)
	if err != nil {
		return nil, err
	}
	return s.narrowed(ctx)
}

func openPath(ctx context.Context, name string, opts Options) (*Source, error) {
	files, err := listPath(name, opts.Stdin)
	if err != nil {
		return nil, err
	}
	if slices.Contains([]string{"", brat.Format.Name, wned.Format.Name}, strings.ToLower(opts.Format)) {
		files = withSibling(name, files)
	}
	return OfFiles(ctx, name, files, opts)
}

func listPath(name string, stdin io.Reader) ([]format.File, error) {
	file := format.OnDisk(name, filepath.Base(name))
	info, err := os.Stat(name)
	switch {
	case name == "-":
		file, err = spooled("stdin", stdin)
	case err == nil && info.IsDir():
		return archive.ReadFolder(name)
	case err == nil && !info.Mode().IsRegular():
		var pipe *os.File
		if pipe, err = os.Open(name); err == nil {
			file, err = spooled(name, pipe)
			err = cmp.Or(err, pipe.Close())
		}
	}
	isArchive := false
	if err == nil && !strings.EqualFold(filepath.Ext(name), ".xlsx") { // a workbook is a zip file too
		isArchive, err = archive.Is(file)
	}
	if isArchive {
		return archive.Read(file)
	}
	if err != nil && problem.HintOf(err) == "" {
		err = problem.New("cannot read the input: %w", err).Hint("check the path and your permissions")
	}
	return []format.File{file}, err
}

// OfFiles reads the files of a folder or archive, or one file. They are a
// version in gild's layout, or are in a format that is known by content.
func OfFiles(ctx context.Context, name string, files []format.File, opts Options) (*Source, error) {
	s := &Source{Name: name, opts: opts, files: func() ([]format.File, error) { return files, nil }}
	if opts.Split != "" {
		if err := tree.CheckSplit(opts.Split); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(files, func(f format.File) bool { return strings.EqualFold(f.Path, metadata.Name) }); i >= 0 {
		data, err := files[i].Bytes()
		if err == nil {
			s.Meta, err = parseMetadata(files[i].Name, data)
		}
		if err != nil {
			return nil, err
		}
	}
	opts.Gate.See(s)
	c, err := s.readFiles(ctx, files)
	if err != nil {
		return nil, err
	}
	if len(c.Entries) == 0 {
		if other, _ := c.Other(); !opts.AllowEmpty || len(other) == 0 {
			return nil, s.noDocuments()
		}
	}
	if opts.Split != "" && slices.Equal(c.Splits(), []string{corpus.DefaultSplit}) {
		c = inSplit(c, opts.Split)
	}
	if s.reading != nil {
		s.reading.splits = c.Splits()
	}
	s.corpus = func() (*corpus.Corpus, error) { return c, nil }
	return s, nil
}

func (s *Source) noDocuments() error {
	refusal := problem.At(problem.Place{File: s.Name}, "there are no documents in it")
	switch s.Format {
	case "":
		return refusal.Hint("its files are empty, or in no format that gild recognises; --format names one")
	case nif.Format.Name:
		return refusal.Hint("in NIF a document is a subject with a nif:isString; " +
			"if this is in another format than it seems, name that with --format")
	}
	return refusal.Hint("it was read as %s; if it is in another format, name that with --format", s.Format)
}

func (s *Source) readFiles(ctx context.Context, files []format.File) (*corpus.Corpus, error) {
	inCorpus := slices.DeleteFunc(slices.Clone(files), func(f format.File) bool {
		return !strings.HasPrefix(f.Path, tree.Folder+"/")
	})
	if len(inCorpus) > 0 {
		files = inCorpus
		if s.opts.Format == "" && isLayout(files) {
			return s.readTree(len(files), func(i int) format.File { return files[i] })
		}
	}
	opts, chosen := s.opts, files
	s.reading = &Reading{name: s.Name}
	tell := s.reading.tell
	var err error
	if p := projectOf(files); len(p) > 0 {
		if chosen, err = p.choose(s.Name, opts.Annotator); err != nil {
			return nil, err
		}
		tell("a project of INCEpTION, " + cmp.Or(opts.Annotator, "curated where it is"))
	}
	groups, err := s.group(chosen)
	if err != nil {
		return nil, err
	}
	unit, err := text.ParseUnit(s.opts.Offsets)
	if err != nil {
		return nil, err
	}
	var parts []*corpus.Corpus
	s.origins = map[string]savedFile{}
	for _, g := range groups {
		var origin *tree.Origin
		tell(g.format.Name)
		if g.format.Offsets {
			tell(format.OffsetsIn(unit))
		}
		part, err := g.format.Read(ctx, g.files, format.ReadOptions{
			Split: g.split, Strict: s.opts.Strict, Offsets: unit, TagColumn: s.opts.TagColumn, Warnings: s.opts.Warnings,
			Columns: opts.Columns, Annotator: opts.Annotator, Labels: labelsAmong(files, opts.Labels), Told: tell,
			MentionsOnly: s.opts.MentionsOnly, Saved: func(style format.Style) {
				origin = &tree.Origin{Format: g.format.Name, Style: style}
			},
		})
		if err != nil {
			return nil, err
		}
		if origin != nil && !s.opts.MentionsOnly {
			saved := savedFile{*origin, lines.Watch(part, g.format)}
			for _, split := range part.Splits() {
				s.origins[split] = saved
			}
		}
		parts, s.Format = append(parts, part), g.format.Name
	}
	c, err := Join(parts...)
	if err != nil {
		return nil, err
	}
	return s.withNILs(c), nil
}

// isLayout reports whether gild wrote these files, and not someone who follows the paper's layout by hand.
func isLayout(files []format.File) bool {
	for _, f := range files {
		if role, _ := tree.Classify(f.Path); role == tree.DocumentFile {
			head, _ := f.Head() // whichever reader follows meets the error again
			return strings.HasPrefix(strings.ReplaceAll(head, "\r", ""), rdf.Header) && strings.Count(f.Path, "/") > 1 &&
				strings.Count(head, " nif:isString ") <= 1
		}
	}
	return false
}

// fileGroup is files that one reader takes together.
type fileGroup struct {
	format format.Format
	split  string
	files  []format.File
}

// group sorts files by format and split. In a folder, a file that no format knows is passed over.
func (s *Source) group(files []format.File) ([]*fileGroup, error) {
	groups, detect := map[string]*fileGroup{}, detector(files)
	type found struct {
		file   format.File
		format format.Format
		named  string
	}
	var all []found
	byName := s.opts.Split == "" // a --split that is not among the names takes their place
	for _, f := range files {
		if len(files) > 1 && !wned.IsText(f.Path) && (isPaperwork(f.Path) || isAccessory(f.Path)) {
			continue
		}
		known, sureness, err := detect(f)
		if s.opts.Format != "" {
			known, err = FormatNamed(s.opts.Format)
			sureness = 100
		}
		switch {
		case err != nil:
			return nil, err
		case sureness == 0 && len(files) > 1:
			s.opts.Warnings.Add("file passed over", problem.Place{File: f.Name}, "it is in no format that gild reads")
			continue
		case sureness == 0:
			return nil, problem.At(problem.Place{File: f.Name}, "it is empty, or in no format that gild recognises").
				Hint("name its format with --format: %s", formatNames())
		}
		named := s.namedSplit(f, known, len(files) == 1)
		all, byName = append(all, found{f, known, named}), byName || named == s.opts.Split
	}
	for _, one := range all {
		f, known := one.file, one.format
		if !byName {
			one.named = ""
		}
		s.splitByName = s.splitByName || one.named != ""
		split := cmp.Or(folderSplit(f.Path), one.named, s.opts.Split, corpus.DefaultSplit)
		key := split + "/" + known.Name
		if groups[key] == nil {
			groups[key] = &fileGroup{format: known, split: split}
		}
		groups[key].files = append(groups[key].files, f)
	}
	return s.joinCoNLL(slices.SortedFunc(maps.Values(groups), func(a, b *fileGroup) int {
		return cmp.Or(corpus.CompareSplits(a.split, b.split), cmp.Compare(a.format.Name, b.format.Name))
	}))
}

func isPaperwork(slashPath string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(path.Base(slashPath)), ".")
	return slices.Contains([]string{"", "README", "LICENSE", "LICENCE", "COPYING", "METADATA", "CITATION", "CHANGES",
		"B3SUMS"}, name)
}

// Package source opens what a user calls a SOURCE: a version, the working tree,
// or a file, folder or archive in any format, each with any number of lenses.
package source

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// Options say how to open a source.
type Options struct {
	// Store gives the repository. It is called only if one is needed, and may be nil.
	Store func() (*store.Store, error)
	// Format overrides what a file's content suggests.
	Format string
	// Split keeps one split. For a file that has no splits, it names the one that it is.
	Split string
	// Offsets names the unit that a file's offsets count, and TagColumn the column of a CoNLL file that has the tags.
	Offsets, TagColumn string
	// Columns and Annotator are those of format.ReadOptions. Labels names numbered tags: a file, or names with commas.
	Columns, Annotator, Labels string
	// Inputs is how many files or folders are being imported. A file that is given by itself then has the split that
	// its name holds; one file of NIF does not, since it is a whole corpus.
	Inputs int
	// CoNLL names the files or folders of CoNLL-2003, for AIDA's annotations to be joined to.
	CoNLL []string
	// Strict refuses an input that gives a warning.
	Strict bool
	// AllowEmpty accepts a file that has triples but no documents.
	AllowEmpty bool
	// MentionsOnly is format.ReadOptions.MentionsOnly.
	MentionsOnly bool
	// Stdin is read for the source "-".
	Stdin    io.Reader
	Warnings *problem.Warnings
	// Gate sees each source that is opened. It may be nil.
	Gate *Gate
	// FoundLens is told each lens that was read from a file, whose Origin says where. It may be nil.
	FoundLens func(*lens.Lens)

	versionsOnly bool
}

// AsFound leaves out what says how to read one file, for another file beside it.
func (o Options) AsFound() Options {
	o.Format, o.Offsets, o.TagColumn, o.Columns, o.Annotator = "", "", "", "", ""
	return o
}

// Source is a corpus with what is known about it. It is safe for concurrent use.
type Source struct {
	// Name is what the user called it, with lenses in their canonical spelling.
	Name string
	// Meta is nil for a file that has no metadata. For a lens that is not recorded it
	// lacks the derivation block, which takes a pass over the corpus: see FullMeta.
	Meta *metadata.File
	// Format is that of a file, and "" for what is in gild's layout.
	Format string
	// Commit is set for a stored version, and Tree for that and for the working tree.
	Commit, Tree store.ID
	// Lens and Parent are set for a lens that is computed on the fly.
	Lens   *lens.Lens
	Parent *Source

	origins     map[string]savedFile
	reading     *Reading
	splitByName bool
	opts        Options
	store       *store.Store
	// home is the tree that has the files, for a corpus in some files of a plain repository.
	home *Source
	// whole is the source that this is one split of.
	whole *Source
	// refusal is set for a plain repository's tree that the user named, which is no corpus as a whole.
	refusal error
	corpus  func() (*corpus.Corpus, error)
	// files lists the version's files as they are stored; under a lens it is nil.
	files func() ([]format.File, error)
}

// WorkingTree is the Name of the source that an empty specification opens.
const WorkingTree = "the working tree"

// Open opens a source. "" is the working tree, "-" standard input, and REV:PATH a file or folder in a commit. A name
// that is both a version and a path means the version; "./name" means the path.
func Open(ctx context.Context, spec string, opts Options) (*Source, error) {
	s, steps, err := openBase(ctx, spec, opts)
	for i := 0; i < len(steps) && err == nil; i++ {
		s, err = s.Through(ctx, steps[i])
	}
	if err != nil {
		return nil, err
	}
	return s.narrowed(ctx)
}

// OpenVersion is Open for a repository elsewhere, whose versions no file in the current folder may stand in for.
func OpenVersion(ctx context.Context, spec string, opts Options) (*Source, error) {
	opts.versionsOnly = true
	return Open(ctx, spec, opts)
}

// Whole returns s with all its splits, if Options.Split has narrowed it.
func (s *Source) Whole() *Source { return cmp.Or(s.whole, s) }

// Corpus returns the documents.
func (s *Source) Corpus() (*corpus.Corpus, error) { return s.corpus() }

// Base returns the source that s's unrecorded lenses start from, which is s itself if it has none.
func (s *Source) Base() *Source {
	for s.Parent != nil {
		s = s.Parent
	}
	return s
}

// withNILs tells each document what else the metadata counts as NIL.
func (s *Source) withNILs(c *corpus.Corpus) *corpus.Corpus {
	nils := s.Meta.List(metadata.NILIRIs)
	if len(nils) == 0 {
		return c
	}
	return c.Transform(func(d *corpus.Document) (*corpus.Document, error) {
		told := *d
		told.NILs = nils
		return &told, nil
	})
}

// narrowed applies the options Split and Strict.
func (s *Source) narrowed(ctx context.Context) (*Source, error) {
	if s.opts.Split == "" && !s.opts.Strict {
		return s, nil
	}
	c, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	if split := s.opts.Split; split != "" {
		if splits := c.Splits(); !slices.Contains(splits, split) && len(splits) > 0 {
			return nil, problem.New("%s has no split %q", s.Name, split).Hint("it has %s", strings.Join(splits, ", "))
		}
		only, whole := *s, *s
		whole.opts.Split, only.whole = "", &whole
		c, only.corpus = c.Only(split), sync.OnceValues(func() (*corpus.Corpus, error) { return c, nil })
		s = &only
	}
	if !s.opts.Strict {
		return s, nil
	}
	if err := c.Each(ctx, func(*corpus.Document) error { return nil }); err != nil { // some warnings come with loading
		return nil, err
	}
	return s, s.opts.Warnings.Refusal()
}

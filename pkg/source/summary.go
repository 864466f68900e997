package source

import (
	"cmp"
	"context"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// Summary returns the counts and the fingerprint. For a tree, it comes from the
// repository's cache where it can; tree.Summarize always reads the documents.
func (s *Source) Summary(ctx context.Context) (corpus.Summary, error) {
	if s.store == nil {
		c, err := s.Corpus()
		if err != nil {
			return corpus.Summary{}, err
		}
		return tree.Summarize(ctx, c)
	}
	key, err := s.summaryKey()
	if err = cmp.Or(s.refusal, err); err != nil {
		return corpus.Summary{}, err
	}
	summary, err := Cached(s.store, key, func() (corpus.Summary, error) { return s.summarize(ctx) })
	if split := s.opts.Split; split != "" {
		part := summary.Splits[split]
		part.Splits = map[string]corpus.Summary{split: part}
		return part, err
	}
	return summary, err
}

func (s *Source) summaryKey() (string, error) {
	folder, err := s.store.Find(s.Tree, tree.Folder)
	return "summary-" + folder.ID.String() + nilsSuffix(s.Meta), err
}

// nilsSuffix keeps apart the counts of corpora that take other IRIs for NIL.
func nilsSuffix(meta *metadata.File) string {
	if nils := meta.List(metadata.NILIRIs); len(nils) > 0 {
		return "-" + corpus.ShortHash(strings.Join(nils, "\n"))
	}
	return ""
}

// RememberSummary spares later commands the reading of a tree that its writer has summed up.
func (s *Source) RememberSummary(summary corpus.Summary) error {
	key, err := s.summaryKey()
	if err == nil {
		_, err = Cached(s.store, key, func() (corpus.Summary, error) { return summary, nil })
	}
	return err
}

// FileDigest is a .ttl file of a tree with the digest of its canonical form.
type FileDigest struct {
	store.Entry
	Split  string
	Digest corpus.Digest
}

// Summarize sums up a tree's files.
func Summarize(files []FileDigest) corpus.Summary {
	splits := map[string][]corpus.Digest{}
	digests, start := make([]corpus.Digest, len(files)), 0
	for i := range files {
		digests[i] = files[i].Digest
		if i+1 == len(files) || files[i+1].Split != files[i].Split {
			run := digests[start : i+1 : i+1]
			if earlier := splits[files[i].Split]; earlier != nil {
				run = append(earlier, run...)
			}
			splits[files[i].Split], start = run, i+1
		}
	}
	return corpus.Summarize(splits)
}

// Digests returns the digest of each .ttl file of a source that is a tree, and reads only those that are not cached.
func (s *Source) Digests(ctx context.Context) ([]FileDigest, error) {
	entries, err := s.store.List(s.Tree)
	if err != nil {
		return nil, err
	}
	cache := OpenDigests(s.store, s.Meta)
	defer cache.Save()
	return s.digestsOf(ctx, entries, cache)
}

func (s *Source) digestsOf(ctx context.Context, entries []store.Entry, cache *Digests) ([]FileDigest, error) {
	files := make([]FileDigest, 0, len(entries))
	var unknown []*FileDigest
	for _, e := range entries {
		if role, name := tree.Classify(e.Path); e.Mode.IsFile() && (role == tree.DocumentFile || role == tree.OtherFile) {
			digest, _, known := cache.Get(e.ID)
			files = append(files, FileDigest{e, name.Split, digest})
			if !known {
				unknown = append(unknown, &files[len(files)-1])
			}
		}
	}
	return files, corpus.Map(ctx, unknown, func(f *FileDigest) (_ struct{}, err error) {
		_, f.Digest, err = s.Canonical(f.Entry, cache, nil)
		return struct{}{}, err
	}, func(struct{}) error { return nil })
}

// Canonical reads a .ttl file of s's repository, and notes its digest in the
// cache. It returns the canonical form if the file is not in it, and else nil.
func (s *Source) Canonical(e store.Entry, cache *Digests, warnings *problem.Warnings) ([]byte, corpus.Digest, error) {
	canonical, digest, err := tree.Canonical(s.StoredFile(e), s.Meta.List(metadata.NILIRIs), warnings)
	if err != nil {
		return nil, digest, err
	}
	id := store.BlobID(canonical)
	cache.Put(id, digest, true)
	if id == e.ID {
		return nil, digest, nil
	}
	cache.Put(e.ID, digest, false)
	return canonical, digest, nil
}

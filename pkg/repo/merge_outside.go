package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// planOutside prepares the merge of a corpus that is no commit: a file, a folder, an archive or a lens that is not recorded.
func (r *Repo) planOutside(ctx context.Context, tx *store.Tx, p *mergePlan, result *Merged) (err error) {
	outside := p.theirs
	switch {
	case p.ours.Commit.IsZero():
		return problem.New("nothing has been committed yet, so there is nothing to merge into").
			Hint("bring the corpus in with `gild import`")
	case p.opts.Base != nil:
		p.base, err = r.asTree(ctx, tx, p.opts.Base, p.ours)
	case !outside.Base().Commit.IsZero():
		return problem.New("%s is not recorded", outside.Name).Hint("run `gild derive %s` first", outside.Name)
	default:
		p.base, err = r.declaredBase(outside)
	}
	if err == nil {
		p.theirs, err = r.asTree(ctx, tx, outside, p.base)
	}
	if err != nil {
		return err
	}
	p.considers = outside.Meta.Text(metadata.CorpusURL)
	if !p.base.Commit.IsZero() && p.theirs.Tree != p.base.Tree {
		if p.Merged, err = r.recordOutside(tx, p, outside); err != nil {
			return err
		}
	}
	return r.planKeys(p, true, result)
}

// recordOutside stores a corpus as a child of the base, so that the history shows what was merged.
func (r *Repo) recordOutside(tx *store.Tx, p *mergePlan, outside *source.Source) (store.ID, error) {
	author, err := r.Author(p.opts.Author)
	if err != nil {
		return store.ID{}, err
	}
	message := "Import " + outside.Name
	if p.considers != "" {
		message += "\n\nIt is published at " + p.considers
	}
	c := store.Commit{Tree: p.theirs.Tree, Parents: []store.ID{p.base.Commit}, Author: author, Committer: author,
		Message: message}
	if p.opts.Store != nil {
		return p.opts.Store(tx, c)
	}
	return tx.PutCommit(c)
}

// declaredBase returns our version that a corpus names as its parent.
func (r *Repo) declaredBase(theirs *source.Source) (*source.Source, error) {
	publications, err := r.Publications()
	if err != nil {
		return nil, err
	}
	parent := theirs.Meta.Text(metadata.ParentCorpusURL)
	if i := slices.IndexFunc(publications, func(p Publication) bool { return p.URL == parent }); i >= 0 {
		return r.Version(publications[i].Commit)
	}
	refusal := problem.New("%s shares no commit with this repository", theirs.Name)
	if parent != "" && !strings.HasPrefix(parent, lens.FingerprintURN) {
		return nil, refusal.Hint("name the version that it started from with --base VERSION; it gives its parent as %s",
			parent)
	}
	return nil, refusal.Hint("name the version that it started from with --base VERSION")
}

// asTree returns a source as a tree of this repository: a model version with the source's corpus and metadata.
func (r *Repo) asTree(ctx context.Context, tx *store.Tx, s, model *source.Source) (*source.Source, error) {
	if !s.Commit.IsZero() {
		return s, nil
	}
	incoming, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	existing, err := model.Corpus()
	if err != nil {
		return nil, err
	}
	if !lacksText(incoming) {
		if incoming, err = asEdits(ctx, s, model, false); err != nil {
			return nil, err
		}
	}
	if splits := existing.Splits(); slices.Equal(incoming.Splits(), []string{corpus.DefaultSplit}) &&
		!slices.Contains(splits, corpus.DefaultSplit) && len(splits) > 0 {
		return nil, problem.New("%s has no splits, and this corpus has %s", s.Name, strings.Join(splits, ", ")).
			Hint("say which one it is, as in --split %s", splits[0])
	}
	if lacksText(incoming) && !lacksText(existing) {
		return nil, problem.New("%s has offsets and no text, and to merge it would take ours away", s.Name).
			Hint("put the text back with `gild hydrate %s --text SOURCE -o DIR`, and merge DIR", s.Name)
	}
	draft := r.NewDraft(tx, model)
	if _, err := r.Fill(ctx, draft, incoming, true); err != nil {
		return nil, err
	}
	if s.Meta != nil {
		draft.SetMeta(outsideMeta(s.Meta, model.Meta))
	}
	root, err := draft.Tree()
	if err != nil {
		return nil, err
	}
	return source.OfTree(r.store, s.Name, root, r.Options())
}

// lacksText judges a corpus by its first document. Errors are left to whoever reads it whole.
func lacksText(c *corpus.Corpus) bool {
	if len(c.Entries) == 0 {
		return false
	}
	d, err := c.Entries[0].Load()
	return err == nil && d.NoText
}

// outsideMeta returns a release's metadata, with the keys that only the model has: to leave a key out is not to remove it.
func outsideMeta(release, model *metadata.File) *metadata.File {
	meta := release.Clone()
	for _, f := range model.Fields() {
		if meta.Get(f.Key) == nil && !slices.Contains(merge.LineageKeys(), f.Key) {
			meta.Set(f.Key, f.Value)
		}
	}
	return meta
}

// withConsidered returns a tree whose considers_corpus_url lists a URL, unless that is "".
func (r *Repo) withConsidered(tx *store.Tx, s *source.Source, url string) (store.ID, error) {
	urls := s.Meta.List(metadata.ConsidersCorpusURL)
	if url == "" || slices.Contains(urls, url) {
		return s.Tree, nil
	}
	meta, draft := s.Meta.Clone(), r.NewDraft(tx, s)
	meta.Set(metadata.ConsidersCorpusURL, append(urls, url))
	draft.SetMeta(meta)
	return draft.Tree()
}

package release

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// ForMerge returns the corpus of an accepted release, and sets up its merge: the
// history will credit its makers, and record where it is published.
func (a *Archive) ForMerge(ctx context.Context, r *repo.Repo, opts *repo.MergeOptions) (*source.Source, error) {
	theirs := *a.source
	theirs.Meta = a.Meta.Clone()
	if a.PublishedAt() != "" {
		theirs.Meta.Set(metadata.CorpusURL, a.PublishedAt())
	}
	opts.Store = func(tx *store.Tx, c store.Commit) (store.ID, error) { return a.sign(r, tx, c) }
	known, err := r.Publications()
	if err != nil || opts.Base != nil || slices.ContainsFunc(known, func(p repo.Publication) bool {
		return p.URL == a.Meta.Text(metadata.ParentCorpusURL)
	}) {
		return &theirs, err
	}
	// A parent that was passed on without being published is known by its fingerprint.
	if base, missing := r.Lookup(ctx, a.said.parentFingerprint); missing == nil &&
		len(a.said.parentFingerprint) == len(a.summary.Fingerprint) {
		opts.Base, err = r.Version(base)
	}
	return &theirs, err
}

// sign stores a commit that holds the release's corpus under the names of those who made it.
func (a *Archive) sign(r *repo.Repo, tx *store.Tx, c store.Commit) (store.ID, error) {
	signed := a.commit()
	c.Message = signed.Message
	if signed.Author.Name != cite.UnknownAuthor {
		c.Author.Name, c.Author.Email = signed.Author.Name, signed.Author.Email
	}
	id, err := tx.PutCommit(c)
	known, knownErr := r.Publications()
	if err = errors.Join(err, knownErr); err == nil && a.PublishedAt() != "" &&
		!slices.ContainsFunc(known, func(p repo.Publication) bool { return p.URL == a.PublishedAt() }) {
		_, err = a.Tag(r, tx, id, map[string]bool{strings.ToLower(a.tagName()): true}) // the plain name stays free for our own next version
	}
	return id, err
}

// TextsOf returns the texts of a repository's current, first and published versions.
func TextsOf(ctx context.Context, r *repo.Repo) (*Texts, error) {
	head, err := r.History.Head()
	if err != nil {
		return nil, err
	}
	h, err := cite.HistoryOf(r, nil, head.Commit)
	if err != nil {
		return nil, err
	}
	texts := new(Texts)
	for i, c := range h.Log {
		if i > 0 && len(c.Parents) > 0 && h.Published[c.ID].URL == "" {
			continue
		}
		version, err := r.Version(c.ID)
		if err != nil {
			return nil, err
		}
		documents, err := version.Corpus()
		if err == nil {
			err = texts.AddCorpus(ctx, documents)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

package release

import (
	"cmp"
	"context"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// Citation is what Cite returns.
type Citation = cite.Citation

// Person is someone whom a release credits.
type Person = cite.Person

// Cite returns the citation of any source, with its publication if one is
// recorded. r may be nil for a source that is no version of a repository.
func Cite(ctx context.Context, r *repo.Repo, version *source.Source) (*Citation, error) {
	if r == nil || version.Base().Commit.IsZero() {
		return citeFiles(ctx, version)
	}
	return cite.OfVersion(ctx, r, version)
}

// citeFiles cites what has no history. A release says for itself who contributed.
func citeFiles(ctx context.Context, s *source.Source) (*Citation, error) {
	meta, err := s.FullMeta(ctx)
	if err != nil {
		return nil, err
	}
	summary, err := s.Summary(ctx)
	if err != nil {
		return nil, err
	}
	c := cite.CitationOf(meta, summary.Fingerprint)
	c.Title = cmp.Or(c.Title, s.Name)
	if s.Lens != nil || !s.Tree.IsZero() {
		return c, nil
	}
	files, err := s.UserFiles()
	if err != nil {
		return nil, err
	}
	if err := c.TakeCFF(content(files, citationFile)); err != nil {
		return nil, err
	}
	said := claimsOf(files)
	c.Version, c.Contributors = cmp.Or(c.Version, said.version), append(c.Contributors, said.contributors...)
	if c.Year == "" {
		c.Year, _, _ = strings.Cut(said.date, "-")
	}
	if isSealed(files) {
		c.Fingerprint = said.fingerprint
	}
	return c, nil
}

package release

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// Publication returns the publication that the version has at a URL, or else a
// new one, dated today unless the metadata has a date. Only a tagged version can have one.
func (p *Plan) Publication(url string) (repo.Publication, error) {
	if p.Version.Lens != nil {
		return repo.Publication{}, problem.New("%s is not recorded, and a publication needs a tag", p.Version.Name).
			Hint("run `gild derive %s` first", p.Version.Name)
	}
	for _, known := range p.Publications {
		if known.Commit == p.Version.Commit && known.URL == url {
			return known, nil
		}
	}
	tag, err := cite.TagOf(p.Repo, p.Version)
	if err == nil && tag == "" {
		err = problem.New("%s has no tag, and a publication is recorded under one", p.Version.Name).
			Hint("give it one: gild tag v1.0 %s", p.Version.Name)
	}
	date := cmp.Or(p.meta.Text(metadata.Date), p.publisher().When.UTC().Format(time.DateOnly))
	return repo.Publication{Tag: tag, Host: HostOf(url), Commit: p.Version.Commit, URL: url, DOI: cite.BareDOI(url),
		Date: date}, err
}

// publisher is the user, or if gild does not know who that is, the version's author.
func (p *Plan) publisher() store.Signature {
	by, err := p.Repo.Author("")
	if err != nil {
		by = p.Log[0].Author
		by.When = time.Now()
	}
	return by
}

// Record notes in a Tx that the version is published.
func (p *Plan) Record(tx *store.Tx, at repo.Publication) (repo.Publication, error) {
	tx.Irreversible()
	return p.Repo.RecordPublication(tx, at, p.publisher())
}

// BuildAll packs versions for one archive and passes its files to write. With a
// URL, each is then recorded as published there; several are told apart by #<folder>.
func BuildAll(ctx context.Context, plans []*Plan, url string, several bool,
	write func([]*Release) error) ([]*Release, error) {
	publications, releases := make([]repo.Publication, len(plans)), make([]*Release, len(plans))
	if url == "" {
		return releases, buildEach(ctx, plans, publications, releases, write)
	}
	if err := checkURL(url); err != nil {
		return nil, err
	}
	return releases, plans[0].Repo.Update(ctx, "release --url "+url, func(tx *store.Tx) (err error) {
		for i, p := range plans {
			link := url
			if several {
				link += "#" + Folder(p.Name)
			}
			if publications[i], err = p.Publication(link); err != nil {
				return err
			}
			if err := p.checkUnused(publications[i]); err != nil {
				return err
			}
			if _, err := p.Record(tx, publications[i]); err != nil {
				return err
			}
		}
		built, err := BuildAt(ctx, plans, publications)
		if err != nil {
			return err
		}
		copy(releases, built)
		return write(releases)
	})
}

// BuildAt packs versions that are about to be published together, each at its publication, and records nothing.
func BuildAt(ctx context.Context, plans []*Plan, at []repo.Publication) ([]*Release, error) {
	for _, p := range plans { // one may be the parent of another
		if err := p.learn(ctx, at); err != nil {
			return nil, err
		}
	}
	releases := make([]*Release, len(plans))
	return releases, buildEach(ctx, plans, at, releases, func([]*Release) error { return nil })
}

func (p *Plan) checkUnused(at repo.Publication) error {
	for _, known := range p.Publications {
		if known.URL == at.URL && known.Commit != at.Commit {
			return problem.New("%s is published at %s already", known.Tag, at.URL).
				Hint("give each version a URL of its own, so that a citation keeps its meaning")
		}
	}
	return nil
}

// learn takes publications that are about to be recorded into the lineage.
func (p *Plan) learn(ctx context.Context, publications []repo.Publication) error {
	for _, at := range publications {
		if at.URL != "" && !slices.Contains(p.Publications, p.Published[at.Commit]) {
			p.Published[at.Commit] = at
		}
	}
	return p.settleMeta(ctx)
}

func buildEach(ctx context.Context, plans []*Plan, at []repo.Publication, releases []*Release,
	write func([]*Release) error) (err error) {
	for i, p := range plans {
		if releases[i], err = p.Build(ctx, at[i]); err != nil {
			return err
		}
		if p.Repo.Progress != nil {
			p.Repo.Progress("packing", i+1, len(plans))
		}
	}
	return write(releases)
}

package release

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// history is a version with what led to it.
type history struct {
	repo    *repo.Repo
	version *source.Source
	// log starts with the version's commit, or with the one that its unrecorded lenses start from.
	log          []*store.Commit
	publications []repo.Publication
	published    map[store.ID]repo.Publication
}

func historyOf(r *repo.Repo, version *source.Source, tip store.ID) (*history, error) {
	h := &history{repo: r, version: version}
	var err error
	if h.log, err = r.Store.Log(tip); err != nil {
		return nil, err
	}
	h.publications, err = r.Publications()
	h.published = repo.Foremost(h.publications)
	return h, err
}

// ignoreSandbox keeps rehearsals, whose links may be wiped, out of the lineage.
func (h *history) ignoreSandbox() {
	maps.DeleteFunc(h.published, func(_ store.ID, p repo.Publication) bool { return strings.HasPrefix(p.Host, repo.SandboxHost) })
}

// isDerived reports whether a lens made the version, on the fly or on record.
func (h *history) isDerived() bool {
	block, _ := h.version.Meta.Get(metadata.Derivation).(metadata.Map)
	return h.version.Lens != nil || len(h.log[0].Parents) == 1 && block.Get("name") == strings.TrimSpace(h.log[0].Message)
}

// parent returns the version that a lens started from, else the nearest published
// ancestor, else the first version of all. For that one it returns nil.
func (h *history) parent() (*source.Source, error) {
	if h.version.Lens != nil {
		return h.version.Parent, nil
	}
	for c := h.log[0]; len(c.Parents) > 0; {
		var err error
		if c, err = h.repo.Store.Commit(c.Parents[0]); err != nil {
			return nil, err
		}
		if h.isDerived() || h.published[c.ID].URL != "" || len(c.Parents) == 0 || repo.IsFromRelease(c) {
			return h.repo.Version(c.ID)
		}
	}
	return nil, nil
}

// meta returns the version's metadata, with the publications taken in that have been recorded since.
func (h *history) meta(ctx context.Context) (*metadata.File, error) {
	meta, err := h.version.FullMeta(ctx)
	switch {
	case err != nil:
		return nil, err
	case h.isDerived():
		parent, err := h.parent()
		if err == nil && h.published[parent.Commit].URL != "" {
			meta.Set(metadata.ParentCorpusURL, h.published[parent.Commit].URL)
		}
		return meta, err
	case repo.IsFromRelease(h.log[0]):
		return meta, nil
	}
	return meta, h.repo.UpdateLineageAmong(h.published, meta, h.log[0])
}

// name returns what the version is called, whichever way the user found it: its tag, or else its commit, with its lenses.
func (h *history) name() (string, error) {
	base := h.version.Base()
	tag, err := TagOf(h.repo, base)
	if tag == "" {
		tag = base.Commit.Short()
	}
	return tag + strings.TrimPrefix(h.version.Name, base.Name), err
}

// TagOf returns the tag by which a stored version was opened, else its first tag, else "".
func TagOf(r *repo.Repo, version *source.Source) (string, error) {
	names, _, err := source.Names(r.Store)
	found := ""
	for _, ref := range names[version.Commit] {
		tag, ok := strings.CutPrefix(ref, store.TagPrefix)
		if ok && !strings.HasPrefix(tag, source.PublishedPrefix) && (found == "" || tag == version.Name) {
			found = tag
		}
	}
	return found, err
}

// contributors returns those whom the history credits beside the creators: the
// makers of the first and of each published version, and all authors, oldest first.
func (h *history) contributors(creators []Person) ([]Person, error) {
	people, makersKnown := slices.Clone(creators), false
	for _, c := range slices.Backward(h.log) {
		if !makersKnown || len(c.Parents) == 0 || h.published[c.ID].URL != "" {
			meta, err := h.repo.MetaAt(c.ID)
			if err != nil {
				return nil, err
			}
			for _, p := range creatorsOf(meta) {
				people, makersKnown = withPerson(people, p), true
			}
		}
		for _, p := range slices.Concat(authorsOf(c), trailed(c, repo.CreditTrailer)) {
			if p.email == "" || !slices.ContainsFunc(creators, func(o Person) bool { return strings.EqualFold(o.email, p.email) }) {
				people = withPerson(people, p)
			}
		}
	}
	return people[len(creators):], nil
}

// coauthorTrailer is the line by which git hosts know a commit's further authors.
const coauthorTrailer = "Co-authored-by: "

func authorsOf(c *store.Commit) []Person {
	author := personNamed(c.Author.Name)
	author.email = c.Author.Email
	return append([]Person{author}, trailed(c, coauthorTrailer)...)
}

func trailed(c *store.Commit, trailer string) []Person {
	var people []Person
	for _, line := range repo.Trailers(c.Message, trailer) {
		written := metadata.ParsePerson(line)
		p := personNamed(written.Name)
		p.email = written.Email
		people = append(people, p)
	}
	return people
}

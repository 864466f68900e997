package cite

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

// History is a version with what led to it.
type History struct {
	Repo    *repo.Repo
	Version *source.Source
	// Log starts with the version's commit, or with the one that its unrecorded lenses start from.
	Log          []*store.Commit
	Publications []repo.Publication
	Published    map[store.ID]repo.Publication
}

// HistoryOf reads the commits up to tip, and the publications.
func HistoryOf(r *repo.Repo, version *source.Source, tip store.ID) (*History, error) {
	h := &History{Repo: r, Version: version}
	var err error
	if h.Log, err = r.History.Log(tip); err != nil {
		return nil, err
	}
	h.Publications, err = r.Publications()
	h.Published = repo.Foremost(h.Publications)
	return h, err
}

// IgnoreSandbox keeps rehearsals, whose links may be wiped, out of the lineage.
func (h *History) IgnoreSandbox() {
	maps.DeleteFunc(h.Published, func(_ store.ID, p repo.Publication) bool {
		return strings.HasPrefix(p.Host, repo.SandboxHost)
	})
}

// IsDerived reports whether a lens made the version, on the fly or on record.
func (h *History) IsDerived() bool {
	block, _ := h.Version.Meta.Get(metadata.Derivation).(metadata.Map)
	return h.Version.Lens != nil || len(h.Log[0].Parents) == 1 && block.Get("name") == strings.TrimSpace(h.Log[0].Message)
}

// Parent returns the version that a lens started from, else the nearest published
// ancestor, else the first version of all. For that one it returns nil.
func (h *History) Parent() (*source.Source, error) {
	if h.Version.Lens != nil {
		return h.Version.Parent, nil
	}
	for c := h.Log[0]; len(c.Parents) > 0; {
		var err error
		if c, err = h.Repo.History.Commit(c.Parents[0]); err != nil {
			return nil, err
		}
		if h.IsDerived() || h.Published[c.ID].URL != "" || len(c.Parents) == 0 || repo.IsFromRelease(c) {
			return h.Repo.Version(c.ID)
		}
	}
	return nil, nil
}

// Meta returns the version's metadata, with the publications taken in that have been recorded since.
func (h *History) Meta(ctx context.Context) (*metadata.File, error) {
	meta, err := h.Version.FullMeta(ctx)
	switch {
	case err != nil:
		return nil, err
	case h.IsDerived():
		parent, err := h.Parent()
		if err == nil && h.Published[parent.Commit].URL != "" {
			meta.Set(metadata.ParentCorpusURL, h.Published[parent.Commit].URL)
		}
		return meta, err
	case repo.IsFromRelease(h.Log[0]):
		return meta, nil
	case repo.IsFromHistory(h.Log[0]):
		if err := h.Repo.DescribeAsWorkingTree(meta); err != nil {
			return nil, err
		}
	}
	return meta, h.Repo.UpdateLineageAmong(h.Published, meta, h.Log[0])
}

// Name returns what the version is called, whichever way the user found it: its tag, or else its commit, with its lenses.
func (h *History) Name() (string, error) {
	base := h.Version.Base()
	tag, err := TagOf(h.Repo, base)
	if tag == "" {
		tag = base.Commit.Short()
	}
	return tag + strings.TrimPrefix(h.Version.Name, base.Name), err
}

// TagOf returns the tag by which a stored version was opened, else its first tag, else "".
func TagOf(r *repo.Repo, version *source.Source) (string, error) {
	names, err := r.Names()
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
// makers of the first and of each published or merged version, and all authors but bots, oldest first.
func (h *History) contributors(creators []Person) ([]Person, error) {
	people, makersKnown := slices.Clone(creators), false
	merged := map[store.ID]bool{}
	for _, c := range h.Log {
		if len(c.Parents) > 1 {
			merged[c.Parents[1]] = true
		}
	}
	for _, c := range slices.Backward(h.Log) {
		if !makersKnown || len(c.Parents) == 0 || h.Published[c.ID].URL != "" || merged[c.ID] {
			meta, err := h.Repo.MetaAt(c.ID)
			if err != nil {
				return nil, err
			}
			for _, p := range CreatorsOf(meta) {
				people, makersKnown = WithPerson(people, p), true
			}
		}
		for _, p := range slices.Concat(AuthorsOf(c), trailed(c, repo.CreditTrailer)) {
			if isBot(p) {
				continue
			}
			if p.Email == "" || !slices.ContainsFunc(creators, func(o Person) bool {
				return strings.EqualFold(o.Email, p.Email)
			}) {
				people = WithPerson(people, p)
			}
		}
	}
	return people[len(creators):], nil
}

// CoauthorTrailer is the line by which git hosts know a commit's further authors.
const CoauthorTrailer = "Co-authored-by: "

// AuthorsOf returns those whom a commit credits.
func AuthorsOf(c *store.Commit) []Person {
	author := PersonNamed(c.Author.Name)
	author.Email = c.Author.Email
	return append([]Person{author}, trailed(c, CoauthorTrailer)...)
}

func trailed(c *store.Commit, trailer string) []Person {
	var people []Person
	for _, line := range repo.Trailers(c.Message, trailer) {
		written := metadata.ParsePerson(line)
		p := PersonNamed(written.Name)
		p.Email = written.Email
		people = append(people, p)
	}
	return people
}

package repo

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/store"
)

// lineage is the published versions of a repository.
type lineage struct {
	*Repo
	published map[store.ID]Publication
	// ours holds every recorded URL. In METADATA.yaml these are gild's to set, and all others the user's.
	ours map[string]bool
}

// updateLineage makes meta, the metadata of a commit that need not be stored
// yet, say what the history says. URLs that the user wrote for corpora outside
// the history stay, and what described an ancestor's publication or derivation goes.
func (r *Repo) updateLineage(meta *metadata.File, c *store.Commit) error {
	publications, err := r.Publications()
	if err != nil {
		return err
	}
	return r.UpdateLineageAmong(Foremost(publications), meta, c)
}

// UpdateLineageAmong is UpdateLineage as if no other commits than these were published.
func (r *Repo) UpdateLineageAmong(published map[store.ID]Publication, meta *metadata.File, c *store.Commit) error {
	publications, err := r.Publications()
	if err != nil || len(c.Parents) == 0 {
		return err
	}
	l := lineage{r, published, map[string]bool{}}
	for _, p := range publications {
		l.ours[p.URL] = true
	}
	if err := l.dropDerivation(meta, c); err != nil || len(publications) == 0 {
		return err
	}
	parent, err := l.passOn(meta, c.Parents[0])
	if err != nil {
		return err
	}
	considered, err := l.considered(c, parent)
	if err != nil {
		return err
	}
	spent, err := l.consideredByPublisher(parent)
	written := meta.List(metadata.ConsidersCorpusURL)
	urls := append(slices.DeleteFunc(slices.Clone(written), func(url string) bool {
		return l.ours[url] || slices.Contains(spent, url)
	}), considered...)
	switch {
	case slices.Equal(urls, written):
	case len(urls) > 0:
		meta.Set(metadata.ConsidersCorpusURL, urls)
	default:
		meta.Set(metadata.ConsidersCorpusURL, nil)
	}
	return err
}

// consideredByPublisher returns what a commit that came from a release had taken in. Its children do not take that in anew.
func (l lineage) consideredByPublisher(id store.ID) ([]string, error) {
	if id.IsZero() {
		return nil, nil
	}
	c, err := l.store.Commit(id)
	if err != nil || !IsFromRelease(c) {
		return nil, err
	}
	meta, err := l.MetaAt(id)
	return meta.List(metadata.ConsidersCorpusURL), err
}

// dropDerivation removes the derivation block that a version inherits from a derived parent, since it is not derived itself.
func (l lineage) dropDerivation(meta *metadata.File, c *store.Commit) error {
	if meta.Get(metadata.Derivation) == nil {
		return nil
	}
	inherited, err := l.MetaAt(c.Parents[0])
	if err == nil && metadata.Equal(inherited.Get(metadata.Derivation), meta.Get(metadata.Derivation)) {
		meta.Set(metadata.Derivation, nil)
		if strings.HasPrefix(meta.Text(metadata.ParentCorpusURL), lens.FingerprintURN) {
			meta.Set(metadata.ParentCorpusURL, nil)
		}
	}
	return err
}

// MetaAt returns a commit's metadata, which is empty if it does not parse.
func (r *Repo) MetaAt(commit store.ID) (*metadata.File, error) {
	root, err := r.store.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	data, err := r.store.ReadFile(root, metadata.Name)
	meta, _ := metadata.Parse(metadata.Name, data)
	return meta, err
}

// passOn finds the nearest published commit along first parents, and makes it
// the parent. It drops the keys that have come down from there unchanged.
func (l lineage) passOn(meta *metadata.File, from store.ID) (store.ID, error) {
	inherited := append(slices.Clone(metadata.PublicationKeys), metadata.ParentCorpusURL)
	for id := from; ; {
		ancestor, err := l.MetaAt(id)
		if err != nil {
			return store.ID{}, err
		}
		inherited = slices.DeleteFunc(inherited, func(key string) bool {
			return !metadata.Equal(ancestor.Get(key), meta.Get(key))
		})
		if url := l.published[id].URL; url != "" {
			if written := meta.Text(metadata.ParentCorpusURL); written == "" || l.ours[written] ||
				slices.Contains(inherited, metadata.ParentCorpusURL) {
				meta.Set(metadata.ParentCorpusURL, url)
			}
			for _, key := range inherited {
				if key != metadata.ParentCorpusURL {
					meta.Set(key, nil)
				}
			}
			return id, nil
		}
		c, err := l.store.Commit(id)
		if err != nil || len(c.Parents) == 0 {
			if l.ours[meta.Text(metadata.ParentCorpusURL)] {
				meta.Set(metadata.ParentCorpusURL, nil)
			}
			return store.ID{}, err
		}
		id = c.Parents[0]
	}
}

// considered returns the URLs of the published versions that were merged or picked since parent.
func (l lineage) considered(c *store.Commit, parent store.ID) ([]string, error) {
	before, err := l.store.Ancestors(parent)
	if err != nil {
		return nil, err
	}
	log, err := l.store.Log(c.Parents...)
	var urls []string
	listed := map[string]bool{"": true} // a copy of an ancestor, cloned from its release, has that ancestor's URL
	for id := range before {
		listed[l.published[id].URL] = true
	}
	for _, since := range slices.Backward(append([]*store.Commit{{Message: c.Message}}, log...)) {
		if before[since.ID] != nil {
			continue
		}
		taken := []store.ID{since.ID}
		for _, digits := range Trailers(since.Message, pickedTrailer) {
			picked, _ := store.ParseID(digits)
			taken = append(taken, picked)
		}
		for _, id := range taken {
			if url := l.published[id].URL; !listed[url] {
				urls, listed[url] = append(urls, url), true
			}
		}
	}
	return urls, err
}

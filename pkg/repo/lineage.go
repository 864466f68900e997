package repo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Publication says where a version was published. It is the annotated tag
// published/<tag>/<host>, whose message has the lines "url: …", "doi: …" and "date: …".
type Publication struct {
	Tag    string   `json:"tag"`
	Host   string   `json:"host"`
	Commit store.ID `json:"commit"`
	URL    string   `json:"url"`
	DOI    string   `json:"doi,omitempty"`
	Date   string   `json:"date,omitempty"`
}

// PickedTrailer starts the line of a commit's message that names the commit it was picked from.
const PickedTrailer = "Picked-from: "

// Publications returns all that are recorded, in the order of their tags.
func (r *Repo) Publications() ([]Publication, error) {
	const prefix = store.TagPrefix + source.PublishedPrefix
	refs, err := r.Store.Refs(prefix)
	if err != nil {
		return nil, err
	}
	var publications []Publication
	for _, ref := range refs {
		commit, annotation, err := r.Store.Peel(ref.ID)
		if err != nil {
			return nil, err
		}
		slash := strings.LastIndexByte(ref.Name, '/')
		if annotation == nil || slash < len(prefix) {
			continue
		}
		field := func(key string) string { return cmp.Or(trailers(annotation.Message, key+": ")...) }
		if p := (Publication{ref.Name[len(prefix):slash], ref.Name[slash+1:], commit, field("url"), field("doi"), field("date")}); p.URL != "" {
			publications = append(publications, p)
		}
	}
	return publications, nil
}

func trailers(message, prefix string) []string {
	var values []string
	for line := range strings.Lines(message) {
		if value, ok := strings.CutPrefix(line, prefix); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// lineage is the published versions of a repository.
type lineage struct {
	*Repo
	// urls holds the URL of each published commit: that of a publication with a DOI, if it has one.
	urls map[store.ID]string
	ours map[string]bool
}

// UpdateLineage makes meta, the metadata of a commit that need not be stored
// yet, say what the history says. URLs that the user wrote for corpora outside
// the history stay, and what described an ancestor's publication or derivation goes.
func (r *Repo) UpdateLineage(meta *metadata.File, c *store.Commit) error {
	publications, err := r.Publications()
	if err != nil || len(c.Parents) == 0 {
		return err
	}
	l := lineage{r, map[store.ID]string{}, map[string]bool{}}
	for _, p := range publications {
		if l.ours[p.URL] = true; l.urls[p.Commit] == "" || p.DOI != "" {
			l.urls[p.Commit] = p.URL
		}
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
	urls := append(slices.DeleteFunc(meta.List(metadata.ConsidersCorpusURL), func(url string) bool { return l.ours[url] }), considered...)
	if len(urls) > 0 {
		meta.Set(metadata.ConsidersCorpusURL, urls)
	} else if len(meta.List(metadata.ConsidersCorpusURL)) > 0 {
		meta.Set(metadata.ConsidersCorpusURL, nil)
	}
	return nil
}

// dropDerivation removes the derivation block that a version inherits from a derived parent, since it is not derived itself.
func (l lineage) dropDerivation(meta *metadata.File, c *store.Commit) error {
	if meta.Get(metadata.Derivation) == nil {
		return nil
	}
	inherited, err := l.metaAt(c.Parents[0])
	if err == nil && metadata.Equal(inherited.Get(metadata.Derivation), meta.Get(metadata.Derivation)) {
		meta.Set(metadata.Derivation, nil)
		if strings.HasPrefix(meta.Text(metadata.ParentCorpusURL), lens.FingerprintURN) {
			meta.Set(metadata.ParentCorpusURL, nil)
		}
	}
	return err
}

// metaAt returns a commit's metadata, which is empty if it does not parse.
func (l lineage) metaAt(commit store.ID) (*metadata.File, error) {
	root, err := l.Store.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	data, err := l.Store.ReadFile(root, metadata.Name)
	meta, _ := metadata.Parse(metadata.Name, data)
	return meta, err
}

// passOn finds the nearest published commit along first parents, and makes it
// the parent. It drops the keys that have come down from there unchanged.
func (l lineage) passOn(meta *metadata.File, from store.ID) (store.ID, error) {
	inherited := append(slices.Clone(metadata.PublicationKeys), metadata.ParentCorpusURL)
	for id := from; ; {
		ancestor, err := l.metaAt(id)
		if err != nil {
			return store.ID{}, err
		}
		inherited = slices.DeleteFunc(inherited, func(key string) bool { return !metadata.Equal(ancestor.Get(key), meta.Get(key)) })
		if url := l.urls[id]; url != "" {
			if written := meta.Text(metadata.ParentCorpusURL); written == "" || l.ours[written] || slices.Contains(inherited, metadata.ParentCorpusURL) {
				meta.Set(metadata.ParentCorpusURL, url)
			}
			for _, key := range inherited {
				if key != metadata.ParentCorpusURL {
					meta.Set(key, nil)
				}
			}
			return id, nil
		}
		c, err := l.Store.Commit(id)
		if err != nil || len(c.Parents) == 0 {
			return store.ID{}, err
		}
		id = c.Parents[0]
	}
}

// considered returns the URLs of the published versions that were merged or picked since parent.
func (l lineage) considered(c *store.Commit, parent store.ID) ([]string, error) {
	before, err := l.Store.Ancestors(parent)
	if err != nil {
		return nil, err
	}
	log, err := l.Store.Log(c.Parents...)
	var urls []string
	for _, since := range slices.Backward(append([]*store.Commit{{Message: c.Message}}, log...)) {
		if before[since.ID] != nil {
			continue
		}
		taken := []store.ID{since.ID}
		for _, digits := range trailers(since.Message, PickedTrailer) {
			picked, _ := store.ParseID(digits)
			taken = append(taken, picked)
		}
		for _, id := range taken {
			if url := l.urls[id]; url != "" && !slices.Contains(urls, url) {
				urls = append(urls, url)
			}
		}
	}
	return urls, err
}

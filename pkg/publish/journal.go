package publish

import (
	"encoding/json"
	"errors"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// journalPrefix holds one blob for each version and host. Clones do not get
// them, which is how a repository knows its own records from those of others.
const journalPrefix = "refs/gild/publish/"

// journal is what this repository has done on one host for one version. It never holds a token.
type journal struct {
	API     string   `json:"api"`
	Project string   `json:"project,omitempty"`
	Commit  store.ID `json:"commit"`
	Date    string   `json:"date,omitempty"`
	URL     string   `json:"url,omitempty"`
	// Begun is set before a draft is asked for, since the answer may be lost.
	Begun bool `json:"begun,omitempty"`
	// Continues is the DOI of the record that gets a new version, or "" for a record of its own.
	Continues string `json:"continues,omitempty"`
	// Draft is the record's id, and Concept that of all its versions.
	Draft   string `json:"draft,omitempty"`
	Concept string `json:"concept,omitempty"`
	// MD5 is that of the archive, once the draft is complete.
	MD5       string `json:"md5,omitempty"`
	Published bool   `json:"published,omitempty"`
}

func (j journal) ref() string {
	return journalPrefix + j.Commit.String() + "-" + corpus.ShortHash(j.API+" "+j.Project)
}

func (j journal) put(tx *store.Tx) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	blob, err := tx.PutBlob(data)
	tx.Irreversible()
	return errors.Join(err, tx.SetRef(j.ref(), blob))
}

func journalOf(r *repo.Repo, api, project string, commit store.ID) (journal, error) {
	fresh := journal{API: api, Project: project, Commit: commit}
	all, err := journals(r, api)
	for _, j := range all {
		if j.ref() == fresh.ref() {
			return j, err
		}
	}
	return fresh, err
}

func journals(r *repo.Repo, api string) ([]journal, error) {
	refs, err := r.History.Refs(journalPrefix)
	var all []journal
	for _, ref := range refs {
		var j journal
		data, err := r.History.Blob(ref.ID)
		if err == nil {
			err = json.Unmarshal(data, &j)
		}
		if err != nil {
			return nil, err
		}
		if j.API == api {
			all = append(all, j)
		}
	}
	return all, err
}

package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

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
	// Others are the further versions of an archive that has several, and Tags names all.
	Others []store.ID `json:"others,omitempty"`
	Tags   []string   `json:"tags,omitempty"`
	// Alone is set for a derived version, and for several.
	Alone bool   `json:"alone,omitempty"`
	Date  string `json:"date,omitempty"`
	URL   string `json:"url,omitempty"`
	// Begun is set before a draft is asked for, since the answer may be lost.
	Begun bool `json:"begun,omitempty"`
	// Continues is the DOI of the record that gets a new version, or "" for a record of its own.
	Continues string `json:"continues,omitempty"`
	// Draft is the record's id, and Concept that of all its versions.
	Draft      string `json:"draft,omitempty"`
	Concept    string `json:"concept,omitempty"`
	ConceptDOI string `json:"concept_doi,omitempty"`
	Community  string `json:"community,omitempty"`
	// Packing gives the flags with which the draft was made.
	Packing string `json:"packing,omitempty"`
	// Wrote is the description that gild last gave the record. Whatever else is there is the owner's.
	Wrote json.RawMessage `json:"wrote,omitempty"`
	// Inherits is set until a new version has the owner's files of the last.
	// Stale is the checksum of an archive of gild's that is to go: the last version's, or the draft's own.
	Inherits bool   `json:"inherits,omitempty"`
	Stale    string `json:"stale,omitempty"`
	// File is the name that gild uploads to. MD5 and SHA256 are those of the archive, once the draft is complete.
	File      string `json:"file,omitempty"`
	MD5       string `json:"md5,omitempty"`
	SHA256    string `json:"sha256,omitempty"`
	Published bool   `json:"published,omitempty"`
}

func (j journal) ref() string {
	key := j.API + " " + j.Project
	for _, other := range j.Others {
		key += " " + other.String()
	}
	return journalPrefix + j.Commit.String() + "-" + corpus.ShortHash(key)
}

// name says which versions the journal is about.
func (j journal) name() string { return cmp.Or(strings.Join(j.Tags, " "), j.Commit.Short()) }

func (j journal) isOpen() bool { return j.Draft != "" && !j.Published }

// remember writes down, before a step that others can see, what a later run must know.
// The journal of a draft that is being corrected passes to this run's versions.
func (p *run) remember(ctx context.Context, change func(*journal)) error {
	before, j := p.journal, &p.journal
	j.Commit, j.Others, j.Tags, j.Alone = p.fresh.Commit, p.fresh.Others, p.fresh.Tags, p.fresh.Alone
	j.Date, j.URL, j.Packing, j.Community = p.Date, p.URL, p.packing(), p.Community
	change(j)
	if reflect.DeepEqual(*j, before) {
		return nil
	}
	return p.repo.Update(context.WithoutCancel(ctx), p.operation(), func(tx *store.Tx) error {
		if before.ref() != j.ref() {
			return errors.Join(tx.SetRef(before.ref(), store.ID{}), j.put(tx))
		}
		return j.put(tx)
	})
}

// forgetDraft drops the journal of a draft that is gone from the host.
func (p *run) forgetDraft(ctx context.Context) error {
	gone := p.journal
	p.journal, p.Replaces, p.Date = p.fresh, "", p.each[0].Date
	return p.repo.Update(context.WithoutCancel(ctx), p.operation(), func(tx *store.Tx) error {
		tx.Irreversible()
		return tx.SetRef(gone.ref(), store.ID{})
	})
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

func journalOf(r *repo.Repo, fresh journal) (journal, error) {
	all, err := journals(r, fresh.API)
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

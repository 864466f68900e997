package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

// PublishedAt returns the URL that a counts as published at, or "".
// One whose metadata names itself as its parent is a copy that was edited without care for that key.
func (a *Archive) PublishedAt() string {
	if stated := a.Meta.Text(metadata.CorpusURL); stated != "" && stated != a.Meta.Text(metadata.ParentCorpusURL) {
		return stated
	}
	return a.URL
}

// Bundle returns the history that the release has as a git bundle, or nil.
func (a *Archive) Bundle() []byte { return content(a.Files, bundleFile) }

// Close lets go of the files. What the release says about itself stays.
func (a *Archive) Close() { a.Files, a.source, a.originals = nil, nil, nil }

// Version returns what the release calls its version, or else its file's name.
func (a *Archive) Version() string {
	stem := path.Base(strings.ReplaceAll(a.Name, `\`, "/"))
	return cmp.Or(a.Meta.Text(metadata.Version), a.said.version, a.Folder, stem[:len(stem)-len(archive.Extension(stem))])
}

// Commit stores an accepted release as a commit, and moves no ref. All in it comes
// from the release, so every clone gets one id.
func (a *Archive) Commit(ctx context.Context, r *repo.Repo, tx *store.Tx, parents []store.ID) (store.ID, error) {
	c, err := a.source.Corpus()
	if err != nil {
		return store.ID{}, err
	}
	draft, err := draftOf(ctx, r, tx, c)
	if err != nil {
		return store.ID{}, err
	}
	draft.SetFile(".gitattributes", []byte(repo.Attributes))
	draft.SetFile(tree.Readme, []byte(repo.StubReadme))
	if err := a.putPaperwork(draft); err != nil {
		return store.ID{}, err
	}
	commit := a.commit()
	if commit.Tree, err = draft.Tree(); err != nil {
		return store.ID{}, err
	}
	commit.Parents = parents
	if len(parents) == 0 && len(a.originals) > 0 {
		first, err := a.commitOriginals(r, tx, commit)
		if err != nil {
			return store.ID{}, err
		}
		commit.Parents = []store.ID{first}
	}
	return tx.PutCommit(commit)
}

func draftOf(ctx context.Context, r *repo.Repo, tx *store.Tx, c *corpus.Corpus) (*repo.Draft, error) {
	empty, err := r.Version(store.ID{})
	if err != nil {
		return nil, err
	}
	draft := r.NewDraft(tx, empty)
	_, err = r.Fill(ctx, draft, c, true)
	return draft, err
}

// commitOriginals keeps the texts as they were before their corrections, so that
// a release of this clone still opens for all who hold the original.
func (a *Archive) commitOriginals(r *repo.Repo, tx *store.Tx, like store.Commit) (store.ID, error) {
	corrected, err := r.OfTree(a.Name, like.Tree)
	if err != nil {
		return store.ID{}, err
	}
	draft := r.NewDraft(tx, corrected)
	for _, d := range a.originals {
		if err := draft.Put(d); err != nil {
			return store.ID{}, err
		}
	}
	root, err := draft.Tree()
	if err != nil {
		return store.ID{}, err
	}
	return tx.PutCommit(store.Commit{Tree: root, Author: like.Author, Committer: like.Author,
		Message: "The release with its corrections to the text taken back"})
}

// putPaperwork takes all files but the corpus and those that describe this one archive.
func (a *Archive) putPaperwork(draft *repo.Draft) error {
	packed := a.isPacked()
	for _, f := range a.Files {
		role, _ := tree.Classify(f.Path)
		isCorpus := role != tree.UserFile || a.source.Format != "" && strings.HasPrefix(f.Path, tree.Folder+"/")
		if isCorpus || packed && isPacking(f.Path) || f.Path == sumsFile || strings.EqualFold(f.Path, metadata.Name) {
			continue
		}
		data, err := f.Bytes()
		if err != nil {
			return err
		}
		if f.Path != tree.Readme || isWrittenByHand(data) {
			draft.SetFile(f.Path, append([]byte{}, data...))
		}
	}
	if lasting := cite.LastingCFF(content(a.Files, citationFile)); packed && lasting != nil {
		draft.SetFile(citationFile, lasting)
	}
	draft.SetMeta(a.Meta)
	return nil
}

// commit signs a release with those who made its changes, or else with its creators.
func (a *Archive) commit() store.Commit {
	creators := cite.CreatorsOf(a.Meta)
	authors := a.said.editors
	if len(authors) == 0 {
		authors = creators
	}
	when, err := time.Parse(time.DateOnly, cmp.Or(a.Meta.Text(metadata.Date), a.said.date))
	if err != nil {
		when = time.Unix(0, 0).UTC()
	}
	c := store.Commit{Author: store.Signature{Name: cite.UnknownAuthor, When: when}}
	c.Message = text.OneLine(fmt.Sprintf("%s %s, as released", a.Meta.Text(metadata.CorpusName), a.Version())) +
		"\n\n" + repo.ReleaseTrailer + a.summary.Fingerprint + "\n"
	for i, p := range authors {
		if i == 0 {
			c.Author.Name, c.Author.Email = p.Name, p.Email
		} else {
			c.Message += cite.CoauthorTrailer + metadata.Person{Name: p.Name, Email: p.Email}.String() + "\n"
		}
	}
	for _, p := range a.said.contributors {
		c.Message += repo.CreditTrailer + p.Name + "\n"
	}
	c.Committer = c.Author
	return c
}

// Tag names a release's commit after its version, and records it as published. A
// name that is taken gets the author's after it. taken holds those given in this Tx, in lower case.
func (a *Archive) Tag(r *repo.Repo, tx *store.Tx, commit store.ID, taken map[string]bool) (repo.Publication, error) {
	author := a.commit().Author
	name := a.tagName()
	names, err := r.Names()
	if err != nil {
		return repo.Publication{}, err
	}
	tag, tagged := name, slices.Contains(names[commit], store.TagPrefix+a.Version()) // by the release's own history
	if tagged {
		tag = a.Version()
	}
	for n := 1; !tagged && (taken[strings.ToLower(tag)] || strings.EqualFold(tag, store.DefaultBranch) ||
		r.CheckNewName(tag) != nil); n++ {
		tag = name + "-" + strings.ToLower(cite.Slug(author.Name))
		if n > 1 {
			tag += fmt.Sprint("-", n)
		}
		if n > maxNamesakes {
			return repo.Publication{}, r.CheckNewName(tag)
		}
	}
	taken[strings.ToLower(tag)] = true
	p := repo.Publication{Tag: tag, Host: HostOf(a.PublishedAt()), Commit: commit, URL: a.PublishedAt(),
		DOI: cmp.Or(a.DOI, cite.BareDOI(a.Meta.Text(metadata.DOI))), Date: a.Meta.Text(metadata.Date)}
	if !tagged {
		err = tx.SetRef(store.TagPrefix+tag, commit)
	}
	if p.URL == "" || err != nil {
		return p, err
	}
	return r.RecordPublication(tx, p, author)
}

func (a *Archive) tagName() string { return strings.TrimSuffix(cite.Slug(a.Version()), ".lock") }

// maxNamesakes bounds the search for a free tag.
const maxNamesakes = 10_000

// HostOf returns the last part of the tag that records a publication at a URL.
func HostOf(link string) string {
	u, err := url.Parse(link)
	switch {
	case err != nil || u.Hostname() == "":
		return "local"
	case u.Hostname() == "sandbox.zenodo.org":
		return repo.SandboxHost
	}
	return cite.Slug(u.Hostname())
}

// checkURL refuses what cannot be written into a release as its address.
func checkURL(link string) error {
	u, err := url.Parse(link)
	if _, invalid := metadata.ParseValue(metadata.CorpusURL, link); errors.Join(err, invalid) != nil {
		return cmp.Or(invalid, err)
	}
	if u.User != nil {
		return errors.New("a URL with a user name or password in it would be published; leave them out")
	}
	return nil
}

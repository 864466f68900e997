package publish

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
)

// Fetcher gets releases by DOI, URL or path. It sends no token.
type Fetcher struct {
	Network
	// Texts restores releases that have none. It may be nil.
	Texts *release.Texts
	// OwnTexts is asked for Texts when they are first needed. It may be nil.
	OwnTexts func() (*release.Texts, error)
	Warnings *problem.Warnings
	// Notice is told which version a concept DOI stood for. It may be nil.
	Notice func(format string, args ...any)
}

// isRemote reports whether an address is a DOI, or the URL of an archive or of a record, and so no git remote.
func isRemote(address string) bool {
	u, err := url.Parse(address)
	if cite.BareDOI(address) != "" || err != nil || !cite.IsWebURL(address) && u.Scheme != "file" {
		return cite.BareDOI(address) != ""
	}
	_, _, isRecord := recordIn(u)
	return isRecord || archive.Extension(strings.TrimSuffix(u.Path, "/content")) != ""
}

// isFolderOfArchive reports whether an address names one version in a file that has several, as grid.zip#v1 does.
func isFolderOfArchive(address string) bool {
	name, _, found := strings.Cut(address, "#")
	return found && archive.Extension(name) != ""
}

// recordIn takes apart the URL of a record's page, or that of its API.
func recordIn(u *url.URL) (api, id string, ok bool) {
	dir, id := path.Split(strings.TrimSuffix(u.Path, "/"))
	dir, ok = strings.CutSuffix(strings.Replace(dir, "/record/", "/records/", 1), "/records/")
	return httpclient.Origin(u.String()) + strings.TrimSuffix(dir, "/api") + "/api", id, ok && strings.ContainsAny(id,
		"0123456789") && path.Ext(id) == "" && u.Host != "" && (dir == "" || strings.HasSuffix(dir, "/api"))
}

// fetch returns the releases at an address, each verified and with its text.
// After a # the address may name one folder of an archive of several versions.
func (f *Fetcher) fetch(ctx context.Context, address string) ([]*release.Archive, error) {
	folder := ""
	if _, err := os.Stat(address); err != nil {
		address, folder, _ = strings.Cut(address, "#")
	}
	archives, err := f.open(ctx, address)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(archives, func(a *release.Archive) bool { return a.Folder == folder }); i >= 0 {
		archives = archives[i : i+1]
	} else if folder != "" && len(archives) > 1 {
		return nil, problem.New("%s has no version %q", address, folder).
			Hint("its README.md lists the versions; the first is %s", archives[0].Folder)
	}
	for i, a := range archives {
		if err = a.Accept(ctx); err == nil && a.NoText() && f.Texts == nil && f.OwnTexts != nil {
			f.Texts, err = f.OwnTexts()
		}
		switch {
		case err != nil || !a.NoText():
		case f.Texts == nil:
			err = problem.New("%s was released without its text", a.Name).
				Hint("name your own copy of the corpus with --text SOURCE")
		default:
			archives[i], err = a.Hydrate(ctx, f.Texts)
		}
		if err != nil {
			return nil, err
		}
	}
	return archives, nil
}

func (f *Fetcher) open(ctx context.Context, address string) (archives []*release.Archive, err error) {
	u, err := url.Parse(address)
	if _, missing := os.Stat(address); missing == nil || !cite.IsWebURL(address) && cite.BareDOI(address) == "" {
		if err == nil && u.Scheme == "file" {
			address = filepath.FromSlash(u.Path)
		}
		return release.Open(address, f.Warnings)
	}
	err = f.retrying(ctx, func() error {
		d, err := f.locate(ctx, address)
		if err == nil {
			archives, err = f.download(ctx, d)
		}
		return err
	})
	if err != nil && problem.HintOf(err) == "" {
		err = problem.New("cannot get %s: %w", address, err).
			Hint("check the address and your connection; an archive that you download by hand works too")
	}
	return archives, err
}

// download is where an archive is, and what its record says about it.
type download struct {
	url, checksum, doi string
}

func (f *Fetcher) invenio(api string) (c *client, err error) {
	c = f.client()
	connectZenodo(c, "")
	c.base, err = checkAPI(api, false)
	return c, err
}

func (f *Fetcher) locate(ctx context.Context, address string) (download, error) {
	doi, api := cite.BareDOI(address), f.API
	switch lower := strings.ToLower(doi); {
	case doi == "":
		return f.locateURL(ctx, address)
	case api != "":
	case strings.HasPrefix(lower, "10.5281/zenodo."):
		api = zenodoAPI
	case strings.HasPrefix(lower, "10.5072/zenodo."):
		api = sandboxAPI
	default:
		return f.locateHandle(ctx, "https://doi.org/api/handles/", doi)
	}
	c, err := f.invenio(api)
	if err != nil {
		return download{}, err
	}
	found, err := c.recordOf(ctx, doi)
	if err != nil {
		return download{}, err
	}
	return f.archiveIn(c, found, doi, !strings.EqualFold(found.doi(), doi))
}

func (f *Fetcher) locateHandle(ctx context.Context, resolver, doi string) (download, error) {
	var handle struct {
		Values []struct {
			Type string
			Data struct{ Value any }
		}
	}
	if err := f.client().call(ctx, http.MethodGet, resolver+(&url.URL{Path: doi}).EscapedPath(), nil, &handle); err != nil {
		return download{}, err
	}
	for _, v := range handle.Values {
		if link, _ := v.Data.Value.(string); v.Type == "URL" && cite.IsWebURL(link) {
			d, err := f.locateURL(ctx, link)
			d.doi = cmp.Or(d.doi, doi)
			return d, err
		}
	}
	return download{}, errors.New("the DOI leads to no web address")
}

func (f *Fetcher) locateURL(ctx context.Context, link string) (download, error) {
	u, err := url.Parse(link)
	if err != nil {
		return download{}, err
	}
	api, id, isRecord := recordIn(u)
	if !isRecord {
		return download{url: link}, nil
	}
	c, err := f.invenio(api)
	found := &record{ID: id}
	if err == nil {
		err = c.call(ctx, http.MethodGet, found.path(), nil, found)
	}
	if err != nil {
		return download{}, err
	}
	return f.archiveIn(c, found, link, found.ID != id)
}

// archiveIn returns the one archive among a record's files.
func (f *Fetcher) archiveIn(c *client, r *record, address string, concept bool) (download, error) {
	if concept && f.Notice != nil {
		f.Notice("%s stands for all versions. The latest is %s, %s: cite that DOI.", address,
			cmp.Or(r.Metadata.Version, "record "+r.ID), r.doi())
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(r.Files.Entries)),
		func(key string) bool { return archive.Extension(key) == "" })
	link := func(key string) string { return c.base + r.path() + "/files/" + url.PathEscape(key) + "/content" }
	switch len(keys) {
	case 0:
		return download{}, problem.New("the record %s has no .zip or .tar.gz that is open to all", r.doi()).
			Hint("look at %s", r.Links.Page)
	case 1:
		return download{link(keys[0]), r.Files.Entries[keys[0]].Checksum, r.doi()}, nil
	}
	return download{}, problem.New("the record %s has several archives: %s", r.doi(), strings.Join(keys, ", ")).
		Hint("name one by its URL, as in %s", link(keys[0]))
}

func (f *Fetcher) download(ctx context.Context, d download) (archives []*release.Archive, err error) {
	response, err := f.client().send(ctx, http.MethodGet, d.url, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // all that counts has been read
	stored, err := os.CreateTemp("", "gild-download-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stored.Close(), os.Remove(stored.Name())) }()
	sum := md5.New()
	size, err := io.Copy(io.MultiWriter(stored, sum), io.LimitReader(response.Body, archive.MaxUnpacked+1))
	switch stated, isMD5 := strings.CutPrefix(d.checksum, "md5:"); {
	case err != nil:
		return nil, httpclient.Passing("the download broke: %v", err)
	case size > archive.MaxUnpacked:
		return nil, errors.New("it is larger than 64 GiB")
	case isMD5 && stated != hex.EncodeToString(sum.Sum(nil)):
		return nil, httpclient.Passing("the download does not have the checksum that its record states")
	}
	u, err := url.Parse(d.url)
	if err != nil {
		return nil, err
	}
	file := format.OnDisk(stored.Name(), "download")
	u.User, file.Name = nil, path.Base(strings.TrimSuffix(u.Path, "/content")) // a password must not end up in a tag
	archives, err = release.Unpack(file, f.Warnings)
	for _, a := range archives {
		a.URL, a.DOI = u.String(), d.doi
		if len(archives) > 1 {
			a.URL += "#" + a.Folder
		}
	}
	return archives, err
}

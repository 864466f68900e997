package publish

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"io"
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

// Fetcher gets releases by DOI, URL or path.
type Fetcher struct {
	Network
	// Getenv gives the variable with a host's token, which is sent only for a record that is restricted. It may be nil.
	Getenv func(string) string
	// Texts restores releases that have none. It may be nil.
	Texts *release.Texts
	// OwnTexts is asked for Texts when they are first needed. It may be nil.
	OwnTexts func() (*release.Texts, error)
	Warnings *problem.Warnings
	// Notice is told which version a concept DOI stood for. It may be nil.
	Notice func(format string, args ...any)

	// signedIn is set while a restricted record is being fetched.
	signedIn bool
}

// errRestricted is in the chain of the error about a record whose files are not open to all.
var errRestricted = errors.New("is restricted")

// isRemote reports whether an address is a DOI, or the URL of an archive or of a record, and so no git remote.
func isRemote(address string) bool {
	u, err := url.Parse(address)
	if cite.BareDOI(address) != "" || err != nil || !cite.IsWebURL(address) && u.Scheme != "file" {
		return cite.BareDOI(address) != ""
	}
	_, _, isRecord := recordIn(u)
	_, doi := doiIn(u)
	return isRecord || doi != "" || archive.Extension(strings.TrimSuffix(u.Path, "/content")) != ""
}

// isFolderOfArchive reports whether an address names one version in a file that has several, as grid.zip#v1 does.
func isFolderOfArchive(address string) bool {
	name, _, found := strings.Cut(address, "#")
	return found && archive.Extension(name) != ""
}

// doiIn takes apart an address such as https://zenodo.org/doi/10.5281/zenodo.1.
func doiIn(u *url.URL) (api, doi string) {
	if rest, ok := strings.CutPrefix(strings.TrimSuffix(u.Path, "/"), "/doi/"); ok && u.Host != "" {
		return httpclient.Origin(u.String()) + "/api", cite.BareDOI(rest)
	}
	return "", ""
}

// recordIn takes apart the URL of a record's page, or that of its API. Either may end in /latest.
func recordIn(u *url.URL) (api, id string, ok bool) {
	page := strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/latest")
	dir, id := path.Split(strings.TrimSuffix(page, "/versions"))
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
	get := func() error {
		d, err := f.locate(ctx, address)
		if err == nil {
			archives, err = f.download(ctx, d)
		}
		return err
	}
	err = f.retrying(ctx, get)
	status := httpclient.StatusOf(err)
	hidden := status == http.StatusUnauthorized || status == http.StatusForbidden || errors.Is(err, errRestricted)
	if hidden && f.Getenv != nil {
		f.signedIn = true
		err = f.retrying(ctx, get)
		f.signedIn = false
	}
	if err != nil && problem.HintOf(err) == "" {
		err = problem.New("cannot get %s: %w", address, err).
			Hint("check the address and your connection; an archive that you download by hand works too")
	}
	return archives, err
}

func (f *Fetcher) download(ctx context.Context, d download) (archives []*release.Archive, err error) {
	response, err := f.clientFor(d.url).send(ctx, http.MethodGet, d.url, nil)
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

package publish

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

// download is where an archive is, and what its record says about it.
type download struct {
	url, checksum, doi string
}

// clientFor returns a client for an address. Once signed in, it has the token that is meant for that origin, if any:
// each of Zenodo's own goes to its site, unless --api names another for ZENODO_TOKEN, as it does in Publish.
func (f *Fetcher) clientFor(link string) *client {
	c, origin := f.client(), httpclient.Origin(link)
	api, variable := cmp.Or(f.API, zenodoAPI), "ZENODO_TOKEN"
	if origin == httpclient.Origin(sandboxAPI) {
		api, variable = sandboxAPI, "ZENODO_SANDBOX_TOKEN"
	}
	if _, unsafe := checkAPI(api, true); f.signedIn && unsafe == nil && origin == httpclient.Origin(api) {
		c.Token = strings.TrimSpace(f.Getenv(variable))
		c.TokenHeader, c.TokenPrefix, c.Trusted = "Authorization", "Bearer ", map[string]bool{origin: c.Token != ""}
	}
	return c
}

func (f *Fetcher) invenio(api string) (c *client, err error) {
	c = f.clientFor(api)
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
	return f.locateDOI(ctx, api, doi)
}

func (f *Fetcher) locateDOI(ctx context.Context, api, doi string) (download, error) {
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
	err := f.client().call(ctx, http.MethodGet, resolver+(&url.URL{Path: doi}).EscapedPath(), nil, &handle)
	if err != nil {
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
	if api, doi := doiIn(u); doi != "" {
		return f.locateDOI(ctx, api, doi)
	}
	api, id, isRecord := recordIn(u)
	if !isRecord {
		return download{url: link}, nil
	}
	c, err := f.invenio(api)
	found, latest := &record{ID: id}, path.Base(u.Path) == "latest"
	route := found.path()
	if latest {
		route += "/versions/latest"
	}
	if err == nil {
		err = c.call(ctx, http.MethodGet, route, nil, found)
	}
	if err != nil {
		return download{}, err
	}
	return f.archiveIn(c, found, link, latest || found.ID != id)
}

// archiveIn returns the one archive among a record's files.
func (f *Fetcher) archiveIn(c *client, r *record, address string, concept bool) (download, error) {
	keys := r.archives()
	if len(keys) == 0 && r.Access["files"] == "restricted" {
		return download{}, problem.New("the record %s %w", r.doi(), errRestricted).
			Hint("ask for access at %s, and put your token into ZENODO_TOKEN; outside Zenodo, add --api %s",
				r.Links.Page, c.base)
	}
	if concept && f.Notice != nil {
		f.Notice("%s stands for all versions. The latest is %s, %s: cite that DOI.", address,
			cmp.Or(r.text("version"), "record "+r.ID), r.doi())
	}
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

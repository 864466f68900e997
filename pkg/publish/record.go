package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

const (
	zenodoAPI  = "https://zenodo.org/api"
	sandboxAPI = "https://sandbox.zenodo.org/api"
)

func connectZenodo(c *client, _ string) {
	c.TokenHeader, c.TokenPrefix = "Authorization", "Bearer "
	c.Headers = map[string]string{"Accept": "application/vnd.inveniordm.v1+json"} // plain JSON would hide the errors
}

type pids struct {
	DOI struct{ Identifier string }
}

// record is an InvenioRDM record or draft.
type record struct {
	ID        string
	Published bool `json:"is_published"`
	PIDs      pids
	Parent    struct {
		ID   string
		PIDs pids
	}
	Versions struct{ Index int }
	Metadata struct{ Title, Version, Description string }
	Links    struct {
		Page string `json:"self_html"`
	}
	Files struct{ Entries map[string]entry }
	// Errors may come with a success, and then lists the values that were dropped.
	Errors json.RawMessage
}

// entry is a file of a record.
type entry struct {
	Key, Checksum, Status string
	Size                  int64
	Errors                json.RawMessage
}

type searchResult struct {
	Hits struct{ Hits []record }
}

func (r *record) doi() string { return r.PIDs.DOI.Identifier }

func (r *record) path() string { return "/records/" + url.PathEscape(r.ID) }

// complaints returns what an answer of success objects to. That a draft has no files yet is no fault.
func complaints(errors json.RawMessage) string {
	var list []struct {
		Field    string
		Messages []string
	}
	if len(errors) > 0 && json.Unmarshal(errors, &list) != nil {
		return strings.Trim(string(errors), `"`)
	}
	var parts []string
	for _, e := range list {
		if e.Field != "files.enabled" {
			parts = append(parts, e.Field+": "+strings.Join(e.Messages, " "))
		}
	}
	return strings.Join(parts, "; ")
}

// recordOf returns the published record with a DOI. For a concept DOI that is the latest version.
func (c *client) recordOf(ctx context.Context, doi string) (*record, error) {
	has := func(r *record) bool {
		return strings.EqualFold(r.doi(), doi) || strings.EqualFold(r.Parent.PIDs.DOI.Identifier, doi)
	}
	_, id, numbered := strings.Cut(strings.ToLower(doi), "/zenodo.")
	if numbered {
		var found record
		err := c.call(ctx, http.MethodGet, "/records/"+url.PathEscape(id), nil, &found)
		if err == nil && has(&found) {
			return &found, nil
		}
		if httpclient.StatusOf(err) == http.StatusGone {
			return nil, problem.New("the record %s has been deleted: %w", doi, err).
				Hint("ask its publisher for the archive")
		}
		if err != nil && !isGone(err) {
			return nil, err
		}
	}
	var found searchResult
	err := c.call(ctx, http.MethodGet, "/records?allversions=true&q="+url.QueryEscape(fmt.Sprintf("doi:%q", doi)), nil,
		&found)
	for i := range found.Hits.Hits {
		if has(&found.Hits.Hits[i]) {
			return &found.Hits.Hits[i], nil
		}
	}
	if err == nil || isGone(err) {
		err = problem.New("%s has no published record with the DOI %s", c.base, doi).
			Hint("check the DOI; that of a draft works only once it is published")
	}
	return nil, err
}

type object = map[string]any

// recordBody describes a version as InvenioRDM takes it.
func recordBody(c *cite.Citation, publisher string) object {
	person := func(p cite.Person) object {
		who := object{"type": "organizational", "name": p.Name}
		if p.Family != "" {
			who = object{"type": "personal", "family_name": p.Family, "given_name": p.Given}
		}
		if p.ORCID != "" {
			who["identifiers"] = []object{{"scheme": "orcid", "identifier": p.ORCID}}
		}
		credit := object{"person_or_org": who}
		if p.Affiliation != "" {
			credit["affiliations"] = []object{{"name": p.Affiliation}}
		}
		return credit
	}
	creators, contributors, related := []object{}, []object{}, []object{}
	for _, p := range c.Creators {
		creators = append(creators, person(p))
	}
	for _, p := range c.Contributors {
		credit := person(p)
		credit["role"] = object{"id": "other"}
		contributors = append(contributors, credit)
	}
	for _, r := range c.Relations() {
		scheme, doi := "url", cite.BareDOI(r.URL)
		doi = cmp.Or(r.DOI, doi)
		if doi != "" {
			scheme = "doi"
		}
		related = append(related, object{"identifier": cmp.Or(doi, r.URL), "scheme": scheme,
			"relation_type": object{"id": strings.ToLower(r.Type)}})
	}
	rights := object{"title": object{"en": c.License}}
	if c.SPDX() != "" {
		rights = object{"id": strings.ToLower(c.SPDX())}
	} else if cite.IsWebURL(c.License) {
		rights["link"] = c.License
	}
	title := c.Title
	if c.Derived || len([]rune(title)) < 3 { // a record of its own needs a title of its own, and Zenodo three characters
		title += " (" + c.Version + ")"
	}
	return object{"access": object{"record": "public", "files": "public"}, "files": object{"enabled": true},
		"metadata": object{
			"resource_type": object{"id": "dataset"}, "title": title, "publisher": publisher, "publication_date": c.Date,
			"version":     c.Version,
			"description": c.HTML(), "creators": creators, "contributors": contributors, "rights": []object{rights},
			"related_identifiers": related,
		}}
}

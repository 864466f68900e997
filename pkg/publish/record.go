package publish

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/format/archive"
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
	Versions struct {
		Index int
		// LatestDraft is false for the latest version while the next one is being drafted.
		LatestDraft *bool `json:"is_latest_draft"`
	}
	Metadata, Access object
	Custom           object `json:"custom_fields"`
	Links            struct {
		Page string `json:"self_html"`
	}
	Files struct {
		Entries map[string]entry
		Preview string `json:"default_preview"`
	}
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

func (r *record) text(field string) string {
	s, _ := r.Metadata[field].(string)
	return s
}

// archives returns the files that may be the release. Of several, gild's has the version at the end of its name.
func (r *record) archives() []string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(r.Files.Entries)),
		func(key string) bool { return archive.Extension(key) == "" })
	named := slices.DeleteFunc(slices.Clone(keys),
		func(key string) bool { return !strings.HasSuffix(key, cite.Slug(r.text("version"))+".zip") })
	if len(named) == 1 {
		return named
	}
	return keys
}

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
	query := fmt.Sprintf("pids.doi.identifier:%q OR (parent.pids.doi.identifier:%[1]q AND versions.is_latest:true)",
		strings.ToLower(doi))
	if doi != strings.ToLower(doi) { // the index tells upper case from lower, and DOIs do not
		query += fmt.Sprintf(" OR pids.doi.identifier:%q", doi)
	}
	err := c.call(ctx, http.MethodGet, "/records?allversions=true&q="+url.QueryEscape(query), nil, &found)
	for _, hit := range found.Hits.Hits {
		if has(&hit) { // a hit may be stale, and need not list its files
			whole := new(record)
			return whole, c.call(ctx, http.MethodGet, hit.path(), nil, whole)
		}
	}
	if err == nil || isGone(err) {
		err = problem.New("%s has no published record with the DOI %s", c.base, doi).
			Hint("check the DOI; that of a draft works only once it is published")
	}
	return nil, err
}

type object = map[string]any
